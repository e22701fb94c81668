// Deletes replays, results and tokens that have outlived their time, in slices between commits.
#pragma once

#include "server/core/parts.h"

extern const core_part pruning_part;
