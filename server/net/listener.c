// Listening and accepting. libuv's own accepting is not used: out of descriptors it drops clients
// without a word, or loops for ever.
#include <errno.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <unistd.h>
#include <utlist.h>

#include "base/log.h"
#include "base/memory.h"
#include "server/net/hub.h"

enum {
    BACKLOG = 65535, // The kernel lowers it to net.core.somaxconn.
    ACCEPTS_PER_TURN_MAX = 256,
    REST_MS = 100,
};

static void on_readable(uv_poll_t *poll, int error, int events);

static void on_rested(uv_timer_t *rest) {
    uv_poll_start(&CONTAINER_OF(rest, net_listener, rest)->poll, UV_READABLE, on_readable);
}

// Clients wait in the kernel's queue meanwhile.
static void take_rest(net_listener *listener, int error) {
    if (hub_may_warn(listener->hub)) {
        log_warn("cannot accept on %s for now: %s", listener->bound, uv_strerror(error));
    }
    uv_poll_stop(&listener->poll);
    uv_timer_start(&listener->rest, on_rested, REST_MS, 0);
}

static void on_readable(uv_poll_t *poll, int error, int events) {
    (void)events;
    net_listener *listener = CONTAINER_OF(poll, net_listener, poll);

    for (int i = 0; i < ACCEPTS_PER_TURN_MAX && error == 0; i++) {
        struct sockaddr_storage peer = {0};
        socklen_t size = sizeof peer;
        int accepted = accept4(listener->descriptor, (struct sockaddr *)&peer, &size,
                               SOCK_NONBLOCK | SOCK_CLOEXEC);

        if (accepted >= 0) {
            connection_adopt(listener, accepted, ip_of_socket(&peer));
        } else if (errno != ECONNABORTED && errno != EINTR) {
            error = uv_translate_sys_error(errno);
        }
    }

    if (error != 0 && error != UV_EAGAIN) {
        take_rest(listener, error);
    }
}

static bool set_option(int descriptor, int level, int name, int value) {
    return setsockopt(descriptor, level, name, &value, sizeof value) == 0;
}

// Fills in the real port. Accepted sockets inherit TCP_NODELAY, which saves a call for each.
static bool bind_and_listen(int descriptor, struct sockaddr_storage *address) {
    bool is_ipv6 = address->ss_family == AF_INET6;
    socklen_t size = is_ipv6 ? sizeof(struct sockaddr_in6) : sizeof(struct sockaddr_in);

    return set_option(descriptor, SOL_SOCKET, SO_REUSEADDR, 1) &&
           set_option(descriptor, IPPROTO_TCP, TCP_NODELAY, 1) &&
           (!is_ipv6 || set_option(descriptor, IPPROTO_IPV6, IPV6_V6ONLY, 0)) &&
           bind(descriptor, (struct sockaddr *)address, size) == 0 &&
           listen(descriptor, BACKLOG) == 0 &&
           getsockname(descriptor, (struct sockaddr *)address, &size) == 0;
}

static bool add_listener(net *hub, const net_listener *plan, const char *text,
                         char bound[NET_ADDRESS_SIZE], failure *why) {
    struct sockaddr_storage address;
    if (!address_resolve(text, &address, why)) {
        return false;
    }

    net_listener *listener = memory_copy(plan, sizeof *plan);
    int descriptor = socket(address.ss_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    int error = descriptor >= 0 && bind_and_listen(descriptor, &address)
                    ? uv_poll_init(hub->loop, &listener->poll, descriptor)
                    : uv_translate_sys_error(errno);
    if (error != 0) {
        if (descriptor >= 0) {
            close(descriptor);
        }
        free(listener);
        return failure_set(why, "cannot listen on %s: %s", text, uv_strerror(error));
    }

    listener->hub = hub;
    listener->descriptor = descriptor;
    uv_timer_init(hub->loop, &listener->rest);
    uv_poll_start(&listener->poll, UV_READABLE, on_readable);
    address_format(&address, listener->bound);
    memcpy(bound, listener->bound, NET_ADDRESS_SIZE);
    LL_PREPEND(hub->listeners, listener);
    return true;
}

void listener_close(net_listener *listener) {
    uv_close((uv_handle_t *)&listener->rest, NULL);
    uv_close((uv_handle_t *)&listener->poll, NULL);
    close(listener->descriptor);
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
