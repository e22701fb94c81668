// On the timeline each unit runs a gauge at its speed, and has a turn when it reaches the end.
#pragma once

#include "battle/state/state.h"

#define GAUGE_LENGTH (10000 * FIXED_ONE)
#define GAUGE_DISTANCE_MAX (10000 * GAUGE_LENGTH)

// Longer than any unit that moves at all can wait, and short enough to leave room for a place.
#define GAUGE_NEVER (INT64_C(1) << 56)

// Rounded up.
static inline fixed gauge_time_to_cover(fixed distance, fixed speed) {
    if (distance <= 0) {
        return 0;
    }
    return speed > 0 ? (fixed)((uint64_t)(distance * FIXED_ONE - 1) / (uint64_t)speed) + 1
                     : GAUGE_NEVER;
}

// The time until the unit's next turn, or FIXED_MAX.
static inline fixed gauge_wait(const unit *who) {
    fixed wait = gauge_time_to_cover(who->distance, who->stats[STAT_SPEED]);
    return wait != GAUGE_NEVER ? wait : FIXED_MAX;
}
