#include "battle/tell.h"

frame *stack_push(engine *run, frame_kind kind, const context *at) {
    if (run->frame_count == FRAMES_MAX) {
        run->fault = "resolution went too deep";
        run->frame_count--;
    }
    frame *top = &run->frames[run->frame_count++];
    top->kind = kind;
    top->base = (int16_t)run->cell_count;
    top->context = *at;
    return top;
}

void stack_pop(engine *run) {
    run->cell_count = run->frames[--run->frame_count].base;
}

static int16_t reserve(engine *run, size_t count) {
    if ((size_t)run->cell_count + count > CELLS_MAX) {
        run->fault = "resolution held too much";
        return 0;
    }
    int16_t first = (int16_t)run->cell_count;
    run->cell_count += (int)count;
    return first;
}

int16_t stack_cells(engine *run, size_t count) {
    int16_t first = reserve(run, count);
    for (size_t i = 0; i < count; i++) {
        run->cells[(size_t)first + i] = 0;
    }
    return first;
}

span stack_group(engine *run, const group *things) {
    int16_t first = reserve(run, things->count);
    for (size_t i = 0; i < things->count; i++) {
        run->cells[(size_t)first + i] = things->at[i];
    }
    return (span){first, (int16_t)things->count};
}

static void cut(engine *run, const context *at, const char *reason) {
    if (!run->chain.cut) {
        run->chain.cut = true;
        tell_limit(run, at, reason);
    }
}

bool stack_has_room(engine *run, const context *at) {
    if (run->frame_count >= FRAMES_SOFT_MAX || run->cell_count >= CELLS_SOFT_MAX) {
        cut(run, at, "depth");
    }
    return !run->chain.cut;
}

bool stack_spend(engine *run, const context *at) {
    chain *spent = &run->chain;
    if (spent->effects >= CHAIN_EFFECTS_MAX ||
        run->field_count - spent->first_field > CHAIN_FIELDS_MAX ||
        run->work - spent->first_work > CHAIN_WORK_MAX) {
        cut(run, at, "budget");
        return false;
    }
    spent->effects++;
    return stack_has_room(run, at);
}

context stack_cause(const engine *run, thing owner) {
    context at = context_of(run, owner);
    if (run->frame_count > 0) {
        const context *top = &run->frames[run->frame_count - 1].context;
        at.action = top->action;
        at.depth = top->depth;
    }
    return at;
}

void stack_run(engine *run) {
    while (run->fault == NULL) {
        if (run->unsettled) {
            stats_settle(run);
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
