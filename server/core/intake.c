#include "server/core/intake.h"

#include <inttypes.h>

#include "base/codec.h"
#include "base/text.h"
#include "server/core/cluster/visits.h"
#include "server/core/routes.h"
#include "server/core/session_table.h"

enum {
    INBOX_BYTES_MAX = 32 * 1024, // Beyond this, reading pauses until storage has answered.

    // A flood is refusals with no gap of a second. It ends the connection when it has been both
    // long and heavy, or at a count that no mistake explains.
    FLOOD_GAP_MS = 1000,
    FLOOD_MS = 3000,
    FLOOD_REFUSALS = 100,
    FLOOD_REFUSALS_MAX = 2000,
};

typedef struct awaited {
    struct core *core;
    session_id session;
} awaited;

// Returns false, with the refusal, if the message is no request at all.
static bool parse_request(slice message, struct request *request, refusal *refused) {
    request->body = json_parse_in(&request->pool, message, PROTOCOL_DEPTH_MAX, &refused->why);
    if (request->body == NULL) {
        return refusal_set(refused, CODE_BAD_JSON, "The message is not valid JSON: %s.",
                           refused->why.message);
    }
    if (!cJSON_IsObject(request->body)) {
        return refusal_set(refused, CODE_BAD_JSON, "A message must be a JSON object.");
    }

    const char *type = NULL;
    refused->code = CODE_BAD_REQUEST;

    // Taking a null for no id would leave its sender waiting for a reply that never comes.
    const cJSON *id = cJSON_GetObjectItemCaseSensitive(request->body, "id");
    if (id != NULL && cJSON_IsNull(id)) {
        return failure_set_field(&refused->why, "id", "\"id\" must be an integer, or be left out.");
    }
    if (id != NULL) {
        request->has_id = json_get_integer(request->body, "id", -JSON_INTEGER_MAX, JSON_INTEGER_MAX,
                                           &request->id, &refused->why);
        if (!request->has_id) {
            return false;
        }
    }
    return json_get_string(request->body, "type", &type, &refused->why);
}

// Only while limits are on.
static rate_limit request_limit(const struct core *core) {
    int64_t per_second = core->settings.rate_limit;
    return (rate_limit){1000000 / per_second, per_second * 2};
}

static void refuse_for_rate(session *sender, const struct request *request) {
    struct core *core = request->core;
    int64_t now_ms = timers_now(core);
    if (sender->flood_refusals == 0 || now_ms - sender->flood_latest_ms >= FLOOD_GAP_MS) {
        sender->flood_refusals = 0;
        sender->flood_start_ms = now_ms;
    }
    sender->flood_refusals++;
    sender->flood_latest_ms = now_ms;

    reply_retry_later(request, NULL, rate_wait_ms(core, &sender->requests, request_limit(core)),
                      "Too many requests; the limit is %" PRId64 " a second.",
                      core->settings.rate_limit);
    if (sender->flood_refusals >= FLOOD_REFUSALS_MAX ||
        (sender->flood_refusals >= FLOOD_REFUSALS && now_ms - sender->flood_start_ms >= FLOOD_MS)) {
        sessions_dismiss(core, sender->id, GOODBYE_RATE_LIMITED);
    }
}

static bool within_rate(struct core *core, session *sender) {
    return core->settings.rate_limit == 0 ||
           rate_take(core, &sender->requests, request_limit(core));
}

// The body stays with the session if the handler has awaited.
static void finish_request(const session *sender, struct request *request) {
    if (sender->continuation == NULL || sender->awaiting.body != request->body) {
        arena *spare = &request->core->sessions->spare_pool;
        arena_free(spare);
        arena_clear(&request->pool);
        *spare = request->pool;
    }
}

static void keep_for_later(struct core *core, session *sender, slice message) {
    codec_put_bytes(&sender->inbox, message);
    if (sender->inbox.length > INBOX_BYTES_MAX && !sender->paused) {
        sender->paused = true;
        core->host.set_reading(sessions_link(core, sender->id), false);
    }
}

static void take_message(struct core *core, session *sender, slice message) {
    struct request request = {.core = core, .session = sender->id, .player = sender->player};
    request.pool = core->sessions->spare_pool;
    core->sessions->spare_pool = (arena){0};

    refusal refused;
    bool valid = parse_request(message, &request, &refused);
    bool heartbeat = valid && text_equal(json_string_or(request.body, "type", ""), "ping");
    bool overloaded = outbox_is_full(core);
    request.urgent = heartbeat || overloaded;
    core->counters.errands += heartbeat ? 0 : 1;

    if (sender->continuation != NULL && !heartbeat) {
        keep_for_later(core, sender, message);
    } else if (!within_rate(core, sender)) {
        refuse_for_rate(sender, &request);
    } else if (!valid) {
        reply_failure(&request, refused.code, &refused.why);
    } else if (overloaded && !heartbeat) {
        reply_error(&request, CODE_UNAVAILABLE, "Storage is far behind; try again shortly.");
    } else {
        routes_dispatch(&request);
    }
    finish_request(sender, &request);
}

void intake_receive(struct core *core, session_id id, slice message) {
    session *sender = session_find_open(core, id);
    if (sender != NULL) {
        core->counters.requests++;
        sender->heard_ms = timers_now(core);
        take_message(core, sender, message);
    }
}

static void drain_inbox(struct core *core, session *sender) {
    codec_reader reader = {.rest = buffer_slice(&sender->inbox)};
    while (reader.rest.length > 0 && sender->continuation == NULL && !sender->closing) {
        take_message(core, sender, codec_get_bytes(&reader));
    }
    buffer_consume(&sender->inbox, sender->inbox.length - reader.rest.length);
    if (sender->inbox.length > 0) {
        return;
    }

    buffer_free(&sender->inbox);
    if (sender->paused) {
        sender->paused = false;
        core->host.set_reading(sessions_link(core, sender->id), true);
    }
    if (sender->hung_up) {
        sessions_hang_up(core, sender->id);
    }
}

void intake_resume(struct core *core, session_id id, const void *result) {
    session *sender = session_find_open(core, id);
    if (sender == NULL) {
        return;
    }

    struct request request = sender->awaiting;
    request_continuation *next = sender->continuation;
    sender->continuation = NULL;
    next(&request, result);
    finish_request(sender, &request);
    drain_inbox(core, sender);
}

void request_suspend(struct request *request, request_continuation *next) {
    session *sender = session_find(request->core, request->session);
    sender->awaiting = *request;
    sender->continuation = next;
    sender->awaits_storage = true;
}

void request_suspend_for_nodes(struct request *request, request_continuation *next) {
    request_suspend(request, next);
    session_find(request->core, request->session)->awaits_storage = false;
}

static void on_awaited(void *context, const void *result) {
    const awaited *which = context;
    intake_resume(which->core, which->session, result);
}

storage_callback request_await(struct request *request, request_continuation *next) {
    if (request->visit != NULL) {
        return visits_await(request, next);
    }

    request_suspend(request, next);
    awaited *which = storage_batch_scratch(core_batch(request->core), sizeof *which);
    *which = (awaited){request->core, request->session};
    return (storage_callback){on_awaited, which};
}

bool intake_awaits_storage(const struct core *core, session_id id) {
    const session *found = session_find_open(core, id);
    return found != NULL && found->continuation != NULL && found->awaits_storage;
}

bool intake_take_next(struct core *core, session_id id, struct request *request) {
    session *sender = session_find(core, id);
    codec_reader reader = {.rest = buffer_slice(&sender->inbox)};
    *request = (struct request){.core = core, .session = id};

    refusal refused;
    if (reader.rest.length == 0 || !parse_request(codec_get_bytes(&reader), request, &refused) ||
        !within_rate(core, sender)) {
        arena_free(&request->pool);
        return false;
    }
    buffer_consume(&sender->inbox, sender->inbox.length - reader.rest.length);
    return true;
}
