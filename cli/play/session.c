// Getting into the game and back into it, and the requests and pushes that pass meanwhile.

#include <inttypes.h>

#include "base/text.h"
#include "cli/play/game.h"
#include "cli/play/keeping.h"
#include "cli/play/login.h"

enum {
    // How long a script, which nobody is watching, waits for a server.
    FIRST_PATIENCE_MS = 2000,
    RETURN_PATIENCE_MS = 60000,
};

static void take_tables(play_game *game, const cJSON *message) {
    play_hint(game, "The game has been updated, and prices may have changed.");
    play_require_catalog(game, json_string_or(message, "content", ""));
}

static const struct {
    const char *type;
    play_push_handler *take;
} pushes[] = {
    {"battle_start_sync", play_take_start},
    {"battle_prompt", play_take_prompt},
    {"battle_ready", play_take_ready},
    {"battle_presence", play_take_battle_presence},
    {"battle_turn_result", play_take_result},
    {"battle_end_sync", play_take_end},
    {"battle_watch_end", play_take_watch_end},
    {"battle_surrender_recv", play_take_surrender},
    {"profile_sync", play_take_profile},
    {"party_sync", play_take_party},
    {"party_disband", play_take_disband},
    {"party_invite_recv", play_take_invitation},
    {"party_decline_recv", play_take_decline},
    {"approach_end", play_take_approach_end},
    {"tables_sync", take_tables},
    {"party_chat", play_take_chat},
    {"chat_recv", play_take_chat},
    {"friend_add_recv", play_take_friend_request},
    {"friend_remove_recv", play_take_friend_removal},
    {"friend_presence", play_take_presence},
    {"match_sync", play_take_match},
    {"rating_sync", play_take_rating},
    {"season_end_sync", play_take_season_end},
    {"challenge_recv", play_take_challenge},
    {"challenge_decline_recv", play_take_challenge_decline},
};

static void on_reply(void *owner, const cJSON *reply, const char *note) {
    (void)note;
    play_game *game = owner;
    game->reply = cJSON_Duplicate(reply, true);
}

// Returns whether the request was lost to a move between nodes, and so had no effect.
static bool try_call(play_game *game, const client_draft *request) {
    while (game->moving && !play_terminal_is_stopped(game->terminal)) {
        play_terminal_wait(game->terminal);
    }
    if (!client_is_online(game->session)) {
        play_object(game, "You are not connected just now.");
        return false;
    }

    game->refused = false;
    client_reopen_request(game->session, request);
    client_ask(game->session, on_reply, NULL);
    while (client_awaits(game->session, on_reply) && !play_terminal_is_stopped(game->terminal)) {
        play_terminal_wait(game->terminal);
    }
    return game->moving && game->reply == NULL && !game->refused;
}

const cJSON *play_call(play_game *game) {
    cJSON_Delete(game->reply);
    game->reply = NULL;

    client_draft request = client_save_request(game->session);
    while (try_call(game, &request) && !play_terminal_is_stopped(game->terminal)) {
    }
    buffer_free(&request.text);
    play_translate(game, game->reply);
    return game->reply;
}

const cJSON *play_call_with(play_game *game, const char *type, const char *key, const char *value) {
    buffer *out = client_request(game->session, type);
    json_optional(out, key, value);
    return play_call(game);
}

const cJSON *play_call_all(play_game *game, const char *type, const char *list, const char *key,
                           const char *value) {
    cJSON *entries = cJSON_CreateArray();
    const cJSON *page = NULL;
    do {
        buffer *out = client_request(game->session, type);
        json_optional(out, "language", game->language);
        json_optional(out, key, value);
        client_request_after(out, json_member(page, "next"));
        page = play_call(game);
        json_extend(entries, json_member(page, list));
    } while (json_member(page, "next") != NULL);

    bool is_whole = page != NULL;
    cJSON_Delete(game->reply);
    game->reply = entries;
    return is_whole ? entries : NULL;
}

buffer *play_request_priced(play_game *game, const char *type) {
    buffer *out = client_request(game->session, type);
    if (game->content[0] != '\0') {
        json_string(out, "content", game->content);
    }
    return out;
}

static void greet(play_game *game) {
    bool busy = game->battle.log.state != NULL;
    if (game->had_party && game->party == NULL) {
        play_announce(game, "You were away too long, and are no longer in a party.");
    }
    game->had_party = false;

    if (!game->greeted && !busy) {
        play_say(game, "  fight         start a battle, alone or with your party");
        play_say(game, "  who           see who is here; then `invite NAME`, or `addbot`");
        play_say(game, "  help          all the commands; Tab completes them");
    }
    game->greeted = true;
    game->ready = true;
    game->moving = false;
}

static void on_zone_entered(void *owner, const cJSON *reply, const char *note) {
    (void)reply;
    (void)note;
    greet(owner);
}

static void on_catalog_page(void *owner, const cJSON *reply, const char *first);

static void ask_catalog_page(play_game *game, const cJSON *after) {
    buffer *out = client_request(game->session, "catalog_get");
    json_optional(out, "language", game->language);
    client_request_after(out, after);
    client_ask(game->session, on_catalog_page, after == NULL ? "first" : NULL);
}

static void on_catalog_page(void *owner, const cJSON *reply, const char *first) {
    play_game *game = owner;
    while (first != NULL && game->catalog->child != NULL) {
        cJSON_DeleteItemFromArray(game->catalog, 0);
    }

    JSON_EACH (table, json_member(reply, "tables")) {
        const char *name = table->string != NULL ? table->string : "";
        cJSON *rows = cJSON_GetObjectItemCaseSensitive(game->catalog, name);
        json_extend(rows != NULL ? rows : cJSON_AddArrayToObject(game->catalog, name), table);
    }

    text_copy(game->content, sizeof game->content, json_string_or(reply, "content", ""));
    if (json_member(reply, "next") != NULL) {
        ask_catalog_page(game, json_member(reply, "next"));
    }

    // A battle that was resumed has come before its names.
    play_translate(game, game->battle.log.state);
    play_translate(game, game->battle.prompt);
}

void play_require_catalog(play_game *game, const char *content) {
    if (!text_equal(content, game->content) && !client_awaits(game->session, on_catalog_page)) {
        ask_catalog_page(game, NULL);
    }
}

static void keep_token(play_game *game, const char *token) {
    failure why;
    if (token != NULL && game->token_path != NULL &&
        !play_login_save(game->token_path, token, &why)) {
        play_object(game, "This player cannot be remembered: %s", why.message);
    }
    if (game->remembers_name) {
        play_login_keep_name(game->address, game->login_name);
    }
}

static void on_online(void *owner, const cJSON *reply) {
    play_game *game = owner;
    const cJSON *player = json_member(reply, "player");
    const char *token = json_string_or(reply, "token", NULL);

    text_copy(game->self.id, sizeof game->self.id, json_string_or(player, "id", ""));
    text_copy(game->self.name, sizeof game->self.name, play_name_of(player));
    game->level = json_integer_or(player, "level", 1);
    keep_token(game, token);

    if (!game->greeted) {
        styled_line(game->out, STYLE_STRONG, "Welcome%s, %s! You are level %" PRId64 ".",
                    token != NULL ? "" : " back", game->self.name, game->level);
    } else if (game->failed_attempts > 0) {
        styled_line(game->out, STYLE_GOOD, "Connected again.");
    }
    game->failed_attempts = 0;

    ask_catalog_page(game, NULL);
    if (game->left_world) {
        buffer *out = client_request(game->session, "chat_listen");
        json_string(out, "channel", "world");
        json_boolean(out, "on", false);
        client_ask(game->session, NULL, NULL);
    }
    json_string(client_request(game->session, "zone_enter"), "zone", game->zone);
    client_ask(game->session, on_zone_entered, NULL);
}

PRINTF_LIKE(2) static void end_game(play_game *game, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    failure_vset(&game->ending, format, arguments);
    va_end(arguments);
    client_stop(game->session);
    play_terminal_stop(game->terminal);
}

static void take_dismissal(play_game *game, const client_loss *loss) {
    bool lost_token = text_equal(loss->code, "bad_credentials") && !game->by_ticket &&
                      game->token_path != NULL && play_login_exists(game->token_path);
    if (lost_token && loss->reason != NULL) {
        play_login_set_aside(game->token_path);
        end_game(game, "%s Play again to start as a new player.", loss->message);
    } else if (lost_token) {
        play_announce(game,
                      "This server does not know your saved player, so you start as a new one.");
        play_login_set_aside(game->token_path);
        client_identify(game->session, CLIENT_BY_NAME, game->login_name);
        client_connect(game->session, 0);
    } else if (text_equal(loss->code, "replaced")) {
        end_game(game, "This player has logged in somewhere else. For a second player, use "
                       "`turnstone play --name NAME`.");
    } else if (text_equal(loss->code, "logout")) {
        play_terminal_stop(game->terminal);
    } else {
        end_game(game, "%s: %s", loss->was_online ? "Disconnected" : "Cannot log in",
                 loss->message);
    }
}

static void take_setback(play_game *game, const client_loss *loss) {
    uint64_t now_ms = uv_now(&game->loop);
    if (game->failed_attempts++ == 0) {
        game->offline_since_ms = now_ms;
    }

    bool watched = play_terminal_is_interactive(game->terminal);
    uint64_t patience_ms = game->greeted ? RETURN_PATIENCE_MS : FIRST_PATIENCE_MS;
    if (!watched && now_ms - game->offline_since_ms >= patience_ms) {
        end_game(game,
                 "Cannot reach a server at %s: %s. Start one with `turnstone serve`, or name "
                 "another with --connect.",
                 game->address, loss->message);
    } else if (loss->was_online) {
        play_announce(game, "Connection lost: %s. Reconnecting...", loss->message);
    } else if (watched && game->failed_attempts == 1) {
        play_announce(game, "Cannot reach a server at %s: %s.", game->address, loss->message);
        play_say(
            game,
            "Start one with `./dev run` or `turnstone serve`, or name another with --connect.");
        play_hint(game, "Still trying. Ctrl-C gives up.");
    }
}

static void on_offline(void *owner, const client_loss *loss) {
    play_game *game = owner;

    // The server repeats at the next login whatever still holds.
    game->ready = false;
    game->had_party = game->had_party || game->party != NULL;
    cJSON_Delete(game->party);
    game->party = NULL;
    play_battle_forget(game);

    game->moving = text_equal(loss->code, "moved");
    if (game->moving) {
        return;
    }
    if (game->queue[0] != '\0') {
        play_announce(game, "You left the queue, because the connection was lost.");
        game->queue[0] = '\0';
    }
    while (game->offers->child != NULL) {
        cJSON_DeleteItemFromArray(game->offers, 0);
    }
    if (loss->final) {
        take_dismissal(game, loss);
    } else {
        take_setback(game, loss);
    }
}

static void on_push(void *owner, const char *type, const cJSON *message) {
    play_note_person(owner, json_member(message, "from"));
    cJSON *translated = cJSON_Duplicate(message, true);
    play_translate(owner, translated);
    for (size_t i = 0; i < COUNT_OF(pushes); i++) {
        if (text_equal(pushes[i].type, type)) {
            pushes[i].take(owner, translated);
        }
    }
    cJSON_Delete(translated);
}

static void on_refused(void *owner, const char *request, const cJSON *error) {
    play_game *game = owner;
    game->refused = true;
    play_show_refusal(game, error);
    int64_t wait_ms = json_integer_or(error, "retry_after_ms", 0);
    if (wait_ms > MS_PER_SECOND && text_equal(json_string_or(error, "code", ""), "rate_limited")) {
        play_hint(game, "You can in %" PRId64 " s.", (wait_ms + MS_PER_SECOND - 1) / MS_PER_SECOND);
    }
    if (!game->ready && request != NULL && text_equal(request, "zone_enter")) {
        greet(game);
    }
}

static void on_garbled(void *owner, const char *problem) {
    play_object((play_game *)owner, "Something is wrong with the server: %s.", problem);
}

const client_callbacks play_client_callbacks = {
    .online = on_online,
    .offline = on_offline,
    .push = on_push,
    .refused = on_refused,
    .garbled = on_garbled,
};
