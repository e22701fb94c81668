#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/log.h"
#include "cli/options.h"
#include "tests/simulator/disk.h"
#include "tests/simulator/simulation.h"

enum {
    SEEDS_FOR_ALL_TALLIES = 40,
};

typedef struct simulator_settings {
    int64_t seed;
    int64_t seeds;
    int bug;
    simulation_options options;
} simulator_settings;

// For the handlers of an exit and of a crash.
static char folder[] = "/tmp/turnstone-simulator-XXXXXX";
static char token_file[sizeof folder + sizeof "/token"];
static char last_words[64];

static void remove_folder(void) {
    static const char *const files[] = {STORAGE_FILE_NAME, "turnstone.lock", "token"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        char *path = memory_format("%s/%s", folder, files[i]);
        unlink(path);
        free(path);
    }
    rmdir(folder);
}

static void name_the_seed(int signal_number) {
    (void)signal_number;
    (void)!write(STDERR_FILENO, last_words, strlen(last_words));
    _Exit(EXIT_FAILURE);
}

// Returns whether everything has happened at least once.
static bool report(const tallies *totals) {
    bool complete = true;
#define REPORT_TALLY(name)                                                                         \
    printf("%-20s %" PRId64 "\n", #name, totals->name);                                            \
    complete &= totals->name > 0;
    TALLIES(REPORT_TALLY)
    return complete;
}

static int run(void *parsed, cli_operands operands) {
    (void)operands;
    simulator_settings *settings = parsed;
    settings->options.folder = mkdtemp(folder);
    if (settings->options.folder == NULL || atexit(remove_folder) != 0) {
        return cli_fail("cannot make %s", folder);
    }
    failure why;
    (void)snprintf(token_file, sizeof token_file, "%s/token", folder);
    if (!file_write(token_file, slice_of(BACKEND_TOKEN), 0600, &why)) {
        return cli_fail("%s", why.message);
    }
    settings->options.token_file = token_file;
    planted_bug = settings->bug;
    log_configure(settings->options.trace ? LOG_LEVEL_DEBUG : LOG_LEVEL_OFF, LOG_FORMAT_TEXT);
    disk_install();
    (void)signal(SIGABRT, name_the_seed);
#ifndef __SANITIZE_ADDRESS__
    (void)signal(SIGSEGV, name_the_seed);
#endif

    tallies totals = {0};
    uint64_t seed = (uint64_t)settings->seed;
    uint64_t transcript = 0;
    for (; seed < (uint64_t)(settings->seed + settings->seeds); seed++) {
        (void)snprintf(last_words, sizeof last_words, "seed %" PRIu64 " crashed\n", seed);
        transcript = simulation_run(seed, settings->options, &totals);
    }

    settings->options.trace = false;
    if (simulation_run(seed - 1, settings->options, &(tallies){0}) != transcript) {
        return cli_fail("seed %" PRIu64 " does not repeat itself", seed - 1);
    }
    if (!report(&totals) && settings->seeds >= SEEDS_FOR_ALL_TALLIES) {
        return cli_fail("something never happened, so it was not tested");
    }
    printf("%" PRId64 " seeds passed; the last one's transcript is %016" PRIx64 "\n",
           settings->seeds, transcript);
    return CLI_SUCCESS;
}

#define FIELD(member) .offset = offsetof(simulator_settings, member)

// clang-format off
static const cli_command command = {
    .name = "simulator",
    .summary = "Run the server's core through crashes, races and failing storage.",
    .options = (const cli_option[]){
        {.name = "seed", .kind = CLI_INTEGER, FIELD(seed), .fallback = "1", .help = "The first."},
        {.name = "seeds", .kind = CLI_INTEGER, FIELD(seeds), .minimum = 1, .fallback = "1",
         .help = "How many to run."},
        {.name = "trace", .kind = CLI_SWITCH, FIELD(options.trace),
         .help = "Print every message, commit and crash."},
        {.name = "synchronous-normal", .kind = CLI_SWITCH, FIELD(options.synchronous_normal),
         .help = "Weaken SQLite, so that a loss of power loses commits."},
        {.name = "bug", .kind = CLI_CHOICE, FIELD(bug), .choices = bug_names,
         .help = "Plant this in the server."},
        {0},
    },
    .settings_size = sizeof(simulator_settings),
    .run = run,
};
// clang-format on

int main(int argc, char **argv) {
    return cli_run(&command, argc - 1, argv + 1);
}
