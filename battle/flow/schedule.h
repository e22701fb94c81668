// What happens when the stack is empty: the next phase, the next timer, or the end of the battle.
#pragma once

#include "battle/state/engine.h"

// Leaves the phase that was waiting for commands, if any.
void schedule_answered(engine *run);

// Runs to the next decision or the end.
void schedule_run(engine *run);

// Whether some number that the battle gives out is about to run out.
static inline bool outcome_is_exhausted(const battle *state) {
    return (state->steps | state->last_unit | state->last_status | state->last_object |
            state->last_action | state->last_hit) >= SERIAL_MAX;
}

// Whether outcome_judge could find anything to do.
static inline bool outcome_is_in_doubt(const engine *run) {
    const stage_row *stage = run->state->stage;
    return run->disturbed || stage->victory != NULL || stage->defeat != NULL ||
           outcome_is_exhausted(run->state);
}

// Between chains: tidies up, sees whether the battle is over, and brings on the next wave if not.
// Returns true if that has made more to resolve, after which it must be called again.
bool outcome_judge(engine *run);
void outcome_create_wave(engine *run);

// Rolls the rewards and tells of the end.
void outcome_conclude(engine *run);

static inline bool timers_are_running(const engine *run) {
    return run->state->line.busy != 0 || run->state->object_count > 0 ||
           (run->needs.clocks >> CLOCK_TIME & 1) != 0;
}

void timers_pass_time(engine *run, fixed until);

// Goes to what next falls due, and starts it, unless that is after `latest`.
bool timers_fire_next(engine *run, fixed latest);
