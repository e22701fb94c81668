#include "battle/state/stack.h"

span stack_group(engine *run, const group *things) {
    int16_t first = stack_reserve(run, things->count);
    for (size_t i = 0; i < things->count; i++) {
        run->cells[(size_t)first + i] = things->at[i];
    }
    return (span){first, (int16_t)things->count};
}

void stack_cause(const engine *run, thing owner, context *at) {
    context_of(run, owner, at);
    if (run->frame_count > 0) {
        const context *top = &run->frames[run->frame_count - 1].context;
        at->action = top->action;
        at->depth = top->depth;
    }
}

bool stack_can_park(const engine *run) {
    return run->state->parked != NULL && run->frame_count <= PARKED_FRAMES_MAX &&
           run->cell_count <= PARKED_CELLS_MAX;
}

void stack_park(engine *run) {
    assert(stack_can_park(run));
    parked_stack *parked = run->state->parked;
    parked->frame_count = run->frame_count;
    parked->cell_count = run->cell_count;
    parked->effects = run->chain.effects;
    memcpy(parked->frames, run->frames, (size_t)run->frame_count * sizeof(frame));
    memcpy(parked->cells, run->cells, (size_t)run->cell_count * sizeof(int64_t));
}

void stack_unpark(engine *run) {
    const parked_stack *parked = run->state->parked;
    run->frame_count = parked->frame_count;
    run->cell_count = parked->cell_count;
    run->chain.effects = parked->effects;
    memcpy(run->frames, parked->frames, (size_t)run->frame_count * sizeof(frame));
    memcpy(run->cells, parked->cells, (size_t)run->cell_count * sizeof(int64_t));
}
