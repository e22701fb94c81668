#include "server/cluster/logins.h"

#include "server/cluster/directory.h"
#include "server/players/accounts/accounts.h"
#include "server/players/accounts/identity.h"

static void on_home_found(struct request *request, const void *result) {
    const directory_found *found = result;
    if (found == NULL) {
        reply_error(request, CODE_UNAVAILABLE, "Your server is not answering. Try again shortly.");
        return;
    }

    request->node = found->elsewhere != NULL ? found->elsewhere->node : 0;
    accounts_handle_login(request);
}

// The login starts again after a search, since what was read before a claim may be out of date.
static bool seek_home(struct core *core, struct request *login, const char *id, bool has_account) {
    if (players_is_here(core, id) || (login->node != 0 && has_account)) {
        return false;
    }
    directory_seek(core, DIRECTORY_CLAIM, id, cluster_await(login, on_home_found));
    return true;
}

static void send_home(struct core *core, const struct request *login) {
    cluster_send_to(core, login->session, login->node);
}

static void on_identity_sent(struct request *request, const void *answer) {
    on_home_found(request, answer != NULL ? &(directory_found){0} : NULL);
}

// Only their home may change their account, and they will go there with a token, not the ticket.
static void send_identity_home(struct core *core, struct request *request, const char *id,
                               const cJSON *claims) {
    buffer *out = mail_begin(core, LETTER_IDENTITY);
    json_string(out, "player", id);
    identity_write(out, claims);
    mail_ask(core, request->node, cluster_await(request, on_identity_sent));
}

void logins_handle_identity(struct core *core, const letter *received) {
    struct player *player = players_find(core, json_string_or(received->body, "player", ""));
    if (player != NULL && identity_take_ticket(core, player, received->body)) {
        PARTS_TELL(profiles_changed, core, &player, 1);
    }
    mail_begin(core, LETTER_ANSWER);
    mail_answer(core, received->from);
}

const core_part logins_part = {
    .hooks = HOOKS(ON(seeks_home, seek_home), ON(send_home, send_home),
                   ON(send_identity_home, send_identity_home)),
};
