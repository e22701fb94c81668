// A trial is one version of the tables, one setup, and what came of many battles with them. Battle
// N has the same seed in every trial, and nothing depends on which thread played it.
#pragma once

#include <stdatomic.h>

#include "base/json_read.h"
#include "workbench/sim/tally.h"

// How another thread follows the battles of a plan, and stops them. A stopped run fails.
typedef struct trial_control {
    atomic_size_t played;
    atomic_bool stops;
} trial_control;

// Whether the control, which may be NULL, says to stop. If so, `why` tells it.
bool trial_is_stopped(const trial_control *control, failure *why);

// What is to be fought.
typedef struct trial_plan {
    const char *stage; // NULL for the first.
    const char *units;
    const char *enemies;
    const char *setup_file;
    const cJSON *setup; // What that file would hold.
    int64_t players;
    int64_t level;
    int64_t skill_level;
    int64_t battles;
    int64_t seed;
    int64_t threads; // 0 for one a core.
    bool basic_only;
    bool uptime;            // Whether to measure that of statuses, which takes time.
    trial_control *control; // Or NULL.
} trial_plan;

typedef struct trial {
    const char *label;
    const trial_plan *plan;
    battle_pack *pack;
    battle_setup setup;
    size_t battle_bytes;
    arena pool;

    tally totals;
    uint8_t *outcomes; // Of each battle, for the first side.
    uint64_t *digests; // Of each battle's events. Kept only if it is allocated.
} trial;

// Makes the setup, once `plan` and `pack` are set.
MUST_USE bool trial_prepare(trial *self, failure *why);

// Hears each new percentage of the battles, and 100 when the run is over, however it went.
typedef void trial_progress(const trial *self, size_t percent);

// Plays every battle. `progress` may be NULL, and is called on this thread.
MUST_USE bool trial_run(trial *self, trial_progress *progress, failure *why);
void trial_free(trial *self);

// What one thread needs to play a trial's battles.
typedef struct trial_player {
    const trial *home;
    battle_setup setup;
    battle_workspace *work;
    void *memory;
    battle *state;
} trial_player;

trial_player trial_player_new(const trial *home);
void trial_player_free(trial_player *self);

// Lays out battle `index`, from 0.
void trial_player_start(trial_player *self, size_t index);

// Plays it to its end, calling `watch` after each advance. Fails if the engine does.
MUST_USE bool trial_player_finish(trial_player *self,
                                  void (*watch)(void *user, trial_player *player), void *user,
                                  failure *why);

// Appends a side's units: `frost_knight, ember_fox; cleric`, or the stage's waves.
void trial_append_lineup(buffer *out, const trial *self, int side);

// Plays battle `index`, from 0, and appends it as text. The first comes with a heading.
MUST_USE bool trial_dump(buffer *out, const trial *self, size_t index, failure *why);
