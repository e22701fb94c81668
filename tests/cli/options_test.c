// Flags, on a command that only writes down what it was given.
#include "cli/options.h"

#include <criterion/criterion.h>
#include <criterion/redirect.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"

enum {
    WORDS_MAX = 16,
};

typedef struct probe_settings {
    const char *name;
    int64_t count;
    bool loud;
    const char *hosts;
    cli_texts rules;
    int64_t wait;
    int64_t room;
    int shade;
} probe_settings;

static buffer seen;

static int run_probe(void *untyped, cli_operands operands) {
    const probe_settings *settings = untyped;
    buffer_format(&seen, "%s %" PRId64 " %s %s", settings->name, settings->count,
                  settings->loud ? "loud" : "quiet", settings->hosts);
    if (settings->wait + settings->room + settings->shade != 0) {
        buffer_format(&seen, " %" PRId64 "ms %" PRId64 "B #%d", settings->wait, settings->room,
                      settings->shade);
    }
    for (size_t i = 0; i < settings->rules.count; i++) {
        buffer_format(&seen, " <%s>", settings->rules.values[i]);
    }
    for (size_t i = 0; i < operands.count; i++) {
        buffer_format(&seen, " %s", operands.values[i]);
    }
    return CLI_SUCCESS;
}

#define FLAG(member, of_kind)                                                                      \
    .name = #member, .kind = (of_kind), .offset = offsetof(probe_settings, member)

static const cli_option probe_options[] = {
    {FLAG(name, CLI_TEXT), .fallback = "nobody"},
    {FLAG(count, CLI_INTEGER), .maximum = 9},
    {FLAG(loud, CLI_SWITCH)},
    {FLAG(hosts, CLI_LIST), .fallback = "home"},
    {FLAG(rules, CLI_TEXTS)},
    {FLAG(wait, CLI_DURATION), .maximum = 120000},
    {FLAG(room, CLI_BYTES)},
    {FLAG(shade, CLI_CHOICE), .choices = (const char *const[]){"light", "dark", NULL}},
    {0},
};

static const cli_command probe = {
    .name = "probe",
    .operands = "[FIRST] [SECOND]",
    .options = probe_options,
    .reads_variables = true,
    .settings_size = sizeof(probe_settings),
    .run = run_probe,
};

// `expected` is NULL for a line that must be refused before the command runs.
static void expect_settings(const char *line, const char *expected) {
    char *copy = memory_string(line);
    char *words[WORDS_MAX];
    int count = 0;
    for (char *rest = *line != '\0' ? copy : NULL; rest != NULL;) {
        words[count++] = strsep(&rest, " ");
    }

    cr_expect_eq(cli_run(&probe, count, words), expected != NULL ? CLI_SUCCESS : CLI_USAGE, "%s",
                 line);
    cr_expect_str_eq(buffer_text(&seen), expected != NULL ? expected : "", "%s gave %s", line,
                     buffer_text(&seen));
    buffer_free(&seen);
    free(copy);
}

TestSuite(options, .init = cr_redirect_stderr, .timeout = 180);

Test(options, flags_and_operands_mix_until_two_dashes) {
    expect_settings("", "nobody 0 quiet home");
    expect_settings("a --name=ann --loud --count 3 b", "ann 3 loud home a b");
    expect_settings("--loud off -- --name", "nobody 0 quiet home --name");
}

Test(options, mistakes_keep_the_command_from_running) {
    expect_settings("--count 10", NULL);
    expect_settings("--count", NULL);
    expect_settings("--nam ann", NULL);
    expect_settings("a b c", NULL);
}

Test(options, a_second_value_is_refused_where_only_one_can_count) {
    expect_settings("--name ann --name=bob", NULL);
    cr_expect_stderr_eq_str(
        "turnstone: --name is given twice with different values, and takes only one\n");
}

Test(options, every_kind_refuses_a_second_value_but_not_the_same_one_again) {
    expect_settings("--count 1 --count 2", NULL);
    expect_settings("--loud --loud off", NULL);
    expect_settings("--loud --name ann --loud --name=ann", "ann 0 loud home");
}

Test(options, lists_and_texts_add_up) {
    expect_settings("--hosts a,b --rules x,y --hosts=c --rules z",
                    "nobody 0 quiet a,b,c <x,y> <z>");
}

Test(options, a_flag_replaces_its_variable) {
    setenv("TURNSTONE_NAME", "cy", 1);
    setenv("TURNSTONE_HOSTS", "far", 1);
    expect_settings("", "cy 0 quiet far");
    expect_settings("--name ann --hosts a --hosts b", "ann 0 quiet a,b");
}

Test(options, durations_sizes_and_choices_become_numbers) {
    expect_settings("--wait 2m --room 3KiB --shade dark", "nobody 0 quiet home 120000ms 3072B #1");
    expect_settings("--wait 121s", NULL);
    expect_settings("--wait 5", NULL);
    expect_settings("--room -1", NULL);
    expect_settings("--shade grey", NULL);
}

Test(options, a_bad_variable_is_refused_like_a_bad_flag) {
    setenv("TURNSTONE_COUNT", "many", 1);
    expect_settings("", NULL);
}

Test(options, a_misspelt_subcommand_gets_a_suggestion) {
    const cli_command root = {.name = "root", .subcommands = (const cli_command *[]){&probe, NULL}};
    cr_expect_eq(cli_run(&root, 1, (char *[]){(char[]){"prob"}}), CLI_USAGE);
    cr_expect_stderr_eq_str("turnstone: unknown command \"prob\" (did you mean \"probe\"?)\n");
}
