#include <inttypes.h>

#include "base/text.h"
#include "cli/play/game.h"

// `listener` is for the private channel.
static void send_chat(play_game *game, const char *channel, const char *listener,
                      const char *text) {
    buffer *out = client_request(game->session, "chat_send");
    json_string(out, "channel", channel);
    json_string(out, "text", text);
    json_optional(out, "player", listener);
    play_call(game);
}

void play_chat(play_game *game, char *text) {
    if (game->party != NULL) {
        play_call_with(game, "party_chat", "text", text);
    } else {
        play_chat_here(game, text);
    }
}

void play_chat_here(play_game *game, char *text) {
    send_chat(game, "zone", NULL, text);
}

void play_chat_world(play_game *game, char *text) {
    send_chat(game, "world", NULL, text);
}

void play_chat_private(play_game *game, char *text) {
    const char *word = play_next_word(&text);
    play_person person;

    if (text[0] == '\0') {
        play_object(game, "Tell %s what?", word);
    } else if (play_find_person(game, word, &person)) {
        send_chat(game, "private", person.id, text);
    }
}

void play_recruit(play_game *game, char *text) {
    send_chat(game, "recruit", NULL, text[0] != '\0' ? text : "Looking for company!");
}

void play_listen(play_game *game, char *text) {
    bool on = false;
    if (!play_read_switch(game, text, true, &on)) {
        return;
    }

    buffer *out = client_request(game->session, "chat_listen");
    json_string(out, "channel", "world");
    json_boolean(out, "on", on);
    if (play_call(game) != NULL) {
        game->left_world = !on;
        play_say(game, "You %s world chat.", on ? "hear" : "no longer hear");
    }
}

void play_take_chat(play_game *game, const cJSON *message) {
    const cJSON *from = json_member(message, "from");
    const char *channel = json_string_or(message, "channel", "party");
    bool own = text_equal(json_string_or(from, "id", ""), game->self.id);
    bool recruits = text_equal(channel, "recruit");

    if (recruits) {
        styled_write(game->out, STYLE_NOTICE, "[recruit %" PRId64 "/%" PRId64 "] ",
                     json_integer_or(message, "size", 1), json_integer_or(message, "max_size", 1));
    } else if (own && text_equal(channel, "private")) {
        styled_write(game->out, STYLE_FAINT, "[to %s] ",
                     play_name_of(json_member(message, "recipient")));
    } else {
        styled_write(game->out, STYLE_FAINT, "[%s] ", channel);
    }
    styled_write(game->out, STYLE_FRIEND, "%s: ", play_name_of(from));
    styled_write(game->out, STYLE_PLAIN, "%s", json_string_or(message, "text", ""));

    if (recruits && !own) {
        play_note_offer(game, message, "seat");
        styled_write(game->out, STYLE_FAINT, "  (`join %s`)", play_name_of(from));
    }
    styled_end_line(game->out);
}
