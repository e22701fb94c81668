#include "server/shell/quarantine.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/log.h"
#include "base/memory.h"
#include "server/battles/battles.h"

#define PATH_FORMAT "%s/quarantine"

enum {
    FILE_BYTES_MAX = 1024 * 1024,
    FILE_MODE = 0600,
    HANDLER_STACK_BYTES = 64 * 1024,
};

// SIGABRT is also how systemd's watchdog ends a process that hangs.
static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};

// A signal handler has no other way to its data.
static struct {
    const struct core *core;
    pid_t thread;
    char path[PATH_MAX];
    struct sigaction earlier[COUNT_OF(fatal_signals)];
    char stack[HANDLER_STACK_BYTES];
} watch;

char *quarantine_read(const char *folder) {
    char *path = memory_format(PATH_FORMAT, folder);
    buffer ids = {0};
    failure absent;
    if (!file_read(path, FILE_BYTES_MAX, &ids, &absent)) {
        ids.length = 0;
    }
    free(path);

    buffer_text(&ids);
    return ids.data;
}

void quarantine_unwatch(void) {
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++) {
        sigaction(fatal_signals[i], &watch.earlier[i], NULL);
    }
}

static void on_fatal_signal(int signal_number, siginfo_t *cause, void *machine) {
    (void)machine;
    const char *running = gettid() == watch.thread ? battles_running(watch.core) : NULL;
    int file = running != NULL ? open(watch.path, O_WRONLY | O_CREAT | O_APPEND, FILE_MODE) : -1;
    if (file >= 0) {
        (void)(write(file, running, strlen(running)) > 0 && write(file, "\n", 1) > 0 &&
               fsync(file) == 0);
        close(file);
    }

    log_salvage();

    // A fault happens again on return, for the earlier handler. A signal that was sent does not.
    quarantine_unwatch();
    if (cause->si_code <= 0) {
        (void)raise(signal_number);
    }
}

void quarantine_watch(const char *folder, const struct core *core) {
    watch.core = core;
    watch.thread = gettid();
    (void)snprintf(watch.path, sizeof watch.path, PATH_FORMAT, folder);

    // On a stack of its own, so that it also runs when the stack has overflowed.
    stack_t stack;
    if (sigaltstack(NULL, &stack) == 0 && (stack.ss_flags & SS_DISABLE) != 0) {
        sigaltstack(&(stack_t){.ss_sp = watch.stack, .ss_size = sizeof watch.stack}, NULL);
    }

    struct sigaction action = {.sa_sigaction = on_fatal_signal,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++) {
        sigaction(fatal_signals[i], &action, &watch.earlier[i]);
    }
}

void quarantine_clear(void) {
    unlink(watch.path);
}
