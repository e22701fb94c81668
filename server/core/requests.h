// A request as its handler sees it, and the ways to answer. By the time that a handler runs, all
// that its route declares has been checked. It answers exactly once, before it sends any push, and
// changes nothing if it refuses.
#pragma once

#include "base/json_read.h"
#include "server/core/outbox.h"

struct request {
    struct core *core;
    session_id session;
    struct player *player; // NULL before login.
    bool urgent;           // Its reply tells nothing that a crash could undo, and skips the outbox.
    bool has_id;
    int64_t id;
    const cJSON *body;
    arena pool; // Holds the body.

    struct request_proxy *proxy; // In place of the session, if another node has sent it.

    // For the part that forwards requests.
    int64_t node; // Where its subject was found, or 0 until it has been sought.
    int trips;    // How often it has been sent to another node.
};

typedef void request_handler(struct request *request);

// How server/core/shares.h treats a request.
typedef enum share_kind {
    SHARE_REQUEST,
    SHARE_START,         // Of a battle. It is paid for as a request, but passes the line.
    SHARE_AHEAD_OF_TURN, // A request that a turn of the same client must wait for.
    SHARE_TURN,
} share_kind;

// The part that routes requests listens to these two. The second asks how soon the request should
// run. `is_first` means that the connection has sent no other but heartbeats.
DECLARE_HOOK(void, request_ready, struct core *core, struct request *request);
DECLARE_HOOK(share_kind, request_share_kind, struct core *core, const struct request *request,
             bool is_first);

// An `error` is open, and the listener may add members to it.
DECLARE_HOOK(void, writing_refusal, struct core *core, const refusal *refused, buffer *out);

// Hands the request to its route, which checks it and calls its handler.
void request_dispatch(struct request *request);

void reply_ok(const struct request *request);
void reply_bad_cursor(const struct request *request);

// An `ok` with members, which the caller adds between these two.
buffer *reply_begin(const struct request *request);
void reply_send(const struct request *request);

PRINTF_LIKE(3)
void reply_error(const struct request *request, error_code code, const char *format, ...);
void reply_failure(const struct request *request, error_code code, const failure *why);
void reply_refusal(const struct request *request, const refusal *refused);

// `forbidden`, with a reason as in a refusal.
PRINTF_LIKE(3)
void reply_forbidden(const struct request *request, const char *reason, const char *format, ...);

// `rate_limited`, with how long to wait. `reason` may be NULL.
PRINTF_LIKE(4)
void reply_retry_later(const struct request *request, const char *reason, int64_t wait_ms,
                       const char *format, ...);

typedef void request_continuation(struct request *request, const void *result);

// Stands in for the connection of a request that has none here.
typedef struct request_proxy {
    buffer reply;
    bool needs_sender; // The handler cannot go on unless the sender comes to this node.
    storage_callback (*await)(struct request *request, request_continuation *next);
} request_proxy;

// Returns the callback for one storage operation that the handler queues instead of answering. The
// connection's later requests wait until `next` has answered, or has awaited again. If the
// connection goes meanwhile, `next` is not called. Whatever the handler checked may have changed.
storage_callback request_await(struct request *request, request_continuation *next);

// The same for any other wait, which intake_resume ends. Not for a request with a proxy.
void request_suspend(struct request *request, request_continuation *next);

// The same for a wait on other nodes, which does not keep the player from being moved.
void request_suspend_for_nodes(struct request *request, request_continuation *next);
