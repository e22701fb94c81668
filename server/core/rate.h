// A limit on how often something happens, with room for a burst (the generic cell rate algorithm).
#pragma once

#include "server/core/parts.h"

// A zeroed rate has its whole burst.
typedef struct rate {
    int64_t spent_until_us;
} rate;

typedef struct rate_limit {
    int64_t interval_us; // The time that one use takes to come back.
    int64_t burst;
} rate_limit;

// Takes one use, or returns false. Always true when the settings turn limits off.
MUST_USE bool rate_take(const struct core *core, rate *used, rate_limit limit);

// Whether the whole burst is back, so that the record may be forgotten.
bool rate_is_rested(const struct core *core, const rate *used);
