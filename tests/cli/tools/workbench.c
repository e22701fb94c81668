#include "tests/cli/tools/workbench.h"

#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static program running;
static int64_t in_use;

void workbench_pause(void) {
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
}

static int64_t serial_in_use(void) {
    return json_integer_or(http_ask(&game, (http_request){0}, "/api/tables").json, "good", 0);
}

void workbench_start(const char *flag, const char *value) {
    const char start[] = "ready http://127.0.0.1:";
    char line[128] = {0};
    running = program_start(ARGUMENTS("workbench", tables, "--listen", "127.0.0.1:0", flag, value));
    while (pread(running.output, line, sizeof line - 1, 0) <= 0) {
        workbench_pause();
    }
    cr_assert_eq(strncmp(line, start, strlen(start)), 0, "%s", line);
    game.admin_port = (int)strtol(line + strlen(start), NULL, 10);
    in_use = serial_in_use();
}

void workbench_end(void) {
    if (running.pid > 0) {
        kill(running.pid, SIGTERM);
        program_result ended = program_finish(running);
        cr_assert_eq(ended.status, 0, "%s", ended.errors.data);
        program_result_free(&ended);
    }
    tear_down();
}

http_answer workbench_ask(int status, const char *name, const char *body) {
    http_answer answer =
        http_ask(&game, (http_request){.method = "POST", .body = body}, "/api/%s", name);
    http_expect(status, answer);
    return answer;
}

http_answer workbench_await(const char *part) {
    for (;; workbench_pause()) {
        http_answer answer = http_ask(&game, (http_request){0}, "/api/tables");
        if (strstr(answer.text, part) != NULL) {
            return answer;
        }
    }
}

void workbench_await_change(void) {
    while (serial_in_use() == in_use) {
        workbench_pause();
    }
    in_use = serial_in_use();
}
