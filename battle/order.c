// Whose turn is next: by rank within a round, or by a race along the timeline.
#include "battle/engine.h"

// The units on the timeline. A forecast runs a copy of it ahead.
typedef struct race {
    fixed time;
    fixed last_turn_at;
    size_t count;
    unit *units[BATTLE_UNITS_MAX];
    fixed distances[BATTLE_UNITS_MAX];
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
static fixed distance_after(const stage_row *stage, fixed distance, fixed speed, fixed elapsed) {
    if (speed <= 0 || (stage->tick == 0 && distance <= 0)) {
        return distance;
    }
    fixed least = stage->tick == 0 ? -fixed_min(speed / FIXED_ONE, FIXED_ONE) : -GAUGE_DISTANCE_MAX;
    return fixed_max(least, distance - fixed_multiply(speed, elapsed));
}

static fixed arrival_of(const stage_row *stage, const race *runners, size_t place) {
    fixed time = fixed_add(runners->time, time_to_cover(runners->distances[place],
                                                        runners->units[place]->stats[STAT_SPEED]));
    if (stage->tick == 0 || time == FIXED_MAX) {
        return time;
    }
    time = fixed_max(time, runners->last_turn_at + 1);
    return fixed_add(time, fixed_modulo(-time, stage->tick));
}

// Of two that arrive together.
static bool is_ahead(const battle *state, const race *runners, size_t one, size_t other,
                     fixed time) {
    if (state->stage->tick != 0) {
        fixed elapsed = time - runners->time;
        fixed left = distance_after(state->stage, runners->distances[one],
                                    runners->units[one]->stats[STAT_SPEED], elapsed);
        fixed others = distance_after(state->stage, runners->distances[other],
                                      runners->units[other]->stats[STAT_SPEED], elapsed);
        if (left != others) {
            return left < others;
        }
    }
    return tie_of(state, runners->units[one]) < tie_of(state, runners->units[other]);
}

// Returns the place of the one who arrives first, or `count`.
static size_t winner_of(const battle *state, const race *runners, fixed *time) {
    size_t best = runners->count;
    *time = FIXED_MAX;
    for (size_t i = 0; i < runners->count; i++) {
        fixed arrives = arrival_of(state->stage, runners, i);
        if (arrives < *time || (arrives == *time && best < runners->count &&
                                is_ahead(state, runners, i, best, arrives))) {
            best = i;
            *time = arrives;
        }
    }
    return best;
}

// With `only_able`, those whose turn must wait for their skill to finish are left out.
static void line_up(engine *run, bool only_able, race *runners) {
    const battle *state = run->state;
    runners->time = state->time;
    runners->last_turn_at = state->last_turn_at;
    runners->count = 0;
    for (size_t i = 0; i < state->unit_count; i++) {
        unit *who = unit_in_line(state, i);
        if (unit_stands(who) &&
            (!only_able || !unit_is_busy(who) || legal_idleness(run, who, NULL) == NULL)) {
            runners->units[runners->count] = who;
            runners->distances[runners->count++] = who->distance;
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

    race runners;
    line_up(run, true, &runners);
    size_t place = winner_of(state, &runners, time);
    return place < runners.count ? runners.units[place] : NULL;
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

// Supposes that nobody's speed changes, and that every wait is a whole gauge.
static void forecast_race(engine *run, const unit *actor, forecast *coming) {
    const battle *state = run->state;
    const stage_row *stage = state->stage;
    race runners;
    line_up(run, false, &runners);

    bool has_yet_to_act = !state->extra_turn &&
                          (state->phase == PHASE_TURN_CHOICE || state->phase == PHASE_TURN_ACTION);
    for (size_t i = 0; has_yet_to_act && i < runners.count; i++) {
        if (runners.units[i] == actor) {
            runners.distances[i] = restarted(stage, runners.distances[i], GAUGE_LENGTH);
        }
    }

    while (coming->count < (size_t)stage->forecast) {
        fixed time = 0;
        size_t place = winner_of(state, &runners, &time);
        if (place == runners.count) {
            return;
        }
        foresee(coming, runners.units[place], time);

        for (size_t i = 0; i < runners.count; i++) {
            runners.distances[i] =
                distance_after(stage, runners.distances[i], runners.units[i]->stats[STAT_SPEED],
                               time - runners.time);
        }
        runners.distances[place] = restarted(stage, runners.distances[place], GAUGE_LENGTH);
        runners.time = runners.last_turn_at = time;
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
