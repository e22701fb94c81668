// One call into the engine: the workspace pointed at a battle, with its limits, dice and tracer.
#pragma once

#include <assert.h>

#include "battle/state/context.h"

// Points the workspace at a battle, for a call that only asks about it. Any dice that it rolls are
// not the battle's own, and differ with `salt`.
engine *engine_visit(battle_workspace *work, const battle *state, int salt);

// The same for a call that changes the battle, which ends with engine_finish.
engine *engine_begin(battle_workspace *work, battle *state);
void engine_finish(engine *run);

// Decides how the battle will end, unless that is decided, with `outcome` for `side`.
static inline void engine_decide(engine *run, int side, battle_outcome outcome, ending reason) {
    battle *state = run->state;
    if (state->ending == ENDING_NONE) {
        state->ending = reason;
        state->winner = outcome == BATTLE_VICTORY ? side : 1 - side;
        state->winner = outcome == BATTLE_DRAW ? NO_SIDE : state->winner;
    }
}

// Notes that a limit has changed what happens. It is safe anywhere, even inside a formula: the
// `limit` event follows before the next step of resolution, once in a chain.
static inline void engine_limit(engine *run, limit_kind kind) {
    run->limits |= 1U << kind;
}

// The value within bounds that the tables give. One that they do not give is the size of a number,
// and meeting that is a limit.
static inline fixed engine_bound(engine *run, fixed_wide value, fixed low, fixed high) {
    fixed bounded = fixed_clamp(fixed_saturate(value), low, high);
    if (bounded != value && (bounded == FIXED_MAX || bounded == -FIXED_MAX)) {
        engine_limit(run, LIMIT_NUMBER);
    }
    return bounded;
}

// The value within the size of a number.
static inline fixed engine_fit(engine *run, fixed_wide value) {
    return engine_bound(run, value, -FIXED_MAX, FIXED_MAX);
}

static inline fixed engine_add(engine *run, fixed a, fixed b) {
    fixed sum = a + b;
    return sum >= -FIXED_MAX && sum <= FIXED_MAX ? sum : engine_fit(run, sum);
}

// The value, unless it is above a limit of the engine's.
static inline int64_t engine_cap(engine *run, int64_t value, int64_t most, limit_kind kind) {
    if (value > most) {
        engine_limit(run, kind);
    }
    return fixed_min(value, most);
}

// Between these two, formulas are worked out only for clients' sake, and cannot change the battle.
typedef struct budget_pause {
    int64_t work;
    unsigned limits;
} budget_pause;

static inline budget_pause engine_pause_budget(engine *run) {
    budget_pause paused = {run->work, run->limits};
    run->work = 0;
    return paused;
}

static inline void engine_resume_budget(engine *run, budget_pause paused) {
    run->work = paused.work;
    run->limits = paused.limits;
}

// From 0 to `sides` - 1.
int64_t engine_roll(engine *run, int64_t sides);

// What is certain either way rolls no dice.
static inline bool engine_chance(engine *run, fixed rate) {
    if (rate <= 0 || rate >= FIXED_ONE) {
        return rate > 0;
    }
    return engine_roll(run, FIXED_ONE) < rate;
}

// Draws an index by whole weights, which are at least 0; `count` if all are 0.
size_t engine_draw(engine *run, const int64_t *weights, size_t count);

void engine_note(engine *run, const context *at, battle_note note);

// Makes no note unless someone is listening.
#define ENGINE_NOTE(run, at, ...)                                                                  \
    do {                                                                                           \
        if ((run)->tracer != NULL) {                                                               \
            engine_note(run, at, (battle_note){__VA_ARGS__});                                      \
        }                                                                                          \
    } while (0)

// A set that has no room for more tags has come through too many causes.
static inline void engine_join_tags(engine *run, tag_set *tags, const tag_set *more) {
    if (!tags_join(&run->pack->tags, tags, more)) {
        engine_limit(run, LIMIT_DEPTH);
    }
}
