#include "cli/play/picks.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    DECIMAL = 10,
    NOTES_COLUMN = 28,
};

static void show_candidate(play_game *game, const cJSON *candidate) {
    const combat_log *log = &game->battle.log;
    const char *skill = json_string_or(candidate, "skill", NULL);
    const char *name = json_string_or(candidate, "name", "");
    const cJSON *position = json_member(candidate, "position");
    int64_t unit = json_integer_or(candidate, "unit", 0);

    if (skill != NULL) {
        styled_write(game->out, STYLE_PLAIN, "%s", name);
        styled_tab(game->out, NOTES_COLUMN);
        play_end_with(game, play_skill_text(game, skill, json_integer_or(candidate, "level", 1)));
        return;
    }
    if (json_member(candidate, "status") != NULL) {
        styled_write(game->out, STYLE_PLAIN, "%s%s", name, unit != 0 ? " on " : "");
    } else if (position != NULL) {
        styled_write(game->out, STYLE_PLAIN, "%.10g,%.10g", json_number_or(position, "x", 0),
                     json_number_or(position, "y", 0));
    } else if (json_member(candidate, "seat") != NULL) {
        const cJSON *seat = cJSON_GetArrayItem(json_member(log->state, "seats"),
                                               (int)json_integer_or(candidate, "seat", 0));
        const cJSON *players = json_member(log->state, "players");
        styled_write(game->out, STYLE_PLAIN, "%s",
                     play_name_of(json_find(players, "id", json_string_or(seat, "player", ""))));
    } else if (unit == 0) {
        bool is_own =
            json_integer_or(candidate, "side", 0) == json_integer_or(log->state, "side", 0);
        styled_write(game->out, STYLE_PLAIN, "%s side", is_own ? "Your" : "Their");
        if (json_member(candidate, "slot") != NULL) {
            styled_write(game->out, STYLE_PLAIN, ", slot %" PRId64,
                         json_integer_or(candidate, "slot", 0));
        }
    }
    if (unit != 0) {
        combat_log_write_name(log, unit, game->out);
    }
    styled_end_line(game->out);
}

void play_picks_show(play_game *game, const cJSON *pick) {
    const char *text = json_string_or(pick, "text", NULL);
    if (text != NULL) {
        const cJSON *row =
            json_find(json_member(game->catalog, "questions"), "original_name", text);
        styled_line(game->out, STYLE_STRONG, "%s", json_string_or(row, "name", text));
    }
    int place = 0;
    JSON_EACH (candidate, json_member(pick, "from")) {
        styled_write(game->out, STYLE_STRONG, "%3d ", ++place);
        show_candidate(game, candidate);
    }

    int64_t least = json_integer_or(pick, "at_least", 0);
    int64_t most = json_integer_or(pick, "count", 0);
    if (least == most) {
        play_hint(game, "Type %" PRId64 " of these numbers.", most);
    } else {
        play_hint(game, "Type %" PRId64 " to %" PRId64 " of these numbers.", least, most);
    }
}

bool play_picks_write(play_game *game, const cJSON *pick, const char *line, buffer *out) {
    int count = cJSON_GetArraySize(json_member(pick, "from"));
    json_array(out, "picks");
    for (int i = 0; line[0] == '\0' && i < count && i < json_integer_or(pick, "at_least", 0); i++) {
        json_integer(out, NULL, i);
    }

    bool is_picked[UINT8_MAX + 1] = {false};
    for (char *end = NULL; line[0] != '\0'; line = end + strspn(end, " ,")) {
        long place = strtol(line, &end, DECIMAL);
        if (place < 1 || place > count || place > UINT8_MAX + 1 || is_picked[place - 1]) {
            play_object(game, "Give different numbers from 1 to %d.", count);
            return false;
        }
        is_picked[place - 1] = true;
        json_integer(out, NULL, place - 1);
    }
    json_array_end(out);
    return true;
}
