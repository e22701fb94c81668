// The ways into a battle: stages, queues, challenges and watching.

#include <inttypes.h>

#include "base/text.h"
#include "cli/play/keeping.h"

enum {
    NAME_COLUMN = 14,
    MODE_COLUMN = 34,
    NOTES_COLUMN = 44,
};

static void write_row_start(play_game *game, const cJSON *row, size_t end_column) {
    styled_write(game->out, STYLE_STRONG, "  %s", json_string_or(row, "id", ""));
    styled_tab(game->out, NAME_COLUMN);
    styled_write(game->out, STYLE_PLAIN, "%s", play_name_of(row));
    styled_tab(game->out, end_column);
}

void play_stages(play_game *game, char *text) {
    (void)text;
    const cJSON *stages = play_call_all(game, "stage_list", "stages", NULL, NULL);

    JSON_EACH (stage, stages) {
        const cJSON *row = play_row(game, "stages", json_string_or(stage, "id", ""));
        write_row_start(game, stage, MODE_COLUMN);
        styled_write(game->out, STYLE_FAINT, "%s", json_string_or(stage, "mode", ""));
        styled_tab(game->out, NOTES_COLUMN);
        play_write_variables(game, json_member(stage, "variables"));
        if (play_write_price(game, stage)) {
            styled_write(game->out, STYLE_NOTICE, " to enter. ");
        }
        play_end_with(game, json_string_or(row, "description", ""));
        play_show_lock(game, stage);
    }
}

// Without a word, the first entry. Returns whether `id` was filled.
static bool pick_listed(play_game *game, const char *request, const char *what, const char *word,
                        char id[PLAY_ID_SIZE]) {
    const char *member = text_equal(what, "stage") ? "stages" : "queues";
    const cJSON *list = play_call_all(game, request, member, NULL, NULL);
    if (list == NULL) {
        return false;
    }

    const cJSON *entry =
        word[0] == '\0' ? cJSON_GetArrayItem(list, 0) : play_pick(game, list, "id", word, what);
    if (entry == NULL && word[0] == '\0') {
        play_object(game, "This game has no %s.", what);
    }
    text_copy(id, PLAY_ID_SIZE, json_string_or(entry, "id", ""));
    return entry != NULL;
}

void play_fight(play_game *game, char *text) {
    char stage[PLAY_ID_SIZE];
    if (!pick_listed(game, "stage_list", "stage", text[0] != '\0' ? text : game->last_stage,
                     stage)) {
        return;
    }

    json_string(play_request_priced(game, "battle_start_send"), "stage", stage);
    if (play_call(game) != NULL) {
        text_copy(game->last_stage, sizeof game->last_stage, stage);
    }
}

void play_queues(play_game *game, char *text) {
    (void)text;
    const cJSON *reply = play_call_with(game, "queue_list", "language", game->language);

    JSON_EACH (queue, json_member(reply, "queues")) {
        int64_t seats = json_integer_or(queue, "seats", 1);
        write_row_start(game, queue, NOTES_COLUMN);
        styled_write(game->out, STYLE_PLAIN, "%" PRId64 " v %" PRId64 ", %" PRId64 " waiting",
                     seats, seats, json_integer_or(queue, "waiting", 0));
        if (json_member(queue, "rating") != NULL) {
            styled_write(game->out, STYLE_PLAIN, ", rating %" PRId64,
                         json_integer_or(queue, "rating", 0));
        }
        if (json_member(queue, "wait_ms") != NULL) {
            styled_write(game->out, STYLE_NOTICE, ", closed to you for %" PRId64 "s after leaving",
                         json_integer_or(queue, "wait_ms", 0) / MS_PER_SECOND + 1);
        }
        styled_end_line(game->out);
    }
}

void play_queue(play_game *game, char *text) {
    char queue[PLAY_ID_SIZE];
    if (pick_listed(game, "queue_list", "queue", text, queue)) {
        json_string(play_request_priced(game, "match_join"), "queue", queue);
        play_call(game);
    }
}

void play_unqueue(play_game *game, char *text) {
    (void)text;
    play_call_with(game, "match_leave", NULL, NULL);
}

void play_challenge(play_game *game, char *text) {
    play_person person;
    if (play_call_about(game, "challenge_send", text, &person) != NULL &&
        game->battle.log.state == NULL) {
        play_say(game, "You challenged %s.", person.name);
    }
}

void play_watch(play_game *game, char *text) {
    play_person person;
    if (!play_find_person(game, text, &person)) {
        return;
    }
    if (person.battle[0] == '\0') {
        play_object(game, "%s is not fighting, as far as you can see.", person.name);
        return;
    }
    play_call_with(game, "battle_watch", "battle", person.battle);
}

void play_unwatch(play_game *game, char *text) {
    (void)text;
    if (!game->battle.watching) {
        play_object(game, "You are not watching a battle.");
    } else if (play_call_with(game, "battle_unwatch", NULL, NULL) != NULL &&
               game->battle.watching) {
        play_battle_forget(game);
        play_say(game, "You stopped watching.");
    }
}

void play_spectators(play_game *game, char *text) {
    bool on = false;
    if (!play_read_switch(game, text, true, &on)) {
        return;
    }
    json_boolean(client_request(game->session, "spectators_allow"), "on", on);
    if (play_call(game) != NULL) {
        play_say(game, "%s watch your battles.", on ? "Others may" : "Nobody may");
    }
}

void play_take_match(play_game *game, const cJSON *message) {
    static const char *const reasons[][2] = {
        {"party_changed", ", because the party changed"},
        {"offline", ", because someone dropped"},
        {"in_battle", ", for another battle"},
        {"unavailable", ", which is closed for now"},
        {0},
    };
    const char *queue = json_string_or(message, "queue", "");
    const char *state = json_string_or(message, "state", "");
    const char *name = play_row_name(game, "queues", queue);

    text_copy(game->queue, sizeof game->queue, text_equal(state, "queued") ? queue : "");
    if (text_equal(state, "queued")) {
        play_announce(game, "Looking for opponents in %s. `unqueue` stops.", name);
    } else if (text_equal(state, "matched")) {
        play_announce(game, "Opponents found!");
    } else {
        play_announce(game, "You left the queue%s.",
                      text_look_up(reasons, json_string_or(message, "reason", ""), ""));
    }
}

void play_take_rating(play_game *game, const cJSON *message) {
    play_say(game, "Your rating in %s is %" PRId64 " (%+" PRId64 ").",
             play_row_name(game, "queues", json_string_or(message, "queue", "")),
             json_integer_or(message, "rating", 0), json_integer_or(message, "change", 0));

    const char *reason = json_string_or(message, "reason", NULL);
    if (reason != NULL) {
        play_hint(game, "%s",
                  text_equal(reason, "rematch")
                      ? "You have been rated against them often enough for one day."
                      : "The result did not count, since someone was away.");
    }
}

void play_take_challenge(play_game *game, const cJSON *message) {
    int64_t size = json_integer_or(message, "size", 1);
    play_note_offer(game, message, "challenge");

    styled_write(game->out, STYLE_NOTICE, "%s challenges you",
                 play_name_of(json_member(message, "from")));
    if (size > 1) {
        styled_write(game->out, STYLE_NOTICE, " with a party of %" PRId64, size);
    }
    play_announce(game, ". Type `accept` or `decline`.");
}

void play_take_challenge_decline(play_game *game, const cJSON *message) {
    bool expired = text_equal(json_string_or(message, "reason", ""), "expired");
    play_announce(game, "%s %s your challenge.", play_name_of(json_member(message, "from")),
                  expired ? "did not answer" : "declined");
}
