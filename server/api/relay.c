#include "server/api/relay.h"

#include <stdlib.h>

#include "base/text.h"
#include "server/api/calls/idempotency.h"
#include "server/api/routes.h"
#include "server/battles/battles.h"
#include "server/cluster/directory.h"
#include "server/core/nodes.h"

// A key is claimed like a player, under an id that none can have, so one node at a time uses it.
#define KEY_PREFIX "\t"

enum {
    HOPS_MAX = 3,
    NEEDS_MAX = BATTLE_SEATS_MAX + 2,
};

typedef struct need {
    directory_search search;
    const char *id;
    struct player *claimed; // Held and pinned until the call has been answered.
} need;

// The first need decides the node, and the rest are fetched to it.
struct relay {
    need needs[NEEDS_MAX];
    size_t count;
    size_t met;
};

static void add_need(struct relay *plan, directory_search search, const char *id) {
    if (plan->count < NEEDS_MAX) {
        plan->needs[plan->count++] = (need){.search = search, .id = id};
    }
}

static int compare_needs(const void *left, const void *right) {
    return strcmp(((const need *)left)->id, ((const need *)right)->id);
}

// In the order of their ids, or two calls could each pin a player whom the other waits for.
static void list_players(const struct call *call, struct relay *plan) {
    const cJSON *players = json_member(call->body, "players");
    for (int i = 0; i < BATTLE_SEATS_MAX; i++) {
        const cJSON *entry = cJSON_GetArrayItem(players, i);
        const char *id = json_string_or(entry, "id", "");
        if (player_id_is_valid(id) && !json_boolean_or(entry, "stand_in", false)) {
            add_need(plan, DIRECTORY_FETCH, id);
        }
    }
    qsort(plan->needs, plan->count, sizeof(need), compare_needs);
}

static struct relay *list_needs(struct call *call) {
    struct relay *plan = arena_new(&call->pool, 1, sizeof *plan);
    if (json_member(call->path, "battle") != NULL) {
        add_need(plan, DIRECTORY_FIND_BATTLE, call_parameter(call, "battle"));
    } else if (json_member(call->path, "player") != NULL) {
        add_need(plan, DIRECTORY_FETCH, call_parameter(call, "player"));
    } else if (call->route->gathers_players) {
        list_players(call, plan);
    }

    const char *key = call->idempotency_key;
    if (key != NULL && idempotency_is_valid(key)) {
        buffer id = {0};
        buffer_format(&id, KEY_PREFIX "%s", key);
        add_need(plan, DIRECTORY_FETCH, arena_string(&call->pool, buffer_text(&id)));
        buffer_free(&id);
    }

    if (plan->needs[0].search == DIRECTORY_FETCH) {
        plan->needs[0].search = DIRECTORY_CLAIM;
    }
    return plan;
}

static void refuse(struct call *call) {
    failure why;
    failure_set(&why, "Another server of the cluster did not answer. Try again shortly.");
    call_refuse(call, CODE_UNAVAILABLE, &why);
}

static void on_answered(struct core *core, const cluster_waiter *waiter, const void *answer) {
    (void)core;
    struct call *call = waiter->context;
    const char *reply = json_string_or(answer, "reply", NULL);
    if (reply == NULL) {
        refuse(call);
    } else {
        buffer_append_text(&call->reply, reply);
        call_send_reply(call, (int)json_integer_or(answer, "status", NET_HTTP_OK));
    }
}

static void pass_on(struct call *call, int64_t node) {
    buffer *out = mail_begin(call->core, LETTER_CALL);
    json_string(out, "method", call->route->method);
    json_string(out, "pattern", call->route->pattern);
    json_string(out, "caller", call->caller);
    json_integer(out, "hops", call->hops + 1);
    json_tree(out, "path", call->path);
    json_tree(out, "query", call->query);
    json_tree(out, "body", call->body);
    if (call->idempotency_key != NULL) {
        json_string(out, "key",
                    idempotency_is_valid(call->idempotency_key) ? call->idempotency_key : "");
    }
    mail_ask(call->core, node, (cluster_waiter){.done = on_answered, .context = call});
}

static void meet_next_need(struct call *call);

// A later player who could not be fetched is fighting, which the handler reports.
static void on_sought(struct core *core, const cluster_waiter *waiter, const void *result) {
    struct call *call = waiter->context;
    const directory_found *found = result;
    bool belongs_elsewhere = found != NULL && found->elsewhere != NULL && call->relay->met == 0;

    if (found == NULL || (belongs_elsewhere && call->hops >= HOPS_MAX)) {
        refuse(call);
        return;
    }
    if (belongs_elsewhere) {
        pass_on(call, found->elsewhere->node);
        return;
    }

    if (found->claimed != NULL) {
        players_hold(core, found->claimed);
        found->claimed->pins++;
    }
    call->relay->needs[call->relay->met++].claimed = found->claimed;
    meet_next_need(call);
}

static void meet_next_need(struct call *call) {
    const struct relay *plan = call->relay;
    if (plan->met == plan->count) {
        call->route->handle(call);
    } else {
        directory_seek(call->core, plan->needs[plan->met].search, plan->needs[plan->met].id,
                       (cluster_waiter){.done = on_sought, .context = call});
    }
}

static void release_claims(struct call *call) {
    for (size_t i = 0; i < call->relay->met; i++) {
        struct player *claimed = call->relay->needs[i].claimed;
        if (claimed != NULL) {
            claimed->pins--;
            players_release(call->core, claimed);
        }
    }
}

void relay_run(struct call *call) {
    if (!nodes_share_world(call->core) || call->route->urgent) {
        call->route->handle(call);
    } else {
        call->relay = list_needs(call);
        call->release = release_claims;
        meet_next_need(call);
    }
}

static void answer_by_mail(const struct call *call) {
    buffer *out = mail_begin(call->core, LETTER_ANSWER);
    json_integer(out, "status", call->http_code);
    json_slice(out, "reply", buffer_slice(&call->reply));
    mail_answer(call->core, call->asker);
}

static const admin_route *find_route(const cJSON *body) {
    const admin_route *route = admin_routes;
    while (route->method != NULL &&
           !(text_equal(route->method, json_string_or(body, "method", "")) &&
             text_equal(route->pattern, json_string_or(body, "pattern", "")))) {
        route++;
    }
    return route->method != NULL ? route : NULL;
}

// The node that took the call has checked its token and its members.
static void on_letter(void *context, const letter *received) {
    admin *owner = context;
    const cJSON *body = received->body;
    const admin_route *route = find_route(body);
    if (route == NULL) {
        mail_begin(owner->core, LETTER_ANSWER);
        mail_answer(owner->core, received->from);
        return;
    }

    struct call *call = call_new(owner, route, (net_exchange){0});
    const char *key = json_string_or(body, "key", NULL);
    call->asker = received->from;
    call->answer = answer_by_mail;
    call->hops = json_integer_or(body, "hops", HOPS_MAX);
    call->caller = arena_string(&call->pool, json_string_or(body, "caller", ""));
    call->idempotency_key = key != NULL ? arena_string(&call->pool, key) : NULL;
    call->path = cJSON_Duplicate(json_member(body, "path"), true);
    call->query = cJSON_Duplicate(json_member(body, "query"), true);
    call->body = cJSON_Duplicate(json_member(body, "body"), true);
    relay_run(call);
}

void relay_listen(admin *owner) {
    if (nodes_share_world(owner->core)) {
        mail_take_calls(owner->core, on_letter, owner);
    }
}
