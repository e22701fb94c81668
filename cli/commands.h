// The program's subcommands, each defined in the folder of its name.
#pragma once

#include "cli/options.h"
