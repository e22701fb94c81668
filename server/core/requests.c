#include "server/core/requests.h"

#include "server/core/cluster/visits.h"

static buffer *begin(const struct request *request, const char *type) {
    buffer *out = outbox_begin(request->core, type);
    if (request->has_id) {
        json_integer(out, "id", request->id);
    }
    return out;
}

static void send_reply(const struct request *request, outbox_message message) {
    if (request->visit != NULL) {
        visits_reply(request, outbox_text(request->core, message));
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

void reply_failure(const struct request *request, error_code code, const failure *why) {
    request->core->counters.refusals[code]++;

    buffer *out = begin(request, "error");
    json_string(out, "code", error_code_names[code]);
    json_string(out, "message", why->message);
    if (why->field[0] != '\0') {
        json_string(out, "field", why->field);
    }
    send_reply(request, outbox_end(request->core));
}

void reply_error(const struct request *request, error_code code, const char *format, ...) {
    buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&message, format, arguments);
    va_end(arguments);

    failure why;
    failure_set(&why, "%s", buffer_text(&message));
    buffer_free(&message);
    reply_failure(request, code, &why);
}
