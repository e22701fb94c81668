#include "server/core/intake.h"

#include <inttypes.h>

#include "base/codec.h"
#include "base/prefetch.h"
#include "base/text.h"
#include "protocol/members.h"
#include "server/core/session_table.h"

enum {
    PLAYER_HOT_BYTES = 320, // About a player's record, which can come while a request is parsed.
    INBOX_BYTES_MAX = 32 * 1024, // Beyond this, reading pauses until the inbox is empty.

    // A flood is refusals with no gap of a second. It ends the connection when it has been both
    // long and heavy, or at a count that no mistake explains.
    FLOOD_GAP_MS = 1000,
    FLOOD_MS = 3000,
    FLOOD_REFUSALS = 100,
    FLOOD_REFUSALS_MAX = 2000,
};

// A message, with what was decided as it came. Were the rate judged only after a wait, requests
// that had come at a fair pace would look like a burst.
typedef struct arrival {
    slice message;
    int64_t retry_after_ms; // 0 if it was within the rate limit.
    share_kind kind;
} arrival;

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

static bool is_heartbeat(const struct request *request) {
    return text_equal(json_string_or(request->body, "type", ""), "ping");
}

// Only while limits are on.
static rate_limit request_limit(const struct core *core) {
    int64_t per_second = core->settings.rate_limit;
    return (rate_limit){1000000 / per_second, per_second * 2};
}

static void refuse_for_rate(session *sender, const struct request *request,
                            int64_t retry_after_ms) {
    struct core *core = request->core;
    int64_t now_ms = timers_now(core);
    if (sender->flood_refusals == 0 || now_ms - sender->flood_latest_ms >= FLOOD_GAP_MS) {
        sender->flood_refusals = 0;
        sender->flood_start_ms = now_ms;
    }
    sender->flood_refusals++;
    sender->flood_latest_ms = now_ms;

    reply_retry_later(request, NULL, retry_after_ms,
                      "Too many requests; the limit is %" PRId64 " a second.",
                      core->settings.rate_limit);
    if (sender->flood_refusals >= FLOOD_REFUSALS_MAX ||
        (sender->flood_refusals >= FLOOD_REFUSALS && now_ms - sender->flood_start_ms >= FLOOD_MS)) {
        sessions_dismiss(core, sender->id, GOODBYE_RATE_LIMITED);
    }
}

// Counts a request against the rate limit and returns 0; or returns how much too early it is.
static int64_t take_from_rate(struct core *core, session *sender) {
    if (core->settings.rate_limit == 0 || rate_take(core, &sender->requests, request_limit(core))) {
        return 0;
    }
    int64_t wait_ms = rate_wait_ms(core, &sender->requests, request_limit(core));
    return wait_ms > 0 ? wait_ms : 1;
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

static void keep_for_later(struct core *core, session *sender, arrival kept) {
    codec_put_bytes(&sender->inbox, kept.message);
    codec_put_signed(&sender->inbox, kept.retry_after_ms);
    codec_put_unsigned(&sender->inbox, kept.kind);
    sender->turns_in_inbox += kept.kind == SHARE_TURN;

    if (sender->inbox.length > INBOX_BYTES_MAX && !sender->paused) {
        sender->paused = true;
        core->platform.set_reading(sessions_link(core, sender->id), false);
    }
}

static arrival read_arrival(codec_reader *inbox) {
    arrival next = {.message = codec_get_bytes(inbox)};
    next.retry_after_ms = codec_get_signed(inbox);
    next.kind = (share_kind)codec_get_unsigned(inbox, SHARE_TURN);
    return next;
}

// Returns false, with the refusal, if the message is no request at all.
static bool begin_request(struct core *core, const session *sender, slice message,
                          struct request *request, refusal *refused) {
    shares_begin_work(core);
    *request = (struct request){.core = core, .session = sender->id, .player = sender->player};
    request->pool = core->sessions->spare_pool;
    core->sessions->spare_pool = (arena){0};
    request->urgent = outbox_is_full(core);
    return parse_request(message, request, refused);
}

// `invalid` is NULL unless parsing has failed.
static void answer(session *sender, struct request *request, const refusal *invalid,
                   int64_t retry_after_ms) {
    if (retry_after_ms > 0) {
        refuse_for_rate(sender, request, retry_after_ms);
    } else if (invalid != NULL) {
        reply_failure(request, invalid->code, &invalid->why);
    } else if (request->urgent && !is_heartbeat(request)) {
        reply_error(request, CODE_UNAVAILABLE, "Storage is far behind; try again shortly.");
    } else {
        request_dispatch(request);
    }
}

static void run_kept(struct core *core, session *sender, arrival kept) {
    struct request request;
    refusal refused;
    bool valid = begin_request(core, sender, kept.message, &request, &refused);
    sender->turns_in_inbox -= kept.kind == SHARE_TURN;
    core->counters.real_requests++;

    answer(sender, &request, valid ? NULL : &refused, kept.retry_after_ms);
    finish_request(sender, &request);
    shares_charge(core, &sender->cost, 0);
}

static share_kind kind_of(const session *sender, arrival next) {
    return next.kind != SHARE_TURN && sender->turns_in_inbox > 0 ? SHARE_AHEAD_OF_TURN : next.kind;
}

static void on_called(struct core *core, timer *place);

// Whether the request may run now. If not, the session stands in line.
static bool admit(struct core *core, session *sender, share_kind kind) {
    sender->cost.place.fire = on_called;
    return shares_admit(core, &sender->cost, kind);
}

// `called` means that the first request has waited in line, and its time has come.
static void drain_inbox(struct core *core, session *sender, bool called) {
    codec_reader rest = {.rest = buffer_slice(&sender->inbox)};
    for (; rest.rest.length > 0 && !session_is_waiting(sender) && !sender->closing;
         called = false) {
        codec_reader after = rest;
        arrival next = read_arrival(&after);
        if (called || admit(core, sender, kind_of(sender, next))) {
            rest = after;
            run_kept(core, sender, next);
        }
    }
    buffer_consume(&sender->inbox, sender->inbox.length - rest.rest.length);
    if (sender->inbox.length > 0) {
        return;
    }

    buffer_free(&sender->inbox);
    if (sender->paused) {
        sender->paused = false;
        core->platform.set_reading(sessions_link(core, sender->id), true);
    }
    if (sender->hung_up) {
        sessions_hang_up(core, sender->id);
    }
}

static void on_called(struct core *core, timer *place) {
    drain_inbox(core, CONTAINER_OF(place, session, cost.place), true);
}

// The session's first turn takes the requests that it must wait for to a better place in line.
static void keep_behind_others(struct core *core, session *sender, arrival next) {
    keep_for_later(core, sender, next);
    if (next.kind == SHARE_TURN && timers_is_set(&sender->cost.place)) {
        shares_hurry(core, &sender->cost);
    }
}

void intake_receive(struct core *core, session_id id, slice message) {
    prefetch(session_find(core, id), sizeof(session));
    session *sender = session_find_open(core, id);
    if (sender == NULL) {
        return;
    }
    prefetch(sender->player, PLAYER_HOT_BYTES);
    core->counters.requests++;
    sender->heard_ms = timers_now(core);

    struct request request;
    refusal refused;
    bool valid = begin_request(core, sender, message, &request, &refused);
    arrival next = {
        .message = message,
        .retry_after_ms = take_from_rate(core, sender),
        .kind =
            valid ? PARTS_ASK(request_share_kind, SHARE_REQUEST, core, &request, !sender->has_asked)
                  : SHARE_REQUEST,
    };
    bool heartbeat = valid && is_heartbeat(&request);
    request.urgent = request.urgent || heartbeat;
    sender->has_asked = sender->has_asked || !heartbeat;
    core->counters.real_requests += heartbeat ? 0 : 1;

    if (!heartbeat && session_is_waiting(sender)) {
        keep_behind_others(core, sender, next);
    } else if (request.urgent || next.retry_after_ms > 0) {
        answer(sender, &request, valid ? NULL : &refused, next.retry_after_ms);
    } else if (admit(core, sender, kind_of(sender, next))) {
        answer(sender, &request, valid ? NULL : &refused, 0);
        shares_charge(core, &sender->cost, 0);
    } else {
        keep_for_later(core, sender, next);
    }
    finish_request(sender, &request);
}

void intake_resume(struct core *core, session_id id, const void *result) {
    session *sender = session_find_open(core, id);
    if (sender == NULL) {
        return;
    }

    struct request request = sender->awaiting;
    request_continuation *next = sender->continuation;
    int64_t storage_us = sender->storage_us != NULL ? *sender->storage_us : 0;
    sender->continuation = NULL;

    shares_begin_work(core);
    next(&request, result);
    finish_request(sender, &request);
    shares_charge(core, &sender->cost, storage_us);
    drain_inbox(core, sender, false);
}

void request_suspend_for_nodes(struct request *request, request_continuation *next) {
    session *sender = session_find(request->core, request->session);
    sender->awaiting = *request;
    sender->continuation = next;
    sender->storage_us = NULL;
}

void request_suspend(struct request *request, request_continuation *next) {
    session *sender = session_find(request->core, request->session);
    request_suspend_for_nodes(request, next);
    sender->storage_us = shares_time_storage(request->core, &sender->cost);
}

static void on_awaited(void *context, const void *result) {
    const awaited *which = context;
    intake_resume(which->core, which->session, result);
}

storage_callback request_await(struct request *request, request_continuation *next) {
    if (request->proxy != NULL) {
        return request->proxy->await(request, next);
    }

    request_suspend(request, next);
    awaited *which = storage_batch_scratch(core_batch(request->core), sizeof *which);
    *which = (awaited){request->core, request->session};
    return (storage_callback){on_awaited, which};
}

bool intake_awaits_storage(const struct core *core, session_id id) {
    const session *found = session_find_open(core, id);
    return found != NULL && found->continuation != NULL && found->storage_us != NULL;
}

bool intake_take_next(struct core *core, session_id id, struct request *request) {
    session *sender = session_find(core, id);
    codec_reader reader = {.rest = buffer_slice(&sender->inbox)};
    *request = (struct request){.core = core, .session = id};

    refusal refused;
    arrival next = read_arrival(&reader);
    if (reader.failed || next.retry_after_ms > 0 ||
        !parse_request(next.message, request, &refused)) {
        arena_free(&request->pool);
        return false;
    }
    sender->turns_in_inbox -= next.kind == SHARE_TURN;
    buffer_consume(&sender->inbox, sender->inbox.length - reader.rest.length);
    return true;
}
