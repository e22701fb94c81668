// What each kind of effect does to one target. A handler keeps no state and never waits: whatever
// triggers can answer, it raises as an event.
#include "battle/decision/command.h"
#include "battle/decision/legal.h"
#include "battle/formula/evaluate.h"
#include "battle/report/tell.h"
#include "battle/rules/cast.h"
#include "battle/rules/choice.h"
#include "battle/rules/effects.h"
#include "battle/rules/movement.h"
#include "battle/rules/object.h"
#include "battle/rules/skills.h"
#include "battle/rules/status.h"
#include "battle/rules/trigger_event.h"
#include "battle/rules/unit.h"
#include "battle/state/gauge.h"

enum {
    EXTRA_TURNS_MAX = 8,
};

static fixed value_of(engine *run, const effect_call *call, const formula *node, fixed fallback) {
    return evaluate_or(run, &call->context, node, fallback);
}

// Makes the target the unit that it stands for, and returns that if it is alive.
static unit *living_target(engine *run, effect_call *call) {
    unit *who = thing_unit(run->state, call->context.target);
    call->context.target = thing_of_unit(who);
    return who != NULL && who->alive ? who : NULL;
}

static point place_of(engine *run, const effect_call *call) {
    thing place = evaluate_thing(run, &call->context, call->row->at, thing_make(THING_POINT, 0));
    return context_locate(run, &call->context, place);
}

static void run_hit(engine *run, effect_call *call) {
    if (living_target(run, call) == NULL) {
        return;
    }
    fixed amount = value_of(run, call, call->row->amount, 0);

    frame *hit = trigger_event_raise(run, &call->context, ON_HIT, call->tally);
    hit->raised.amount = amount;
    hit->raised.pipeline = call->row->pipeline;
    hit->context.hit = ++run->state->last_hit;
    engine_join_tags(run, &hit->context.tags, &call->row->pipeline->tags);
    hit_set_values(run, &call->context, call->row->values, hit);
    ENGINE_NOTE(run, &hit->context, .kind = BATTLE_NOTE_HIT, .row = call->row->pipeline->head.id,
                .detail = "begins", .value = amount);
}

// The cell of a resource of scope `local` or `event`, or NULL.
static fixed *passing_cell(engine *run, const context *at, const resource_row *row) {
    if (row->scope == SCOPE_LOCAL) {
        return at->scope != NO_CELL ? &run->cells[at->scope + DETAIL_TALLIED + row->slot] : NULL;
    }
    const frame *top = context_trigger_event(run, at);
    return top != NULL ? &run->cells[top->raised.values + row->slot] : NULL;
}

static fixed change_from(engine *run, const effect_call *call, fixed present) {
    return call->row->to != NULL ? engine_add(run, value_of(run, call, call->row->to, 0), -present)
                                 : value_of(run, call, call->row->amount, 0);
}

static void run_change(engine *run, effect_call *call) {
    const resource_row *row = call->row->resource;
    if (row->scope == SCOPE_LOCAL || row->scope == SCOPE_EVENT) {
        fixed *cell = passing_cell(run, &call->context, row);
        if (cell != NULL) {
            *cell = engine_add(run, *cell, change_from(run, call, *cell));
            call->obstacle = "";
        }
        return;
    }

    thing holder = context_holder(run, &call->context, row, call->context.target);
    if (holder != NOTHING) {
        fixed amount = change_from(
            run, call, thing_values(run->state, holder)[resource_place(run->state, row)]);
        frame *change = trigger_event_raise(run, &call->context, ON_CHANGE, call->tally);
        change->raised.resource = row;
        change->raised.amount = amount;
        change->context.target = holder;
    }
}

// Only a 0 that is written out means for good. Stored packs may also have a negative one.
static bool is_for_good(const formula *duration) {
    return duration->op == OP_CONSTANT && duration->value <= 0;
}

static void run_apply(engine *run, effect_call *call) {
    const effect_row *row = call->row;
    const status_row *applied = row->status;
    fixed usual[] = {[STATUS_STACKS] = FIXED_ONE, [STATUS_DURATION] = 0, [STATUS_VALUE] = 0};
    bool usually_timed = false;
    if (applied == NULL) {
        const status *original =
            thing_as_status(run->state, evaluate_thing(run, &call->context, row->copy_of, NOTHING));
        if (original == NULL || original->passive) {
            return;
        }
        applied = original->row;
        usually_timed = original->timed;
        memcpy(usual, status_values(run->state, original), sizeof usual);
    }

    const formula *duration =
        row->duration != NULL || row->status == NULL ? row->duration : applied->duration;
    fixed ticks = value_of(run, call, duration, usual[STATUS_DURATION]);
    fixed stacks = value_of(run, call, row->stacks, usual[STATUS_STACKS]);
    fixed value = value_of(run, call, row->amount, usual[STATUS_VALUE]);

    frame *applying = trigger_event_raise(run, &call->context, ON_STATUS_ADD, call->tally);
    applying->raised.status_row = applied;
    applying->raised.timed = duration != NULL ? !is_for_good(duration) : usually_timed;
    applying->raised.duration = ticks;
    applying->raised.amount = stacks;
    applying->raised.value = value;
    engine_join_tags(run, &applying->context.tags, &applied->tags);
}

static bool is_removable(const engine *run, const effect_row *row, const status *held) {
    return !held->ended && (row->status == NULL || row->status == held->row) &&
           tags_have_all(&run->pack->tags, &held->row->tags, &row->with_tags) &&
           (row->reason != END_DISPELLED || (held->row->dispellable && !held->passive));
}

static void run_remove(engine *run, effect_call *call) {
    battle *state = run->state;
    thing target = call->context.target;
    int left = fixed_to_int(value_of(run, call, call->row->count, FIXED_MAX), 0, STATUSES_MAX);
    run->work += (int64_t)state->status_count;

    for (size_t i = 0; i < state->status_count && left > 0; i++) {
        status *held = &state->statuses[i];
        bool named = thing_of_status(state, held) == target || call->row->status != NULL;
        bool reached = thing_of_status(state, held) == target || held->holder == target;
        if (reached && (named || !held->passive) && is_removable(run, call->row, held)) {
            status_end(run, &call->context, held, call->row->reason);
            effects_count(run, call->tally, thing_of_status(state, held));
            left--;
        }
    }
}

// Who is to use a skill for `cast` or `choose`: the dead can only in their own triggers.
static unit *user_of(engine *run, const effect_call *call) {
    const context *at = &call->context;
    unit *who = thing_unit(run->state, call->row->source != NULL ? at->source : at->owner);
    bool able = who != NULL && who->presence == UNIT_PRESENT &&
                (who->alive || thing_of_unit(who) == at->owner);
    return able ? who : NULL;
}

static void run_cast(engine *run, effect_call *call) {
    const effect_row *row = call->row;
    const unit *who = user_of(run, call);
    offer use = who != NULL ? skills_offer_of_effect(run, call, who) : (offer){0};
    if (use.row == NULL) {
        return;
    }
    call->skill = use.row;
    call->obstacle = legal_obstacle(run, &use, row->pay);
    if (call->obstacle != NULL) {
        return;
    }

    const unit *target = thing_unit(run->state, call->context.target);
    intent plan;
    legal_aim(run, &use, target, BATTLE_BY_TRIGGER, &plan);
    bool as_given = row->target != NULL && target != NULL && target->alive;
    if (row->target == NULL && use.row->aim == AIM_POSITION) {
        plan.point = call->context.point;
    } else if (thing_as_square(run->state, call->context.target) >= 0) {
        plan.point = thing_square_centre(run->state, call->context.target);
    }
    if (as_given || legal_retarget(run, &use, &plan)) {
        effects_count(run, call->tally, thing_of_unit(who));
        cast_start(run, &call->context, &use, &plan, row->pay);
    } else {
        call->obstacle = "no_target";
    }
}

static void run_choose(engine *run, effect_call *call) {
    if (call->row->from != NULL) {
        choice_ask_picks(run, call);
    } else {
        choice_ask_skill(run, call, user_of(run, call));
    }
}

static void run_rethink(engine *run, effect_call *call) {
    const unit *who = living_target(run, call);
    intent *plan = unit_stands(who) && !unit_obeys(who) ? unit_pending(run->state, who) : NULL;
    if (plan != NULL && plan->skill != NOTHING && !intent_is_imposed(plan)) {
        *plan = ai_choose(run, who, NULL, BATTLE_BY_AI);
        effects_count(run, call->tally, call->context.target);
    }
}

static void run_stop_cast(engine *run, effect_call *call) {
    unit *who = living_target(run, call);
    if (who == NULL || !unit_is_busy(who)) {
        return;
    }
    effects_count(run, call->tally, call->context.target);
    if (call->row->force) {
        cast_interrupt(run, &call->context, who);
    } else {
        who->cast.stopping = true;
        who->cast.remaining = 0;
    }
}

static void run_grant_turn(engine *run, effect_call *call) {
    unit *who = living_target(run, call);
    if (unit_stands(who) && who->extra_turns >= EXTRA_TURNS_MAX) {
        engine_limit(run, LIMIT_EXTRA_TURNS);
    } else if (unit_stands(who)) {
        who->extra_turns++;
        run->state->has_interjections = true;
        effects_count(run, call->tally, call->context.target);
    }
}

static void run_gauge(engine *run, effect_call *call) {
    const unit *who = living_target(run, call);
    if (who != NULL) {
        fixed share = value_of(run, call, call->row->amount, 0);
        fixed delay = value_of(run, call, call->row->time, 0);
        frame *push = trigger_event_raise(run, &call->context, ON_GAUGE, call->tally);
        push->raised.amount =
            engine_fit(run, share - (fixed_wide)delay * who->stats[STAT_SPEED] / GAUGE_LENGTH);
    }
}

// The event that a `before` trigger is answering, or NULL.
static frame *pending_event(engine *run, const effect_call *call) {
    frame *found = context_trigger_event(run, &call->context);
    bool pending = found != NULL && found->raised.listening.on &&
                   found->raised.listening.when == WHEN_BEFORE && !found->raised.cancelled;
    return pending ? found : NULL;
}

static void run_alter(engine *run, effect_call *call) {
    const effect_row *row = call->row;
    frame *found = pending_event(run, call);
    if (found == NULL) {
        return;
    }

    trigger_event_frame *raised = &found->raised;
    hit_set_values(run, &call->context, row->values, found);
    raised->miss = value_of(run, call, row->miss, raised->miss) != 0;
    raised->crit = value_of(run, call, row->crit, raised->crit) != 0;
    raised->amount = value_of(run, call, row->amount, raised->amount);
    if (row->duration != NULL) {
        raised->duration = value_of(run, call, row->duration, 0);
        raised->timed = !is_for_good(row->duration) && (raised->timed || raised->duration > 0);
    }
    engine_join_tags(run, &found->context.tags, &row->tags);

    fixed absorbed = fixed_clamp(value_of(run, call, row->absorb, 0), 0, raised->amount);
    raised->amount -= absorbed;
    raised->absorbed = engine_add(run, raised->absorbed, absorbed);
    run->cells[call->tally + DETAIL_AMOUNT] = absorbed;
    run->cells[call->tally + DETAIL_ABSORBED] = absorbed;

    if (row->redirect != NULL) {
        group others;
        select_or(run, &call->context, row->redirect, POOL_TARGETS, &others);
        found->context.target = others.count > 0 ? others.at[0] : found->context.target;
    }
    effects_count(run, call->tally, found->context.target);
    if (raised->kind == ON_HIT) {
        ENGINE_NOTE(run, &found->context, .kind = BATTLE_NOTE_HIT, .row = row->head.id,
                    .detail = "alters", .value = raised->amount);
    }
}

static void run_cancel(engine *run, effect_call *call) {
    frame *found = pending_event(run, call);
    if (found != NULL) {
        found->raised.cancelled = true;
        tell_cancel(run, &call->context, found,
                    call->row->text != NULL ? call->row->text : "cancelled");
        effects_count(run, call->tally, found->context.target);
    }
}

static void run_summon(engine *run, effect_call *call) {
    const effect_row *row = call->row;
    const unit *summoner = thing_unit(run->state, call->context.source);
    int side = thing_side(run->state, call->context.source);
    fixed level = value_of(run, call, row->level, fixed_of(summoner != NULL ? summoner->level : 1));
    point position = place_of(run, call);

    arrival summon = {
        .row = row->unit,
        .side = side != NO_SIDE ? side : 1,
        .seat = thing_seat(run->state, call->context.source),
        .level = unit_level_of(run, level),
        .summoned = true,
        .summoner = summoner,
        .position = row->at != NULL ? &position : NULL,
    };
    summon.commanded = row->controlled && summon.seat != BATTLE_NO_SEAT;

    int count = fixed_to_int(value_of(run, call, row->count, FIXED_ONE), 0, BATTLE_UNITS_MAX);
    for (int i = 0; i < count; i++) {
        const unit *entered = unit_create(run, &call->context, &summon);
        if (entered == NULL) {
            tell_limit(run, &call->context, LIMIT_UNITS);
            break;
        }
        effects_count(run, call->tally, thing_of_unit(entered));
    }
    unit_admit(run, &call->context, row->values);
}

static void run_revive(engine *run, effect_call *call) {
    living_target(run, call);
    fixed hp = value_of(run, call, call->row->amount, 0);
    trigger_event_raise(run, &call->context, ON_REVIVE, call->tally)->raised.amount = hp;
}

static void run_move(engine *run, effect_call *call) {
    const unit *who = living_target(run, call);
    if (who == NULL || (call->context.target == call->context.source && unit_is(who, NO_MOVE))) {
        return;
    }

    movement_start(run, call, who, place_of(run, call));
}

static void run_shift(engine *run, effect_call *call) {
    unit *who = living_target(run, call);
    if (unit_stands(who) &&
        (call->context.target != call->context.source || !unit_is(who, NO_MOVE))) {
        fixed slots = value_of(run, call, call->row->amount, 0);
        formation_shift(run, &call->context, who,
                        fixed_to_int(slots, -BATTLE_UNITS_MAX, BATTLE_UNITS_MAX));
        effects_count(run, call->tally, call->context.target);
    }
}

static void run_swap(engine *run, effect_call *call) {
    unit *one = thing_unit(run->state, call->context.source);
    unit *other = living_target(run, call);
    if (one != NULL && other != NULL && one->presence == UNIT_PRESENT && one->side == other->side &&
        one->slot != other->slot) {
        formation_swap(run, &call->context, one, other);
        effects_count(run, call->tally, call->context.target);
    }
}

static void run_flee(engine *run, effect_call *call) {
    unit *who = living_target(run, call);
    if (who != NULL) {
        unit_flee(run, &call->context, who);
        effects_count(run, call->tally, call->context.target);
    }
}

static void run_dismiss(engine *run, effect_call *call) {
    unit *who = living_target(run, call);
    if (who != NULL) {
        unit_dismiss(run, &call->context, who);
        effects_count(run, call->tally, call->context.target);
    }
}

static void run_capture(engine *run, effect_call *call) {
    unit *who = living_target(run, call);
    if (who != NULL && unit_capture(run, &call->context, who)) {
        effects_count(run, call->tally, call->context.target);
    }
}

static void run_end_battle(engine *run, effect_call *call) {
    engine_decide(run, thing_side(run->state, call->context.owner) == 1, call->row->outcome,
                  ENDING_EFFECT);
}

static void run_cue(engine *run, effect_call *call) {
    fixed amount = value_of(run, call, call->row->amount, 0);
    battle_member *event = tell_event_on(run, &call->context, BATTLE_EVENT_CUE);
    tell_text(run, BATTLE_KEY_CUE, call->row->text);
    if (call->row->amount != NULL) {
        tell_number(run, BATTLE_KEY_AMOUNT, amount);
    }
    tell_event_end(run, event);
}

static void run_signal(engine *run, effect_call *call) {
    fixed amount = value_of(run, call, call->row->amount, 0);
    frame *signal = trigger_event_notice(run, &call->context, ON_SIGNAL);
    if (signal != NULL) {
        signal->raised.amount = amount;
    }
}

static void run_sequence(engine *run, effect_call *call) {
    effects_push(run, &call->context, call->row->effects);
}

static void run_if(engine *run, effect_call *call) {
    bool holds = evaluate_holds(run, &call->context, call->row->condition);
    effects_push(run, &call->context, holds ? call->row->effects : call->row->otherwise);
}

static void run_for_each(engine *run, effect_call *call) {
    call->context.targets = (span){NO_CELL, 1};
    effects_push(run, &call->context, call->row->effects);
}

static void run_repeat(engine *run, effect_call *call) {
    run_sequence(run, call); // effects.c counts the passes.
}

static void run_launch(engine *run, effect_call *call) {
    object_launch(run, call);
}

static void run_field(engine *run, effect_call *call) {
    object_lay_field(run, call);
}

static void run_grant(engine *run, effect_call *call) {
    skills_grant(run, call);
}

static void run_revoke(engine *run, effect_call *call) {
    skills_revoke(run, call);
}

static void run_transform(engine *run, effect_call *call) {
    skills_transform(run, call);
}

static void run_command(engine *run, effect_call *call) {
    skills_command(run, call);
}

static void run_draw(engine *run, effect_call *call) {
    skills_draw(run, call);
}

static void run_put(engine *run, effect_call *call) {
    skills_put(run, call);
}

static void run_shuffle(engine *run, effect_call *call) {
    skills_shuffle(run, call);
}

#define HANDLER(constant, name, ...) [constant] = run_##name

effect_handler *const effect_handlers[] = {EACH_EFFECT_KIND(HANDLER)};
