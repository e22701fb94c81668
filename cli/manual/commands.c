#include "cli/commands.h"

#include <errno.h>
#include <stdio.h>

#include "base/text.h"
#include "cli/manual/manual.h"

static const char closing[] =
    ".SH FILES\n"
    ".TP\n"
    ".I /etc/turnstone/turnstone.env\n"
    "The settings of the systemd service.\n"
    ".TP\n"
    ".I /var/lib/turnstone/\n"
    "Its database.\n"
    ".SH SEE ALSO\n"
    "The guides to the protocol, the tables and deployment, which the package puts in\n"
    ".IR /usr/share/doc/turnstone/ .\n";

static int print_and_free(buffer *text) {
    int exit_code = CLI_SUCCESS;
    if (fputs(buffer_text(text), stdout) == EOF) {
        exit_code = cli_fail("cannot write the output: %s", strerror(errno));
    }
    buffer_free(text);
    return exit_code;
}

static int run_manual(void *settings, cli_operands operands) {
    (void)settings;
    (void)operands;

    buffer page = {0};
    manual_write_page(&page, &turnstone_command, closing);
    return print_and_free(&page);
}

static int run_completion(void *settings, cli_operands operands) {
    (void)settings;
    if (!text_equal(operands.values[0], "bash")) {
        return cli_misuse("there is completion for bash, not for \"%s\"", operands.values[0]);
    }

    buffer script = {0};
    manual_write_bash_completion(&script, &turnstone_command);
    return print_and_free(&script);
}

const cli_command manual_command = {
    .name = "manual",
    .summary = "Print the man page.",
    .details = "To read it:\n"
               "  turnstone manual | man -l -",
    .run = run_manual,
};

const cli_command completion_command = {
    .name = "completion",
    .summary = "Print a script that completes commands and flags in bash.",
    .details = "To use it in this shell:\n"
               "  source <(turnstone completion bash)",
    .operands = "bash",
    .operands_min = 1,
    .operands_max = 1,
    .run = run_completion,
};
