#include <stdlib.h>

#include "cli/bots/swarm.h"
#include "cli/client_options.h"
#include "cli/commands.h"

typedef struct bots_settings {
    bots_plan plan;
    const char *script;
    int64_t players;
    const char *duration;
    const char *stage;
    const char *queue;
    int64_t party_size;
    const char *think;
    const char *policy;
    int checks;
    bool json;
    bool list;
    bool show;
} bots_settings;

enum {
    CHECKS_AS_SCRIPTED,
    CHECKS_ON,
    CHECKS_OFF,
};

static const char *const check_choices[] = {
    [CHECKS_AS_SCRIPTED] = "script", [CHECKS_ON] = "on", [CHECKS_OFF] = "off", NULL};

#define SETTING(member) offsetof(bots_settings, member)

static const cli_option options[] = {
    CLIENT_OPTIONS(bots_settings, plan.connection),
    {"script", CLI_TEXT, SETTING(script), "NAME|FILE",
     .help = "A built-in script, or a JSON file; by default forest, on a stage that the game has."},
    {"players", CLI_INTEGER, SETTING(players),
     .help = "How many bots; by default the script's, or 10.", .minimum = 1},
    {"duration", CLI_TEXT, SETTING(duration), "TIME",
     .help = "How long to play; by default the script's, or 10s. 0s plays until Ctrl-C."},
    {"battles", CLI_INTEGER, SETTING(plan.battles),
     .help = "Stop once every bot has finished this many, and fail if the time runs out first."},
    {"stage", CLI_TEXT, SETTING(stage), "ID[,ID...]", .help = "In place of the script's stages."},
    {"queue", CLI_TEXT, SETTING(queue), "ID[,ID...]", .help = "In place of the script's queues."},
    {"party-size", CLI_INTEGER, SETTING(party_size),
     .help = "In place of the script's party sizes.", .minimum = 1, .maximum = BOTS_PARTY_SIZE_MAX},
    {"think", CLI_TEXT, SETTING(think), "TIME[,TIME]",
     .help = "In place of the script's time to answer: one time, or the least and the most."},
    {"policy", CLI_TEXT, SETTING(policy), "NAME",
     .help = "In place of the script's way of choosing: basic, random, skilled or auto."},
    {"checks", CLI_CHOICE, SETTING(checks), .fallback = "script",
     .help = "Whether to verify events, states and profiles. Off saves CPU for benchmarks.",
     .choices = check_choices},
    {"warmup", CLI_DURATION, SETTING(plan.warmup_ms), .fallback = "0s",
     .help = "Play this long first, outside the rates and latencies."},
    {"seed", CLI_INTEGER, SETTING(plan.seed), .fallback = "1", .help = "For the bots' own dice."},
    {"reconnect-window", CLI_DURATION, SETTING(plan.reconnect_window_ms), .fallback = "60s",
     .help = "The server's. A bot back within half of it must find its party."},
    {"patience", CLI_DURATION, SETTING(plan.patience_ms), .fallback = "60s",
     .help = "How long a battle may be overdue, and the last checks may take.", .minimum = 1},
    {"progress", CLI_SWITCH, SETTING(plan.progress), .fallback = "on",
     .help = "A line a second on standard error."},
    {"json", CLI_SWITCH, SETTING(json), .help = "Write the report as JSON."},
    {"list", CLI_SWITCH, SETTING(list), .help = "List the built-in scripts."},
    {"show", CLI_SWITCH, SETTING(show),
     .help = "Print the built-in script, to start your own from."},
    {0},
};

// Text with commas becomes a list.
static void override(cJSON *overrides, const char *key, const char *text) {
    if (text == NULL) {
        return;
    }
    if (strchr(text, ',') == NULL) {
        cJSON_AddStringToObject(overrides, key, text);
        return;
    }

    cJSON *list = cJSON_AddArrayToObject(overrides, key);
    char *copy = memory_string(text);
    for (char *rest = copy; rest != NULL;) {
        cJSON_AddItemToArray(list, cJSON_CreateString(strsep(&rest, ",")));
    }
    free(copy);
}

static cJSON *collect_overrides(const bots_settings *settings) {
    cJSON *overrides = cJSON_CreateObject();
    override(overrides, "duration", settings->duration);
    override(overrides, "stage", settings->stage);
    override(overrides, "queue", settings->queue);
    override(overrides, "think_time", settings->think);
    override(overrides, "policy", settings->policy);

    if (settings->players > 0) {
        cJSON_AddNumberToObject(overrides, "players", (double)settings->players);
    }
    if (settings->party_size > 0) {
        cJSON_AddNumberToObject(overrides, "party_size", (double)settings->party_size);
    }
    if (settings->checks != CHECKS_AS_SCRIPTED) {
        cJSON_AddBoolToObject(overrides, "checks", settings->checks == CHECKS_ON);
    }
    return overrides;
}

static int play(const bots_settings *settings, const bots_script *script) {
    bots_plan plan = settings->plan;
    plan.script = script;

    bots_tally *tally = memory_new(1, sizeof *tally);
    tally->script = settings->script;
    tally->players = (size_t)script->players;
    tally->checks = script->checks;

    failure why;
    buffer report = {0};
    int exit_code = CLI_FAILURE;
    if (bots_swarm_run(&plan, tally, &why)) {
        (settings->json ? bots_tally_write_json : bots_tally_write_text)(tally, &report);
        exit_code = tally->errors.total == 0 ? CLI_SUCCESS : CLI_FAILURE;
    } else {
        cli_fail("%s", why.message);
    }

    bots_tally_free(tally);
    free(tally);
    return cli_print(&report, exit_code);
}

static int run(void *context, cli_operands operands) {
    (void)operands;
    bots_settings *settings = context;
    buffer text = {0};

    if (settings->script == NULL) {
        settings->script = "forest";
        settings->plan.finds_stage = settings->stage == NULL;
        settings->plan.fits_parties = settings->party_size == 0;
    }

    if (settings->list) {
        bots_script_list(&text);
        return cli_print(&text, CLI_SUCCESS);
    }
    if (settings->show) {
        const char *source = bots_script_source(settings->script);
        buffer_append_text(&text, source != NULL ? source : "");
        return cli_print(&text, source != NULL ? CLI_SUCCESS
                                               : cli_misuse("No built-in script is called \"%s\".",
                                                            settings->script));
    }

    cJSON *overrides = collect_overrides(settings);
    bots_script script;
    failure why;
    int exit_code = CLI_USAGE;
    if (!bots_script_check_overrides(overrides, &why)) {
        cli_misuse("%s", why.message);
    } else {
        exit_code = bots_script_load(settings->script, overrides, &script, &why)
                        ? play(settings, &script)
                        : cli_fail("%s", why.message);
        bots_script_free(&script);
    }
    cJSON_Delete(overrides);
    return exit_code;
}

const cli_command bots_command = {
    .name = "bots",
    .summary = "Run scripted players, for load tests and for company.",
    .details =
        "Bots speak the real protocol and check what they are told. The exit status is 1 if\n"
        "anything was wrong. They outlast restarts of the server.\n\n"
        "  turnstone bots --players 1000      against `turnstone serve --rate-limit 0`\n"
        "  turnstone bots --script company    four teammates who accept your invitations\n"
        "  turnstone bots --list              the other built-in scripts",
    .options = options,
    .settings_size = sizeof(bots_settings),
    .run = run,
};
