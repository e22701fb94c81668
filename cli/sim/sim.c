#include <stdlib.h>
#include <strings.h>

#include "base/file.h"
#include "cli/commands.h"
#include "cli/content/commands.h"
#include "cli/content/game.h"
#include "workbench/sim/study.h"

enum {
    BATTLES_DEFAULT = 1000,
    BATTLES_MAX = 10000000,
    THREADS_MAX = 256,
    PAGE_MODE = 0644,
};

typedef struct sim_settings {
    game_source source;
    trial_plan plan;
    const char *against;
    cli_texts sweeps;
    const char *html;
    bool json;
    bool dump;
} sim_settings;

// Tells standard error why, if it fails.
static bool add_trial(study *self, const sim_settings *settings, game_source source,
                      const char *label) {
    trial *added = &self->trials[self->count++];
    *added = (trial){
        .label = label, .plan = &settings->plan, .pack = game_build_or_explain(source, NULL)};

    failure why = {.message = "the tables are refused"};
    if (added->pack != NULL && trial_prepare(added, &why)) {
        return true;
    }
    if (self->kind == STUDY_SINGLE) {
        cli_fail("%s", why.message);
    } else {
        cli_fail("%s (%s)", why.message, label);
    }
    return false;
}

static int read_sweep(study *self, const char *text, compiler_override *change, arena *pool) {
    char *values = arena_string(pool, text);
    char *cell = strsep(&values, "=");
    study_sweep sweep = {.cell = arena_string(pool, cell)};
    change->table = strsep(&cell, ":");
    change->row = strsep(&cell, ":");
    change->column = cell;

    table_problems unused = {0};
    sweep.values =
        table_cell_list(&(table_cell){.text = values != NULL ? values : ""}, pool, &unused);
    if (change->column == NULL || sweep.values->count == 0) {
        return cli_misuse("--sweep takes TABLE:ROW:COLUMN= and its values, as in "
                          "skills:frost_thrust:power=100%%,150%%");
    }
    for (size_t i = 0; i < self->sweep_count; i++) {
        if (strcasecmp(self->sweeps[i].cell, sweep.cell) == 0) {
            return cli_misuse("%s is swept twice; list all its values in one --sweep", sweep.cell);
        }
    }
    self->sweeps[self->sweep_count++] = sweep;
    return CLI_SUCCESS;
}

static const char *joined(const char *list, const char *entry, arena *pool) {
    if (list == NULL) {
        return entry;
    }
    char *longer = arena_new(pool, strlen(list) + strlen(entry) + sizeof ", ", 1);
    stpcpy(stpcpy(stpcpy(longer, list), ", "), entry);
    return longer;
}

static int add_sweeps(study *self, const sim_settings *settings, arena *pool) {
    if (settings->sweeps.count > STUDY_SWEEPS_MAX) {
        return cli_misuse("at most %d cells can be swept at once", STUDY_SWEEPS_MAX);
    }

    compiler_override changes[STUDY_SWEEPS_MAX] = {0};
    size_t combinations = 1;
    for (size_t i = 0; i < settings->sweeps.count; i++) {
        if (read_sweep(self, settings->sweeps.values[i], &changes[i], pool) != CLI_SUCCESS) {
            return CLI_USAGE;
        }
        self->cell = joined(self->cell, self->sweeps[i].cell, pool);
        combinations *= self->sweeps[i].values->count;
        if (combinations > STUDY_TRIALS_MAX) {
            return cli_misuse("--sweep can try at most %d combinations of values",
                              STUDY_TRIALS_MAX);
        }
    }

    game_source source = settings->source;
    source.changes = changes;
    source.change_count = self->sweep_count;
    while (self->count < combinations) {
        const char *label = NULL;
        for (size_t i = 0; i < self->sweep_count; i++) {
            changes[i].text = study_swept_value(self, self->count, i);
            label = joined(label, changes[i].text, pool);
        }
        if (!add_trial(self, settings, source, label)) {
            return CLI_FAILURE;
        }
    }
    return CLI_SUCCESS;
}

static int add_trials(study *self, const sim_settings *settings, arena *pool) {
    if (settings->sweeps.count > 0) {
        self->kind = STUDY_SWEEP;
        return add_sweeps(self, settings, pool);
    }
    if (settings->against == NULL) {
        return add_trial(self, settings, settings->source,
                         settings->source.path != NULL ? settings->source.path : "sample")
                   ? CLI_SUCCESS
                   : CLI_FAILURE;
    }

    game_source old = settings->source;
    old.path = settings->against;
    self->kind = STUDY_AGAINST;
    if (!add_trial(self, settings, old, "before") ||
        !add_trial(self, settings, settings->source, "after")) {
        return CLI_FAILURE;
    }
    for (size_t i = 0; i < self->count; i++) {
        self->trials[i].digests = arena_new(pool, (size_t)settings->plan.battles, sizeof(uint64_t));
    }
    return CLI_SUCCESS;
}

static int report(study *self, const sim_settings *settings) {
    failure why;
    bool played = true;
    for (size_t i = 0; played && i < self->count; i++) {
        played = trial_run(&self->trials[i], &why);
    }
    if (!played || (self->kind == STUDY_AGAINST && !study_compare(self, &why))) {
        return cli_fail("%s", why.message);
    }

    buffer out = {0};
    (settings->json ? study_write_json : study_write_text)(&out, self);
    int exit_code = game_print(&out);
    if (settings->html != NULL) {
        study_write_html(&out, self);
        exit_code = file_write(settings->html, buffer_slice(&out), PAGE_MODE, &why)
                        ? exit_code
                        : cli_fail("%s", why.message);
        buffer_free(&out);
    }
    return exit_code;
}

static const char *find_clash(const sim_settings *settings) {
    const trial_plan *plan = &settings->plan;
    if (settings->against != NULL && settings->sweeps.count > 0) {
        return "give --against or --sweep, not both";
    }
    if (settings->dump && (settings->against != NULL || settings->sweeps.count > 0 ||
                           settings->html != NULL || settings->json)) {
        return "--dump does not go with --against, --sweep, --html or --json";
    }
    if (plan->setup_file != NULL && (plan->units != NULL || plan->enemies != NULL ||
                                     plan->players > 1 || plan->skill_level > 1)) {
        return "--setup takes the place of --units, --enemies, --players and --skill-level";
    }
    return NULL;
}

static int run_sim(void *untyped, cli_operands operands) {
    (void)operands;
    sim_settings *settings = untyped;
    if (find_clash(settings) != NULL) {
        return cli_misuse("%s", find_clash(settings));
    }
    if (settings->plan.battles == 0) {
        settings->plan.battles = settings->dump ? 1 : BATTLES_DEFAULT;
    }

    study self = {0};
    arena pool = {0};
    failure why;
    int exit_code = add_trials(&self, settings, &pool);
    if (exit_code == CLI_SUCCESS && settings->dump) {
        exit_code = trial_dump(&self.trials[0], &why) ? CLI_SUCCESS : cli_fail("%s", why.message);
    } else if (exit_code == CLI_SUCCESS) {
        exit_code = report(&self, settings);
    }

    study_free(&self);
    arena_free(&pool);
    return exit_code;
}

#define TEXT(flag, member, word)                                                                   \
    .name = (flag), .kind = CLI_TEXT, .offset = offsetof(sim_settings, member), .argument = (word)
#define COUNT(flag, member, most)                                                                  \
    .name = (flag), .kind = CLI_INTEGER, .offset = offsetof(sim_settings, member), .minimum = 1,   \
    .maximum = (most)
#define SWITCH(flag, member)                                                                       \
    .name = (flag), .kind = CLI_SWITCH, .offset = offsetof(sim_settings, member)

static const cli_option options[] = {
    {TEXT("content", source.path, "DIR"),
     .help = "The game's tables. Without it, the sample game."},
    {TEXT("stage", plan.stage, "ID"), .help = "Where to fight. Without it, the first stage."},
    {COUNT("battles", plan.battles, BATTLES_MAX),
     .help = "How many to fight: 1000, or with --dump 1."},
    {.name = "seed",
     .kind = CLI_INTEGER,
     .offset = offsetof(sim_settings, plan.seed),
     .fallback = "1",
     .help = "The same seed gives the same battles."},
    {TEXT("units", plan.units, "LIST"),
     .help = "The players' units: commas between units, semicolons between players. Without it, a "
             "new player's."},
    {TEXT("enemies", plan.enemies, "LIST"),
     .help = "In place of the stage's waves, or of a mirror match."},
    {COUNT("players", plan.players, PACK_SEATS_MAX), .fallback = "1",
     .help = "Repeat the players this many times."},
    {COUNT("level", plan.level, PACK_LEVEL_MAX), .fallback = "1",
     .help = "The players' level, and that of --enemies."},
    {COUNT("skill-level", plan.skill_level, PACK_LEVEL_MAX), .fallback = "1",
     .help = "The skills' level, up to each one's max_level."},
    {TEXT("setup", plan.setup_file, "FILE"),
     .help = "Line-ups with levels and gear of their own, as JSON."},
    {SWITCH("basic-only", plan.basic_only),
     .help = "Players act as on a timeout, not as their AI would."},
    {TEXT("against", against, "DIR"),
     .help = "Also run these older tables on the same seeds, and show what moved."},
    {.name = "sweep",
     .kind = CLI_TEXTS,
     .offset = offsetof(sim_settings, sweeps),
     .argument = "CELL=LIST",
     .help = "Try each value in one cell: skills:frost_thrust:power=100%,150%."},
    {TEXT("html", html, "FILE"), .help = "Also write the report as one page with charts."},
    {SWITCH("json", json), .help = "Report as JSON."},
    {SWITCH("dump", dump), .help = "Print each battle as text, for diff, in place of a report."},
    {COUNT("threads", plan.threads, THREADS_MAX),
     .help = "Without it, one for each core. The result is the same."},
    GAME_OPTIONS(sim_settings),
    {0},
};

const cli_command sim_command = {
    .name = "sim",
    .summary = "Let the AI fight many battles, and report on the balance.",
    .details =
        "  turnstone sim --content my-game --stage tower --units frost_knight,cleric --level 5\n"
        "  turnstone sim --content my-game --against last-week --html report.html",
    .options = options,
    .settings_size = sizeof(sim_settings),
    .run = run_sim,
};
