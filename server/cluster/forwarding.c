#include "server/cluster/forwarding.h"

#include <stdlib.h>
#include <utlist.h>

#include "base/text.h"
#include "server/cluster/transfers.h"
#include "server/core/intake.h"
#include "server/social/parties/parties.h"
#include "server/social/spectators.h"

enum {
    TRIPS_MAX = 5,     // For a request whose subject keeps moving, or whose sender's party is busy.
    FOLLOWERS_MAX = 8, // Requests that are sent after the one that moved their sender.
};

typedef struct forwarding_rule {
    const char *type;
    directory_search search; // For the request's `battle` or `player`.
    bool joins_party;
} forwarding_rule;

// Another node's request, running here.
typedef struct forwarded {
    struct forwarded *prev;
    struct forwarded *next;
    return_address from;
    struct request request; // Its player is held and pinned.
    request_continuation *continuation;
    request_proxy proxy;
    bool missed; // Its subject or its sender is not here.
} forwarded;

struct forwarding {
    forwarded *running;
};

PART_STATE(forwarding)

static const forwarding_rule rules[] = {
    {"party_accept_send", DIRECTORY_FIND_PLAYER, true},
    {"party_join_send", DIRECTORY_FIND_PLAYER, true},
    {"party_decline_send", DIRECTORY_FIND_PLAYER, false},
    {"challenge_accept_send", DIRECTORY_FIND_PLAYER, false},
    {"challenge_decline_send", DIRECTORY_FIND_PLAYER, false},
    {"battle_watch", DIRECTORY_FIND_BATTLE, false},
};

static const forwarding_rule *rule_of(const struct request *request) {
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (text_equal(rules[i].type, json_string_or(request->body, "type", ""))) {
            return &rules[i];
        }
    }
    return NULL;
}

static const char *subject_of(const struct request *request, const forwarding_rule *rule) {
    return json_string_or(request->body,
                          rule->search == DIRECTORY_FIND_BATTLE ? "battle" : "player", "");
}

// Whether it is about something that this node does not have.
static bool lacks_subject(const struct request *request) {
    const forwarding_rule *rule = rule_of(request);
    if (rule == NULL) {
        return false;
    }

    const char *subject = subject_of(request, rule);
    return rule->search == DIRECTORY_FIND_BATTLE ? battles_find(request->core, subject) == NULL
                                                 : !players_is_here(request->core, subject);
}

static bool check_partyless(const struct request *request) {
    return !rule_of(request)->joins_party || !parties_has_company(request->core, request->player) ||
           parties_check(request, PARTY_ALREADY_IN_PARTY);
}

static void write_request(buffer *out, const struct request *request) {
    char *text = cJSON_PrintUnformatted(request->body);
    json_string(out, "request", text != NULL ? text : "{}");
    cJSON_free(text);
}

static void pass_on_reply(const struct request *request, const cJSON *answer) {
    const char *reply = json_string_or(answer, "reply", NULL);
    if (reply == NULL) {
        reply_error(request, CODE_UNAVAILABLE, "Another server did not answer. Try again shortly.");
    } else if (reply[0] != '\0') {
        outbox_send_to_session(request->core, request->session,
                               outbox_add(request->core, slice_of(reply)));
    }
}

// By now the request has no player. Those that were sent behind it follow them, one at a time, so
// that a client which does not wait for replies still gets each.
static void on_run_in_person(struct request *request, const void *answer) {
    struct core *core = request->core;
    if (!json_boolean_or(answer, "astray", false)) {
        pass_on_reply(request, answer);
    }

    struct request next;
    const char *player = json_string_or(answer, "player", NULL);
    if (player == NULL || request->trips >= FOLLOWERS_MAX ||
        !intake_take_next(core, request->session, &next)) {
        cluster_send_to(core, request->session, request->node);
        return;
    }

    next.node = request->node;
    next.trips = request->trips + 1;
    buffer *out = mail_begin(core, LETTER_REQUEST);
    json_string(out, "player", player);
    write_request(out, &next);
    mail_ask(core, next.node, cluster_await(&next, on_run_in_person));
}

static void start_again(struct request *request) {
    if (request->trips >= TRIPS_MAX) {
        reply_error(request, CODE_UNAVAILABLE,
                    "That is on another server, and you cannot move there just now.");
        return;
    }
    request->node = 0;
    request_dispatch(request);
}

// Two members who watched battles on two nodes would drag their party to and fro.
static bool takes_a_spectator_along(const struct request *request) {
    struct player *people[BATTLE_SEATS_MAX];
    size_t count = parties_people(request->core, request->player, people);
    for (size_t i = 0; rule_of(request)->search == DIRECTORY_FIND_BATTLE && i < count; i++) {
        if (people[i] != request->player && spectators_contain(request->core, people[i])) {
            return true;
        }
    }
    return false;
}

static void go_in_person(struct request *request) {
    struct core *core = request->core;
    const storage_peer *peer = cluster_find_peer(core, request->node);
    transfer_verdict verdict = transfers_check(core, request->player);

    if (verdict == TRANSFER_FIGHTING) {
        reply_error(request, CODE_IN_BATTLE,
                    "That is on another server, and must wait until "
                    "neither you nor your party is in a battle.");
    } else if (takes_a_spectator_along(request)) {
        reply_error(request, CODE_UNAVAILABLE,
                    "That is on another server, and a member of your party is watching here.");
    } else if (verdict == TRANSFER_BUSY || peer == NULL) {
        start_again(request);
    } else {
        request->trips = 0;
        write_request(mail_begin(core, LETTER_TRANSFER), request);
        mail_expect_answer(core, peer->node, cluster_await(request, on_run_in_person));
        transfers_send(core, request->player, peer, request->session);
    }
}

static void on_run_by_stand_in(struct request *request, const void *answer) {
    if (json_boolean_or(answer, "astray", false)) {
        start_again(request);
    } else if (!json_boolean_or(answer, "needs_sender", false)) {
        pass_on_reply(request, answer);
    } else if (check_partyless(request)) {
        go_in_person(request);
    }
}

static void on_subject_found(struct request *request, const void *result) {
    struct core *core = request->core;
    const directory_found *found = result;
    if (found == NULL) {
        pass_on_reply(request, NULL);
        return;
    }

    request->node = found->elsewhere != NULL ? found->elsewhere->node : core->settings.node;
    if (found->elsewhere == NULL) {
        request_dispatch(request);
    } else if (check_partyless(request)) {
        request->trips++;
        buffer *out = mail_begin(core, LETTER_REQUEST);
        players_write(core, out, "card", request->player);
        write_request(out, request);
        mail_ask(core, request->node, cluster_await(request, on_run_by_stand_in));
    }
}

bool forwarding_take(struct request *request) {
    struct core *core = request->core;
    if (forwarding_state(core) == NULL || request->node != 0 || !lacks_subject(request)) {
        return false;
    }

    const forwarding_rule *rule = rule_of(request);
    directory_seek(core, rule->search, subject_of(request, rule),
                   cluster_await(request, on_subject_found));
    return true;
}

static void free_forwarded(struct core *core, forwarded *done) {
    DL_DELETE(forwarding_state(core)->running, done);
    arena_free(&done->request.pool);
    buffer_free(&done->proxy.reply);
    free(done);
}

static void answer_unless_awaiting(struct core *core, forwarded *running) {
    if (running->continuation != NULL) {
        return;
    }

    struct player *sender = running->request.player;
    buffer *out = mail_begin(core, LETTER_ANSWER);
    if (!running->missed && !running->proxy.needs_sender) {
        json_string(out, "player", sender->id);
        json_string(out, "reply", buffer_text(&running->proxy.reply));
    } else {
        json_boolean(out, running->missed ? "astray" : "needs_sender", true);
    }
    mail_answer(core, running->from);

    sender->pins--;
    players_release(core, sender);
    free_forwarded(core, running);
}

// One who lives here and is offline has dropped the connection that asked. Their record may not
// even have been read yet, and no handler expects that of a sender.
static bool has_dropped(const struct player *sender) {
    return !sender->away && sender->session == 0;
}

static void on_awaited(void *context, const void *result) {
    forwarded *running = context;
    request_continuation *next = running->continuation;
    running->continuation = NULL;
    if (has_dropped(running->request.player)) {
        running->missed = true;
    } else {
        next(&running->request, result);
    }
    answer_unless_awaiting(running->request.core, running);
}

static storage_callback await(struct request *request, request_continuation *next) {
    forwarded *running = CONTAINER_OF(request->proxy, forwarded, proxy);
    running->continuation = next;
    return (storage_callback){on_awaited, running};
}

// NULL if they were sent in person and are not here, or are just now logging in.
static struct player *find_sender(struct core *core, const cJSON *body) {
    const cJSON *card = json_member(body, "card");
    return card != NULL ? players_read_stand_in(core, card)
                        : players_find(core, json_string_or(body, "player", ""));
}

// The request that has brought its sender here runs whatever has become of its subject.
static void run(forwarded *running, bool brought_sender) {
    struct request *request = &running->request;
    bool needs_connection = text_equal(json_string_or(request->body, "type", ""), "logout");
    bool may_run = !needs_connection && !has_dropped(request->player);
    if (may_run && (brought_sender || !lacks_subject(request))) {
        request_dispatch(request);
    } else if (!may_run || check_partyless(request)) {
        running->missed = true;
    }
}

void forwarding_handle_letter(struct core *core, const letter *received) {
    failure why;
    struct player *sender = find_sender(core, received->body);
    arena pool = {0};
    const cJSON *body = json_parse_in(
        &pool, slice_of(json_string_or(received->body, "request", "")), JSON_DEPTH_MAX, &why);
    if (sender == NULL || body == NULL) {
        arena_free(&pool);
        mail_begin(core, LETTER_ANSWER);
        mail_answer(core, received->from);
        return;
    }

    forwarded *running = memory_new(1, sizeof *running);
    running->from = received->from;
    running->proxy.await = await;
    running->request = (struct request){
        .core = core,
        .player = sender,
        .has_id = json_member(body, "id") != NULL,
        .id = json_integer_or(body, "id", 0),
        .body = body,
        .pool = pool,
        .node = core->settings.node,
        .proxy = &running->proxy,
    };
    DL_APPEND(forwarding_state(core)->running, running);
    players_hold(core, sender);
    sender->pins++;

    run(running, json_member(received->body, "parcel") != NULL);
    answer_unless_awaiting(core, running);
}

static void close_forwarding(struct core *core) {
    while (forwarding_state(core)->running != NULL) {
        free_forwarded(core, forwarding_state(core)->running);
    }
}

const core_part forwarding_part = {
    .state_size = sizeof(struct forwarding),
    .close = close_forwarding,
};
