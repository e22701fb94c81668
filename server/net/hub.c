// The hub's life, and its listeners.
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
    BACKLOG = 65535, // The kernel lowers it to net.core.somaxconn.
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
        uv_close((uv_handle_t *)&listener->socket, NULL);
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

static void on_connection(uv_stream_t *socket, int status) {
    net_listener *listener = CONTAINER_OF(socket, net_listener, socket);

    if (status == 0) {
        connection_accept(listener);
    } else {
        log_debug("cannot accept on %s: %s", listener->bound, uv_strerror(status));
    }
}

// libuv reports a taken port from uv_listen, not from uv_tcp_bind.
static int bind_and_listen(net_listener *listener, struct sockaddr_storage *address) {
    int error = uv_tcp_bind(&listener->socket, (struct sockaddr *)address, 0);
    if (error != 0) {
        return error;
    }

    // Accepted sockets inherit this, which saves a call for each.
    uv_tcp_nodelay(&listener->socket, 1);
    error = uv_listen((uv_stream_t *)&listener->socket, BACKLOG, on_connection);
    if (error != 0) {
        return error;
    }

    int size = sizeof *address;
    return uv_tcp_getsockname(&listener->socket, (struct sockaddr *)address, &size);
}

static void free_listener(uv_handle_t *socket) {
    free(CONTAINER_OF(socket, net_listener, socket));
}

static bool add_listener(net *hub, const net_listener *plan, const char *text,
                         char bound[NET_ADDRESS_SIZE], failure *why) {
    struct sockaddr_storage address;
    if (!address_resolve(text, &address, why)) {
        return false;
    }

    net_listener *listener = memory_copy(plan, sizeof *plan);
    listener->hub = hub;
    uv_tcp_init(hub->loop, &listener->socket);
    int error = bind_and_listen(listener, &address);
    if (error != 0) {
        uv_close((uv_handle_t *)&listener->socket, free_listener);
        return failure_set(why, "cannot listen on %s: %s", text, uv_strerror(error));
    }

    address_format(&address, listener->bound);
    memcpy(bound, listener->bound, NET_ADDRESS_SIZE);
    LL_PREPEND(hub->listeners, listener);
    return true;
}

bool net_listen_tcp(net *hub, const char *address, net_tls *tls, char bound[NET_ADDRESS_SIZE],
                    failure *why) {
    net_listener plan = {.kind = LISTENER_TCP, .tls = tls};
    return add_listener(hub, &plan, address, bound, why);
}

bool net_listen_web(net *hub, const char *address, net_tls *tls, const file_set *page,
                    char bound[NET_ADDRESS_SIZE], failure *why) {
    static const file_set no_files = {0};

    net_listener plan = {.kind = LISTENER_WEB, .tls = tls, .page = page != NULL ? page : &no_files};
    return add_listener(hub, &plan, address, bound, why);
}

bool net_listen_http(net *hub, const char *address, net_tls *tls, net_handler *handler,
                     void *context, char bound[NET_ADDRESS_SIZE], failure *why) {
    net_listener plan = {.kind = LISTENER_HTTP, .tls = tls, .handler = handler, .context = context};
    return add_listener(hub, &plan, address, bound, why);
}
