// A scenario played through once, with all that happened kept, so that it can be gone over in
// either direction.
#pragma once

#include "workbench/scenarios/scenario.h"

// One advance of the battle, or one value set, and the decision that is then open. The first is the
// battle as it was laid out, with no events.
typedef struct recorded_result {
    const char *commands;           // A JSON list, with names for units.
    const char *events;             // A JSON list, in the full view.
    const char *seen[BATTLE_SIDES]; // The same in each side's view.
    size_t event_count;
    size_t events_before; // In the whole battle.
    const int64_t *rolls; // The scripted ones.
    size_t roll_count;
    const battle_forced_roll *forced;
    size_t forced_count;
    const cJSON *setting; // A member of a step's `set`, or NULL.
    size_t first_note;
    size_t note_count;
    slice snapshot;
    int round;
    bool ended;
} recorded_result;

// A place within a result: after this many of the actions that a side sees, and all that followed
// from them. Those that triggers began are not counted.
typedef struct tape_moment {
    size_t result;
    int side;
    size_t actions;
} tape_moment;

typedef struct tape {
    scenario_run run;
    cJSON *tables; // The pack's source.
    recorded_result *results;
    size_t result_count;
    battle_note *notes;
    size_t note_count;

    size_t result_capacity;
    size_t note_capacity;
    void *memory;       // Of the battle that tape_visit loads.
    tape_moment wanted; // Its `actions` are those yet to pass...
    battle *caught;     // ...before this copy is made.
    arena pool;
} tape;

// Plays up to the end or the first failure, which is left in `run.failures`. If not even the
// opening could be played, there are fewer than two results. The scenario must outlive the result.
tape *tape_make(const scenario *source, scenario_content content);

// The same, but also keeps the battle as it is at one moment, for tape_visit_moment.
tape *tape_make_with_moment(const scenario *source, scenario_content content, tape_moment wanted);
void tape_free(tape *self);

// Plays one more step, before any tape_visit. The step must outlive the tape. If it fails, the
// failure is returned and not kept, so that another may be tried.
const scenario_failure *tape_extend(tape *self, const cJSON *step);

// Puts the run's battle as it was after this result.
void tape_visit(tape *self, size_t result);

// Puts it as it was at that moment, only for its stats to be read. Returns false, and does nothing,
// if no action followed in the same result.
bool tape_visit_moment(tape *self);

// Parses a result's `commands` or `events`, for the caller to delete.
cJSON *tape_parse(const char *json);

// A cell of the tables as text, or `fallback`.
const char *tape_cell(const tape *self, const char *kind, const char *row, const char *column,
                      const char *fallback);

// The step that plays a result again, and checks nothing. The caller deletes it.
cJSON *tape_step(const tape *self, size_t result);

// A scenario that plays up to and including a result, and expects what that one did. The caller
// deletes it. `folder` is where it will lie, which a relative `content` starts from.
cJSON *tape_to_scenario(tape *self, size_t result, const char *folder);

// Writes that scenario to a new file.
MUST_USE bool tape_save(tape *self, size_t result, const char *path, failure *why);
