#include <errno.h>
#include <ftw.h>
#include <linux/magic.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/vfs.h>

#include "base/memory.h"
#include "cli/options.h"
#include "tests/bench/figures.h"
#include "tests/bench/process.h"

enum {
    QUICK_ROUNDS = 5,
    QUICK_TURNS = 10,
    FULL_ROUNDS = 15,
    FULL_TURNS = 16,
    OPEN_FOLDERS_MAX = 8,
};

static const char quick_keys[] =
    "turn_cpu_over_floor,churn_cpu_over_floor,colyseus_over_ours,engine_over_showdown,"
    "bystander_over_quiet";

static char *scratch;
static volatile sig_atomic_t interrupted;

#define FIELD(member) offsetof(bench_settings, member)

static const cli_option options[] = {
    {"quick", CLI_SWITCH, FIELD(quick), .help = "Only the five ratios, in fewer rounds."},
    {"only", CLI_TEXT, FIELD(only), "KEY,...", .help = "Only what these figures need."},
    {"load", CLI_TEXT, FIELD(load), "NAME",
     .help = "Only a bystander's turns, under one of replays, catalog, logins, chat and battles."},
    {"json", CLI_SWITCH, FIELD(json), .help = "Write the report as JSON."},
    {"parties", CLI_INTEGER, FIELD(parties), .fallback = "200",
     .help = "Parties of five in a comparison of CPU.", .minimum = 1, .maximum = 2000},
    {"turns", CLI_INTEGER, FIELD(turns),
     .help = "Turns that each plays in a round: 16, or 10 with --quick.", .minimum = 1,
     .maximum = 100},
    {"rounds", CLI_INTEGER, FIELD(rounds), .help = "Rounds of a comparison: 15, or 5 with --quick.",
     .minimum = 1, .maximum = 100},
    {"players", CLI_INTEGER, FIELD(players), .fallback = "15000",
     .help = "Players on the crowded server.", .minimum = BENCH_SEATS, .maximum = 1000000},
    {"repeats", CLI_INTEGER, FIELD(repeats), .fallback = "3",
     .help = "Samples of its latency, idle CPU and recovery, of bytes, and of a bystander's turns.",
     .minimum = 1},
    {"program", CLI_TEXT, FIELD(program), "FILE", BENCH_BUILD_FOLDER "/turnstone",
     .help = "The program to measure, or a script that runs it under a profiler."},
    {"against", CLI_TEXT, FIELD(against), "FILE",
     .help = "Another build, to take turns with instead: what a change is worth."},
    {"scratch", CLI_TEXT, FIELD(scratch), "DIR", BENCH_BUILD_FOLDER,
     .help = "A folder on the disk to measure, for up to 3 GB that are removed afterwards."},
    {0},
};

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)kind;
    (void)place;
    (void)remove(path);
    return 0;
}

void bench_remove(const char *path) {
    nftw(path, remove_entry, OPEN_FOLDERS_MAX, FTW_DEPTH | FTW_PHYS);
}

char *bench_path(const char *name) {
    static unsigned made;
    return memory_format("%s/%s%u", scratch, name, ++made);
}

void bench_fail(const char *format, ...) {
    buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&message, format, arguments);
    va_end(arguments);

    bench_remove(scratch);
    if (interrupted) {
        _Exit(cli_fail("Interrupted."));
    }
    _Exit(cli_fail("%s (The servers' log is " BENCH_LOG ".)", buffer_text(&message)));
}

void bench_heed_interrupt(void) {
    if (interrupted) {
        bench_fail("Interrupted.");
    }
}

static void on_interrupt(int signal_number) {
    (void)signal_number;
    interrupted = true;
}

// They would change the servers' settings unseen, or point them at a real database.
static void forget_variables(void) {
    for (size_t i = 0; environ[i] != NULL;) {
        if (strncmp(environ[i], "TURNSTONE_", strlen("TURNSTONE_")) != 0) {
            i++;
            continue;
        }
        char *name = memory_copy(environ[i], strcspn(environ[i], "="));
        unsetenv(name);
        free(name);
    }
}

static void prepare(const bench_settings *settings) {
    scratch = memory_format("%s/bench-XXXXXX", settings->scratch);
    if (mkdtemp(scratch) == NULL) {
        bench_fail("Cannot make a folder in %s: %s.", settings->scratch, strerror(errno));
    }

    struct statfs disk;
    if (statfs(scratch, &disk) == 0 && disk.f_type == TMPFS_MAGIC) {
        (void)fputs("bench: the scratch folder is in memory, so syncing costs nothing\n", stderr);
    }

    unlink(BENCH_LOG);
    forget_variables();
    sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt}, NULL);
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = on_interrupt}, NULL);

    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
    process_choose_cores();
}

static int run(void *parsed, cli_operands operands) {
    (void)operands;
    bench_settings *settings = parsed;
    if (settings->rounds == 0) {
        settings->rounds = settings->quick ? QUICK_ROUNDS : FULL_ROUNDS;
    }
    if (settings->turns == 0) {
        settings->turns = settings->quick ? QUICK_TURNS : FULL_TURNS;
    }
    if (settings->only == NULL && settings->load != NULL) {
        settings->only = "bystander_longest_ms";
    }
    if (settings->only == NULL && settings->against != NULL) {
        settings->only = "turn_cpu_over_other,json_turn_cpu_over_other";
    }
    if (settings->only == NULL && settings->quick) {
        settings->only = quick_keys;
    }

    const char *programs[] = {settings->program, settings->against};
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        if (programs[i] != NULL && access(programs[i], X_OK) != 0) {
            return cli_misuse("Cannot run %s: %s.", programs[i], strerror(errno));
        }
    }

    failure why;
    prepare(settings);
    bool measured = figures_measure(settings->only, settings, &why);
    bench_remove(scratch);
    if (!measured) {
        return cli_misuse("%s", why.message);
    }

    buffer report = {0};
    (settings->json ? figures_write_json : figures_write_text)(&report);
    (void)fputs(buffer_text(&report), stdout);
    buffer_free(&report);
    return CLI_SUCCESS;
}

int main(int argc, char **argv) {
    static const cli_command command = {
        .name = "./dev bench",
        .summary = "Measure the server against a bare libuv server, Colyseus and Showdown.",
        .details = "It wants two cores and a quiet machine. docs/performance.md has the method.",
        .options = options,
        .settings_size = sizeof(bench_settings),
        .run = run,
    };
    return cli_run(&command, argc - 1, argv + 1);
}
