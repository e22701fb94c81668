#include "cli/play/aim.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "base/text.h"
#include "clients/c/ground.h"

enum {
    DECIMALS = 2,
    HUNDRED = 100,
    BAR_COLUMN = 28,
    BAR_WIDTH = 12,
    COORDINATE_MAX = 1000000,
};

static const cJSON *units_of(const play_game *game) {
    return json_member(game->battle.log.state, "units");
}

static bool aims(const cJSON *skill, const char *kind) {
    return text_equal(json_string_or(skill, "aim", "unit"), kind);
}

// Reads up to two numbers, apart by a comma or spaces. Returns how many the text is, else 0.
static size_t read_numbers(const char *text, double numbers[2]) {
    size_t count = 0;
    while (count < 2 && *text != '\0') {
        char *end = NULL;
        numbers[count] = strtod(text, &end);
        if (end == text || !(fabs(numbers[count]) <= COORDINATE_MAX)) {
            return 0;
        }
        count++;
        text = end + strspn(end, ", ");
    }
    return *text == '\0' ? count : 0;
}

static bool is_called(const cJSON *unit, const char *word) {
    const char *name = play_name_of(unit);
    double numbers[2];

    if (read_numbers(word + (word[0] == '#' ? 1 : 0), numbers) == 1) {
        return numbers[0] == json_number_or(unit, "id", 0);
    }
    return strcasestr(name, word) != NULL || text_equal(json_string_or(unit, "unit", ""), word);
}

const cJSON *play_aim_pick_own_unit(play_game *game, const char *word) {
    JSON_EACH (unit, units_of(game)) {
        if (text_equal(json_string_or(unit, "owner", ""), game->self.id) && is_called(unit, word)) {
            return unit;
        }
    }
    play_object(game, "You have no unit called \"%s\".", word);
    return NULL;
}

// Among `legal` if that is given. Without a word, the first of them, or the first living enemy.
static const cJSON *pick_unit(play_game *game, const cJSON *legal, const char *word) {
    int64_t first = 0;
    if (word[0] == '\0' && json_as_integer(cJSON_GetArrayItem(legal, 0), &first)) {
        return combat_log_unit(&game->battle.log, first);
    }

    JSON_EACH (unit, units_of(game)) {
        bool foe =
            json_integer_or(unit, "side", 0) != json_integer_or(game->battle.log.state, "side", 0);
        bool allowed = legal != NULL ? json_has_number(legal, json_number_or(unit, "id", 0))
                                     : json_boolean_or(unit, "alive", true);
        if (allowed && (word[0] == '\0' ? foe : is_called(unit, word))) {
            return unit;
        }
    }

    styled_write(game->out, STYLE_BAD, "That is no target for it.%s",
                 legal != NULL ? " Choose from:" : "");
    JSON_EACH (unit, legal) {
        styled_write(game->out, STYLE_PLAIN, " %.15g", unit->valuedouble);
    }
    styled_end_line(game->out);
    return NULL;
}

static void ask_target(play_game *game, const cJSON *targets) {
    JSON_EACH (target, targets) {
        int64_t id = 0;
        const cJSON *unit =
            json_as_integer(target, &id) ? combat_log_unit(&game->battle.log, id) : NULL;

        styled_write(game->out, STYLE_STRONG, "%3" PRId64 " ", id);
        combat_log_write_name(&game->battle.log, id, game->out);
        styled_tab(game->out, BAR_COLUMN);
        styled_bar(game->out, json_number_or(unit, "hp", 0), json_number_or(unit, "max_hp", 0),
                   BAR_WIDTH);
        play_say(game, " %.10g/%.10g", json_number_or(unit, "hp", 0),
                 json_number_or(unit, "max_hp", 0));
    }
    play_hint(game, "On whom? Enter takes the first; `back` returns.");
}

static void ask_option(play_game *game, const cJSON *options) {
    int place = 0;
    JSON_EACH (option, options) {
        styled_write(game->out, STYLE_STRONG, "%3d ", ++place);
        play_say(game, "%s", cJSON_IsString(option) ? option->valuestring : "");
    }
    play_hint(game, "Which? Enter takes the first; `back` returns.");
}

bool play_aim_ask(play_game *game, int64_t caster, const cJSON *skill) {
    ground_point from = ground_point_of(combat_log_unit(&game->battle.log, caster));
    const cJSON *range = json_member(json_member(skill, "position"), "range");
    const cJSON *squares = json_member(json_member(skill, "position"), "squares");

    if (squares != NULL) {
        combat_log_write_board(&game->battle.log, squares, game->out);
        play_say(game, "Where? Type the column,row of a square in ( ), or a unit's number for the "
                       "nearest to it.");
    } else if (aims(skill, "position")) {
        styled_write(game->out, STYLE_PLAIN,
                     "Where? Type x,y or a unit's number. You are at %.3g,%.3g", from.x, from.y);
        if (range != NULL) {
            styled_write(game->out, STYLE_PLAIN, " and reach %.3g m", range->valuedouble);
        }
        play_say(game, ".");
    } else if (aims(skill, "direction")) {
        play_say(game, "Which way? Type degrees (0 is +x, 90 is +y), or # and a unit's number.");
    } else if (aims(skill, "option") && cJSON_GetArraySize(json_member(skill, "options")) > 1) {
        ask_option(game, json_member(skill, "options"));
    } else if (aims(skill, "unit") && cJSON_GetArraySize(json_member(skill, "targets")) > 1) {
        ask_target(game, json_member(skill, "targets"));
    } else {
        return false;
    }
    return true;
}

static void write_hundredths(buffer *out, const char *key, double value) {
    json_decimal(out, key, llround(value * HUNDRED), DECIMALS);
}

// A unit that is out of range stands for the nearest point that is not.
static bool write_position(play_game *game, const cJSON *legal, const char *text, buffer *out) {
    double numbers[2];
    if (read_numbers(text, numbers) != 2) {
        const cJSON *unit = pick_unit(game, NULL, text);
        if (unit == NULL) {
            return false;
        }

        ground_point to = ground_within_range(legal, ground_point_of(unit));
        numbers[0] = to.x;
        numbers[1] = to.y;
    }

    // A column's number will do for a hexagon that lies half a square further right.
    JSON_EACH (square, json_member(legal, "squares")) {
        ground_point centre = ground_point_of(square);
        numbers[0] =
            floor(centre.x) == numbers[0] && centre.y == numbers[1] ? centre.x : numbers[0];
    }

    json_object(out, "position");
    write_hundredths(out, "x", numbers[0]);
    write_hundredths(out, "y", numbers[1]);
    json_object_end(out);
    return true;
}

static bool write_direction(play_game *game, int64_t caster, const char *text, buffer *out) {
    double numbers[2];
    if (read_numbers(text, numbers) != 1) {
        const cJSON *unit = pick_unit(game, NULL, text);
        if (unit == NULL) {
            return false;
        }
        ground_point from = ground_point_of(combat_log_unit(&game->battle.log, caster));
        ground_point to = ground_point_of(unit);
        numbers[0] = ground_direction(from, to);
    }
    write_hundredths(out, "direction", numbers[0]);
    return true;
}

// What is not among the options is sent as it is, for the server to judge.
static void write_option(const cJSON *options, const char *text, buffer *out) {
    double numbers[2] = {0};
    bool numbered = read_numbers(text, numbers) == 1;
    int place = 0;

    JSON_EACH (option, options) {
        const char *name = cJSON_IsString(option) ? option->valuestring : "";
        place++;
        if (numbered ? numbers[0] == place : strncasecmp(name, text, strlen(text)) == 0) {
            text = name;
            break;
        }
    }
    json_string(out, "option", text);
}

bool play_aim_write(play_game *game, int64_t caster, const cJSON *skill, const char *text,
                    buffer *out) {
    const cJSON *targets = json_member(skill, "targets");

    if (aims(skill, "position")) {
        return write_position(game, json_member(skill, "position"), text, out);
    }
    if (aims(skill, "direction")) {
        return write_direction(game, caster, text, out);
    }
    if (aims(skill, "option")) {
        write_option(json_member(skill, "options"), text, out);
        return true;
    }
    if (!aims(skill, "unit") || (targets != NULL && targets->child == NULL)) {
        return true;
    }

    const cJSON *unit = pick_unit(game, targets, text);
    json_integer(out, "target", json_integer_or(unit, "id", 0));
    return unit != NULL;
}
