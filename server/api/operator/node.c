#include "server/api/operator/node.h"

#include "server/core/packs.h"
#include "server/core/sessions.h"
#include "server/social/parties/parties.h"

enum {
    STALLED_AFTER_US = 5 * 1000 * 1000,
};

const char *node_unreadiness(const struct core *core, const admin_readings *readings) {
    if (core->stopping) {
        return "stopping";
    }
    if (core->draining) {
        return "draining";
    }
    bool waiting = readings->storage_away || readings->storage_wait_us > STALLED_AFTER_US;
    return waiting || outbox_is_full(core) ? "stalled" : NULL;
}

static void respond_with_word(net_exchange exchange, int http_code, const char *word) {
    buffer line = {0};

    buffer_format(&line, "%s\n", word);
    net_respond(exchange, &(net_response){http_code, "text/plain; charset=utf-8",
                                          "Cache-Control: no-store\r\n", buffer_slice(&line)});
    buffer_free(&line);
}

void node_respond_health(net_exchange exchange) {
    respond_with_word(exchange, NET_HTTP_OK, "ok");
}

void node_respond_readiness(const admin *self, net_exchange exchange) {
    admin_readings readings;
    self->platform.read(self->platform.context, &readings);

    const char *cause = node_unreadiness(self->core, &readings);
    respond_with_word(exchange, cause != NULL ? NET_HTTP_UNAVAILABLE : NET_HTTP_OK,
                      cause != NULL ? cause : "ready");
}

static buffer *begin_status(struct call *call) {
    const struct core *core = call->core;
    admin_readings readings;
    call->owner->platform.read(call->owner->platform.context, &readings);
    const char *cause = node_unreadiness(core, &readings);

    buffer *out = call_begin(call);
    json_string(out, "state", cause != NULL ? cause : "ready");
    json_string(out, "version", TURNSTONE_VERSION);
    json_string(out, "content", battle_pack_hash(packs_current(core)));
    json_integer(out, "uptime_ms", core_unix_ms(core) - readings.started_unix_ms);
    json_integer(out, "connections", readings.net.tcp_players + readings.net.websocket_players);
    json_integer(out, "players", (int64_t)sessions_online_count(core));
    json_integer(out, "parties", (int64_t)parties_count(core));
    json_integer(out, "battles", (int64_t)battles_count(core));
    json_integer(out, "turns", (int64_t)battles_counted(core)->turns);
    json_integer(out, "disk_free_bytes", readings.disk_free_bytes);
    json_boolean(out, "disk_low", core->disk_low);
    return out;
}

static void send_status(struct call *call, int http_code) {
    begin_status(call);
    call_send(call, http_code);
}

void node_handle_status(struct call *call) {
    send_status(call, NET_HTTP_OK);
}

static void on_reloaded(void *asker, bool reloaded, const char *report) {
    if (!reloaded) {
        // Not through call_fail, whose message is too short for a list of problems.
        buffer *error = call_begin(asker);
        json_string(error, "code", "reload_failed");
        json_string(error, "message", report);
        call_send(asker, NET_HTTP_UNPROCESSABLE);
        return;
    }

    buffer *out = begin_status(asker);
    json_array(out, "warnings");
    while (*report != '\0') {
        size_t length = strcspn(report, "\n");
        json_slice(out, NULL, (slice){report, length});
        report += length + (report[length] == '\n' ? 1 : 0);
    }
    json_array_end(out);
    call_send(asker, NET_HTTP_OK);
}

void node_handle_reload(struct call *call) {
    call_log(call, (log_subject){0}, "reload");
    call->owner->platform.reload(call->owner->platform.context, on_reloaded, call);
}

void node_handle_drain(struct call *call) {
    call_log(call, (log_subject){0}, "drain");
    call->owner->platform.set_draining(call->owner->platform.context, true);
    send_status(call, NET_HTTP_ACCEPTED);
}

void node_handle_undrain(struct call *call) {
    call_log(call, (log_subject){0}, "cancel the drain");
    call->owner->platform.set_draining(call->owner->platform.context, false);
    send_status(call, NET_HTTP_OK);
}
