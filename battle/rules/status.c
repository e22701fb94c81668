// The life of a status: applying and merging, its clock, and its end.
#include "battle/rules/status.h"
#include "battle/formula/evaluate.h"
#include "battle/report/tell.h"
#include "battle/rules/chain.h"
#include "battle/rules/effects.h"
#include "battle/rules/resource.h"
#include "battle/rules/stats.h"
#include "battle/rules/trigger_event.h"
#include "battle/state/status_index.h"

static void set_source(const battle *state, status *held, thing source, thing skill) {
    held->source = thing_lasting(state, source);
    const unit *applier = thing_as_unit(state, held->source);
    held->source_id = applier != NULL ? applier->id : BATTLE_NO_UNIT;
    held->skill = skill;
    held->applied_in = state->actor != NOTHING ? state->last_turn : 0;
}

// The room that is kept for passives is not for others to take.
static bool has_room(const battle *state, bool passive) {
    size_t applied = 0;
    for (size_t i = 0;
         !passive && state->status_count >= state->room.applied && i < state->status_count; i++) {
        applied += !state->statuses[i].passive;
    }
    return state->status_count < state->room.statuses && (passive || applied < state->room.applied);
}

static status *create(engine *run, const context *at, const status_row *row, bool passive) {
    battle *state = run->state;
    if (!has_room(state, passive)) {
        tell_limit(run, at, LIMIT_STATUSES);
        return NULL;
    }

    status *held = &state->statuses[state->status_count++];
    *held = (status){
        .row = row,
        .id = ++state->last_status,
        .holder = at->target,
        .to_tick = row->interval,
        .passive = passive,
        .active = row->condition == NULL,
        .starting = row->on_start.count > 0,
    };
    set_source(state, held, at->source, at->skill);
    status_index_add(state, state->status_count - 1);
    memset(status_values(state, held), 0,
           run->state->resources[SCOPE_STATUS].width * sizeof(fixed));
    memset(status_limits(state, held), 0, run->pack->status_limits * sizeof(trigger_limit));
    status_values(state, held)[STATUS_STACKS] = FIXED_ONE;
    return held;
}

static void announce(engine *run, const context *at, status *held, bool is_new) {
    if (is_new) {
        resource_initialize(run, SCOPE_STATUS, thing_of_status(run->state, held));
    }
    status_needs_add(run, held);
    stats_touch(run, held);
    tell_status(run, at, held, is_new, ALL_VIEWS);
}

void status_add_passives(engine *run, status_list rows, thing holder) {
    for (size_t i = 0; i < rows.count; i++) {
        context at;
        stack_cause(run, holder, &at);
        status *held = create(run, &at, rows.at[i], true);
        if (held != NULL) {
            held->applied_in = 0;
            announce(run, &at, held, true);
        }
    }
}

fixed status_stacks_max(engine *run, const status *held) {
    context at;
    context_of_status(run, held, &at);
    return fixed_max(FIXED_ONE, evaluate_or(run, &at, held->row->max_stacks, FIXED_MAX));
}

static status *find_merge(const battle *state, const status_row *row, const context *at) {
    status_set rivals = row->merge != MERGE_INDEPENDENT ? status_set_held_by(state, at->target) : 0;
    FOR_EACH_STATUS (i, state, rivals) {
        status *held = &state->statuses[i];
        if (held->row == row && held->holder == at->target && !held->ended &&
            (!row->per_source || held->source == at->source)) {
            return held;
        }
    }
    return NULL;
}

// Applies a status to one that is there already. The longer duration wins, and keeps the turn in
// which it was applied, whose end does not count against it.
static void merge(engine *run, const frame *top, status *held) {
    const trigger_event_frame *raised = &top->raised;
    fixed *values = status_values(run->state, held);
    int applied_in = held->applied_in;
    set_source(run->state, held, top->context.source, top->context.skill);

    if (!held->timed || raised->duration <= 0) {
        run->needs.has_surplus |= held->timed;
        held->timed = false;
        values[STATUS_DURATION] = 0;
    } else if (held->row->merge == MERGE_EXTEND) {
        values[STATUS_DURATION] = engine_add(run, values[STATUS_DURATION], raised->duration);
        held->applied_in = applied_in;
    } else if (raised->duration >= values[STATUS_DURATION]) {
        values[STATUS_DURATION] = raised->duration;
    } else {
        held->applied_in = applied_in;
    }

    bool adds = held->row->merge == MERGE_STACK;
    values[STATUS_VALUE] = adds ? engine_add(run, values[STATUS_VALUE], raised->value)
                                : fixed_max(values[STATUS_VALUE], raised->value);
    fixed stacks = adds ? engine_add(run, values[STATUS_STACKS], raised->amount)
                        : fixed_max(values[STATUS_STACKS], raised->amount);
    values[STATUS_STACKS] = fixed_min(stacks, status_stacks_max(run, held));
}

static bool can_hold(engine *run, frame *top) {
    const battle *state = run->state;
    thing holder = top->context.target;
    const unit *who = thing_as_unit(state, holder);
    if (who != NULL && who->alive && top->raised.status_row->control &&
        unit_is(who, CONTROL_IMMUNE)) {
        tell_cancel(run, &top->context, top, "immune");
        return false;
    }

    switch (thing_kind_of(holder)) {
    case THING_UNIT:
        return who != NULL && who->alive;
    case THING_SQUARE:
        return thing_as_square(state, holder) >= 0;
    case THING_SLOT:
    case THING_SEAT:
    case THING_SIDE:
        return thing_side(state, holder) != NO_SIDE;
    default:
        return thing_kind_of(holder) == THING_BATTLE;
    }
}

bool status_apply(engine *run, frame *top) {
    trigger_event_frame *raised = &top->raised;
    const status_row *row = raised->status_row;
    if (raised->amount <= 0 || !can_hold(run, top)) {
        return false;
    }
    if (raised->timed && raised->duration <= 0) {
        tell_cancel(run, &top->context, top, "no_duration");
        return false;
    }

    status *held = find_merge(run->state, row, &top->context);
    if (held != NULL && row->merge == MERGE_IGNORE) {
        return false;
    }
    bool is_new = held == NULL || row->merge == MERGE_REPLACE;
    if (is_new) {
        if (held != NULL) {
            status_end(run, &top->context, held, END_REPLACED);
        }
        held = create(run, &top->context, row, false);
        if (held == NULL) {
            return false;
        }
        fixed *values = status_values(run->state, held);
        held->timed = raised->duration > 0;
        values[STATUS_DURATION] = fixed_max(0, raised->duration);
        values[STATUS_VALUE] = raised->value;
        values[STATUS_STACKS] = fixed_min(raised->amount, status_stacks_max(run, held));
    } else {
        merge(run, top, held);
    }

    raised->status = thing_of_status(run->state, held);
    raised->dealt = raised->amount;
    announce(run, &top->context, held, is_new);
    if (held->starting) {
        status_sweep(run, &top->context, SWEEP_PENDING);
    }
    return true;
}

void status_end(engine *run, const context *cause, status *held, end_reason reason) {
    if (held->ended) {
        return;
    }
    tell_status_end(run, cause, held, reason, ALL_VIEWS);
    stats_touch(run, held);
    run->disturbed = true;
    run->needs.has_surplus = true;

    const status_row *row = held->row;
    held->ended = true;
    held->reason = (uint8_t)reason;
    held->starting = false;
    held->ending = row->on_end.count > 0 || (reason == END_EXPIRED && row->on_expire.count > 0) ||
                   trigger_event_is_heard(run, ON_STATUS_REMOVE, WHEN_AFTER);
    if (held->ending) {
        status_sweep(run, cause, SWEEP_PENDING);
    }
}

void status_sweep(engine *run, const context *at, sweep_kind kind) {
    if (!status_is_swept(run, kind)) {
        return;
    }
    const frame *top = run->frame_count > 0 ? &run->frames[run->frame_count - 1] : NULL;
    if (kind == SWEEP_PENDING && top != NULL && top->kind == FRAME_SWEEP &&
        top->sweep.kind == kind) {
        return;
    }
    if (kind != SWEEP_PENDING || chain_has_room(run, at)) {
        stack_push(run, FRAME_SWEEP, at)->sweep =
            (sweep_frame){.kind = kind, .count = (int)run->state->status_count};
    }
}

static void context_in_sweep(const engine *run, const frame *top, const status *held, context *at) {
    context_of_status(run, held, at);
    at->action = top->context.action;
    at->depth = top->context.depth;
}

// The stack runs the last push first: `on_expire`, `on_end`, and then the triggers.
static void follow_end(engine *run, const context *at, const status *held) {
    frame *removal = trigger_event_notice(run, at, ON_STATUS_REMOVE);
    if (removal != NULL) {
        removal->raised.status = at->status;
        removal->raised.status_row = held->row;
        removal->context.tags = held->row->tags;
    }
    effects_start(run, at, held->row->on_end, NULL);
    if (held->reason == END_EXPIRED) {
        effects_start(run, at, held->row->on_expire, NULL);
    }
}

// Runs the `on_start`, or what follows the end, of the oldest status that is waiting for it.
static void step_pending(engine *run, const frame *top) {
    run->work += (int64_t)run->state->status_count;
    for (size_t i = 0; i < run->state->status_count; i++) {
        status *held = &run->state->statuses[i];
        if (held->starting || held->ending) {
            context at;
            context_in_sweep(run, top, held, &at);
            held->starting = held->ending = false;
            if (held->ended) {
                follow_end(run, &at, held);
            } else {
                effects_start(run, &at, held->row->on_start, NULL);
            }
            return;
        }
    }
    stack_pop(run);
}

static bool is_due(const battle *state, const status *held) {
    return (held->timed && status_values(state, held)[STATUS_DURATION] <= 0) ||
           (held->row->on_tick.count > 0 && held->to_tick <= 0);
}

// Whether a sweep of the status's clock is a tick for it. For a turn, `turn` is whose it is.
static bool is_ticked(const battle *state, const status *held, sweep_kind kind, const unit *turn) {
    status_clock clock = held->row->clock;
    if (kind == SWEEP_TIME) {
        return is_due(state, held);
    }

    const unit *holder = thing_as_unit(state, held->holder);
    if (kind == SWEEP_ROUND_START || kind == SWEEP_ROUND_END) {
        return holder == NULL || holder->slot != BENCH || !holder->alive;
    }
    if (turn == NULL || (kind == SWEEP_TURN_END && held->applied_in == state->last_turn)) {
        return false;
    }

    // A source that takes no more turns would leave the status for ever.
    const unit *source = thing_as_unit(state, held->source);
    bool by_source =
        (clock == CLOCK_SOURCE_TURN_START || clock == CLOCK_SOURCE_TURN_END) && unit_stands(source);
    if (by_source || holder != NULL) {
        return (by_source ? source : holder) == turn;
    }
    return thing_covers(state, held->holder, turn);
}

static void tick(engine *run, const frame *top, status *held) {
    if (held->row->on_tick.count == 0) {
        return;
    }
    held->to_tick -= top->sweep.kind != SWEEP_TIME ? FIXED_ONE : 0;
    if (held->to_tick <= 0) {
        context at;
        context_in_sweep(run, top, held, &at);
        held->to_tick = held->row->interval;
        effects_start(run, &at, held->row->on_tick, NULL);
    }
}

static void wear(engine *run, const frame *top, status *held) {
    if (held->ended || !held->timed) {
        return;
    }
    fixed *duration = &status_values(run->state, held)[STATUS_DURATION];
    *duration = fixed_subtract(*duration, top->sweep.kind != SWEEP_TIME ? FIXED_ONE : 0);
    if (*duration <= 0) {
        status_end(run, &top->context, held, END_EXPIRED);
    } else if (top->sweep.kind != SWEEP_TIME) {
        run->unsettled = true;
        tell_status(run, &top->context, held, false, ALL_VIEWS);
    }
}

// Each status takes two steps, so that its `on_tick` resolves before its duration wears down.
void status_sweep_step(engine *run, frame *top) {
    sweep_frame *sweep = &top->sweep;
    if (sweep->kind == SWEEP_PENDING) {
        step_pending(run, top);
        return;
    }
    if (sweep->ticked) {
        sweep->ticked = false;
        wear(run, top, &run->state->statuses[sweep->at++]);
        return;
    }

    const battle *state = run->state;
    const unit *turn = thing_as_unit(state, top->context.owner);
    status_set clocked = status_set_swept(state, sweep->kind, turn);

    for (size_t i = status_set_next(clocked, (size_t)sweep->at); i < (size_t)sweep->count;
         i = status_set_next(clocked, i + 1)) {
        status *held = &state->statuses[i];
        if ((status_clocks_of(sweep->kind) >> held->row->clock & 1) != 0 &&
            status_has_clock(held) && is_ticked(state, held, sweep->kind, turn)) {
            sweep->at = (int)i;
            sweep->ticked = true;
            tick(run, top, held);
            return;
        }
    }
    stack_pop(run);
}

static bool runs_on_time(const status *held) {
    return held->row->clock == CLOCK_TIME && status_has_clock(held);
}

fixed status_next_due(const engine *run) {
    const battle *state = run->state;
    fixed due = FIXED_MAX;
    for (size_t i = 0; (run->needs.clocks >> CLOCK_TIME & 1) != 0 && i < state->status_count; i++) {
        const status *held = &state->statuses[i];
        if (runs_on_time(held)) {
            due = held->timed ? fixed_min(due, status_values(state, held)[STATUS_DURATION]) : due;
            due = held->row->on_tick.count > 0 ? fixed_min(due, held->to_tick) : due;
        }
    }
    return fixed_max(0, due);
}

void status_pass_time(engine *run, fixed elapsed) {
    battle *state = run->state;
    for (size_t i = 0; (run->needs.clocks >> CLOCK_TIME & 1) != 0 && i < state->status_count; i++) {
        status *held = &state->statuses[i];
        if (runs_on_time(held)) {
            fixed *duration = &status_values(state, held)[STATUS_DURATION];
            *duration = fixed_subtract(*duration, held->timed ? elapsed : 0);
            held->to_tick = fixed_subtract(held->to_tick, elapsed);
        }
    }
}
