#include "tests/cli/terminal/screen.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <pty.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"

enum {
    ARGUMENTS_MAX = 32,
};

screen screen_open(const char *const *arguments) {
    const char *all[ARGUMENTS_MAX] = {TURNSTONE_PROGRAM};
    for (size_t i = 0; arguments[i] != NULL; i++) {
        cr_assert_lt(i + 2, ARGUMENTS_MAX);
        all[i + 1] = arguments[i];
    }
    setenv("TERM", "xterm", 1);

    screen self = {0};
    self.pid = forkpty(&self.terminal, NULL, NULL, &(struct winsize){.ws_row = 40, .ws_col = 100});
    cr_assert_geq(self.pid, 0);
    if (self.pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        execv(all[0], (char *const *)all);
        _exit(127);
    }
    fcntl(self.terminal, F_SETFD, FD_CLOEXEC);
    return self;
}

void screen_type(const screen *self, const char *keys) {
    cr_assert_eq(write(self->terminal, keys, strlen(keys)), (ssize_t)strlen(keys));
}

void screen_await(screen *self, const char *text) {
    const char *found = NULL;
    while ((found = strstr(buffer_text(&self->shown) + self->seen, text)) == NULL) {
        bool more = read_more(self->terminal, &self->shown);
        cr_assert(more, "\"%s\" was not shown after:\n%s", text, buffer_text(&self->shown));
    }
    self->seen = found + strlen(text) - self->shown.data;
}

int screen_close(screen *self) {
    while (read_more(self->terminal, &self->shown)) {
    }

    int status = 0;
    close(self->terminal);
    cr_assert_eq(waitpid(self->pid, &status, 0), self->pid);
    cr_assert(WIFEXITED(status), "it died after:\n%s", buffer_text(&self->shown));
    buffer_free(&self->shown);
    return WEXITSTATUS(status);
}

void serve_tables(server *host, const char *const files[][2], size_t count) {
    server_prepare(host);
    char *tables = memory_format("%s/tables", host->folder);
    failure why;
    cr_assert(file_make_folder(tables, 0700, &why));
    for (size_t i = 0; i < count; i++) {
        server_write(host, files[i][0], files[i][1]);
    }
    server_start(host, ARGUMENTS("--content", tables, "--turn-timeout", "1h"));
    free(tables);
    setenv("XDG_STATE_HOME", host->folder, 1);
}
