#include "cli/options.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/json_read.h"
#include "base/memory.h"
#include "base/quantity.h"
#include "base/text.h"

enum {
    HELP_INDENT = 30,
    HELP_WIDTH = 100,
};

static const cli_option no_options[] = {{0}};

static const char *const usual_arguments[] = {
    [CLI_SWITCH] = "",    [CLI_TEXT] = "TEXT",   [CLI_INTEGER] = "N", [CLI_DURATION] = "DURATION",
    [CLI_BYTES] = "SIZE", [CLI_CHOICE] = "WORD", [CLI_LIST] = "LIST", [CLI_TEXTS] = "TEXT",
};

// A command's settings while its flags are being read.
typedef struct parsing {
    const cli_command *command;
    const char *path;
    void *settings;
    cli_texts *given; // For each option, what its flag has been given so far.
    arena pool;
} parsing;

bool cli_parse_duration(const char *text, int64_t *milliseconds) {
    return quantity_parse(text, QUANTITY_MILLISECONDS, milliseconds) && *milliseconds >= 0;
}

static bool parse_switch(const char *text, bool *value) {
    *value = text_equal(text, "on") || text_equal(text, "true") || text_equal(text, "1");
    return *value || text_equal(text, "off") || text_equal(text, "false") || text_equal(text, "0");
}

static bool set_quantity(const cli_option *option, const char *text, quantity_kind kind,
                         const char *expected, int64_t *value, failure *why) {
    int64_t maximum = option->maximum != 0 ? option->maximum : JSON_INTEGER_MAX;
    const char *unit = kind == QUANTITY_MILLISECONDS ? "ms" : "";
    if (!quantity_parse(text, kind, value)) {
        return failure_set(why, "must be %s", expected);
    }
    if (*value < option->minimum) {
        return failure_set(why, "must be at least %" PRId64 "%s", option->minimum, unit);
    }
    if (*value > maximum) {
        return failure_set(why, "must be at most %" PRId64 "%s", maximum, unit);
    }
    return true;
}

static void append_choices(buffer *out, const char *const *choices) {
    for (int i = 0; choices[i] != NULL; i++) {
        buffer_format(out, "%s%s", i > 0 ? "|" : "", choices[i]);
    }
}

static bool set_choice(const cli_option *option, const char *text, int *value, failure *why) {
    for (int i = 0; option->choices[i] != NULL; i++) {
        if (text_equal(text, option->choices[i])) {
            *value = i;
            return true;
        }
    }

    buffer choices = {0};
    append_choices(&choices, option->choices);
    failure_set(why, "must be one of %s", buffer_text(&choices));
    buffer_free(&choices);
    return false;
}

static const char *join(cli_texts texts, arena *pool) {
    buffer joined = {0};
    for (size_t i = 0; i < texts.count; i++) {
        buffer_format(&joined, "%s%s", joined.length > 0 && *texts.values[i] != '\0' ? "," : "",
                      texts.values[i]);
    }
    const char *kept = arena_string(pool, buffer_text(&joined));
    buffer_free(&joined);
    return kept;
}

static bool parse_value(parsing *self, const cli_option *option, cli_texts texts, failure *why) {
    void *setting = (char *)self->settings + option->offset;
    const char *text = texts.values[0];
    switch (option->kind) {
    case CLI_SWITCH:
        return parse_switch(text, setting) || failure_set(why, "must be on or off");
    case CLI_INTEGER:
        return set_quantity(option, text, QUANTITY_PLAIN, "a whole number", setting, why);
    case CLI_DURATION:
        return set_quantity(option, text, QUANTITY_MILLISECONDS,
                            "a whole number with a unit, such as 250ms, 30s or 2m", setting, why);
    case CLI_BYTES:
        return set_quantity(option, text, QUANTITY_BYTES, "a size such as 4096, 64KiB or 256MiB",
                            setting, why);
    case CLI_CHOICE:
        return set_choice(option, text, setting, why);
    case CLI_TEXT:
        *(const char **)setting = text;
        return true;
    case CLI_LIST:
        *(const char **)setting = join(texts, &self->pool);
        return true;
    case CLI_TEXTS:
        *(cli_texts *)setting = texts;
        return true;
    }
    return false;
}

static cli_texts with_text(cli_texts texts, const char *text, arena *pool) {
    const char **values = arena_new(pool, texts.count + 1, sizeof *values);
    for (size_t i = 0; i < texts.count; i++) {
        values[i] = texts.values[i];
    }
    values[texts.count] = text;
    return (cli_texts){values, texts.count + 1};
}

// `origin` is the flag or variable that gave the texts.
static bool set_option(parsing *self, const cli_option *option, const char *origin,
                       cli_texts texts) {
    failure why = {0};
    if (!parse_value(self, option, texts, &why)) {
        cli_misuse("%s %s, not \"%s\"", origin, why.message, texts.values[0]);
        return false;
    }
    return true;
}

// A default is replaced by the flag, even where flags add up.
static bool set_default(parsing *self, const cli_option *option, const char *origin,
                        const char *text) {
    return set_option(self, option, origin, with_text((cli_texts){0}, text, &self->pool));
}

static bool set_from_flag(parsing *self, const cli_option *option, const char *text) {
    cli_texts *given = &self->given[option - self->command->options];
    bool adds_up = option->kind == CLI_LIST || option->kind == CLI_TEXTS;
    if (!adds_up && given->count > 0 && !text_equal(given->values[0], text)) {
        // The values are not shown, since a database's URL may hold a password.
        cli_misuse("--%s is given twice with different values, and takes only one", option->name);
        return false;
    }

    *given = with_text(*given, text, &self->pool);
    char *flag = memory_format("--%s", option->name);
    bool valid = set_option(self, option, flag, *given);
    free(flag);
    return valid;
}

static const cli_option *options_of(const cli_command *command) {
    return command->options != NULL ? command->options : no_options;
}

char *cli_option_variable(const cli_option *option) {
    char *name = memory_format("TURNSTONE_%s", option->name);
    for (char *letter = name; *letter != '\0'; letter++) {
        *letter = (char)(*letter == '-' ? '_' : toupper((unsigned char)*letter));
    }
    return name;
}

static bool set_from_variable(parsing *self, const cli_option *option) {
    char *name = cli_option_variable(option);
    const char *text = getenv(name);
    bool valid = text == NULL || text[0] == '\0' || set_default(self, option, name, text);
    free(name);
    return valid;
}

static bool is_flag_for(const char *word, const cli_option *option) {
    size_t length = strcspn(word, "=");
    return strncmp(word, "--", 2) == 0 && strlen(option->name) == length - 2 &&
           strncmp(word + 2, option->name, length - 2) == 0;
}

static bool has_flag(cli_operands words, const cli_option *option) {
    for (size_t i = 0; i < words.count; i++) {
        if (is_flag_for(words.values[i], option)) {
            return true;
        }
    }
    return false;
}

static bool set_defaults(parsing *self, cli_operands words) {
    const cli_command *command = self->command;
    for (const cli_option *option = options_of(command); option->name != NULL; option++) {
        if (option->fallback != NULL &&
            !set_default(self, option, option->name, option->fallback)) {
            return false;
        }
        if (command->reads_variables && !has_flag(words, option) &&
            !set_from_variable(self, option)) {
            return false;
        }
    }
    return true;
}

static const cli_option *find_option(const cli_command *command, const char *path,
                                     const char *word) {
    text_suggestion suggestion = {.word = word + strspn(word, "-")};
    for (const cli_option *option = options_of(command); option->name != NULL; option++) {
        if (is_flag_for(word, option)) {
            return option;
        }
        text_suggest(&suggestion, option->name);
    }

    if (suggestion.best != NULL) {
        cli_misuse("unknown flag %s (did you mean --%s?)", word, suggestion.best);
    } else {
        cli_misuse("unknown flag %s; see `%s --help`", word, path);
    }
    return NULL;
}

// Returns how many of the words the flag at their front took, or 0 if it is wrong.
static size_t take_flag(parsing *self, const cli_option *option, cli_operands words) {
    const char *flag = words.values[0];
    const char *next = words.count > 1 ? words.values[1] : NULL;

    const char *equals = strchr(flag, '=');
    if (equals != NULL) {
        return set_from_flag(self, option, equals + 1) ? 1 : 0;
    }

    bool unused = false;
    if (option->kind == CLI_SWITCH && (next == NULL || !parse_switch(next, &unused))) {
        return set_from_flag(self, option, "on") ? 1 : 0;
    }
    if (next == NULL) {
        cli_misuse("%s needs a value", flag);
        return 0;
    }
    return set_from_flag(self, option, next) ? 2 : 0;
}

// Moves the operands to the front of `words` and shortens it to them.
static bool take_flags(parsing *self, cli_operands *words) {
    size_t kept = 0;
    bool flags_ended = false;
    for (size_t i = 0; i < words->count;) {
        char *word = words->values[i];
        if (flags_ended || word[0] != '-' || word[1] == '\0') {
            words->values[kept++] = word;
            i++;
        } else if (text_equal(word, "--")) {
            flags_ended = true;
            i++;
        } else {
            const cli_option *option = find_option(self->command, self->path, word);
            cli_operands rest = {words->values + i, words->count - i};
            size_t taken = option != NULL ? take_flag(self, option, rest) : 0;
            if (taken == 0) {
                return false;
            }
            i += taken;
        }
    }
    words->count = kept;
    return true;
}

static void print_entry(FILE *stream, const char *term, const char *meaning) {
    int column = fprintf(stream, "  %s", term);
    for (bool first = true; *meaning != '\0'; first = false) {
        int length = (int)strcspn(meaning, " ");
        if (first ? column + 2 > HELP_INDENT : column + 1 + length > HELP_WIDTH) {
            (void)fputc('\n', stream);
            column = 0;
        }
        int padding = column < HELP_INDENT ? HELP_INDENT - column : 1;
        column += fprintf(stream, "%*s%.*s", padding, "", length, meaning);
        meaning += length;
        meaning += strspn(meaning, " ");
    }
    (void)fputc('\n', stream);
}

void cli_append_argument(buffer *out, const cli_option *option) {
    if (option->argument != NULL) {
        buffer_append_text(out, option->argument);
    } else if (option->kind == CLI_CHOICE) {
        append_choices(out, option->choices);
    } else {
        buffer_append_text(out, usual_arguments[option->kind]);
    }
}

static void print_option(FILE *stream, const cli_option *option) {
    buffer term = {0};
    buffer_format(&term, "--%s ", option->name);
    cli_append_argument(&term, option);

    buffer meaning = {0};
    buffer_append_text(&meaning, option->help);
    if (option->kind == CLI_LIST || option->kind == CLI_TEXTS) {
        buffer_append_text(&meaning, " May be repeated.");
    }
    if (option->fallback != NULL) {
        buffer_format(&meaning, " [%s]", option->fallback);
    }

    print_entry(stream, buffer_text(&term), buffer_text(&meaning));
    buffer_free(&meaning);
    buffer_free(&term);
}

static void print_help(FILE *stream, const cli_command *command, const char *path) {
    const char *operands = command->subcommands != NULL ? "COMMAND" : command->operands;
    (void)fprintf(stream, "%s\n\nUsage: %s%s%s%s\n", command->summary, path,
                  command->options != NULL ? " [flags]" : "", operands != NULL ? " " : "",
                  operands != NULL ? operands : "");

    if (command->subcommands != NULL) {
        (void)fputs("\nCommands, each with its own --help:\n", stream);
        for (const cli_command *const *child = command->subcommands; *child != NULL; child++) {
            print_entry(stream, (*child)->name, (*child)->summary);
        }
    }
    if (command->options != NULL) {
        (void)fputs("\nFlags:\n", stream);
        for (const cli_option *option = command->options; option->name != NULL; option++) {
            print_option(stream, option);
        }
    }
    if (command->details != NULL) {
        (void)fprintf(stream, "\n%s\n", command->details);
    }
}

static bool asks_for_help(const char *word) {
    return text_equal(word, "--help") || text_equal(word, "-h");
}

static size_t most_operands(const char *form) {
    size_t most = 0;
    for (const char *word = form; word != NULL; word = strchr(word + 1, ' ')) {
        most++;
    }
    return most > 0 && strstr(form, "...") != NULL ? SIZE_MAX : most;
}

static int check_operands(const cli_command *command, const char *path, cli_operands operands) {
    const char *form = command->operands;
    size_t most = most_operands(form);
    if (form != NULL && form[0] != '[' && operands.count == 0) {
        return cli_misuse("`%s` needs %s; see `%s --help`", path, form, path);
    }
    if (operands.count > most) {
        return cli_misuse("unexpected \"%s\"; see `%s --help`", operands.values[most], path);
    }
    return CLI_SUCCESS;
}

static int run_leaf(const cli_command *command, const char *path, cli_operands words) {
    for (size_t i = 0; i < words.count && !text_equal(words.values[i], "--"); i++) {
        if (asks_for_help(words.values[i])) {
            print_help(stdout, command, path);
            return CLI_SUCCESS;
        }
    }

    size_t option_count = 0;
    while (options_of(command)[option_count].name != NULL) {
        option_count++;
    }
    parsing self = {
        .command = command, .path = path, .settings = memory_new(1, command->settings_size)};
    self.given = arena_new(&self.pool, option_count + 1, sizeof *self.given);

    int exit_code = CLI_USAGE;
    if (set_defaults(&self, words) && take_flags(&self, &words)) {
        exit_code = check_operands(command, path, words);
    }
    if (exit_code == CLI_SUCCESS) {
        exit_code = command->run(self.settings, words);
    }
    free(self.settings);
    arena_free(&self.pool);
    return exit_code;
}

static int run_command(const cli_command *command, buffer *path, cli_operands words) {
    buffer_format(path, "%s%s", path->length > 0 ? " " : "", command->name);
    if (command->subcommands == NULL) {
        return run_leaf(command, buffer_text(path), words);
    }
    if (words.count == 0 || asks_for_help(words.values[0]) || text_equal(words.values[0], "help")) {
        print_help(words.count == 0 ? stderr : stdout, command, buffer_text(path));
        return words.count == 0 ? CLI_USAGE : CLI_SUCCESS;
    }

    text_suggestion suggestion = {.word = words.values[0]};
    for (const cli_command *const *child = command->subcommands; *child != NULL; child++) {
        if (text_equal((*child)->name, words.values[0])) {
            return run_command(*child, path, (cli_operands){words.values + 1, words.count - 1});
        }
        text_suggest(&suggestion, (*child)->name);
    }

    if (suggestion.best != NULL) {
        return cli_misuse("unknown command \"%s\" (did you mean \"%s\"?)", words.values[0],
                          suggestion.best);
    }
    return cli_misuse("unknown command \"%s\"; see `%s --help`", words.values[0],
                      buffer_text(path));
}

int cli_run(const cli_command *root, int word_count, char **words) {
    buffer path = {0};
    int exit_code = run_command(root, &path, (cli_operands){words, (size_t)word_count});
    buffer_free(&path);

    if (fflush(stdout) != 0 && exit_code == CLI_SUCCESS) {
        return cli_fail("cannot write the output: %s", strerror(errno));
    }
    return exit_code;
}
