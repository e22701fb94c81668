// Designers' scenario files: reading them, and playing one a step at a time. docs/scenarios.md has
// the format. Reading blocks; each run is for one thread.
#pragma once

#include "base/json_read.h"
#include "base/memory.h"
#include "battle/import.h"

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

// One advance of the battle, from a decision to the next; or one value that a step has set.
typedef struct scenario_result {
    const battle_command *commands;
    size_t command_count;
    const int64_t *rolls; // The scripted ones that it used.
    size_t roll_count;
    const battle_forced_roll *forced; // Those that it met, numbered from its own first roll.
    size_t forced_count;
    const cJSON *setting; // The member of the step's `set`, or NULL for an advance.
    const cJSON *events;  // As the step's view has them, with names in place of units' numbers.
} scenario_result;

typedef void scenario_observer(const scenario_run *run, const scenario_result *result);

// Where a scenario's game comes from, as the command line gives it.
typedef struct scenario_content {
    const char *folder;    // For a scenario that names none. NULL is the sample game.
    const char *encoding;  // Of CSV tables, whichever folder they are in. NULL is UTF-8.
    const file_set *files; // What to take the folder to hold, in place of reading it; or NULL.
} scenario_content;

// Start from a zeroed run, with any of the first four members set. The rest are to be read.
struct scenario_run {
    scenario_content content;
    scenario_observer *observer;
    battle_tracer *tracer; // Told of what happens within advances, and of the AI's choices.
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
    battle_script script; // Of the current step...
    cJSON *events;        // ...and its events so far.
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

// Puts names in place of the units' numbers in events, a state, a prompt, or a pattern of them.
void scenario_name_units(const scenario_run *run, cJSON *json);

// The state as a view has it, which the caller deletes.
cJSON *scenario_get_state(const scenario_run *run, int view);

// As scenario_unit_find, but says what may have been meant.
MUST_USE bool scenario_find_named(const scenario_run *run, const char *name, int *unit,
                                  failure *why);

// Finds the text of `item` among words that end with NULL. Returns its index, or -1.
int scenario_find_word(const cJSON *item, const char *const *words, const char *what, failure *why);

// The case's member, or else the file's, or NULL.
const cJSON *scenario_member(const scenario *source, const char *key);

// Parses what the engine wrote, and frees the buffer.
cJSON *scenario_parse_own(buffer *json);

// The entries of every player's prompt, with names for units. The caller deletes it.
cJSON *scenario_get_prompted(const scenario_run *run);

// Removes from an event what is there for a client's reducer, but for the members of `kept`.
void scenario_trim_event(cJSON *event, const cJSON *kept);

// The first player's outcome, or "undecided".
const char *scenario_outcome(const scenario_run *run);

// Appends each failure as indented lines, safe for a terminal.
void scenario_write_failures(buffer *out, const scenario_failure *failures);

// Says that there is no such thing, and what may have been meant. Returns false.
bool scenario_unknown(failure *why, const char *what, const char *word, const char *best);

// The units that must choose now, for a message.
const char *scenario_show_deciders(scenario_run *run);

// The path that the scenario's `content` names, which the caller frees; or NULL.
char *scenario_content_path(const scenario *source);

void scenario_run_free(scenario_run *run);
