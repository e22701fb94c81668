// `turnstone test`
#include <stdio.h>

#include "cli/commands.h"
#include "cli/content_options.h"
#include "workbench/scenarios/suite.h"

static void print_so_far(buffer *out) {
    (void)fputs(buffer_text(out), stdout);
    out->length = 0;
}

static int run_test(void *untyped, cli_operands paths) {
    suite_settings *settings = untyped;
    settings->drain = settings->json ? NULL : print_so_far;

    buffer out = {0};
    bool passed = suite_run(&out, settings, paths.values, paths.count);
    return cli_print(&out, passed ? CLI_SUCCESS : CLI_FAILURE);
}

static const cli_option options[] = {
    {"content", CLI_TEXT, offsetof(suite_settings, content.folder), "DIR",
     .help = "The game's tables, for scenarios that name none. Without it, the sample game."},
    ENCODING_OPTION(suite_settings, content.encoding),
    {"only", CLI_TEXT, offsetof(suite_settings, only),
     .help = "Runs only the scenarios whose name has this text."},
    {"events", CLI_SWITCH, offsetof(suite_settings, events),
     .help = "Shows every event of every step."},
    {"json", CLI_SWITCH, offsetof(suite_settings, json), .help = "Reports in JSON."},
    {0},
};

const cli_command test_command = {
    .name = "test",
    .summary = "Run scenarios: battles with scripted rolls and expected results.",
    .details = "A folder stands for every .json file in it and below it, but for those in folders\n"
               "called `tables`. The last line is `N passed, N failed`.\n"
               "\n"
               "  turnstone test --content my-game my-tests\n"
               "  turnstone test my-tests/poison.json --only expires --events",
    .operands = "PATH...",
    .options = options,
    .settings_size = sizeof(suite_settings),
    .run = run_test,
};
