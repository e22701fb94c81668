// A request to the API as its handler sees it, and the ways to answer. A handler runs as one input
// of the core, once its token, path, query and body have been checked against its route. It answers
// exactly once, and changes nothing if it refuses. An answer leaves only when all that was written
// before it, or by the same input, is durable.
#pragma once

#include "base/json_read.h"
#include "base/json_write.h"
#include "base/log.h"
#include "base/memory.h"
#include "protocol/members.h"
#include "server/api/calls/platform.h"
#include "server/api/calls/secrets.h"
#include "server/cluster/mail.h"
#include "server/core/timers.h"

struct call;

typedef void call_handler(struct call *call);
typedef void call_continuation(struct call *call, const void *result);

// Each includes those before it.
typedef enum admin_rights {
    RIGHTS_NONE,
    RIGHTS_BACKEND,
    RIGHTS_ADMIN,
} admin_rights;

typedef struct admin_route {
    const char *method;
    const char *pattern; // A {name} stands for one segment. {player} must be a player's id.
    call_handler *handle;
    admin_rights rights;
    const member_rule *query; // Strings, choices and integers.
    const member_rule *body;
    bool urgent; // It tells nothing that a crash could undo, so it does not wait for storage.
    bool gathers_players; // Those in its body's `players` must be on one node.
} admin_route;

// It lives, with all that it points to, until it has been answered.
struct call {
    struct core *core;
    admin *owner;
    const admin_route *route;
    cJSON *path;           // The route's {parameters}, as strings.
    cJSON *query;          // Those that the route declares.
    cJSON *body;           // An object; empty if there was no body.
    char *idempotency_key; // The header, or NULL.
    bool claims_key;       // It may have stored that key.
    arena pool;            // For the handler.
    void *state;           // Likewise, to carry something across call_await.
    bool awaits_result;    // Its call_await_time ends as soon as a battle does.

    // The rest is for call.c and admin.c.
    net_exchange exchange;
    return_address asker; // In place of the exchange, if another node has passed it on.
    int64_t hops;
    struct relay *relay;
    void (*answer)(const struct call *call); // Optional. It sends the reply, in place of HTTP.
    void (*release)(struct call *call);      // Optional. It runs as the call is freed.
    char *caller;
    call_continuation *continuation;
    timer delay;
    int http_code;
    buffer reply;
    struct call *prev;
    struct call *next;
};

struct admin {
    struct core *core;
    admin_platform platform;
    admin_settings settings;
    secrets admin_tokens;
    secrets backend_tokens;
    uint64_t denied;
    struct call *calls;
    size_t call_count;
};

// The value of one of the route's {parameters}.
const char *call_parameter(const struct call *call, const char *name);

// Opens the answer's object. Add its members to the buffer, then call call_send.
buffer *call_begin(struct call *call);
void call_send(struct call *call, int http_code);

// Each answers {"code", "message", "field"}. call_refuse chooses the status from the code: 404 for
// not_found, 409 for in_battle, and so on.
void call_fail(struct call *call, int http_code, const char *code, const failure *why);
void call_refuse(struct call *call, error_code code, const failure *why);

// Returns the callback for one storage operation that the handler queues instead of answering.
// `next` is called even if the client has gone, and must answer or await again.
storage_callback call_await(struct call *call, call_continuation *next);

// Likewise, but `next` is called after this long, with no result.
void call_await_time(struct call *call, int64_t wait_ms, call_continuation *next);

// Logs an action, with the address and the token's line of whoever asked for it.
PRINTF_LIKE(3) void call_log(const struct call *call, log_subject subject, const char *format, ...);

// For admin.c and relay.c. The first sends `reply` as it stands.
void call_send_reply(struct call *call, int http_code);
struct call *call_new(admin *owner, const admin_route *route, net_exchange exchange);
void call_free(struct call *call);
