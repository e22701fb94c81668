// Deletes replays, results and tokens that have outlived their time, in slices between commits.
#pragma once

#include "server/core/parts.h"

extern const core_part pruning_part;

// A slice of pruning has been queued: at the start and every minute, on one node of a cluster.
DECLARE_HOOK(void, pruning, struct core *core);
