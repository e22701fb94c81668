// How a subcommand speaks to whoever ran it: its output, its complaints and its exit status.
#pragma once

#include <stdbool.h>

#include "base/buffer.h"

enum {
    CLI_SUCCESS = 0,
    CLI_FAILURE = 1,
    CLI_USAGE = 2,
};

// Writes the text to standard output and frees it. Returns `exit_code`, or fails as cli_fail does
// if the text cannot be written.
int cli_print(buffer *text, int exit_code);

// Writes lines that are already safe for a terminal to standard error, and frees them. Returns
// CLI_FAILURE.
int cli_report(buffer *problems);

// Each prints one line on standard error, safe for a terminal, and returns its exit status.
PRINTF_LIKE(1) int cli_fail(const char *format, ...);
PRINTF_LIKE(1) int cli_misuse(const char *format, ...);

// Whether standard output is a terminal, and neither NO_COLOR nor TERM=dumb forbids colour.
bool cli_wants_colour(void);
