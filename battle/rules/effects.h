// Runs lists of effects. effects.c finds their targets, and handlers.c says what each kind does.
#pragma once

#include "battle/rules/chain.h"

// Runs a list within the context's scope.
static inline void effects_push(engine *run, const context *at, effect_list list) {
    if (list.count > 0 && chain_has_room(run, at)) {
        frame *top = stack_push(run, FRAME_EFFECTS, at);
        top->effects = (effects_frame){.next = list.at, .end = list.at + list.count};
    }
}

// The same as a run of its own, in a new one.
void effects_start(engine *run, const context *at, effect_list list, const group *targets);
void effects_step(engine *run, frame *top);

// Zeroed cells for `result` and the resources of scope `local`.
static inline int16_t effects_new_scope(engine *run) {
    return stack_tally(run, run->pack->resources[SCOPE_LOCAL].count);
}

static inline size_t effects_scope_size(const engine *run) {
    return DETAIL_TALLIED + run->pack->resources[SCOPE_LOCAL].count;
}

// What an effect is handed for one target.
typedef struct effect_call {
    const effect_row *row;
    context context;
    int16_t tally;
    // For a tracer: why the handler did nothing, where that is not its kind's usual reason.
    const char *obstacle;
    const skill_row *skill;
} effect_call;

typedef void effect_handler(engine *run, effect_call *call);

extern effect_handler *const effect_handlers[EFFECT_KINDS];

// Adds one success on this thing to a tally.
static inline void effects_count(engine *run, int16_t tally, thing target) {
    if (tally != NO_CELL) {
        int64_t *cells = &run->cells[tally];
        cells[DETAIL_COUNT] = fixed_add(cells[DETAIL_COUNT], FIXED_ONE);
        cells[DETAIL_TARGET] = target;
    }
}
