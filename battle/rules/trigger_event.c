// Takes an event through its stages: `before` triggers, the change itself, and `after` triggers.
#include <limits.h>

#include "battle/decision/order.h"
#include "battle/report/tell.h"
#include "battle/rules/effects.h"
#include "battle/rules/movement.h"
#include "battle/rules/reasons.h"
#include "battle/rules/resource.h"
#include "battle/rules/stats.h"
#include "battle/rules/status.h"
#include "battle/rules/trigger_event.h"
#include "battle/rules/unit.h"

frame *trigger_event_raise(engine *run, const context *at, trigger_event_kind kind, int16_t tally) {
    frame *top = stack_push(run, FRAME_TRIGGER_EVENT, at);
    top->context.raised = (int16_t)(run->frame_count - 1);
    top->raised = (trigger_event_frame){.kind = kind, .tally = tally};
    top->raised.values = stack_cells(run, run->pack->resources[SCOPE_EVENT].count);
    return top;
}

frame *trigger_event_notice(engine *run, const context *at, trigger_event_kind kind) {
    if (!trigger_event_is_heard(run, kind, WHEN_AFTER)) {
        ENGINE_NOTE(run, at, .kind = BATTLE_NOTE_EVENT, .detail = pack_trigger_event_names[kind]);
        return NULL;
    }
    if (!chain_has_room(run, at)) {
        return NULL;
    }
    frame *top = trigger_event_raise(run, at, kind, NO_CELL);
    top->raised.stage = STAGE_AFTER;
    return top;
}

// Goes on with the search for triggers, and says whether one has fired.
static bool fire_next(engine *run, frame *top) {
    top->raised.listening.on = trigger_next(run, top);
    return top->raised.listening.on;
}

// Begins that search. If a trigger fires, the event goes on once its effects have resolved.
static inline bool fire_first(engine *run, frame *top, trigger_event_kind kind, trigger_when when) {
    if (when == WHEN_AFTER) {
        ENGINE_NOTE(run, &top->context, .kind = BATTLE_NOTE_EVENT,
                    .detail = pack_trigger_event_names[kind], .value = top->raised.amount);
    }
    if (!trigger_event_is_heard(run, kind, when)) {
        return false;
    }
    top->raised.listening = (listening){
        .on = true,
        .kind = (uint8_t)kind,
        .when = (uint8_t)when,
        .priority = INT_MAX,
        .statuses = (int)run->state->status_count,
    };
    return fire_next(run, top);
}

// A hit is heard as damage or healing once its pipeline has run.
static trigger_event_kind heard_as(const trigger_event_frame *raised) {
    if (raised->kind != ON_HIT) {
        return raised->kind;
    }
    return raised->pipeline->kind == PIPELINE_HEAL ? ON_HEAL : ON_DAMAGE;
}

static bool apply_change(engine *run, frame *top) {
    trigger_event_frame *raised = &top->raised;
    thing holder = thing_in_scope(run->state, top->context.target, raised->resource->scope);
    if (holder != NOTHING) {
        raised->dealt =
            resource_change(run, &top->context, raised->resource, holder, raised->amount);
    }
    return raised->dealt != 0;
}

static bool apply_gauge(engine *run, frame *top, unit *who) {
    if (run->state->stage->mode != MODE_TIMELINE) {
        return false;
    }
    order_push_gauge(run, who, top->raised.amount);
    top->raised.dealt = top->raised.amount;

    battle_member *event = tell_event_on(run, &top->context, BATTLE_EVENT_GAUGE);
    tell_number(run, BATTLE_KEY_AMOUNT, top->raised.amount);
    tell_event_end(run, event);
    return true;
}

static bool apply_other(engine *run, frame *top) {
    unit *who = thing_as_unit(run->state, top->context.target);
    bool alive = who != NULL && who->alive;
    switch (top->raised.kind) {
    case ON_CHANGE:
        return apply_change(run, top);
    case ON_STATUS_ADD:
        return status_apply(run, top);
    case ON_DEATH:
        return alive && unit_die(run, &top->context, who);
    case ON_REVIVE:
        return who != NULL && !alive && unit_revive(run, &top->context, who, top->raised.amount);
    case ON_MOVE:
        return alive && movement_apply(run, top, who);
    case ON_GAUGE:
        return alive && apply_gauge(run, top, who);
    case ON_TURN_START:
        run->state->turn_lost = false;
        return true;
    default:
        return true;
    }
}

// Returns whether the event came to pass.
static bool apply(engine *run, frame *top) {
    if (top->raised.kind != ON_HIT) {
        return apply_other(run, top);
    }
    const unit *who = thing_as_unit(run->state, top->context.target);
    return who != NULL && who->alive && hit_apply(run, top);
}

// This and the other stages each name the next, and return whether the event must wait for what
// they have pushed.
static bool run_pipeline(engine *run, frame *top) {
    trigger_event_frame *raised = &top->raised;
    hit_run_pipeline(run, top);
    if (raised->miss) {
        raised->stage = STAGE_FINISH;
        tell_event_end(run, tell_event_on(run, &top->context, BATTLE_EVENT_DODGE));
        return fire_first(run, top, ON_DODGE, WHEN_AFTER);
    }
    if (raised->pipeline->kind == PIPELINE_NONE) {
        raised->stage = STAGE_FINISH;
        raised->happened = true;
        return false;
    }
    raised->stage = STAGE_APPLY;
    return fire_first(run, top, heard_as(raised), WHEN_BEFORE);
}

static bool bring_about(engine *run, frame *top) {
    trigger_event_frame *raised = &top->raised;
    int height = run->frame_count;
    raised->happened = apply(run, top);
    run->unsettled = true;

    // An action is heard again, by a notice of its own, when its skill has finished.
    raised->stage = raised->happened && raised->kind != ON_ACTION ? STAGE_AFTER : STAGE_FINISH;
    stats_settle(run);
    return run->frame_count != height || run->fault != NULL;
}

static bool run_stages(engine *run, frame *top) {
    trigger_event_frame *raised = &top->raised;
    bool is_hit = raised->kind == ON_HIT;
    bool waits = raised->listening.on && fire_next(run, top);
    if (!waits && raised->stage == STAGE_BEFORE) {
        raised->stage = is_hit ? STAGE_PIPELINE : STAGE_APPLY;
        waits = fire_first(run, top, raised->kind, WHEN_BEFORE);
    }
    if (!waits && raised->stage == STAGE_PIPELINE) {
        waits = run_pipeline(run, top);
    }
    if (!waits && raised->stage == STAGE_APPLY) {
        waits = bring_about(run, top);
    }
    if (!waits && raised->stage == STAGE_AFTER) {
        raised->stage = is_hit ? STAGE_CRIT : STAGE_FINISH;
        waits = fire_first(run, top, heard_as(raised), WHEN_AFTER);
    }
    if (!waits && raised->stage == STAGE_CRIT) {
        raised->stage = STAGE_AFTER_HIT;
        waits = raised->crit && fire_first(run, top, ON_CRIT, WHEN_AFTER);
    }
    if (!waits && raised->stage == STAGE_AFTER_HIT) {
        raised->stage = STAGE_FINISH;
        waits = fire_first(run, top, ON_HIT, WHEN_AFTER);
    }
    return waits;
}

// Adds what happened to the tally of the effect that raised it, which `result` then reads.
static void finish(engine *run, const frame *top) {
    const trigger_event_frame *raised = &top->raised;
    if (raised->tally != NO_CELL) {
        int64_t *tally = &run->cells[raised->tally];
        const unit *who = thing_as_unit(run->state, top->context.target);
        tally[DETAIL_MISS] = tally[DETAIL_MISS] != 0 || raised->miss;
        if (raised->happened) {
            tally[DETAIL_AMOUNT] = engine_add(run, tally[DETAIL_AMOUNT], raised->amount);
            tally[DETAIL_ABSORBED] = engine_add(run, tally[DETAIL_ABSORBED], raised->absorbed);
            tally[DETAIL_DEALT] = engine_add(run, tally[DETAIL_DEALT], raised->dealt);
            tally[DETAIL_CRIT] = tally[DETAIL_CRIT] != 0 || raised->crit;
            tally[DETAIL_KILLED] = tally[DETAIL_KILLED] != 0 || (who != NULL && !who->alive);
            effects_count(run, raised->tally, top->context.target);
        }
        if (run->tracer != NULL) {
            reasons_note_event(run, top);
        }
    }
    stack_pop(run);
}

void trigger_event_step(engine *run, frame *top) {
    run->matchup.defender = NOTHING;
    if (top->raised.cancelled || !run_stages(run, top)) {
        finish(run, top);
    }
}
