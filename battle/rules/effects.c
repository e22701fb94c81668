// Runs lists of effects: finds each one's targets and calls its handler for them in turn.
#include "battle/rules/effects.h"
#include "battle/formula/evaluate.h"
#include "battle/rules/reasons.h"

void effects_start(engine *run, const context *at, effect_list list, const group *targets) {
    int before = run->frame_count;
    effects_push(run, at, list);
    if (run->frame_count == before) {
        return;
    }

    context *own = &run->frames[before].context;
    own->scope = effects_new_scope(run);
    own->targets = (span){NO_CELL, 1};
    if (targets != NULL) {
        own->targets = stack_group(run, targets);
        own->target = own->aim = targets->count > 0 ? targets->at[0] : NOTHING;
    }
}

static bool is_stopped(const engine *run, const context *at) {
    const unit *owner = at->mortal ? thing_as_unit(run->state, at->owner) : NULL;
    return run->chain.cut || (owner != NULL && !owner->alive);
}

static bool has_trait(const effect_row *row, unsigned how) {
    return (pack_effect_traits[row->kind].runs & how) != 0;
}

// How many times this pass calls the handler.
static int calls_of(const effects_frame *list) {
    if (list->pass > list->passes) {
        return 0;
    }
    if (has_trait(list->current, RUNS_ONCE)) {
        return list->current->target == NULL || list->targets.count > 0;
    }
    return list->targets.count;
}

static span select_targets(engine *run, const context *at, const formula *targets) {
    group found;
    select_or(run, at, targets, POOL_TARGETS, &found);
    return stack_group(run, &found);
}

static inline void find_targets(engine *run, frame *top) {
    effects_frame *list = &top->effects;
    const formula *own = list->current->target;
    list->done = 0;
    list->targets = own != NULL ? select_targets(run, &top->context, own) : top->context.targets;
    if (run->tracer != NULL && calls_of(list) == 0) {
        reasons_note(run, &top->context, list->current, "it has no targets");
    }
}

// Its cells are a tally, then what its pipeline's `once` steps share, then its targets.
static void begin_effect(engine *run, frame *top) {
    effects_frame *list = &top->effects;
    const effect_row *row = *list->next++;
    size_t shared = row->pipeline != NULL && row->pipeline->shares ? row->pipeline->steps.count : 0;

    list->current = row;
    list->tally = stack_tally(run, shared * SHARED_CELLS_PER_STEP);
    list->pass = 1;
    list->passes = 1;
    if (row->kind == EFFECT_REPEAT) {
        int64_t count = evaluate_or(run, &top->context, row->count, 0) / FIXED_ONE;
        list->passes = (int16_t)fixed_max(0, engine_cap(run, count, REPEATS_MAX, LIMIT_REPEATS));
    }
    if (list->passes > 0) {
        find_targets(run, top);
    } else {
        reasons_note(run, &top->context, row, "its count is 0");
    }
}

// Its tally becomes the `result` that the next effect reads.
static void finish_effect(engine *run, frame *top) {
    effects_frame *list = &top->effects;
    if (!has_trait(list->current, KEEPS_RESULT) && top->context.scope != NO_CELL) {
        int64_t result[DETAIL_TALLIED];
        memcpy(result, &run->cells[list->tally], sizeof result);
        memcpy(&run->cells[top->context.scope], result, sizeof result);
    }
    run->cell_count = list->tally;
    list->current = NULL;
}

static void call_handler(engine *run, frame *top) {
    effects_frame *list = &top->effects;
    const effect_row *row = list->current;
    int place = list->done++;

    effect_call call;
    call.row = row;
    call.context = top->context;
    call.tally = list->tally;
    context *at = &call.context;
    if (list->targets.first != NO_CELL) {
        at->target =
            place < list->targets.count ? (thing)run->cells[list->targets.first + place] : NOTHING;
    }
    if (row->target != NULL) {
        at->outer = top->context.target;
    }
    at->targets = list->targets;
    if (row->kind == EFFECT_REPEAT || row->kind == EFFECT_FOR_EACH) {
        at->index = (int16_t)(row->kind == EFFECT_REPEAT ? list->pass : place + 1);
    }
    engine_join_tags(run, &at->tags, &row->tags);

    const unit *target = thing_as_unit(run->state, at->target);
    if (!has_trait(row, RUNS_ONCE) && (at->target == NOTHING || (target != NULL && !target->alive &&
                                                                 !has_trait(row, REACHES_DEAD)))) {
        reasons_note(run, at, row, target != NULL ? "its target is dead" : "it has no targets");
        return;
    }
    if (!chain_spend(run, at)) {
        reasons_note(run, at, row, reasons_stop(run));
        return;
    }

    at->source = evaluate_thing(run, at, row->source, at->source);
    if (row->kind != EFFECT_IF && !evaluate_holds(run, at, row->condition)) {
        reasons_note(run, at, row, "its condition is false");
    } else if (run->tracer != NULL) {
        reasons_run_handler(run, &call);
    } else {
        effect_handlers[row->kind](run, &call);
    }
}

// One step calls one handler, since what that pushes must resolve before the next target.
void effects_step(engine *run, frame *top) {
    effects_frame *list = &top->effects;
    for (;;) {
        if (list->current == NULL) {
            if (list->next == list->end || is_stopped(run, &top->context)) {
                while (list->next != list->end && run->tracer != NULL) {
                    reasons_note(run, &top->context, *list->next++, reasons_stop(run));
                }
                stack_pop(run);
                return;
            }
            begin_effect(run, top);
            assert(list->current != NULL);
        }

        if (list->done < calls_of(list) && !run->chain.cut) {
            call_handler(run, top);
            return;
        }
        if (list->pass < list->passes && !is_stopped(run, &top->context)) {
            list->pass++;
            run->cell_count = list->tally + DETAIL_TALLIED;
            find_targets(run, top);
        } else {
            finish_effect(run, top);
        }
    }
}
