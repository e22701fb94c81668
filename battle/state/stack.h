// The stack of resolution: frames and their cells.
#pragma once

#include "battle/state/engine.h"

// The caller fills in the frame's own member; and after stack_open, its context.
static inline frame *stack_open(engine *run, frame_kind kind) {
    if (run->frame_count == FRAMES_MAX) {
        run->fault = "resolution went too deep";
        run->frame_count--;
    }
    frame *top = &run->frames[run->frame_count++];
    top->kind = kind;
    top->base = (int16_t)run->cell_count;
    return top;
}

static inline frame *stack_push(engine *run, frame_kind kind, const context *at) {
    frame *top = stack_open(run, kind);
    top->context = *at;
    return top;
}

static inline void stack_pop(engine *run) {
    assert(run->frame_count > 0);
    run->cell_count = run->frames[--run->frame_count].base;
}

// Cells, which go when the top frame does.
static inline int16_t stack_reserve(engine *run, size_t count) {
    if ((size_t)run->cell_count + count > CELLS_MAX) {
        run->fault = "resolution held too much";
        return 0;
    }
    int16_t first = (int16_t)run->cell_count;
    run->cell_count += (int)count;
    return first;
}

// The same, zeroed.
static inline int16_t stack_cells(engine *run, size_t count) {
    int16_t first = stack_reserve(run, count);
    if (count > 0) {
        memset(&run->cells[first], 0, count * sizeof(int64_t));
    }
    return first;
}

// Zeroed cells for a tally and `more`.
static inline int16_t stack_tally(engine *run, size_t more) {
    int16_t first = stack_cells(run, DETAIL_TALLIED);
    stack_cells(run, more);
    return first;
}

// Copies a group into cells.
span stack_group(engine *run, const group *things);

// The context of the top frame, if any: what is set off by the way belongs to its action and depth.
void stack_cause(const engine *run, thing owner, context *at);

// While a `choose` waits for its answer, the stack is kept in the battle, where a snapshot finds
// it.
bool stack_can_park(const engine *run);
void stack_park(engine *run);
void stack_unpark(engine *run);
