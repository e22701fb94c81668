// A battle as it unfolds.

#include "base/text.h"
#include "cli/play/keeping.h"

static const char *battle_of(const cJSON *message) {
    return json_string_or(message, "battle", "");
}

static bool is_current(const play_game *game, const cJSON *message) {
    const cJSON *state = game->battle.log.state;
    return state != NULL && text_equal(battle_of(state), battle_of(message));
}

static void close_prompt(play_battle *fight) {
    cJSON_Delete(fight->prompt);
    fight->prompt = NULL;
    fight->aiming = 0;
    fight->ready_count = 0;
}

void play_battle_forget(play_game *game) {
    close_prompt(&game->battle);
    combat_log_free(&game->battle.log);
    game->battle = (play_battle){0};
}

// What is said of a player who comes to have each presence.
static const char *const presences[][2] = {
    {"playing", "is playing again"},
    {"auto", "has handed over to the AI"},
    {"idle", "is idle, so the AI plays and nobody waits"},
    {"offline", "is offline"},
    {"gone", "has left the battle"},
    {0},
};

static void write_absences(play_game *game) {
    bool any = false;
    JSON_EACH (player, json_member(game->battle.log.state, "players")) {
        const char *presence = json_string_or(player, "presence", "playing");
        if (!json_boolean_or(player, "bot", false) && !text_equal(presence, "playing")) {
            styled_write(game->out, STYLE_FAINT, "%s%s: %s", any ? ", " : "", play_name_of(player),
                         presence);
            any = true;
        }
    }
    styled_end_line(game->out);
}

static void draw(play_game *game) {
    styled_end_line(game->out);
    combat_log_write_units(&game->battle.log, game->out);
    write_absences(game);
    game->battle.round_drawn = json_integer_or(game->battle.log.state, "round", 0);
}

bool play_require_battle(play_game *game) {
    bool fighting = game->battle.log.state != NULL && !game->battle.watching;
    if (!fighting) {
        play_object(game, "You are not in a battle. `fight` starts one.");
    }
    return fighting;
}

static void announce(play_game *game, const cJSON *start) {
    const char *stage = json_string_or(start, "stage", "");
    const char *lead = json_boolean_or(start, "resumed", false) ? "Back in " : "";

    styled_end_line(game->out);
    styled_line(game->out, STYLE_STRONG, "══ %s%s ══", game->battle.watching ? "Watching " : lead,
                play_row_name(game, "stages", stage));
    if (game->battle.watching) {
        play_hint(game, "`unwatch` stops.");
    } else if (json_member(play_row(game, "stages", stage), "description") != NULL) {
        play_hint(game, "%s", json_string_or(play_row(game, "stages", stage), "description", ""));
    }
}

void play_take_start(play_game *game, const cJSON *message) {
    play_battle *fight = &game->battle;
    play_battle_forget(game);
    play_require_catalog(game, json_string_or(message, "content", ""));

    fight->log.catalog = game->catalog;
    combat_log_start(&fight->log, message);
    fight->watching = json_boolean_or(message, "spectator", false);
    fight->automatic = json_boolean_or(message, "auto", false);
    fight->round_drawn = -1;

    JSON_EACH (player, json_member(message, "players")) {
        play_note_person(game, player);
    }

    announce(game, message);
    if (fight->watching) {
        draw(game);
    }
}

static bool aims_at_ground(const cJSON *prompt) {
    JSON_EACH (choice, json_member(prompt, "units")) {
        if (json_find(json_member(choice, "skills"), "aim", "position") != NULL ||
            json_find(json_member(choice, "skills"), "aim", "direction") != NULL) {
            return true;
        }
    }
    return false;
}

// Those with nothing to choose see the field once a round.
static void draw_if_new_round(play_game *game) {
    const cJSON *state = game->battle.log.state;
    if (json_integer_or(state, "round", 0) != game->battle.round_drawn &&
        !json_boolean_or(state, "ended", false)) {
        draw(game);
    }
}

void play_take_prompt(play_game *game, const cJSON *message) {
    play_battle *fight = &game->battle;
    if (!is_current(game, message)) {
        return;
    }

    close_prompt(fight);
    fight->prompt = cJSON_Duplicate(message, true);
    fight->deadline_ms =
        uv_now(&game->loop) + (uint64_t)json_integer_or(message, "time_left_ms", 0);
    fight->log.positions = fight->log.positions || aims_at_ground(message);

    if (play_menu_choice(game) == NULL) {
        draw_if_new_round(game);
        return;
    }
    if (!text_equal(json_string_or(message, "kind", ""), "choice") || fight->round_drawn < 0) {
        draw(game);
    }
    play_menu_show(game);
}

void play_take_ready(play_game *game, const cJSON *message) {
    if (json_integer_or(message, "prompt", 0) ==
        json_integer_or(game->battle.prompt, "prompt", -1)) {
        game->battle.ready_count = cJSON_GetArraySize(json_member(message, "players"));
    }
}

void play_take_battle_presence(play_game *game, const cJSON *message) {
    const char *id = json_string_or(message, "player", "");
    const char *presence = json_string_or(message, "presence", "");
    cJSON *player = (cJSON *)json_find(json_member(game->battle.log.state, "players"), "id", id);
    if (!is_current(game, message) || player == NULL) {
        return;
    }
    cJSON_DeleteItemFromObjectCaseSensitive(player, "presence");
    cJSON_AddStringToObject(player, "presence", presence);

    if (text_equal(id, game->self.id)) {
        if (text_equal(presence, "idle")) {
            play_announce(game, "You kept the others waiting, so the AI plays your units. Any "
                                "order, or `auto off`, takes them back.");
        }
        return;
    }
    const char *news = text_look_up(presences, presence, NULL);
    if (news != NULL) {
        play_announce(game, "%s %s.", play_name_of(player), news);
    }
}

void play_take_result(play_game *game, const cJSON *message) {
    if (!is_current(game, message)) {
        return;
    }

    close_prompt(&game->battle);
    combat_log_write_events(&game->battle.log, json_member(message, "events"), game->out);
    if (game->battle.watching) {
        draw_if_new_round(game);
    }
}

static void on_profile(void *owner, const cJSON *reply, const char *note) {
    (void)note;
    play_note_level(owner, reply);
}

void play_take_end(play_game *game, const cJSON *message) {
    static const struct {
        const char *outcome;
        styled_style style;
        const char *words;
    } endings[] = {
        {"victory", STYLE_GOOD, "Victory!"},
        {"defeat", STYLE_BAD, "Defeat."},
        {"draw", STYLE_NOTICE, "A draw."},
        {"fled", STYLE_NOTICE, "You got away."},
        {"", STYLE_NOTICE, "The battle was called off, and what it cost is returned."},
    };
    size_t ending = 0;
    while (ending + 1 < COUNT_OF(endings) &&
           !text_equal(endings[ending].outcome, json_string_or(message, "outcome", ""))) {
        ending++;
    }

    bool seen = is_current(game, message);
    styled_end_line(game->out);
    styled_write(game->out, STYLE_PLAIN, "%s", seen ? "" : "Your last battle: ");
    styled_write(game->out, endings[ending].style, "%s ", endings[ending].words);
    bool rewarded = play_write_amounts(game, json_member(message, "rewards"), STYLE_STRONG);
    play_say(game, "%s", rewarded ? " earned." : "");
    play_show_changes(game, json_member(message, "rewards"));
    if (seen) {
        play_battle_forget(game);
        play_hint(game, "Next: `fight` again, `stages`, `heroes`, `profile` or `replay`.");
    }

    json_string(client_request(game->session, "battle_ack"), "battle", battle_of(message));
    client_tell(game->session);
    client_request(game->session, "profile_get");
    client_ask(game->session, on_profile, NULL);
}

void play_take_watch_end(play_game *game, const cJSON *message) {
    if (game->battle.watching && is_current(game, message)) {
        play_battle_forget(game);
        play_announce(game, text_equal(json_string_or(message, "reason", ""), "forbidden")
                                ? "The players no longer let you watch."
                                : "You stopped watching.");
    }
}

void play_take_surrender(play_game *game, const cJSON *message) {
    int votes = cJSON_GetArraySize(json_member(message, "players"));
    play_announce(game, "%d on your side %s to give up. It takes everyone's `surrender`.", votes,
                  votes == 1 ? "votes" : "vote");
}

void play_look(play_game *game, char *text) {
    if (game->battle.log.state == NULL) {
        play_who(game, text);
        return;
    }
    game->battle.aiming = 0;
    draw(game);
    play_menu_show(game);
}

void play_auto(play_game *game, char *text) {
    bool on = false;
    if (!play_require_battle(game) || !play_read_switch(game, text, !game->battle.automatic, &on)) {
        return;
    }

    // Set first, so that a prompt which arrives with the reply is shown as it should be.
    bool before = game->battle.automatic;
    game->battle.automatic = on;
    play_say(game, on ? "The AI plays your units. `auto` takes them back."
                      : "Your units are yours again.");
    if (!on) {
        play_menu_show(game);
    }

    json_boolean(client_request(game->session, "battle_auto"), "on", on);
    if (play_call(game) == NULL && game->battle.log.state != NULL) {
        game->battle.automatic = before;
    }
}

void play_retreat(play_game *game, char *text) {
    (void)text;
    if (play_require_battle(game)) {
        play_call_with(game, "battle_leave", NULL, NULL);
    }
}

void play_surrender(play_game *game, char *text) {
    (void)text;
    if (play_require_battle(game)) {
        play_call_with(game, "battle_surrender", NULL, NULL);
    }
}
