// The man page and shell completion, written from the commands' declarations so that neither can
// differ from the program.
#pragma once

#include "base/buffer.h"
#include "cli/options.h"

// Appends the page, in roff with the man macros. `closing` is roff for its last sections.
void manual_write_page(buffer *out, const cli_command *root, const char *closing);

// Appends a script for bash to source. Names and choices must be plain words.
void manual_write_bash_completion(buffer *out, const cli_command *root);
