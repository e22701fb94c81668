#include "cli/content/commands.h"

#include "cli/commands.h"

static const cli_command *const subcommands[] = {&content_init_command, &content_check_command,
                                                 &content_describe_command, &content_export_command,
                                                 NULL};

const cli_command content_command = {
    .name = "content",
    .summary = "Start, check, describe and export a game's tables.",
    .details = "Tables are .json, .csv and .xlsx files, mixed freely in one folder.",
    .subcommands = subcommands,
};
