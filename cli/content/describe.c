#include "workbench/describe/describe.h"
#include "cli/content/commands.h"
#include "content/build.h"

enum {
    LEVEL_MAX = 10000,
};

typedef struct describe_settings {
    content_source source;
    describe_request request;
    bool mermaid;
    bool json;
} describe_settings;

static int run_describe(void *untyped, cli_operands operands) {
    describe_settings *settings = untyped;
    if (settings->json && settings->mermaid) {
        return cli_misuse("give --json or --mermaid, not both");
    }
    if (settings->json || settings->mermaid) {
        settings->request.format = settings->json ? DESCRIBE_JSON : DESCRIBE_MERMAID;
    }

    buffer out = {0};
    settings->source.path = operands.count > 0 ? operands.values[0] : NULL;
    battle_pack *pack = content_build_or_report(settings->source, DESCRIBE_ROWS, &out);
    if (pack == NULL) {
        return cli_report(&out);
    }

    failure why;
    bool described = describe_units(&out, pack, &settings->request, &why);
    compiler_pack_free(pack);
    if (!described) {
        buffer_free(&out);
        return cli_fail("%s", why.message);
    }
    if (out.length == 0) {
        buffer_append_text(&out, "No unit is a hero or a pet. Name another with --unit.\n");
    }
    return cli_print(&out, CLI_SUCCESS);
}

static const cli_option options[] = {
    {"unit", CLI_TEXT, offsetof(describe_settings, request.unit), "ID",
     .help = "Only this unit, which may be a monster."},
    {"level", CLI_INTEGER, offsetof(describe_settings, request.level), .fallback = "1",
     .minimum = 1, .maximum = LEVEL_MAX, .help = "The units' level."},
    {"skill-level", CLI_INTEGER, offsetof(describe_settings, request.skill_level), .fallback = "1",
     .minimum = 1, .maximum = LEVEL_MAX, .help = "The skills' level, up to each one's max_level."},
    {"mermaid", CLI_SWITCH, offsetof(describe_settings, mermaid),
     .help = "Print the graph of skills, effects and statuses as a Mermaid flowchart."},
    {"json", CLI_SWITCH, offsetof(describe_settings, json), .help = "Report as JSON."},
    GAME_OPTIONS(describe_settings),
    {0},
};

const cli_command content_describe_command = {
    .name = "describe",
    .summary = "Say what each hero's and pet's skills do, with their real numbers.",
    .details = "Amounts are those that enter a pipeline: before defence, crits and the like.\n"
               "Without DIR, it describes the sample game.",
    .operands = "[DIR]",
    .options = options,
    .settings_size = sizeof(describe_settings),
    .run = run_describe,
};
