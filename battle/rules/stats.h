// Keeps stats and restrictions in step with the live statuses.
#pragma once

#include "battle/state/engine.h"

// Must follow any change to a status: marks the units whose stats depend on it as stale.
void stats_touch(engine *run, status *held);
// Works out the stats of the stale units, and tells of those that have changed.
void stats_derive(engine *run);

// Whether some status depends on what may change at any time.
static inline bool stats_are_restless(const engine *run) {
    return run->needs.has_volatile || run->needs.may_lapse;
}

// Derives stats and ends statuses until nothing changes.
void stats_converge(engine *run);

// Does that if anything can depend on what has changed. Whoever sets `unsettled` has it called
// before the next step of resolution.
static inline void stats_settle(engine *run) {
    if (run->stale != 0 || run->touched != 0 || stats_are_restless(run)) {
        stats_converge(run);
    }
    run->unsettled = false;
}
