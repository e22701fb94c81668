#include "tests/cli/terminal/proxy.h"

#include <arpa/inet.h>
#include <criterion/criterion.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    PAIRS_MAX = 64,
    FIRST_PAIR = 2, // After the listener and the pipe that stops it.
};

static void write_changed(proxy *self, const char *line, buffer *out) {
    const char *found = self->from != NULL ? strstr(line, self->from) : line;
    if (strstr(line, self->when) == NULL || found == NULL ||
        (self->times > 0 && self->changes == self->times)) {
        buffer_format(out, "%s\n", line);
        return;
    }

    self->changes++;
    if (self->from == NULL && self->to[0] == '\0') {
        return;
    }
    buffer_format(out, "%.*s%s%s\n", (int)(found - line), line, self->to,
                  self->from != NULL ? found + strlen(self->from) : "");
}

// What the server says must be text, to be changed.
static void write_without_encoding(const char *line, buffer *out) {
    static const char member[] = ",\"encoding\":\"compact\"";
    const char *found = strstr(line, member);
    buffer_append(out, line, found != NULL ? (size_t)(found - line) : 0);
    buffer_format(out, "%s\n", found != NULL ? found + strlen(member) : line);
}

static bool relay(proxy *self, int source, int sink, buffer *pending, bool from_server) {
    if (!read_more(source, pending)) {
        return false;
    }

    buffer out = {0};
    for (char *end; (end = strchr(buffer_text(pending), '\n')) != NULL;) {
        *end = '\0';
        if (from_server) {
            write_changed(self, pending->data, &out);
        } else {
            write_without_encoding(pending->data, &out);
        }
        buffer_consume(pending, end + 1 - pending->data);
    }
    (void)send(sink, buffer_text(&out), out.length, MSG_NOSIGNAL);
    buffer_free(&out);
    return true;
}

// A client's socket has an even place, and the one to the server the next.
static void *run(void *context) {
    proxy *self = context;
    struct pollfd sockets[FIRST_PAIR + 2 * PAIRS_MAX] = {{self->listener, POLLIN, 0},
                                                         {self->stop[0], POLLIN, 0}};
    buffer pending[COUNT_OF(sockets)] = {0};
    size_t count = FIRST_PAIR;

    while (poll(sockets, count, -1) > 0 && sockets[1].revents == 0) {
        for (size_t i = FIRST_PAIR; i < count; i++) {
            if (sockets[i].fd >= 0 && sockets[i].revents != 0 &&
                !relay(self, sockets[i].fd, sockets[i ^ 1].fd, &pending[i], i % 2 == 1)) {
                close(sockets[i].fd);
                close(sockets[i ^ 1].fd);
                sockets[i].fd = sockets[i ^ 1].fd = -1;
            }
        }
        if (sockets[0].revents != 0 && count < COUNT_OF(sockets)) {
            int accepted = accept4(self->listener, NULL, NULL, SOCK_CLOEXEC);
            sockets[count++] = (struct pollfd){accepted, POLLIN, 0};
            sockets[count++] = (struct pollfd){loopback_connect(self->server_port), POLLIN, 0};
            self->connections++;
        }
    }

    for (size_t i = 0; i < count; i++) {
        close(sockets[i].fd);
        buffer_free(&pending[i]);
    }
    return NULL;
}

void proxy_start(proxy *self, const server *target) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    self->server_port = target->tcp_port;
    self->listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    setsockopt(self->listener, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    cr_assert_eq(bind(self->listener, (struct sockaddr *)&address, sizeof address), 0);
    cr_assert_eq(listen(self->listener, PAIRS_MAX), 0);

    getsockname(self->listener, (struct sockaddr *)&address, &(socklen_t){sizeof address});
    (void)snprintf(self->address, sizeof self->address, "127.0.0.1:%d", ntohs(address.sin_port));
    cr_assert_eq(pipe2(self->stop, O_CLOEXEC), 0);
    cr_assert_eq(pthread_create(&self->thread, NULL, run, self), 0);
}

void proxy_stop(proxy *self) {
    close(self->stop[1]);
    pthread_join(self->thread, NULL);
}

char *proxy_move_to(const char *address) {
    return memory_format("{\"type\":\"goodbye\",\"reason\":\"moved\",\"tcp\":\"%s\"}", address);
}
