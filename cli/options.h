// Subcommands and their flags, declared once as data. Parsing, variables, defaults and --help all
// follow from the declaration.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "cli/console.h"

// The last two kinds add up when their flag is repeated. For any other, a second value is refused.
typedef enum cli_option_kind {
    CLI_SWITCH,   // bool. Takes `on` or `off`; alone it means `on`.
    CLI_TEXT,     // const char *
    CLI_INTEGER,  // int64_t, from `minimum` to `maximum`
    CLI_DURATION, // int64_t milliseconds, written with a unit: 250ms, 30s, 2m, 24h, 30d
    CLI_BYTES,    // int64_t, written plain or with KiB, MiB or GiB
    CLI_CHOICE,   // int, the index in `choices`
    CLI_LIST,     // const char *, the values joined by commas
    CLI_TEXTS,    // cli_texts
} cli_option_kind;

// Each value that a flag was given, in order. It lasts until the command returns.
typedef struct cli_texts {
    const char *const *values;
    size_t count;
} cli_texts;

// Tables give the first three members, and any `argument`, by position.
typedef struct cli_option {
    const char *name; // Without the dashes.
    cli_option_kind kind;
    size_t offset;        // Of its member in the command's settings.
    const char *argument; // How --help names the value. NULL for the kind's usual word.
    const char *fallback; // The default, as a user would type it. NULL leaves the member zero.
    const char *help;
    int64_t minimum;
    int64_t maximum;            // 0 for no limit but JSON's.
    const char *const *choices; // Ends with NULL.
} cli_option;

typedef struct cli_operands {
    char **values;
    size_t count;
} cli_operands;

typedef struct cli_command {
    const char *name;
    const char *summary; // One line.
    const char *details; // Further paragraphs and examples for --help, or NULL.

    // As --help shows them, or NULL: "DIR" is one, "[A] [B]" up to two, and "DIR..." one or more.
    const char *operands;

    const cli_option *options; // Ends with a zeroed entry. May be NULL.
    bool reads_variables;      // Whether --turn-timeout is also TURNSTONE_TURN_TIMEOUT.
    size_t settings_size;

    // Either of these. `run` returns the exit status.
    int (*run)(void *settings, cli_operands operands);
    const struct cli_command *const *subcommands; // Ends with NULL.
} cli_command;

// Runs the command that the words after the program's name select, and returns the exit status.
int cli_run(const cli_command *root, int word_count, char **words);

// Returns the name of the variable that stands for the flag. The caller frees it.
char *cli_option_variable(const cli_option *option);

// Appends what help calls the flag's value, which for a switch is nothing.
void cli_append_argument(buffer *out, const cli_option *option);

// Parses a duration such as 30s.
MUST_USE bool cli_parse_duration(const char *text, int64_t *milliseconds);
