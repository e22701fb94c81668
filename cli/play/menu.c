// Choosing commands from what a prompt lists.

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

#include "base/text.h"
#include "cli/play/aim.h"
#include "cli/play/picks.h"

enum {
    NOTES_COLUMN = 22,
    DESCRIPTION_COLUMN = 34,
    DECIMAL = 10,
};

static const char *const disabled_words[][2] = {
    {"restricted", "blocked"},
    {"casting", "busy"},
    {"cost", "too dear"},
    {"item", "none left"},
    {"condition", "not now"},
    {"no_target", "no target"},
    {0},
};

static const cJSON *skills_of(const cJSON *choice) {
    return json_member(choice, "skills");
}

static const char *skill_name(const cJSON *skill) {
    return json_string_or(skill, "name", json_string_or(skill, "skill", ""));
}

static cJSON *choices_of(const play_game *game) {
    return cJSON_GetObjectItemCaseSensitive(game->battle.prompt, "units");
}

cJSON *play_menu_choice(const play_game *game) {
    cJSON *choices = game->battle.automatic ? NULL : choices_of(game);
    cJSON *choice = NULL;
    cJSON_ArrayForEach (choice, choices) {
        if (cJSON_IsObject(choice) && json_member(choice, "chosen") == NULL) {
            return choice;
        }
    }
    return NULL;
}

static void write_disabled(play_game *game, const cJSON *skill) {
    const char *code = json_string_or(skill, "disabled", "");
    const char *reason = text_look_up(disabled_words, code, code);

    if (text_equal(reason, "cooldown")) {
        styled_write(game->out, STYLE_FAINT, "(wait %.10g)", json_number_or(skill, "cooldown", 0));
    } else {
        styled_write(game->out, STYLE_FAINT, "(%s)", reason);
    }
}

static void write_entry(play_game *game, int place, const cJSON *skill) {
    bool disabled = json_member(skill, "disabled") != NULL;
    styled_write(game->out, disabled ? STYLE_FAINT : STYLE_STRONG, "%3d ", place);
    styled_write(game->out, disabled ? STYLE_FAINT : STYLE_PLAIN, "%s", skill_name(skill));
    if (json_member(skill, "count") != NULL) {
        styled_write(game->out, STYLE_FAINT, " ×%.10g", json_number_or(skill, "count", 0));
    }
}

static void show_skill(play_game *game, const cJSON *unit, int place, const cJSON *skill) {
    write_entry(game, place, skill);
    styled_tab(game->out, NOTES_COLUMN);

    JSON_EACH (cost, json_member(skill, "cost")) {
        styled_write(game->out, STYLE_NOTICE, "%.10g %s ", cost->valuedouble,
                     play_row_name(game, "resources", cost->string != NULL ? cost->string : ""));
    }
    styled_tab(game->out, DESCRIPTION_COLUMN);

    if (json_member(skill, "disabled") != NULL) {
        write_disabled(game, skill);
        styled_tab(game->out, 0);
    }
    const char *id = json_string_or(skill, "skill", "");
    int64_t level = json_integer_or(json_find(skills_of(unit), "skill", id), "level", 1);
    play_end_with(game, play_skill_text(game, id, level));
}

// What every unit has needs no line of its own.
static bool is_common(const cJSON *skill) {
    const char *slot = json_string_or(skill, "slot", "");
    return text_equal(slot, "item") || text_equal(slot, "other") || text_equal(slot, "move");
}

static void show_skills(play_game *game, const cJSON *choice, bool in_full) {
    const cJSON *unit = combat_log_unit(&game->battle.log, json_integer_or(choice, "unit", 0));
    const cJSON *piles = json_member(unit, "piles");
    int place = 0;

    if (piles != NULL) {
        styled_write(game->out, STYLE_FAINT, "    Draw pile %" PRId64 ", discard pile %" PRId64,
                     json_integer_or(piles, "draw", 0), json_integer_or(piles, "discard", 0));
        styled_end_line(game->out);
    }
    JSON_EACH (skill, skills_of(choice)) {
        bool brief = !in_full && is_common(skill);
        bool fits = game->out->column + NOTES_COLUMN < play_terminal_columns(game->terminal);
        if (game->out->column > 0 && !(brief && fits)) {
            styled_end_line(game->out);
        }

        if (!brief) {
            show_skill(game, unit, ++place, skill);
            continue;
        }
        write_entry(game, ++place, skill);
        styled_tab(game->out, 0);
        if (json_member(skill, "disabled") != NULL) {
            write_disabled(game, skill);
        }
    }
    if (game->out->column > 0) {
        styled_end_line(game->out);
    }
}

void play_menu_show(play_game *game) {
    const cJSON *choice = play_menu_choice(game);
    if (choice == NULL) {
        return;
    }

    play_battle *fight = &game->battle;
    bool midway = text_equal(json_string_or(fight->prompt, "kind", ""), "choice");
    uint64_t now_ms = uv_now(&game->loop);
    uint64_t left_ms = fight->deadline_ms > now_ms ? fight->deadline_ms - now_ms : 0;

    styled_end_line(game->out);
    styled_write(game->out, STYLE_STRONG, "%s ", midway ? "A choice for" : "Orders for");
    combat_log_write_name(&fight->log, json_integer_or(choice, "unit", 0), game->out);
    if (!play_terminal_is_interactive(game->terminal)) {
        styled_write(game->out, STYLE_FAINT, " (%" PRIu64 "s left)",
                     (left_ms + MS_PER_SECOND / 2) / MS_PER_SECOND);
    }
    if (json_member(fight->prompt, "bank_ms") != NULL) {
        styled_write(game->out, STYLE_FAINT, " (%" PRId64 "s in the bank)",
                     json_integer_or(fight->prompt, "bank_ms", 0) / MS_PER_SECOND);
    }
    styled_end_line(game->out);
    if (json_member(choice, "pick") != NULL) {
        play_picks_show(game, json_member(choice, "pick"));
        return;
    }
    show_skills(game, choice, midway);

    if (!game->knows_menu) {
        game->knows_menu = true;
        play_hint(game, "Type a number, or just press Enter to attack. `auto` lets the AI play.");
    }
}

// A card comes before the skill that would end the turn.
static const cJSON *first_legal(const cJSON *choice) {
    const cJSON *first = NULL;
    JSON_EACH (skill, skills_of(choice)) {
        if (json_member(skill, "disabled") == NULL && json_member(skill, "pile") != NULL) {
            return skill;
        }
        first = first == NULL && json_member(skill, "disabled") == NULL ? skill : first;
    }
    return first;
}

static int place_of(const cJSON *choice, const cJSON *wanted) {
    int place = 1;
    for (const cJSON *skill = skills_of(choice)->child; skill != wanted; skill = skill->next) {
        place++;
    }
    return place;
}

// Returns whether the same prompt is still open, with this command accepted. Without a skill, `aim`
// is the picks.
static bool command(play_game *game, cJSON *choice, const cJSON *skill, char *aim) {
    play_battle *fight = &game->battle;
    int64_t prompt = json_integer_or(fight->prompt, "prompt", 0);
    int64_t unit = json_integer_or(choice, "unit", 0);

    buffer *out = client_request(game->session, "battle_action_send");
    json_string(out, "battle", json_string_or(fight->prompt, "battle", ""));
    json_integer(out, "prompt", prompt);
    json_array(out, "actions");
    json_object(out, NULL);
    json_integer(out, "unit", unit);
    if (skill != NULL) {
        json_string(out, "skill", json_string_or(skill, "skill", ""));
    }
    if (json_member(skill, "instance") != NULL) {
        json_integer(out, "instance", json_integer_or(skill, "instance", 0));
    }
    if (skill != NULL ? !play_aim_write(game, unit, skill, aim, out)
                      : !play_picks_write(game, json_member(choice, "pick"), aim, out)) {
        return false;
    }
    json_object_end(out);
    json_array_end(out);

    // Another prompt, or a new copy of this one, may take its place during the call.
    if (play_call(game) == NULL || json_integer_or(fight->prompt, "prompt", -1) != prompt) {
        return false;
    }
    fight->aiming = 0;
    choice = play_menu_choice(game);
    if (json_integer_or(choice, "unit", -1) == unit) {
        cJSON_AddTrueToObject(choice, "chosen");
    }
    return true;
}

static void choose(play_game *game, cJSON *choice, const cJSON *skill, char *aim, bool asks) {
    if (json_member(skill, "disabled") != NULL) {
        styled_write(game->out, STYLE_BAD, "%s cannot be used ", skill_name(skill));
        write_disabled(game, skill);
        styled_end_line(game->out);
    } else if (asks && aim[0] == '\0' &&
               play_aim_ask(game, json_integer_or(choice, "unit", 0), skill)) {
        game->battle.aiming = place_of(choice, skill);
    } else if (command(game, choice, skill, aim)) {
        play_menu_show(game);
    }
}

// Like cards have one name, which means the first of them that can be used. NULL if none has it.
static const cJSON *find_like_skill(const cJSON *skills, const char *name) {
    const cJSON *found = NULL;
    JSON_EACH (skill, skills) {
        bool is_named = strcasecmp(skill_name(skill), name) == 0 ||
                        text_equal(json_string_or(skill, "skill", ""), name);
        if (is_named && json_member(skill, "instance") != NULL &&
            (found == NULL || json_member(found, "disabled") != NULL)) {
            found = skill;
        }
    }
    return found;
}

// A skill's name may be several words, and its aim follows.
static const cJSON *read_skill_name(const cJSON *skills, char **text) {
    const cJSON *skill = NULL;
    size_t length = strlen(*text);

    while (length > 0) {
        char *end = *text + length;
        char cut = *end;
        *end = '\0';
        skill = find_like_skill(skills, *text);
        size_t count = skill != NULL ? 1 : play_match(skills, "skill", *text, &skill);
        *end = cut;
        if (count == 1) {
            *text = text_trim(end);
            return skill;
        }

        const char *gap = memrchr(*text, ' ', length);
        length = gap != NULL ? (size_t)(gap - *text) : 0;
    }
    return NULL;
}

bool play_menu_answer(play_game *game, char *line, bool by_name) {
    cJSON *choice = play_menu_choice(game);
    bool numbered = isdigit((unsigned char)line[0]) != 0;
    if (json_member(choice, "pick") != NULL && (numbered || line[0] == '\0')) {
        if (command(game, choice, NULL, line)) {
            play_menu_show(game);
        }
        return true;
    }
    if (choice == NULL || first_legal(choice) == NULL) {
        if (numbered && play_require_battle(game)) {
            play_object(game, "You have nothing to choose just now.%s",
                        cJSON_GetArraySize(choices_of(game)) > 0 ? " `back` changes your orders."
                                                                 : "");
        }
        return numbered;
    }

    if (game->battle.aiming != 0) {
        if (by_name || numbered || line[0] == '\0' || line[0] == '-') {
            choose(game, choice, cJSON_GetArrayItem(skills_of(choice), game->battle.aiming - 1),
                   line, false);
            return true;
        }
        return false;
    }
    if (line[0] == '\0') {
        choose(game, choice, first_legal(choice), line, false);
        return true;
    }

    const cJSON *skill = NULL;
    if (numbered) {
        long place = strtol(line, &line, DECIMAL);
        int count = cJSON_GetArraySize(skills_of(choice));
        if (place < 1 || place > count) {
            play_object(game, "Choose from 1 to %d.", count);
            return true;
        }
        skill = cJSON_GetArrayItem(skills_of(choice), (int)place - 1);
    } else if (by_name) {
        skill = read_skill_name(skills_of(choice), &line);
    }

    if (skill != NULL) {
        choose(game, choice, skill, text_trim(line), true);
    }
    return skill != NULL;
}

void play_attack(play_game *game, char *text) {
    if (!play_require_battle(game)) {
        return;
    }
    if (play_menu_choice(game) == NULL) {
        play_object(game, "You have nothing to choose just now.");
    }

    cJSON *choice = play_menu_choice(game);
    while (first_legal(choice) != NULL && command(game, choice, first_legal(choice), text)) {
        choice = play_menu_choice(game);
    }
}

void play_back(play_game *game, char *text) {
    (void)text;
    if (!play_require_battle(game)) {
        return;
    }

    cJSON *latest = NULL;
    cJSON *choice = NULL;
    cJSON_ArrayForEach (choice, choices_of(game)) {
        latest = json_member(choice, "chosen") != NULL ? choice : latest;
    }

    if (game->battle.aiming == 0 && latest != NULL) {
        cJSON_DeleteItemFromObjectCaseSensitive(latest, "chosen");
        play_hint(game, "The old order stands until you give another.");
    }
    game->battle.aiming = 0;
    play_menu_show(game);
}

// The prompt says how a cut-in is aimed. Of any other skill, only the catalog does.
static const cJSON *find_aim(const play_game *game, int64_t unit, const char *id) {
    JSON_EACH (entry, json_member(game->battle.prompt, "cut_ins")) {
        const cJSON *skill = json_find(skills_of(entry), "skill", id);
        bool has_aim = !text_equal(json_string_or(skill, "aim", "unit"), "unit") ||
                       cJSON_GetArraySize(json_member(skill, "targets")) > 0;
        if (json_integer_or(entry, "unit", 0) == unit && has_aim) {
            return skill;
        }
    }
    return play_row(game, "skills", id);
}

void play_next(play_game *game, char *text) {
    if (!play_require_battle(game)) {
        return;
    }
    const cJSON *unit = play_aim_pick_own_unit(game, play_next_word(&text));
    const cJSON *skill = unit != NULL ? read_skill_name(skills_of(unit), &text) : NULL;
    if (skill == NULL) {
        if (unit != NULL) {
            play_pick(game, skills_of(unit), "skill", text, "skill");
        }
        return;
    }

    int64_t user = json_integer_or(unit, "id", 0);
    const char *id = json_string_or(skill, "skill", "");
    buffer *out = client_request(game->session, "battle_queue_send");
    json_string(out, "battle", json_string_or(game->battle.log.state, "battle", ""));
    json_integer(out, "unit", user);
    json_string(out, "skill", id);
    if (play_aim_write(game, user, find_aim(game, user, id), text, out) &&
        play_call(game) != NULL) {
        play_say(game, "That order is held for the first chance.");
    }
}
