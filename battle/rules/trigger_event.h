// What triggers answer: a hit, a death, the start of a turn. It is not what clients are told.
#pragma once

#include "battle/formula/evaluate.h"
#include "battle/rules/chain.h"

// Whether some status may have a trigger for it. If none has, it need not be raised at all.
static inline bool trigger_event_is_heard(const engine *run, trigger_event_kind kind,
                                          trigger_when when) {
    return (run->needs.hears[when] >> kind & 1) != 0;
}

// Raises a trigger event that has yet to happen. The caller fills in what it is about.
frame *trigger_event_raise(engine *run, const context *at, trigger_event_kind kind, int16_t tally);

// Whether a trigger or a tracer would hear that it has happened.
static inline bool trigger_event_is_noticed(const engine *run, trigger_event_kind kind) {
    return trigger_event_is_heard(run, kind, WHEN_AFTER) || run->tracer != NULL;
}

// Raises one that has happened; or returns NULL, if nobody would hear it or the chain is cut.
frame *trigger_event_notice(engine *run, const context *at, trigger_event_kind kind);

// Takes the top frame on, until it has pushed more or is over.
void trigger_event_step(engine *run, frame *top);

// Starts the event's next trigger. Returns false when none is left.
bool trigger_next(engine *run, frame *top);

// The stages that only a hit has.
void hit_run_pipeline(engine *run, frame *top);
bool hit_apply(engine *run, frame *top);

// Sets the resources of scope `event` that a map names.
static inline void hit_set_values(engine *run, const context *at, row_map values,
                                  const frame *top) {
    for (size_t i = 0; i < values.count; i++) {
        const resource_row *row = values.at[i].row;
        run->cells[top->raised.values + row->slot] = evaluate_or(run, at, values.at[i].value, 0);
    }
}
