// Keeps stats and restrictions in step with the live statuses.
#pragma once

#include "battle/state/engine.h"

// Must follow any change to a status: marks the units whose stats depend on it as stale.
void stats_touch(engine *run, status *held);
// Works out the stats of the stale units, and tells of those that have changed.
void stats_derive(engine *run);

// Derives stats and ends statuses until nothing changes. Whoever sets `unsettled` has it called
// before the next step of resolution.
void stats_settle(engine *run);
