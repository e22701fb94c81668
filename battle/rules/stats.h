// Keeps stats and restrictions in step with the live statuses.
#pragma once

#include "battle/state/engine.h"

void stats_touch(engine *run, status *held);
void stats_derive(engine *run);

// The work of stats_settle.
void stats_settle_all(engine *run);

// Derives stats and ends statuses until nothing changes.
static inline void stats_settle(engine *run) {
    if (run->unsettled &&
        (run->stale != 0 || run->touched || run->needs.has_volatile || run->needs.may_lapse)) {
        stats_settle_all(run);
    }
    run->unsettled = false;
}
