#include "tests/support/server.h"

#include <arpa/inet.h>
#include <criterion/criterion.h>
#include <fcntl.h>
#include <ftw.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"

enum {
    PATIENCE_MS = 60000, // Only a failing test waits this long.
    POLL_MS = 10,
    ARGUMENTS_MAX = 64,
    READ_BYTES = 64 * 1024,
    LOG_BYTES_MAX = 64 * 1024 * 1024,
    SIGNALLED = 128,
};

typedef struct server_client {
    client base;
    struct server_client *next;
    int socket;
} server_client;

void folder_make(char path[64]) {
    (void)snprintf(path, 64, "/tmp/turnstone-test-XXXXXX");
    cr_assert_not_null(mkdtemp(path));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

void folder_remove(const char *path) {
    cr_expect_eq(nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS), 0);
}

static size_t append_arguments(const char **all, size_t count, const char *const *more) {
    for (; more != NULL && *more != NULL; more++) {
        cr_assert_lt(count + 1, ARGUMENTS_MAX);
        all[count++] = *more;
    }
    return count;
}

// The child dies with the test, so that a failing test leaves no server behind.
static pid_t spawn(const char *const *first, const char *const *rest, const int streams[3]) {
    const char *arguments[ARGUMENTS_MAX] = {0};
    append_arguments(arguments, append_arguments(arguments, 0, first), rest);

    pid_t pid = fork();
    cr_assert_geq(pid, 0);
    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        for (int i = 0; i < 3; i++) {
            dup2(streams[i], i);
        }
        execvp(arguments[0], (char *const *)arguments);
        _exit(127);
    }
    return pid;
}

static int wait_for_exit(pid_t pid) {
    int status = 0;
    cr_assert_eq(waitpid(pid, &status, 0), pid);
    return WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status);
}

bool read_more(int stream, buffer *out) {
    if (poll(&(struct pollfd){.fd = stream, .events = POLLIN}, 1, PATIENCE_MS) != 1) {
        return false;
    }
    ssize_t count = read(stream, buffer_reserve(out, READ_BYTES), READ_BYTES);
    out->length += count > 0 ? count : 0;
    return count > 0;
}

static void read_whole(int file, buffer *out) {
    lseek(file, 0, SEEK_SET);
    while (read_more(file, out)) {
    }
    buffer_text(out);
    close(file);
}

program command_start(const char *name, const char *const *arguments, const char *input) {
    int streams[3] = {0};
    for (int i = 0; i < 3; i++) {
        streams[i] = memfd_create("stream", MFD_CLOEXEC);
    }
    if (input != NULL) {
        cr_assert_eq(pwrite(streams[0], input, strlen(input), 0), (ssize_t)strlen(input));
    }

    program started = {spawn(ARGUMENTS(name), arguments, streams), streams[1], streams[2]};
    close(streams[0]);
    return started;
}

program program_start(const char *const *arguments) {
    return command_start(TURNSTONE_PROGRAM, arguments, NULL);
}

program_result program_finish(program started) {
    program_result result = {.status = wait_for_exit(started.pid)};
    read_whole(started.output, &result.output);
    read_whole(started.errors, &result.errors);
    return result;
}

program_result command_run(const char *name, const char *const *arguments, const char *input) {
    return program_finish(command_start(name, arguments, input));
}

program_result program_run(const char *const *arguments, const char *input) {
    return command_run(TURNSTONE_PROGRAM, arguments, input);
}

void program_result_free(program_result *result) {
    buffer_free(&result->output);
    buffer_free(&result->errors);
}

void server_read_log(const server *self, buffer *out) {
    char *path = memory_format("%s/log", self->folder);
    failure why;
    cr_assert(file_read(path, LOG_BYTES_MAX, out, &why), "%s", why.message);
    buffer_text(out);
    free(path);
}

static void fail_with_log(const server *self, const char *problem) {
    buffer log = {0};
    server_read_log(self, &log);
    cr_assert_fail("%s; its log:\n%s", problem, log.data);
}

void server_await_log(const server *self, const char *text) {
    for (int waited_ms = 0;; waited_ms += POLL_MS) {
        buffer log = {0};
        server_read_log(self, &log);
        bool found = strstr(log.data, text) != NULL;
        cr_assert(found || waited_ms < PATIENCE_MS, "no \"%s\" in the log:\n%s", text, log.data);
        buffer_free(&log);
        if (found) {
            return;
        }
        poll(NULL, 0, POLL_MS);
    }
}

static int port_in(const char *ready_line, const char *listener) {
    const char *address = strstr(ready_line, listener);
    return address != NULL ? (int)strtol(strchr(address, ':') + 1, NULL, 10) : 0;
}

static void await_ready(server *self, int output) {
    buffer line = {0};
    while (strchr(buffer_text(&line), '\n') == NULL) {
        if (!read_more(output, &line)) {
            fail_with_log(self, "the server did not become ready");
        }
    }

    cr_assert_eq(strncmp(line.data, "ready ", strlen("ready ")), 0, "it printed %s", line.data);
    self->tcp_port = port_in(line.data, " tcp=");
    self->web_port = port_in(line.data, " web=");
    self->admin_port = port_in(line.data, " admin=");
    (void)snprintf(self->address, sizeof self->address, "127.0.0.1:%d", self->tcp_port);
    buffer_free(&line);
}

void server_prepare(server *self) {
    if (self->folder[0] == '\0') {
        folder_make(self->folder);
        (void)snprintf(self->data, sizeof self->data, "%s/data", self->folder);
        (void)snprintf(self->address, sizeof self->address, "127.0.0.1:0");
    }
}

const char *server_write(server *self, const char *name, const char *text) {
    server_prepare(self);
    char *path = memory_format("%s/%s", self->folder, name);
    failure why;
    cr_assert(file_write(path, slice_of(text), 0600, &why), "%s", why.message);

    const char *kept = arena_string(&self->pool, path);
    free(path);
    return kept;
}

static bool has_flag(const char *const *flags, const char *flag) {
    while (flags != NULL && *flags != NULL && strcmp(*flags, flag) != 0) {
        flags++;
    }
    return flags != NULL && *flags != NULL;
}

void server_start(server *self, const char *const *flags) {
    server_prepare(self);

    int output[2];
    cr_assert_eq(pipe2(output, O_CLOEXEC), 0);
    char *log_path = memory_format("%s/log", self->folder);
    int streams[3] = {open("/dev/null", O_RDONLY | O_CLOEXEC), output[1],
                      open(log_path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600)};
    free(log_path);

    const char *const defaults[][2] = {{"--data", self->data},
                                       {"--listen", self->address},
                                       {"--web", "127.0.0.1:0"},
                                       {"--admin", "127.0.0.1:0"},
                                       {"--rate-limit", "0"}};
    const char *command[ARGUMENTS_MAX] = {TURNSTONE_PROGRAM, "serve"};
    for (size_t i = 0, count = 2; i < COUNT_OF(defaults); i++) {
        if (!has_flag(flags, defaults[i][0])) {
            count = append_arguments(command, count, ARGUMENTS(defaults[i][0], defaults[i][1]));
        }
    }
    self->pid = spawn(command, flags, streams);
    for (int i = 0; i < 3; i++) {
        close(streams[i]);
    }
    await_ready(self, output[0]);
    close(output[0]);
}

int server_stop(server *self, int signal_number) {
    cr_assert_gt(self->pid, 0);
    kill(self->pid, signal_number);
    int status = wait_for_exit(self->pid);
    self->pid = 0;
    return status;
}

static void disconnect(client *base) {
    server_client *self = (server_client *)base;
    if (self->socket >= 0) {
        close(self->socket);
        self->socket = -1;
    }
}

void server_end(server *self) {
    while (self->clients != NULL) {
        server_client *first = self->clients;
        self->clients = first->next;
        disconnect(&first->base);
        client_release(&first->base);
        free(first);
    }

    if (self->pid > 0 && server_stop(self, SIGTERM) != 0) {
        fail_with_log(self, "the server did not exit with 0");
    }
    if (self->folder[0] != '\0') {
        folder_remove(self->folder);
    }
    cJSON_Delete(self->answers);
    arena_free(&self->pool);
    *self = (server){0};
}

// A server that has closed the connection is noticed on reading.
static void write_bytes(client *base, slice bytes) {
    (void)send(((server_client *)base)->socket, bytes.data, bytes.length, MSG_NOSIGNAL);
}

static bool wait_for_more(client *base) {
    int socket = ((server_client *)base)->socket;
    if (base->closed ||
        poll(&(struct pollfd){.fd = socket, .events = POLLIN}, 1, PATIENCE_MS) != 1) {
        return false;
    }

    char bytes[READ_BYTES];
    ssize_t count = read(socket, bytes, sizeof bytes);
    base->closed = count <= 0;
    if (count > 0) {
        client_receive(base, (slice){bytes, count});
    }
    return count > 0;
}

int loopback_connect(int port) {
    struct sockaddr_in address = {
        .sin_family = AF_INET,
        .sin_port = htons(port),
        .sin_addr.s_addr = htonl(INADDR_LOOPBACK),
    };
    int connected = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    setsockopt(connected, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    cr_assert_eq(connect(connected, (struct sockaddr *)&address, sizeof address), 0);
    return connected;
}

client *server_connect(server *self) {
    server_client *added = memory_new(1, sizeof *added);
    client_init(&added->base);
    added->base.write = write_bytes;
    added->base.wait = wait_for_more;
    added->base.pause = wait_for_more;
    added->base.disconnect = disconnect;
    added->next = self->clients;
    self->clients = added;

    added->socket = loopback_connect(self->tcp_port);
    return &added->base;
}

client *server_login(server *self, const char *name) {
    return log_in_as_guest(server_connect(self), name);
}

client *server_return(server *self, const client *earlier) {
    return log_in_again(server_connect(self), earlier);
}

int server_client_socket(const client *connected) {
    return ((const server_client *)connected)->socket;
}
