// The hub's life.
#include "server/net/hub.h"

#include <signal.h>
#include <stdlib.h>
#include <utlist.h>

#include "base/log.h"
#include "base/memory.h"
#include "server/net/upgrade.h"

enum {
    DEFAULT_REQUEST_TIMEOUT_MS = 10 * 1000,
    DEFAULT_KEEP_ALIVE_MS = 75 * 1000, // Longer than load balancers keep theirs.
    DEFAULT_LINGER_MS = 2 * 1000,
    WARNING_INTERVAL_MS = 10 * 1000,
};

static int64_t or_default(int64_t value, int64_t fallback) {
    return value > 0 ? value : fallback;
}

static void complete_settings(net_settings *settings) {
    settings->request_timeout_ms =
        or_default(settings->request_timeout_ms, DEFAULT_REQUEST_TIMEOUT_MS);
    settings->keep_alive_ms = or_default(settings->keep_alive_ms, DEFAULT_KEEP_ALIVE_MS);
    settings->linger_ms = or_default(settings->linger_ms, DEFAULT_LINGER_MS);

    int64_t room = admission_find_room();
    if (settings->connections_max > room) {
        log_warn("the limit on open files leaves room for %lld connections, not %lld",
                 (long long)room, (long long)settings->connections_max);
        settings->connections_max = room;
    }
    settings->connections_max = or_default(settings->connections_max, room);
}

bool net_check_lists(const char *origins, const char *trusted_proxies, failure *why) {
    ip_ranges proxies = {0};
    bool good =
        upgrade_check_origins(origins, why) && ip_ranges_parse(trusted_proxies, &proxies, why);

    free(proxies.items);
    return good;
}

net *net_new(uv_loop_t *loop, const net_settings *settings, failure *why) {
    ip_ranges proxies;
    if (!upgrade_check_origins(settings->origins, why) ||
        !ip_ranges_parse(settings->trusted_proxies, &proxies, why)) {
        return NULL;
    }

    net *hub = memory_new(1, sizeof *hub);
    hub->loop = loop;
    hub->settings = *settings;
    hub->origins = memory_string(settings->origins != NULL ? settings->origins : "");
    hub->proxies = proxies;
    complete_settings(&hub->settings);
    hub->statistics.connections_max = hub->settings.connections_max;

    (void)signal(SIGPIPE, SIG_IGN);
    uv_idle_init(loop, &hub->settler);
    uv_timer_init(loop, &hub->timer);
    return hub;
}

void hub_finish_if_stopped(net *hub) {
    if (hub->stopping && hub->statistics.sockets == 0) {
        uv_close((uv_handle_t *)&hub->settler, NULL);
        uv_close((uv_handle_t *)&hub->timer, NULL);
    }
}

static void stop_connections(net_connection *list) {
    net_connection *connection = NULL;
    net_connection *following = NULL;

    DL_FOREACH_SAFE (list, connection, following) {
        if (connection->announced) {
            net_close(connection, (slice){0});
        } else if (connection->phase == PHASE_OPEN) {
            http_give_up(connection);
        }
        if (connection->deadline == DEADLINE_KEEP_ALIVE) {
            deadline_set(connection, DEADLINE_LINGER);
        }
    }
}

void net_stop(net *hub) {
    if (hub->stopping) {
        return;
    }
    hub->stopping = true;

    net_listener *listener = NULL;
    LL_FOREACH (hub->listeners, listener) {
        listener_close(listener);
    }

    stop_connections(hub->admitted);
    stop_connections(hub->refused);
    hub_finish_if_stopped(hub);
}

void net_free(net *hub) {
    if (hub == NULL) {
        return;
    }

    net_listener *listener = NULL;
    net_listener *following = NULL;
    LL_FOREACH_SAFE (hub->listeners, listener, following) {
        free(listener);
    }
    for (size_t i = 0; i < hub->spare_buffer_count; i++) {
        buffer_free(&hub->spare_buffers[i]);
    }

    websocket_decoder_free(hub->spare_decoder);
    free(hub->proxies.items);
    free(hub->origins);
    free(hub);
}

net_statistics net_get_statistics(const net *hub) {
    return hub->statistics;
}

bool hub_may_warn(net *hub) {
    if (uv_now(hub->loop) < hub->quiet_until_ms) {
        return false;
    }
    hub->quiet_until_ms = uv_now(hub->loop) + WARNING_INTERVAL_MS;
    return true;
}
