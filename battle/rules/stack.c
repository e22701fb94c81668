#include "battle/report/tell.h"

span stack_group(engine *run, const group *things) {
    int16_t first = stack_reserve(run, things->count);
    for (size_t i = 0; i < things->count; i++) {
        run->cells[(size_t)first + i] = things->at[i];
    }
    return (span){first, (int16_t)things->count};
}

void stack_cut(engine *run, const context *at, limit_kind reason) {
    if (!run->chain.cut) {
        run->chain.cut = true;
        tell_limit(run, at, reason);
    }
}

void stack_cause(const engine *run, thing owner, context *at) {
    context_of(run, owner, at);
    if (run->frame_count > 0) {
        const context *top = &run->frames[run->frame_count - 1].context;
        at->action = top->action;
        at->depth = top->depth;
    }
}

void stack_run(engine *run) {
    while (run->fault == NULL) {
        stats_settle(run);
        if (run->limits != 0) {
            tell_noted_limits(run);
        }
        if (run->frame_count == 0 || run->stopped) {
            return;
        }

        frame *top = &run->frames[run->frame_count - 1];
        switch (top->kind) {
        case FRAME_EFFECTS:
            effects_step(run, top);
            break;
        case FRAME_EVENT:
            event_step(run, top);
            break;
        case FRAME_CAST:
            cast_step(run, top);
            break;
        case FRAME_SWEEP:
            status_sweep_step(run, top);
            break;
        }
    }
}

bool stack_can_park(const engine *run) {
    return run->state->parked != NULL && run->frame_count <= PARKED_FRAMES_MAX &&
           run->cell_count <= PARKED_CELLS_MAX;
}

void stack_park(engine *run) {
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
