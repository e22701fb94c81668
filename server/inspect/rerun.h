// Running a recording again, from its seed and commands, under this release's rules.
#pragma once

#include "battle/battle.h"
#include "server/inspect/recording.h"

// Start from a zeroed one, and free it whether or not it began.
typedef struct rerun {
    const recording *record;
    battle_pack *pack;
    battle_setup setup;
    battle *state;
    battle_workspace *work;
    size_t next; // The first step that has not been applied.
    arena pool;
} rerun;

// Compiles the recording's tables and lays out the battle, before step 0 and any opening effect.
MUST_USE bool rerun_begin(rerun *again, const recording *record, failure *why);

void rerun_free(rerun *again);

typedef enum rerun_result {
    RERUN_SAME,
    RERUN_DIFFERS,
    RERUN_RULES_DIFFER, // It differs, and was played under another version of the rules.
    RERUN_FAULTS,       // It was aborted by a fault, which happens again.
} rerun_result;

typedef struct rerun_verdict {
    rerun_result result;
    int64_t step; // The first that is not the same, or else the last.
    failure why;
} rerun_verdict;

// Compares every step's events and state with the recorded ones.
rerun_verdict rerun_verify(const recording *record);
