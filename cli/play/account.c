// Moving, linking and giving up the player's account.

#include <stdlib.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/play/game.h"
#include "cli/play/login.h"

static void leave_for_good(play_game *game) {
    if (game->token_path != NULL) {
        unlink(game->token_path);
    }
    client_stop(game->session);
    play_terminal_stop(game->terminal);
}

void play_logout(play_game *game, char *text) {
    if (!game->by_ticket && !text_equal(text, "forever")) {
        play_say(game, "A guest who logs out is gone for good. `quit` keeps your player;");
        play_say(game, "`logout forever` does not.");
    } else if (play_call_with(game, "logout", NULL, NULL) != NULL) {
        leave_for_good(game);
    }
}

void play_delete(play_game *game, char *text) {
    if (!text_equal(text, "forever")) {
        play_say(game,
                 "`delete forever` deletes your account from the server. It cannot be undone.");
    } else if (play_call_with(game, "account_delete", NULL, NULL) != NULL) {
        play_say(game, "Your account has been deleted.");
        leave_for_good(game);
    }
}

// NOLINTNEXTLINE(readability-non-const-parameter): every command's handler has this type.
void play_transfer(play_game *game, char *text) {
    (void)text;
    const cJSON *reply = play_call_with(game, "transfer_code_get", NULL, NULL);
    if (reply != NULL) {
        play_say(game, "Your transfer code is %s", json_string_or(reply, "transfer_code", ""));
        play_hint(game, "`turnstone play --transfer-code CODE` moves your player there, once.");
    }
}

void play_link(play_game *game, char *text) {
    failure why;
    char *ticket = text[0] != '\0' ? play_login_read(text, &why) : NULL;
    if (ticket == NULL) {
        play_object(game, "%s", text[0] != '\0' ? why.message : "Name the file with the ticket.");
    } else if (play_call_with(game, "account_link", "ticket", ticket) != NULL) {
        play_say(game, "Tickets for that identity now open this player.");
    }
    free(ticket);
}
