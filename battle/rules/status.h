// Statuses starting, merging, ticking and ending.
#pragma once

#include "battle/state/engine.h"

// Gives a holder these statuses for good, raising no trigger event.
void status_add_passives(engine *run, status_list rows, thing holder);

// Applies the status of a `status_add` trigger event, by its merge rule.
bool status_apply(engine *run, frame *top);
fixed status_stacks_max(engine *run, const status *held);
// Ends it now, if it has not ended. It stays in the list, readable, until the stack is empty.
void status_end(engine *run, const context *cause, status *held, end_reason reason);

// A bit for each status_clock that a sweep moves.
static inline unsigned status_clocks_of(sweep_kind kind) {
    static const uint8_t clocks[] = {
        [SWEEP_TURN_START] = 1 << CLOCK_TURN_START | 1 << CLOCK_SOURCE_TURN_START,
        [SWEEP_TURN_END] = 1 << CLOCK_TURN_END | 1 << CLOCK_SOURCE_TURN_END,
        [SWEEP_ROUND_START] = 1 << CLOCK_ROUND_START,
        [SWEEP_ROUND_END] = 1 << CLOCK_ROUND_END,
        [SWEEP_TIME] = 1 << CLOCK_TIME,
    };
    return clocks[kind];
}

// Whether such a sweep could find anything to do.
static inline bool status_is_swept(const engine *run, sweep_kind kind) {
    return kind == SWEEP_PENDING || (run->needs.clocks & status_clocks_of(kind)) != 0;
}

// Those that any but a pending sweep looks at. For a turn, `turn` is whose it is.
static inline status_set status_set_swept(const battle *state, sweep_kind kind, const unit *turn) {
    const status_index *index = &state->index;
    return turn != NULL && kind <= SWEEP_TURN_END
               ? index->clocked & (turn->statuses | index->shared | index->on_sources_clock)
               : index->clocked;
}

// Pushes a frame that goes through the statuses. For a turn, the context's owner is whose it is.
void status_sweep(engine *run, const context *at, sweep_kind kind);
void status_sweep_step(engine *run, frame *top);

// Time until a status on the `time` clock next needs a sweep, or FIXED_MAX.
fixed status_next_due(const engine *run);
void status_pass_time(engine *run, fixed elapsed);
