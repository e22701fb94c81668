#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/content_options.h"
#include "workbench/career/career.h"
#include "workbench/sim/study.h"

enum {
    BATTLES_DEFAULT = 1000,
    BATTLES_MAX = 10000000,
    THREADS_MAX = 256,
    PAGE_MODE = 0644,
    BAR_WIDTH = 30,
    PERCENT = 100,
};

typedef struct sim_settings {
    content_source source;
    trial_plan plan;
    career_plan days;
    const char *against;
    cli_texts sweeps;
    const char *html;
    bool json;
    bool dump;
} sim_settings;

static void show_progress(const trial *self, size_t percent) {
    if (percent == PERCENT) {
        (void)fputs("\r\033[K", stderr);
        return;
    }

    char bar[BAR_WIDTH + 1] = {0};
    memset(bar, '-', BAR_WIDTH);
    memset(bar, '#', percent * BAR_WIDTH / PERCENT);

    buffer label = {0};
    text_append_safe(&label, self->label);
    (void)fprintf(stderr, "\r[%s] %3zu%% %.40s", bar, percent, buffer_text(&label));
    buffer_free(&label);
}

static int save_page(const char *path, buffer *page, int exit_code) {
    failure why;
    bool saved = file_write(path, buffer_slice(page), PAGE_MODE, &why);
    buffer_free(page);
    return saved ? exit_code : cli_fail("%s", why.message);
}

static int report(study *self, const sim_settings *settings) {
    failure why;
    if (!study_run(self, isatty(STDERR_FILENO) ? show_progress : NULL, &why)) {
        return cli_fail("%s", why.message);
    }

    buffer out = {0};
    (settings->json ? study_write_json : study_write_text)(&out, self);
    int exit_code = cli_print(&out, CLI_SUCCESS);
    if (settings->html != NULL) {
        study_write_html(&out, self);
        exit_code = save_page(settings->html, &out, exit_code);
    }
    return exit_code;
}

static int dump(const trial *subject) {
    int exit_code = CLI_SUCCESS;
    for (size_t i = 0; exit_code == CLI_SUCCESS && i < (size_t)subject->plan->battles; i++) {
        buffer out = {0};
        failure why;
        bool sound = trial_dump(&out, subject, i, &why);
        exit_code = cli_print(&out, CLI_SUCCESS);
        exit_code = sound ? exit_code : cli_fail("%s", why.message);
    }
    return exit_code;
}

static int run_study(study *self, const sim_settings *settings) {
    failure why;
    for (size_t i = 0; i < settings->sweeps.count; i++) {
        if (!study_add_sweep(self, settings->sweeps.values[i], &why)) {
            return cli_misuse("%s", why.message);
        }
    }

    buffer problems = {0};
    content_source older = settings->source;
    older.path = settings->against;
    if (!study_prepare(self, &settings->plan, settings->source, older.path != NULL ? &older : NULL,
                       &problems, &why)) {
        cli_report(&problems);
        return cli_fail("%s", why.message);
    }
    return settings->dump ? dump(&self->trials[0]) : report(self, settings);
}

static int report_career(career *self, const sim_settings *settings) {
    failure why;
    if (!career_run(self, &why)) {
        return cli_fail("%s", why.message);
    }

    buffer out = {0};
    (settings->json ? career_write_json : career_write_text)(&out, self);
    int exit_code = cli_print(&out, CLI_SUCCESS);
    if (settings->html != NULL) {
        career_write_html(&out, self);
        exit_code = save_page(settings->html, &out, exit_code);
    }
    return exit_code;
}

static int run_career(const sim_settings *settings) {
    buffer problems = {0};
    battle_pack *pack = content_build_or_report(settings->source, NULL, &problems);
    if (pack == NULL) {
        cli_report(&problems);
        return cli_fail("the tables are refused");
    }
    buffer_free(&problems);

    career self = {.pack = pack, .plan = settings->days};
    self.plan.sessions = self.plan.sessions > 0 ? self.plan.sessions : CAREER_SESSIONS_DEFAULT;
    self.plan.battles = self.plan.battles > 0 ? self.plan.battles : CAREER_BATTLES_DEFAULT;
    self.plan.seed = settings->plan.seed;
    self.plan.basic_only = settings->plan.basic_only;
    int exit_code = report_career(&self, settings);
    career_free(&self);
    compiler_pack_free(pack);
    return exit_code;
}

static const char *find_career_clash(const sim_settings *settings) {
    const trial_plan *plan = &settings->plan;
    const career_plan *days = &settings->days;
    if (days->days == 0) {
        return days->sessions > 0 || days->battles > 0 || days->buys != NULL
                   ? "--sessions, --session-battles and --buy need --days"
                   : NULL;
    }
    bool sets_battles = plan->stage != NULL || plan->units != NULL || plan->enemies != NULL ||
                        plan->setup_file != NULL || plan->battles > 0 || plan->players > 1 ||
                        plan->level > 1 || plan->skill_level > 1;
    return sets_battles || settings->against != NULL || settings->sweeps.count > 0 || settings->dump
               ? "with --days the account chooses its own battles, and there is no --against, "
                 "--sweep or --dump"
               : NULL;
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
    return find_career_clash(settings);
}

static int run_sim(void *untyped, cli_operands operands) {
    (void)operands;
    sim_settings *settings = untyped;
    if (find_clash(settings) != NULL) {
        return cli_misuse("%s", find_clash(settings));
    }
    if (settings->days.days > 0) {
        return run_career(settings);
    }
    if (settings->plan.battles == 0) {
        settings->plan.battles = settings->dump ? 1 : BATTLES_DEFAULT;
    }

    settings->plan.uptime = settings->json;

    study self = {0};
    int exit_code = run_study(&self, settings);
    study_free(&self);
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
    {"seed", CLI_INTEGER, offsetof(sim_settings, plan.seed), .fallback = "1",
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
    {"sweep", CLI_TEXTS, offsetof(sim_settings, sweeps), "CELL=LIST",
     .help = "Try each value in one cell: skills:frost_thrust:power=100%,150%."},
    {COUNT("days", days.days, CAREER_DAYS_MAX),
     .help = "Instead, play a fresh account for this many days, and chart its progress."},
    {COUNT("sessions", days.sessions, CAREER_SESSIONS_MAX), .help = "Its sessions in a day: 3."},
    {COUNT("session-battles", days.battles, CAREER_BATTLES_MAX),
     .help = "The most battles in one of them: 5."},
    {TEXT("buy", days.buys, "LIST"),
     .help =
         "What it buys: exchanges, their groups, unlocks, upgrades; or nothing. Without it, all "
         "that it can."},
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
