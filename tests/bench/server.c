#include "tests/bench/server.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/memory.h"

int server_port_in(const char *line, const char *listener) {
    const char *address = strstr(line, listener);
    const char *colon = address != NULL ? strchr(address, ':') : NULL;
    if (colon == NULL) {
        bench_fail("The server began with %s", line);
    }
    return (int)strtol(colon + 1, NULL, 10);
}

void server_start(server *self, const bench_settings *settings, const char *const *flags) {
    if (self->data == NULL) {
        self->data = bench_path("data");
    }

    int log = open(BENCH_LOG, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR);
    char *address = memory_format("127.0.0.1:%d", self->tcp_port);
    self->child =
        process_start(PROCESS_SERVER_CORE,
                      ARGUMENTS(settings->program, "serve", "--data", self->data, "--listen",
                                address, "--web", "127.0.0.1:0", "--admin", "127.0.0.1:0",
                                self->limited ? NULL : "--rate-limit", "0"),
                      flags, log);
    close(log);
    free(address);

    const char *line = process_read_line(&self->child);
    self->tcp_port = server_port_in(line, " tcp=");
    self->web_port = server_port_in(line, " web=");
}

double server_end(server *self, load *players) {
    // It waits a while for players who stay connected.
    kill(self->child.pid, SIGTERM);
    if (players != NULL) {
        load_free(players);
    }

    char *path = memory_format("%s/turnstone.db", self->data);
    struct stat database;
    if (!process_stop(&self->child, 0) || stat(path, &database) != 0) {
        bench_fail("The server did not stop in good order.");
    }

    bench_remove(self->data);
    free(path);
    free(self->data);
    *self = (server){0};
    return (double)database.st_size;
}
