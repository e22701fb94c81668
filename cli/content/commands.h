// The subcommands of `turnstone content`.
#pragma once

#include "cli/content_options.h"

extern const cli_command content_init_command;
extern const cli_command content_check_command;
extern const cli_command content_describe_command;
extern const cli_command content_export_command;
