#include "tests/cluster/proxy.h"

#include <arpa/inet.h>
#include <criterion/criterion.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <unistd.h>

#include "tests/support/server.h"

enum {
    CONNECTIONS_MAX = 256, // In the proxy's life.
    CHUNK_SIZE = 65536,
    POLL_MS = 20,
};

typedef struct connection {
    int sockets[2]; // By side; or -1.
    int silencings; // The proxy's, when it was made; or -1.
} connection;

static void hang_up(connection *link) {
    for (int side = PROXY_CLIENT; side <= PROXY_DATABASE; side++) {
        if (link->sockets[side] >= 0) {
            close(link->sockets[side]);
        }
    }
    *link = (connection){{-1, -1}, -1};
}

static connection take_connection(proxy *self) {
    int accepted = accept4(self->listener, NULL, NULL, SOCK_CLOEXEC);
    setsockopt(accepted, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    int silencings = self->silencings;
    return self->swallows_new
               ? (connection){{accepted, -1}, -1}
               : (connection){{accepted, loopback_connect(self->target_port)}, silencings};
}

static void carry(proxy *self, connection *link, proxy_side side) {
    char chunk[CHUNK_SIZE];
    ssize_t count = read(link->sockets[side], chunk, sizeof chunk);
    proxy_side armed = side;
    if (count <= 0 || atomic_compare_exchange_strong(&self->loses, &armed, PROXY_NOBODY) ||
        send(link->sockets[1 - side], chunk, count, MSG_NOSIGNAL) != count) {
        hang_up(link);
    }
}

static void *run(void *context) {
    proxy *self = context;
    connection links[CONNECTIONS_MAX];
    size_t count = 0;

    while (!self->stopping) {
        struct pollfd watched[2 * CONNECTIONS_MAX + 1];
        size_t ends = 2 * count;
        for (size_t i = 0; i < ends; i++) {
            bool live = links[i / 2].silencings == self->silencings;
            watched[i] = (struct pollfd){live ? links[i / 2].sockets[i % 2] : -1, POLLIN, 0};
        }
        watched[ends] = (struct pollfd){count < CONNECTIONS_MAX ? self->listener : -1, POLLIN, 0};
        poll(watched, ends + 1, POLL_MS);

        for (size_t i = 0; i < ends; i++) {
            if (watched[i].revents != 0 && links[i / 2].silencings == self->silencings) {
                carry(self, &links[i / 2], (proxy_side)(i % 2));
            }
        }
        if (watched[ends].revents != 0) {
            links[count++] = take_connection(self);
        }
    }

    while (count > 0) {
        hang_up(&links[--count]);
    }
    return NULL;
}

void proxy_start(proxy *self, int target_port) {
    *self = (proxy){.target_port = target_port, .loses = PROXY_NOBODY};
    self->listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);

    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t length = sizeof address;
    cr_assert(bind(self->listener, (struct sockaddr *)&address, length) == 0 &&
              listen(self->listener, SOMAXCONN) == 0 &&
              getsockname(self->listener, (struct sockaddr *)&address, &length) == 0);
    self->port = ntohs(address.sin_port);
    cr_assert_eq(pthread_create(&self->thread, NULL, run, self), 0);
}

void proxy_stop(proxy *self) {
    if (self->port != 0) {
        self->stopping = true;
        pthread_join(self->thread, NULL);
        close(self->listener);
        self->port = 0;
    }
}

void proxy_silence(proxy *self) {
    self->silencings++;
}

void proxy_open_black_hole(proxy *self) {
    self->swallows_new = true;
    proxy_silence(self);
}

void proxy_close_black_hole(proxy *self) {
    self->swallows_new = false;
}
