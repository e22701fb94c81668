// The program's subcommands, each defined in the folder of its name.
#pragma once

#include "cli/options.h"

extern const cli_command battlefield_command;
extern const cli_command bots_command;
extern const cli_command backup_command;
extern const cli_command completion_command;
extern const cli_command content_command;
extern const cli_command copy_command;
extern const cli_command doctor_command;
extern const cli_command manual_command;
extern const cli_command play_command;
extern const cli_command reload_command;
extern const cli_command replay_command;
extern const cli_command serve_command;
extern const cli_command sim_command;
extern const cli_command test_command;
extern const cli_command workbench_command;

// The program itself, which holds them all.
extern const cli_command turnstone_command;
