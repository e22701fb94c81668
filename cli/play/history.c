// Past battles, and watching them again.

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

#include "base/text.h"
#include "cli/play/game.h"

enum {
    USUAL_COUNT = 10,
    COUNT_MAX = 200,
    PAGE_SIZE = 20,
    DECIMAL = 10,
    STEP_PAUSE_MS = 700,
    STAGE_COLUMN = 18,
    OUTCOME_COLUMN = 38,
    REWARDS_COLUMN = 60,
};

// Returns the number that the text is, `fallback` if it is empty, or else 0.
static int read_count(const char *text, int fallback) {
    char *end = NULL;
    long count = strtol(text, &end, DECIMAL);
    if (text[0] == '\0') {
        return fallback;
    }
    return *end == '\0' && count > 0 && count <= COUNT_MAX ? (int)count : 0;
}

// At least the newest `count` battles, if there are so many. NULL if the server did not answer.
static cJSON *fetch_history(play_game *game, int count) {
    cJSON *battles = cJSON_CreateArray();
    const cJSON *page = NULL;
    do {
        buffer *out = client_request(game->session, "battle_history");
        json_integer(out, "limit", PAGE_SIZE);
        client_request_after(out, json_member(page, "next"));
        page = play_call(game);
        json_extend(battles, json_member(page, "battles"));
    } while (json_member(page, "next") != NULL && cJSON_GetArraySize(battles) < count);

    if (page == NULL) {
        cJSON_Delete(battles);
        return NULL;
    }
    return battles;
}

static void show_entry(play_game *game, int place, const cJSON *entry) {
    const char *outcome = json_string_or(entry, "outcome", "");
    time_t ended = (time_t)(json_integer_or(entry, "ended_at", 0) / MS_PER_SECOND);
    struct tm local = {0};
    char when[sizeof "Mmm 00 00:00"] = "";
    if (localtime_r(&ended, &local) != NULL) {
        (void)strftime(when, sizeof when, "%b %e %H:%M", &local);
    }

    styled_write(game->out, STYLE_STRONG, "%3d ", place);
    styled_write(game->out, STYLE_FAINT, "%s", when);
    styled_tab(game->out, STAGE_COLUMN);
    styled_write(game->out, STYLE_PLAIN, "%s",
                 play_row_name(game, "stages", json_string_or(entry, "stage", "")));
    styled_tab(game->out, OUTCOME_COLUMN);
    styled_write(game->out, text_equal(outcome, "victory") ? STYLE_GOOD : STYLE_NOTICE, "%s",
                 outcome);
    styled_write(game->out, STYLE_FAINT, " in round %" PRId64, json_integer_or(entry, "rounds", 0));
    styled_tab(game->out, REWARDS_COLUMN);
    play_write_amounts(game, json_member(entry, "rewards"), STYLE_PLAIN);
    styled_end_line(game->out);
}

void play_history(play_game *game, char *text) {
    int count = read_count(text, USUAL_COUNT);
    if (count == 0) {
        play_object(game, "Give a number from 1 to %d.", COUNT_MAX);
        return;
    }

    cJSON *battles = fetch_history(game, count);
    for (int i = 0; i < count && i < cJSON_GetArraySize(battles); i++) {
        show_entry(game, i + 1, cJSON_GetArrayItem(battles, i));
    }
    if (battles != NULL) {
        play_hint(game, battles->child != NULL ? "`replay N` shows one again."
                                               : "You have not finished a battle yet.");
    }
    cJSON_Delete(battles);
}

static void begin_replay(play_game *game, combat_log *log, const cJSON *state) {
    combat_log_start(log, state);
    styled_line(game->out, STYLE_STRONG, "══ Replay of %s ══",
                play_row_name(game, "stages", json_string_or(state, "stage", "")));
    if (play_terminal_is_interactive(game->terminal)) {
        play_hint(game, "Enter skips to the end.");
    }
    combat_log_write_units(log, game->out);
}

static void show_replay(play_game *game, const char *id) {
    combat_log log = {.catalog = game->catalog};
    bool paced = play_terminal_is_interactive(game->terminal);
    const cJSON *page = NULL;

    do {
        buffer *out = client_request(game->session, "replay_get");
        json_string(out, "battle", id);
        client_request_after(out, json_member(page, "next"));
        page = play_call(game);
        if (json_member(page, "state") != NULL) {
            begin_replay(game, &log, json_member(page, "state"));
        }

        JSON_EACH (step, json_member(page, "steps")) {
            paced = paced && game->battle.log.state == NULL &&
                    play_terminal_pause(game->terminal, STEP_PAUSE_MS);
            combat_log_write_events(&log, json_member(step, "events"), game->out);
        }
    } while (json_member(page, "next") != NULL && !play_terminal_is_stopped(game->terminal));

    combat_log_write_units(&log, game->out);
    combat_log_free(&log);
}

void play_replay(play_game *game, char *text) {
    int place = read_count(text, 1);
    if (place == 0) {
        show_replay(game, text);
        return;
    }

    cJSON *battles = fetch_history(game, place);
    const cJSON *entry = cJSON_GetArrayItem(battles, place - 1);
    if (entry != NULL) {
        show_replay(game, json_string_or(entry, "battle", ""));
        if (text_equal(json_string_or(entry, "outcome", ""), "fled")) {
            styled_line(game->out, STYLE_NOTICE, "You fled from this battle.");
        }
    } else if (battles != NULL) {
        play_object(game, "Your `history` has no battle %d.", place);
    }
    cJSON_Delete(battles);
}
