#include "server/api/calls/call.h"

#include <stdlib.h>
#include <utlist.h>

struct call *call_new(admin *owner, const admin_route *route, net_exchange exchange) {
    struct call *call = memory_new(1, sizeof *call);
    call->core = owner->core;
    call->owner = owner;
    call->route = route;
    call->exchange = exchange;

    DL_APPEND(owner->calls, call);
    owner->call_count++;
    return call;
}

void call_free(struct call *call) {
    DL_DELETE(call->owner->calls, call);
    call->owner->call_count--;
    if (call->release != NULL) {
        call->release(call);
    }
    timers_cancel(call->core, &call->delay);

    cJSON_Delete(call->path);
    cJSON_Delete(call->query);
    cJSON_Delete(call->body);
    arena_free(&call->pool);
    buffer_free(&call->reply);
    free(call);
}

const char *call_parameter(const struct call *call, const char *name) {
    return json_string_or(call->path, name, "");
}

static void on_awaited(void *context, const void *result) {
    struct call *call = context;
    call->continuation(call, result);
}

storage_callback call_await(struct call *call, call_continuation *next) {
    call->continuation = next;
    return (storage_callback){on_awaited, call};
}

static void on_delay_over(struct core *core, timer *fired) {
    (void)core;
    on_awaited(CONTAINER_OF(fired, struct call, delay), NULL);
}

void call_await_time(struct call *call, int64_t wait_ms, call_continuation *next) {
    call->continuation = next;
    call->delay.fire = on_delay_over;
    timers_set(call->core, &call->delay, timers_now(call->core) + wait_ms);
}

buffer *call_begin(struct call *call) {
    call->reply.length = 0;
    json_object(&call->reply, NULL);
    return &call->reply;
}

static void deliver(struct call *call, const void *result) {
    (void)result;
    net_response response = {call->http_code, "application/json", "Cache-Control: no-store\r\n",
                             buffer_slice(&call->reply)};

    if (call->answer != NULL) {
        call->answer(call);
    } else {
        net_respond(call->exchange, &response);
    }
    call_free(call);
}

void call_send(struct call *call, int http_code) {
    json_object_end(&call->reply);
    buffer_append_byte(&call->reply, '\n');
    call_send_reply(call, http_code);
}

void call_send_reply(struct call *call, int http_code) {
    call->http_code = http_code;

    // Even with nothing written yet: the rest of this input may write.
    if (call->route->urgent) {
        deliver(call, NULL);
    } else {
        storage_barrier(core_batch(call->core), call_await(call, deliver));
    }
}

void call_fail(struct call *call, int http_code, const char *code, const failure *why) {
    buffer *out = call_begin(call);

    json_string(out, "code", code);
    json_string(out, "message", why->message);
    if (why->field[0] != '\0') {
        json_string(out, "field", why->field);
    }
    call_send(call, http_code);
}

static int status_of(error_code code) {
    switch (code) {
    case CODE_NOT_FOUND:
        return NET_HTTP_NOT_FOUND;
    case CODE_FORBIDDEN:
    case CODE_BANNED:
        return NET_HTTP_FORBIDDEN;
    case CODE_IN_BATTLE:
    case CODE_NOT_IN_BATTLE:
    case CODE_PLAYER_OFFLINE:
        return NET_HTTP_CONFLICT;
    case CODE_UNAVAILABLE:
        return NET_HTTP_UNAVAILABLE;
    default:
        return NET_HTTP_BAD_REQUEST;
    }
}

void call_refuse(struct call *call, error_code code, const failure *why) {
    call_fail(call, status_of(code), error_code_names[code], why);
}

void call_log(const struct call *call, log_subject subject, const char *format, ...) {
    buffer action = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&action, format, arguments);
    va_end(arguments);

    log_about(LOG_LEVEL_INFO, subject, "%s: %s", call->caller, buffer_text(&action));
    buffer_free(&action);
}
