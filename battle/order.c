// Whose turn is next: by rank within a round, or by a race along the timeline.
#include "battle/legal.h"

typedef struct runner {
    unit *who;
    fixed since; // When it had `distance` left.
    fixed distance;
    fixed ready_at;
} runner;

// The units on the timeline. A forecast runs a copy of it ahead.
typedef struct race {
    fixed earliest; // With ticks: the next turn is no sooner.
    size_t count;
    runner runners[BATTLE_UNITS_MAX];
} race;

// Lower goes first. Units are met by side and then slot, which settles what this does not.
static int tie_of(const battle *state, const unit *who) {
    return state->stage->ties == TIES_ALTERNATE ? (who->side + state->round + 1) % BATTLE_SIDES
                                                : who->tiebreak;
}

static bool outranks(const battle *state, const unit *one, const unit *other) {
    if (state->round == 1 && state->stage->first_side != FIRST_NONE && one->side != other->side) {
        return one->side == state->stage->first_side;
    }
    if (one->priority != other->priority) {
        return one->priority > other->priority;
    }
    return one->order != other->order ? one->order > other->order
                                      : tie_of(state, one) < tie_of(state, other);
}

// The first of those who still have a turn in this round, but for those in `passed`.
static unit *first_in_rank(const battle *state, uint64_t passed) {
    unit *best = NULL;
    for (size_t i = 0; i < state->unit_count; i++) {
        unit *who = unit_in_line(state, i);
        if (who->has_turn && (passed & unit_bit(who)) == 0 &&
            (best == NULL || outranks(state, who, best))) {
            best = who;
        }
    }
    return best;
}

void order_rank(engine *run) {
    const formula *rank = run->state->stage->turn_order;
    context at = context_of(run, NOTHING);
    for (size_t i = 0; i < run->state->unit_count; i++) {
        unit *who = &run->state->units[i];
        if (who->has_turn) {
            at.owner = at.source = at.target = thing_of_unit(who);
            who->order = rank != NULL
                             ? evaluate(&(reader){.run = run, .at = &at, .it = at.owner}, rank)
                             : who->stats[STAT_SPEED];
        }
    }
}

static fixed time_to_cover(fixed distance, fixed speed) {
    if (distance <= 0 || speed <= 0) {
        return distance <= 0 ? 0 : FIXED_MAX;
    }
    return (distance * FIXED_ONE + speed - 1) / speed;
}

fixed order_wait(const unit *who) {
    return time_to_cover(who->distance, who->stats[STAT_SPEED]);
}

// Without ticks a gauge stops when it is full. It keeps the little that rounding the time up has
// added, so that three waits of a third are one whole.
static inline fixed distance_after(const stage_row *stage, fixed distance, fixed speed,
                                   fixed elapsed) {
    if (speed <= 0 || (stage->tick == 0 && distance <= 0)) {
        return distance;
    }
    fixed least = stage->tick == 0 ? -fixed_min(speed / FIXED_ONE, FIXED_ONE) : -GAUGE_DISTANCE_MAX;
    return fixed_max(least, distance - fixed_multiply(speed, elapsed));
}

static inline runner set_off(unit *who, fixed time, fixed distance) {
    return (runner){who, time, distance,
                    fixed_add(time, time_to_cover(distance, who->stats[STAT_SPEED]))};
}

static fixed distance_at(const stage_row *stage, const runner *one, fixed time) {
    return distance_after(stage, one->distance, one->who->stats[STAT_SPEED], time - one->since);
}

// Of two that are both ready.
static bool is_ahead(const battle *state, const runner *one, const runner *other, fixed time) {
    const stage_row *stage = state->stage;
    fixed lead =
        stage->tick != 0 ? distance_at(stage, other, time) - distance_at(stage, one, time) : 0;
    return lead != 0 ? lead > 0 : tie_of(state, one->who) < tie_of(state, other->who);
}

// Returns the one whose turn comes first; or NULL, with FIXED_MAX.
static runner *winner_of(const battle *state, race *field, fixed *time) {
    fixed soonest = FIXED_MAX;
    for (size_t i = 0; i < field->count; i++) {
        soonest = fixed_min(soonest, field->runners[i].ready_at);
    }
    if (state->stage->tick != 0) {
        soonest = fixed_max(soonest, field->earliest);
        soonest = fixed_add(soonest, fixed_modulo(-soonest, state->stage->tick));
    }
    *time = soonest;

    runner *best = NULL;
    for (size_t i = 0; i < field->count && soonest != FIXED_MAX; i++) {
        runner *one = &field->runners[i];
        if (one->ready_at <= soonest && (best == NULL || is_ahead(state, one, best, soonest))) {
            best = one;
        }
    }
    return best;
}

// A frozen unit loses its turn instead, or a freeze that counts its turns would never end.
static bool must_wait(engine *run, const unit *who) {
    return unit_is_busy(who) && !unit_is(who, FROZEN) && legal_idleness(run, who, NULL) != NULL;
}

// With `only_able`, those whose turn must wait for their skill to finish are left out.
static void line_up(engine *run, bool only_able, race *field) {
    const battle *state = run->state;
    field->earliest = state->last_turn_at + 1;
    field->count = 0;
    for (size_t i = 0; i < state->unit_count; i++) {
        unit *who = unit_in_line(state, i);
        if (unit_stands(who) && !(only_able && must_wait(run, who))) {
            field->runners[field->count++] = set_off(who, state->time, who->distance);
        }
    }
}

unit *order_next(engine *run, fixed *time) {
    const battle *state = run->state;
    if (state->stage->mode != MODE_TIMELINE) {
        if (state->stage->resort) {
            order_rank(run);
        }
        unit *who = first_in_rank(state, 0);
        *time = who != NULL ? state->time : FIXED_MAX;
        return who;
    }

    race field;
    line_up(run, true, &field);
    const runner *first = winner_of(state, &field, time);
    return first != NULL ? first->who : NULL;
}

static fixed restarted(const stage_row *stage, fixed distance, fixed length) {
    return length + (stage->tick == 0 ? fixed_min(0, distance) : 0);
}

void order_restart_gauge(engine *run, unit *who, fixed share) {
    const stage_row *stage = run->state->stage;
    if (stage->mode != MODE_TIMELINE) {
        who->distance = GAUGE_LENGTH;
        return;
    }

    fixed length = fixed_multiply(GAUGE_LENGTH, share);
    if (stage->jitter > 0) {
        fixed swing = engine_roll(run, 2 * stage->jitter + 1) - stage->jitter;
        length = fixed_multiply(length, fixed_add(FIXED_ONE, swing));
    }
    who->distance = fixed_clamp(restarted(stage, who->distance, length), 0, GAUGE_DISTANCE_MAX);
}

void order_push_gauge(engine *run, unit *who, fixed share) {
    fixed least = run->state->stage->tick == 0 ? 0 : -GAUGE_DISTANCE_MAX;
    who->distance =
        fixed_clamp(who->distance - fixed_multiply(GAUGE_LENGTH, share), least, GAUGE_DISTANCE_MAX);
}

void order_pass_time(engine *run, fixed elapsed) {
    const battle *state = run->state;
    for (size_t i = 0; state->stage->mode == MODE_TIMELINE && i < state->unit_count; i++) {
        unit *who = &state->units[i];
        if (unit_stands(who)) {
            who->distance =
                distance_after(state->stage, who->distance, who->stats[STAT_SPEED], elapsed);
        }
    }
}

static void foresee(forecast *coming, const unit *who, fixed time) {
    coming->units[coming->count] = who;
    coming->times[coming->count++] = time;
}

static void go_again(const stage_row *stage, runner *one, fixed time) {
    *one = set_off(one->who, time, restarted(stage, distance_at(stage, one, time), GAUGE_LENGTH));
}

// Supposes that nobody's speed changes, and that every wait is a whole gauge.
static void forecast_race(engine *run, const unit *actor, forecast *coming) {
    const battle *state = run->state;
    race field;
    line_up(run, false, &field);

    bool has_yet_to_act = !state->extra_turn &&
                          (state->phase == PHASE_TURN_CHOICE || state->phase == PHASE_TURN_ACTION);
    for (size_t i = 0; has_yet_to_act && i < field.count; i++) {
        if (field.runners[i].who == actor) {
            go_again(state->stage, &field.runners[i], state->time);
        }
    }

    while (coming->count < (size_t)state->stage->forecast) {
        fixed time = 0;
        runner *first = winner_of(state, &field, &time);
        if (first == NULL) {
            return;
        }
        foresee(coming, first->who, time);
        go_again(state->stage, first, time);
        field.earliest = time + 1;
    }
}

void order_forecast(engine *run, forecast *coming) {
    const battle *state = run->state;
    const unit *actor = thing_as_unit(state, state->actor);
    bool is_timeline = state->stage->mode == MODE_TIMELINE;
    coming->count = 0;
    if (state->stage->mode == MODE_ROUNDS || state->ending != ENDING_NONE ||
        (is_timeline && state->stage->forecast == 0)) {
        return;
    }

    if (unit_stands(actor)) {
        foresee(coming, actor, state->time);
    }
    if (is_timeline) {
        forecast_race(run, actor, coming);
        return;
    }

    uint64_t passed = 0;
    for (const unit *who = first_in_rank(state, 0); who != NULL;
         who = first_in_rank(state, passed)) {
        foresee(coming, who, state->time);
        passed |= unit_bit(who);
    }
}
