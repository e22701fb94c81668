#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/commands.h"
#include "server/shell/control.h"

enum {
    DECIMAL = 10,
};

static void tell_problems(const char *lines) {
    while (*lines != '\0') {
        size_t length = strcspn(lines, "\n");
        (void)cli_fail("%.*s", (int)length, lines);
        lines += length + (lines[length] == '\n' ? 1 : 0);
    }
}

static int run(void *settings, cli_operands operands) {
    (void)settings;
    char *end = NULL;
    long server = strtol(operands.values[0], &end, DECIMAL);
    if (*end != '\0' || server < 1 || server > INT_MAX) {
        return cli_misuse("\"%s\" is not a process id", operands.values[0]);
    }

    buffer report = {0};
    bool done = control_ask_for_reload((pid_t)server, &report);
    if (done) {
        (void)fputs(buffer_text(&report), stderr);
        puts("reloaded");
    } else {
        tell_problems(buffer_text(&report));
    }
    buffer_free(&report);
    return done ? CLI_SUCCESS : CLI_FAILURE;
}

const cli_command reload_command = {
    .name = "reload",
    .summary = "Have a server on this machine read its tables, secrets and certificate again.",
    .details =
        "It does what SIGHUP does, but waits, and fails if the server refuses any of them:\n\n"
        "  turnstone reload $(pgrep -f 'turnstone serve')",
    .operands = "PID",
    .run = run,
};
