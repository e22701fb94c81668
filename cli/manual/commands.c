#include "cli/commands.h"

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

static int run_manual(void *settings, cli_operands operands) {
    (void)settings;
    (void)operands;

    buffer page = {0};
    manual_write_page(&page, &turnstone_command, closing);
    return cli_print(&page, CLI_SUCCESS);
}

static int run_completion(void *settings, cli_operands operands) {
    (void)settings;
    if (!text_equal(operands.values[0], "bash")) {
        return cli_misuse("there is completion for bash, not for \"%s\"", operands.values[0]);
    }

    buffer script = {0};
    manual_write_bash_completion(&script, &turnstone_command);
    return cli_print(&script, CLI_SUCCESS);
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
    .run = run_completion,
};
