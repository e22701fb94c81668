// The subcommands of `turnstone content`.
#pragma once

#include "cli/encoding_option.h"

extern const cli_command content_init_command;
extern const cli_command content_check_command;
extern const cli_command content_describe_command;
extern const cli_command content_export_command;

// The flags of every command that loads tables, whose settings hold a game_source called `source`.
#define GAME_OPTIONS(settings_type)                                                                \
    ENCODING_OPTION(settings_type, source.encoding), {                                             \
        .name = "test-rows", .kind = CLI_SWITCH,                                                   \
        .offset = offsetof(settings_type, source.test_rows),                                       \
        .help = "Keep the rows that are marked test_only."                                         \
    }
