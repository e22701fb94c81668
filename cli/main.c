#include <stdio.h>

#include "base/text.h"
#include "cli/commands.h"

static const cli_command *const commands[] = {
    &serve_command,     &play_command,       &bots_command,   &content_command,
    &workbench_command, &sim_command,        &test_command,   &battlefield_command,
    &replay_command,    &reload_command,     &backup_command, &doctor_command,
    &copy_command,      &completion_command, &manual_command, NULL,
};

const cli_command turnstone_command = {
    .name = "turnstone",
    .summary = "An authoritative multiplayer battle server for turn-based games.",
    .details = "`turnstone --version` prints the release.\n"
               "Exit status: 0 success, 1 failure, 2 wrong usage.",
    .subcommands = commands,
};

int main(int argc, char **argv) {
    if (argc == 2 && text_equal(argv[1], "--version")) {
        puts("turnstone " TURNSTONE_VERSION);
        return CLI_SUCCESS;
    }
    return cli_run(&turnstone_command, argc - 1, argv + 1);
}
