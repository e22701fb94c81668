#include "tests/bench/process.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "tests/bench/bench.h"

enum {
    ARGUMENTS_MAX = 64,
    STATUS_BYTES_MAX = 1 << 16,
    KIBIBYTE = 1024,
    NANOSECONDS = 1000000000,
};

static size_t cores[2];

void process_move_to(process_core core) {
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET(cores[core], &only);
    if (sched_setaffinity(0, sizeof only, &only) != 0) {
        bench_fail("Cannot move to core %zu: %s.", cores[core], strerror(errno));
    }
}

void process_choose_cores(void) {
    cpu_set_t allowed;
    size_t found = 0;
    sched_getaffinity(0, sizeof allowed, &allowed);

    for (size_t core = 0; core < CPU_SETSIZE && found < COUNT_OF(cores); core++) {
        if (CPU_ISSET(core, &allowed)) {
            cores[found++] = core;
        }
    }
    if (found < COUNT_OF(cores)) {
        cores[PROCESS_SERVER_CORE] = cores[PROCESS_LOAD_CORE];
        (void)fputs("bench: there is one core, so the server shares it with the load\n", stderr);
    }
    process_move_to(PROCESS_LOAD_CORE);
}

static size_t append_arguments(const char **all, size_t count, const char *const *more) {
    for (; more != NULL && *more != NULL && count + 1 < ARGUMENTS_MAX; more++) {
        all[count++] = *more;
    }
    return count;
}

process process_start(process_core core, const char *const *arguments, const char *const *more,
                      int errors) {
    union {
        const char *given[ARGUMENTS_MAX];
        char *passed[ARGUMENTS_MAX];
    } all = {0};
    append_arguments(all.given, append_arguments(all.given, 0, arguments), more);

    int input[2];
    int output[2];
    pid_t pid = pipe2(input, O_CLOEXEC) == 0 && pipe2(output, O_CLOEXEC) == 0 ? fork() : -1;
    if (pid < 0) {
        bench_fail("Cannot start %s: %s.", arguments[0], strerror(errno));
    }
    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        process_move_to(core);
        dup2(input[0], STDIN_FILENO);
        dup2(output[1], STDOUT_FILENO);
        dup2(errors == PROCESS_WITH_OUTPUT ? output[1] : errors, STDERR_FILENO);
        execvp(arguments[0], all.passed);
        perror(arguments[0]);
        _exit(EXIT_FAILURE);
    }

    close(input[0]);
    close(output[1]);
    return (process){.pid = pid, .input = fdopen(input[1], "w"), .output = fdopen(output[0], "r")};
}

const char *process_read_line(process *self) {
    char *line = NULL;
    size_t size = 0;
    if (getline(&line, &size, self->output) < 0) {
        bench_fail("A child process ended early. %s", self->line != NULL ? self->line : "");
    }
    free(self->line);
    self->line = line;
    return line;
}

cJSON *process_read_json(process *self) {
    while (process_read_line(self)[0] != '{') {
    }

    failure why;
    cJSON *object = json_parse(slice_of(self->line), JSON_DEPTH_MAX, &why);
    if (object == NULL) {
        bench_fail("A child process wrote bad JSON: %s", why.message);
    }
    return object;
}

bool process_stop(process *self, int signal_number) {
    int status = -1;
    kill(self->pid, signal_number);
    waitpid(self->pid, &status, 0);

    (void)fclose(self->input);
    (void)fclose(self->output);
    free(self->line);
    *self = (process){0};
    return status == 0;
}

double clock_seconds(clockid_t clock) {
    bench_heed_interrupt();

    struct timespec now;
    if (clock_gettime(clock, &now) != 0) {
        bench_fail("Cannot read a clock: %s.", strerror(errno));
    }
    return (double)now.tv_sec + (double)now.tv_nsec / NANOSECONDS;
}

void sleep_seconds(double seconds) {
    int64_t length = (int64_t)(seconds * NANOSECONDS);
    if (length > 0) {
        nanosleep(&(struct timespec){length / NANOSECONDS, length % NANOSECONDS}, NULL);
    }
}

double process_cpu_seconds(const process *self) {
    clockid_t clock = 0;
    if (clock_getcpuclockid(self->pid, &clock) != 0) {
        bench_fail("A child process ended early.");
    }
    return clock_seconds(clock);
}

double process_memory_bytes(const process *self) {
    static const char label[] = "RssAnon:";
    char *path = memory_format("/proc/%d/status", self->pid);
    buffer status = {0};
    failure why = {0};

    const char *line = file_read(path, STATUS_BYTES_MAX, &status, &why)
                           ? strstr(buffer_text(&status), label)
                           : NULL;
    if (line == NULL) {
        bench_fail("Cannot read the memory in %s. %s", path, why.message);
    }

    double bytes = strtod(line + strlen(label), NULL) * KIBIBYTE;
    buffer_free(&status);
    free(path);
    return bytes;
}
