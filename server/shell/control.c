// Connecting is the request. The answer is one byte, and then the warnings or the problems.
#include "server/shell/control.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/log.h"
#include "base/memory.h"

#define RELOADED '+'
#define REFUSED '-'

enum {
    WAITING_MAX = 16,
    READ_BYTES = 4096,
};

// Returns the address's length.
static socklen_t address_of(pid_t server, struct sockaddr_un *address) {
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    int length =
        snprintf(address->sun_path + 1, sizeof address->sun_path - 1, "turnstone/%d", server);
    return (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + (size_t)length);
}

static struct ucred peer_of(int connection) {
    struct ucred peer = {.pid = -1, .uid = (uid_t)-1};
    (void)getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
    return peer;
}

// What does not fit the socket's buffer is cut off. The log has all of it.
static void answer(void *asker, bool reloaded, const char *report) {
    int *connection = asker;
    char *text = memory_format("%c%s", reloaded ? RELOADED : REFUSED, report);
    (void)send(*connection, text, strlen(text), MSG_NOSIGNAL | MSG_DONTWAIT);
    close(*connection);
    free(text);
    free(connection);
}

static void on_connection(uv_poll_t *poll, int error, int events) {
    (void)error;
    (void)events;
    const control *self = CONTAINER_OF(poll, control, poll);
    int connection = accept4(self->socket, NULL, NULL, SOCK_CLOEXEC);
    if (connection < 0) {
        return;
    }

    int *asker = memory_copy(&connection, sizeof connection);
    uid_t user = peer_of(connection).uid;
    if (user == 0 || user == geteuid()) {
        self->platform.reload(self->platform.context, answer, asker);
    } else {
        answer(asker, false, "only root and the server's own user may reload it");
    }
}

void control_start(control *self, uv_loop_t *loop) {
    struct sockaddr_un address;
    socklen_t length = address_of(getpid(), &address);
    self->socket = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (bind(self->socket, (struct sockaddr *)&address, length) != 0 ||
        listen(self->socket, WAITING_MAX) != 0) {
        log_warn("`turnstone reload` will not reach this server: %s", strerror(errno));
        close(self->socket);
        self->socket = -1;
        return;
    }
    uv_poll_init(loop, &self->poll, self->socket);
    uv_poll_start(&self->poll, UV_READABLE, on_connection);
}

void control_stop(control *self) {
    if (self->socket >= 0) {
        uv_close((uv_handle_t *)&self->poll, NULL);
        close(self->socket);
        self->socket = -1;
    }
}

static bool read_answer(int connection, buffer *report) {
    char verdict = '\0';
    if (read(connection, &verdict, 1) != 1) {
        buffer_append_text(report, "the server stopped before it had reloaded");
        return false;
    }

    for (ssize_t count = 0;
         (count = read(connection, buffer_reserve(report, READ_BYTES), READ_BYTES)) > 0;) {
        report->length += (size_t)count;
    }
    return verdict == RELOADED;
}

bool control_ask_for_reload(pid_t server, buffer *report) {
    struct sockaddr_un address;
    socklen_t length = address_of(server, &address);
    int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);

    // Anyone can take an abstract name.
    bool reached = connect(connection, (struct sockaddr *)&address, length) == 0 &&
                   peer_of(connection).pid == server;
    if (!reached) {
        buffer_format(report, "process %d is not a server that is ready", server);
    }
    bool done = reached && read_answer(connection, report);
    close(connection);
    return done;
}
