// Designers' scenario files: reading them, and playing one a step at a time. docs/scenarios.md has
// the format. Reading blocks; each run is for one thread.
#pragma once

#include "base/json_read.h"
#include "base/memory.h"
#include "battle/compiler/compiler.h"

enum {
    SCENARIO_FILE_BYTES_MAX = 16 << 20,
    SCENARIO_TIMES_MAX = 10000,
};

// One case of a file, in one mode.
typedef struct scenario {
    const char *path;
    const char *name;
    const char *mode;    // In place of the stage's own, or NULL.
    const cJSON *shared; // The file's members...
    const cJSON *own;    // ...and the case's, or NULL.
} scenario;

typedef struct scenario_file {
    scenario *scenarios;
    size_t count;
    cJSON *json;
    arena pool;
} scenario_file;

// Free the file whether or not this succeeds.
MUST_USE bool scenario_file_read(scenario_file *file, const char *path, failure *why);
void scenario_file_free(scenario_file *file);

// A check that did not hold, or a mistake in the scenario itself.
typedef struct scenario_failure {
    size_t step; // From 1; 0 before the first.
    const char *message;
    const char *expected; // Both or neither.
    const char *actual;
    struct scenario_failure *next;
} scenario_failure;

typedef struct scenario_run scenario_run;

// Told of each advance: its commands, and its events as the step's view has them, with names in
// place of units' numbers.
typedef void scenario_observer(const scenario_run *run, const battle_command *commands,
                               size_t command_count, const cJSON *events);

// Start from a zeroed run, with any of the first three members set. The rest are to be read.
struct scenario_run {
    const char *content; // For a scenario that names none. NULL is the sample game.
    scenario_observer *observer;
    void *user;

    const scenario *source;
    battle_pack *pack;
    battle_setup setup;
    battle_workspace *work;
    battle *state;
    bool ended;
    size_t step; // How many have begun.
    scenario_failure *failures;

    const cJSON *next_step;
    cJSON *events; // Of the current step.
    int view;
    size_t checks;
    struct scenario_unit *units;
    arena pool;
};

// Compiles the tables and lays out the battle, before any opening effect. The scenario must
// outlive the run. Returns whether there is a step to play.
bool scenario_start(scenario_run *run, const scenario *source);

// Plays and checks the next step. Returns whether there is another, which after a failure there is
// not. A run that ends with no `failures` has passed.
bool scenario_step(scenario_run *run);

// What the scenario calls a unit, or NULL if there has been none of that number; and the reverse,
// or BATTLE_NO_UNIT.
const char *scenario_unit_name(const scenario_run *run, int unit);
int scenario_unit_find(const scenario_run *run, const char *name);

// Evaluates a number or a condition in which up to two units go by their names, as `hero.hp` does.
// A condition gives 0 or BATTLE_NUMBER_ONE.
MUST_USE bool scenario_evaluate(scenario_run *run, const char *formula, bool condition,
                                int64_t *value, failure *why);

void scenario_run_free(scenario_run *run);
