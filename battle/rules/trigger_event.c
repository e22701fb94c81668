// Takes an event through its stages: `before` triggers, the change itself, and `after` triggers.
#include <limits.h>

#include "battle/decision/order.h"
#include "battle/report/tell.h"
#include "battle/rules/chain.h"
#include "battle/rules/effects.h"
#include "battle/rules/resource.h"
#include "battle/rules/stats.h"
#include "battle/rules/status.h"
#include "battle/rules/trigger_event.h"
#include "battle/rules/unit.h"

frame *trigger_event_raise(engine *run, const context *at, trigger_event_kind kind, int16_t tally) {
    frame *top = stack_push(run, FRAME_EVENT, at);
    top->context.event = (int16_t)(run->frame_count - 1);
    top->event = (trigger_event_frame){.kind = kind, .tally = tally};
    top->event.values = stack_cells(run, run->pack->resources[SCOPE_EVENT].count);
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
    top->event.stage = STAGE_AFTER;
    return top;
}

// Begins the search for triggers, which trigger_event_step carries on before the next stage.
static inline void listen_for(engine *run, frame *top, trigger_event_kind kind, trigger_when when) {
    if (when == WHEN_AFTER) {
        ENGINE_NOTE(run, &top->context, .kind = BATTLE_NOTE_EVENT,
                    .detail = pack_trigger_event_names[kind], .value = top->event.amount);
    }
    if (trigger_event_is_heard(run, kind, when)) {
        top->event.listening = (listening){
            .on = true,
            .event = (uint8_t)kind,
            .when = (uint8_t)when,
            .priority = INT_MAX,
            .statuses = (int)run->state->status_count,
        };
    }
}

// A hit is heard as damage or healing once its pipeline has run.
static trigger_event_kind heard_as(const trigger_event_frame *event) {
    if (event->kind != ON_HIT) {
        return event->kind;
    }
    return event->pipeline->kind == PIPELINE_HEAL ? ON_HEAL : ON_DAMAGE;
}

static bool apply_change(engine *run, frame *top) {
    trigger_event_frame *event = &top->event;
    thing holder = thing_in_scope(run->state, top->context.target, event->resource->scope);
    if (holder != NOTHING) {
        event->dealt = resource_change(run, &top->context, event->resource, holder, event->amount);
    }
    return event->dealt != 0;
}

static bool apply_move(engine *run, frame *top, unit *who) {
    point goal = space_toward(who->position, top->context.point,
                              fixed_clamp(top->event.amount, 0, SPACE_REACH));
    if (top->event.amount + 1 >= space_distance(who->position, top->context.point)) {
        goal = top->context.point;
    }
    goal = space_on_ground(run->state->stage, goal);
    if (goal.x == who->position.x && goal.y == who->position.y) {
        return false;
    }
    top->event.dealt = space_distance(who->position, goal);
    who->position = goal;

    battle_member *event = tell_event_on(run, &top->context, BATTLE_EVENT_MOVE);
    battle_member *set = tell_set(run, BATTLE_KEY_UNITS, who->id);
    tell_point(run, goal);
    tell_end(run, set);
    tell_event_end(run, event);
    return true;
}

static bool apply_gauge(engine *run, frame *top, unit *who) {
    if (run->state->stage->mode != MODE_TIMELINE) {
        return false;
    }
    order_push_gauge(run, who, top->event.amount);
    top->event.dealt = top->event.amount;

    battle_member *event = tell_event_on(run, &top->context, BATTLE_EVENT_GAUGE);
    tell_number(run, BATTLE_KEY_AMOUNT, top->event.amount);
    tell_event_end(run, event);
    return true;
}

static bool apply_other(engine *run, frame *top) {
    unit *who = thing_as_unit(run->state, top->context.target);
    bool alive = who != NULL && who->alive;
    switch (top->event.kind) {
    case ON_CHANGE:
        return apply_change(run, top);
    case ON_STATUS_ADD:
        return status_apply(run, top);
    case ON_DEATH:
        return alive && unit_die(run, &top->context, who);
    case ON_REVIVE:
        return who != NULL && !alive && unit_revive(run, &top->context, who, top->event.amount);
    case ON_MOVE:
        return alive && apply_move(run, top, who);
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
    run->unsettled = true;
    if (top->event.kind != ON_HIT) {
        return apply_other(run, top);
    }
    const unit *who = thing_as_unit(run->state, top->context.target);
    return who != NULL && who->alive && hit_apply(run, top);
}

static void run_pipeline(engine *run, frame *top) {
    trigger_event_frame *event = &top->event;
    hit_run_pipeline(run, top);
    if (event->miss) {
        tell_event_end(run, tell_event_on(run, &top->context, BATTLE_EVENT_DODGE));
        listen_for(run, top, ON_DODGE, WHEN_AFTER);
        event->stage = STAGE_FINISH;
    } else if (event->pipeline->kind == PIPELINE_NONE) {
        event->happened = true;
        event->stage = STAGE_FINISH;
    } else {
        listen_for(run, top, heard_as(event), WHEN_BEFORE);
    }
}

// Adds what happened to the tally of the effect that raised it, which `result` then reads.
static void finish(engine *run, const frame *top) {
    const trigger_event_frame *event = &top->event;
    if (event->tally != NO_CELL) {
        int64_t *tally = &run->cells[event->tally];
        const unit *who = thing_as_unit(run->state, top->context.target);
        tally[DETAIL_MISS] = tally[DETAIL_MISS] != 0 || event->miss;
        if (event->happened) {
            tally[DETAIL_AMOUNT] = engine_add(run, tally[DETAIL_AMOUNT], event->amount);
            tally[DETAIL_ABSORBED] = engine_add(run, tally[DETAIL_ABSORBED], event->absorbed);
            tally[DETAIL_DEALT] = engine_add(run, tally[DETAIL_DEALT], event->dealt);
            tally[DETAIL_CRIT] = tally[DETAIL_CRIT] != 0 || event->crit;
            tally[DETAIL_KILLED] = tally[DETAIL_KILLED] != 0 || (who != NULL && !who->alive);
            effects_count(run, event->tally, top->context.target);
        }
    }
    stack_pop(run);
}

// The triggers that are about to run could add a status that hears the rest.
static bool has_more_to_tell(const engine *run, const trigger_event_frame *hit) {
    return hit->listening.on || trigger_event_is_noticed(run, ON_CRIT) ||
           trigger_event_is_noticed(run, ON_HIT);
}

// Goes on to the first stage that changes something or that a trigger listens for.
static void run_stages(engine *run, frame *top) {
    trigger_event_frame *event = &top->event;
    bool is_hit = event->kind == ON_HIT;
    if (event->stage == STAGE_BEFORE) {
        listen_for(run, top, event->kind, WHEN_BEFORE);
        event->stage = is_hit ? STAGE_PIPELINE : STAGE_APPLY;
    }
    if (event->stage == STAGE_PIPELINE && !event->listening.on) {
        event->stage = STAGE_APPLY;
        run_pipeline(run, top);
    }
    if (event->listening.on || event->stage == STAGE_FINISH) {
        return;
    }

    if (event->stage == STAGE_APPLY) {
        // An action is heard again, by a notice of its own, when its skill has finished.
        event->happened = apply(run, top);
        event->stage = event->happened && event->kind != ON_ACTION ? STAGE_AFTER : STAGE_FINISH;
    } else if (event->stage == STAGE_AFTER) {
        listen_for(run, top, heard_as(event), WHEN_AFTER);
        event->stage = is_hit && has_more_to_tell(run, event) ? STAGE_CRIT : STAGE_FINISH;
    } else if (event->stage++ == STAGE_AFTER_HIT) {
        listen_for(run, top, ON_HIT, WHEN_AFTER);
    } else if (event->crit) {
        listen_for(run, top, ON_CRIT, WHEN_AFTER);
    }
}

void trigger_event_step(engine *run, frame *top) {
    trigger_event_frame *event = &top->event;
    int height = run->frame_count;
    for (;;) {
        if (event->listening.on && !event->cancelled && trigger_next(run, top)) {
            return;
        }
        event->listening.on = false;
        if (event->cancelled || event->stage >= STAGE_FINISH) {
            finish(run, top);
            return;
        }

        run_stages(run, top);
        if (run->unsettled) {
            stats_settle(run);
        }
        if (run->frame_count != height || run->fault != NULL) {
            return;
        }
    }
}
