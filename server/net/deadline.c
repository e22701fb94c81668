// Every connection's deadline, on one timer. An open player's connection has none.
#include <utlist.h>

#include "server/net/hub.h"

static uint64_t length_ms(const net_settings *settings, deadline_kind kind) {
    switch (kind) {
    case DEADLINE_REQUEST:
        return (uint64_t)settings->request_timeout_ms;
    case DEADLINE_LINGER:
        return (uint64_t)settings->linger_ms;
    default:
        return (uint64_t)settings->keep_alive_ms;
    }
}

static void expire(net_connection *connection) {
    if (connection->phase == PHASE_CLOSING) {
        connection_destroy(connection);
    } else {
        http_give_up(connection);
    }
}

static void on_timer(uv_timer_t *timer);

static void wake_by(net *hub, uint64_t due_ms) {
    uint64_t now_ms = uv_now(hub->loop);
    uint64_t wait_ms = due_ms > now_ms ? due_ms - now_ms : 1;

    if (!uv_is_active((uv_handle_t *)&hub->timer) || wait_ms < uv_timer_get_due_in(&hub->timer)) {
        uv_timer_start(&hub->timer, on_timer, wait_ms, 0);
    }
}

static void on_timer(uv_timer_t *timer) {
    net *hub = CONTAINER_OF(timer, net, timer);

    for (size_t kind = 0; kind < DEADLINE_KINDS; kind++) {
        while (hub->due[kind] != NULL && hub->due[kind]->due_ms <= uv_now(hub->loop)) {
            expire(hub->due[kind]);
        }
        if (hub->due[kind] != NULL) {
            wake_by(hub, hub->due[kind]->due_ms);
        }
    }
}

void deadline_set(net_connection *connection, deadline_kind kind) {
    net *hub = connection->hub;

    if (connection->deadline != DEADLINE_NONE) {
        DL_DELETE2(hub->due[connection->deadline], connection, due_prev, due_next);
    }

    connection->deadline = kind;
    if (kind != DEADLINE_NONE) {
        connection->due_ms = uv_now(hub->loop) + length_ms(&hub->settings, kind);
        DL_APPEND2(hub->due[kind], connection, due_prev, due_next);
        wake_by(hub, connection->due_ms);
    }
}
