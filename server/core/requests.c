#include "server/core/requests.h"

void request_dispatch(struct request *request) {
    PARTS_TELL(request_ready, request->core, request);
}

static buffer *begin(const struct request *request, const char *type) {
    buffer *out = outbox_begin(request->core, type);
    if (request->has_id) {
        json_integer(out, "id", request->id);
    }
    return out;
}

static void send_reply(const struct request *request, outbox_message message) {
    if (request->proxy != NULL) {
        slice text = outbox_text(request->core, message);
        buffer_append(&request->proxy->reply, text.data, text.length);
    } else if (request->urgent) {
        outbox_send_urgently(request->core, request->session, message);
    } else {
        outbox_send_to_session(request->core, request->session, message);
    }
}

buffer *reply_begin(const struct request *request) {
    return begin(request, "ok");
}

void reply_send(const struct request *request) {
    outbox_message message = outbox_end(request->core);
    if (request->has_id) {
        send_reply(request, message);
    }
}

void reply_ok(const struct request *request) {
    if (request->has_id) {
        reply_begin(request);
        reply_send(request);
    }
}

void reply_refusal(const struct request *request, const refusal *refused) {
    request->core->counters.refusals[refused->code]++;

    buffer *out = begin(request, "error");
    json_string(out, "code", error_code_names[refused->code]);
    json_string(out, "message", refused->why.message);
    if (refused->why.field[0] != '\0') {
        json_string(out, "field", refused->why.field);
    }
    json_optional(out, "reason", refused->reason);
    json_optional(out, "player", refused->player);
    if (refused->retry_after_ms > 0) {
        json_integer(out, "retry_after_ms", refused->retry_after_ms);
    }
    PARTS_TELL(writing_refusal, request->core, refused, out);
    send_reply(request, outbox_end(request->core));
}

void reply_failure(const struct request *request, error_code code, const failure *why) {
    reply_refusal(request, &(refusal){.code = code, .why = *why});
}

static VPRINTF_LIKE(3) void refuse(const struct request *request, refusal *refused,
                                   const char *format, va_list arguments) {
    failure_vset(&refused->why, format, arguments);
    reply_refusal(request, refused);
}

void reply_error(const struct request *request, error_code code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    refuse(request, &(refusal){.code = code}, format, arguments);
    va_end(arguments);
}

void reply_forbidden(const struct request *request, const char *reason, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    refuse(request, &(refusal){.code = CODE_FORBIDDEN, .reason = reason}, format, arguments);
    va_end(arguments);
}

void reply_retry_later(const struct request *request, const char *reason, int64_t wait_ms,
                       const char *format, ...) {
    refusal refused = {.code = CODE_RATE_LIMITED, .reason = reason, .retry_after_ms = wait_ms};
    va_list arguments;
    va_start(arguments, format);
    refuse(request, &refused, format, arguments);
    va_end(arguments);
}

void reply_bad_cursor(const struct request *request) {
    failure why;
    failure_set_field(&why, "after", "\"after\" must be the \"next\" of an earlier page.");
    reply_failure(request, CODE_BAD_REQUEST, &why);
}
