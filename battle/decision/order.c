// Whose turn is next: by rank within a round, or by a race along the timeline.
#include "battle/decision/order.h"
#include "battle/decision/legal.h"
#include "battle/formula/evaluate.h"
#include "battle/state/gauge.h"

#define OVERRUN_MAX FIXED_ONE // Of a gauge, without ticks.

enum {
    PLACE_BITS = 6,
};

// Its times count from the present.
typedef struct runner {
    unit *who;
    fixed since; // When it had `distance` left.
    fixed distance;
    fixed speed;
} runner;

// The units on the timeline, in the order that settles ties. A forecast runs a copy of it ahead.
typedef struct race {
    fixed earliest; // With ticks: the next turn is no sooner.
    fixed top_speed;
    size_t count;
    runner runners[BATTLE_UNITS_MAX];

    // A binary heap laid out as a knock-out tournament: the runners' entries are from `count` on,
    // entry N is the lesser of 2N and 2N + 1, and so entry 1 is the winner's. When one runner goes
    // again, only the entries above it change.
    int64_t bracket[2 * BATTLE_UNITS_MAX];
} race;

// What gives a unit its place in a round.
typedef struct rank {
    unit *who;
    fixed priority;
    fixed order;
} rank;

// Lower goes first. Units are met by side and then slot, which settles what this does not.
static int tie_of(const stage_row *stage, int round, const unit *who) {
    return stage->ties == TIES_ALTERNATE ? (who->side + round + 1) % BATTLE_SIDES : who->tiebreak;
}

static inline bool outranks(const stage_row *stage, int round, rank one, rank other) {
    if (round == 1 && stage->first_side != FIRST_NONE && one.who->side != other.who->side) {
        return one.who->side == stage->first_side;
    }
    if (one.priority != other.priority) {
        return one.priority > other.priority;
    }
    return one.order != other.order
               ? one.order > other.order
               : tie_of(stage, round, one.who) < tie_of(stage, round, other.who);
}

// Adds one to the `count` that are sorted already.
static inline void insert_rank(const stage_row *stage, int round, rank *ranks, size_t count,
                               rank next) {
    for (; count > 0 && outranks(stage, round, next, ranks[count - 1]); count--) {
        ranks[count] = ranks[count - 1];
    }
    ranks[count] = next;
}

// Sorts those who still have a turn in this round.
static void sort_ranking(engine *run) {
    const battle *state = run->state;
    rank ranks[BATTLE_UNITS_MAX];
    size_t count = 0;
    for (size_t i = 0; i < state->unit_count; i++) {
        unit *who = unit_in_line(state, i);
        if (who->has_turn) {
            insert_rank(state->stage, state->round, ranks, count++,
                        (rank){who, who->priority, who->order});
        }
    }

    ranking *sorted = &run->ranking;
    sorted->is_current = true;
    sorted->next = 0;
    sorted->count = count;
    for (size_t i = 0; i < count; i++) {
        sorted->units[i] = ranks[i].who;
    }
}

static unit *first_in_rank(engine *run) {
    ranking *sorted = &run->ranking;
    if (!sorted->is_current) {
        sort_ranking(run);
    }
    while (sorted->next < sorted->count && !sorted->units[sorted->next]->has_turn) {
        sorted->next++;
    }
    return sorted->next < sorted->count ? sorted->units[sorted->next] : NULL;
}

static inline fixed order_of(engine *run, const unit *who) {
    const formula *turn_order = run->state->stage->turn_order;
    if (turn_order == NULL) {
        return who->stats[STAT_SPEED];
    }

    context at;
    context_at(thing_of_unit(who), (point){0}, &at);
    at.aim = at.outer = NOTHING;
    return evaluate(&(reader){.run = run, .at = &at, .it = at.owner}, turn_order);
}

void order_rank(engine *run) {
    run->ranking.is_current = false;
    for (size_t i = 0; i < run->state->unit_count; i++) {
        unit *who = &run->state->units[i];
        if (who->has_turn) {
            who->order = order_of(run, who);
        }
    }
}

// Without ticks a gauge stops when it is full. It keeps the little that rounding the time up has
// added, so that three waits of a third are one whole.
static inline fixed distance_after(bool ticks, fixed distance, fixed speed, fixed elapsed) {
    fixed left = speed > 0 ? distance - fixed_multiply(speed, elapsed) : distance;
    if (left > 0 || speed <= 0) {
        return left;
    }
    if (!ticks && distance <= 0) {
        return distance;
    }
    return fixed_max(left,
                     !ticks ? -fixed_min(speed / FIXED_ONE, OVERRUN_MAX) : -GAUGE_DISTANCE_MAX);
}

// When a runner is ready, with its place in the low bits, so that one comparison also settles a
// tie.
static inline int64_t entry_of(const runner *one, size_t place) {
    fixed wait = one->since + gauge_time_to_cover(one->distance, one->speed);
    return wait << PLACE_BITS | (int64_t)place;
}

static inline fixed distance_at(bool ticks, const runner *one, fixed wait) {
    return distance_after(ticks, one->distance, one->speed, wait - one->since);
}

static fixed time_after(const battle *state, fixed wait) {
    return wait < GAUGE_NEVER ? fixed_min(state->time + wait, FIXED_MAX) : FIXED_MAX;
}

// At the first tick when any is ready, the turn goes to the one that has run furthest.
static size_t winner_at_tick(const battle *state, const race *track, fixed *time) {
    const stage_row *stage = state->stage;
    *time = fixed_max(*time, track->earliest);
    *time = fixed_add(*time, fixed_modulo(-*time, stage->tick));

    size_t best = 0;
    fixed least = INT64_MAX;
    fixed wait = *time - state->time;
    for (size_t i = 0; i < track->count; i++) {
        if (track->bracket[track->count + i] >> PLACE_BITS <= wait &&
            distance_at(true, &track->runners[i], wait) < least) {
            least = distance_at(true, &track->runners[i], wait);
            best = i;
        }
    }
    return best;
}

// Returns the place of the one whose turn comes first, unless `time` is FIXED_MAX.
static inline size_t winner_of(const battle *state, bool ticks, const race *track, fixed *time) {
    *time = time_after(state, track->bracket[1] >> PLACE_BITS);
    return ticks ? winner_at_tick(state, track, time)
                 : (size_t)track->bracket[1] % BATTLE_UNITS_MAX;
}

static void sort_by_tie(const battle *state, race *track) {
    for (size_t i = 1; i < track->count; i++) {
        runner one = track->runners[i];
        size_t place = i;
        for (; place > 0 && tie_of(state->stage, state->round, one.who) <
                                tie_of(state->stage, state->round, track->runners[place - 1].who);
             place--) {
            track->runners[place] = track->runners[place - 1];
        }
        track->runners[place] = one;
    }
}

// Without ticks, the little by which a unit overran its gauge counts toward the next.
static inline fixed restarted(bool ticks, fixed distance, fixed length) {
    return length + (!ticks ? fixed_min(0, distance) : 0);
}

// The `actor`, which may be NULL, sets off anew.
static void line_up(const battle *state, unit_set units, const unit *actor, race *track) {
    size_t count = 0;
    while (units != 0) {
        unit *who = unit_set_take(state, &units);
        fixed distance = who != actor
                             ? who->distance
                             : restarted(state->stage->tick != 0, who->distance, GAUGE_LENGTH);
        track->runners[count++] = (runner){who, 0, distance, who->stats[STAT_SPEED]};
    }
    track->count = count;
    track->earliest = state->last_turn_at + 1;
    if (state->stage->ties != TIES_SIDE) {
        sort_by_tie(state, track);
    }

    int64_t *bracket = track->bracket;
    bracket[1] = GAUGE_NEVER << PLACE_BITS;
    fixed top_speed = 0;
    for (size_t i = 0; i < count; i++) {
        top_speed = fixed_max(top_speed, track->runners[i].speed);
        bracket[count + i] = entry_of(&track->runners[i], i);
    }
    track->top_speed = top_speed;
    for (size_t i = count; i > 1; i--) {
        bracket[i - 1] = fixed_min(bracket[2 * i - 2], bracket[2 * i - 1]);
    }
}

// Leaves out those whose turn must wait for their skill to finish. A frozen unit loses its turn
// instead, or a freeze that counts its turns would never end.
static unit_set able_to_act(engine *run) {
    unit_set able = run->state->line.standing;
    for (unit_set left = able & run->state->line.busy; left != 0;) {
        const unit *who = unit_set_take(run->state, &left);
        if (!unit_is(who, FROZEN) && legal_idleness(run, who, NULL) != NULL) {
            able &= ~unit_set_of(who);
        }
    }
    return able;
}

// Where there are no ticks and the line-up settles ties, one turn needs no race.
static unit *first_to_arrive(const battle *state, unit_set units, fixed *time) {
    int64_t first = GAUGE_NEVER << PLACE_BITS;
    while (units != 0) {
        const unit *who = unit_set_take(state, &units);
        fixed wait = gauge_time_to_cover(who->distance, who->stats[STAT_SPEED]);
        first = fixed_min(first, wait << PLACE_BITS | who->place);
    }
    *time = time_after(state, first >> PLACE_BITS);
    return *time != FIXED_MAX ? unit_in_line(state, (size_t)first % BATTLE_UNITS_MAX) : NULL;
}

static unit *first_in_race(const battle *state, unit_set units, fixed *time) {
    race track;
    line_up(state, units, NULL, &track);
    size_t first = winner_of(state, state->stage->tick != 0, &track, time);
    return *time != FIXED_MAX ? track.runners[first].who : NULL;
}

unit *order_next(engine *run, fixed *time) {
    const battle *state = run->state;
    if (state->stage->mode == MODE_TIMELINE) {
        unit_set able = able_to_act(run);
        return state->stage->tick == 0 && state->stage->ties == TIES_SIDE
                   ? first_to_arrive(state, able, time)
                   : first_in_race(state, able, time);
    }

    if (state->stage->resort) {
        order_rank(run);
    }
    unit *who = first_in_rank(run);
    *time = who != NULL ? state->time : FIXED_MAX;
    return who;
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
    fixed distance = restarted(stage->tick != 0, who->distance, length);
    who->distance = fixed_max(0, engine_cap(run, distance, GAUGE_DISTANCE_MAX, LIMIT_NUMBER));
}

void order_push_gauge(engine *run, unit *who, fixed share) {
    fixed least = run->state->stage->tick == 0 ? 0 : -GAUGE_DISTANCE_MAX;
    fixed distance = who->distance - fixed_multiply(GAUGE_LENGTH, share);
    who->distance = fixed_max(least, engine_cap(run, distance, GAUGE_DISTANCE_MAX, LIMIT_NUMBER));
}

void order_pass_time(engine *run, fixed elapsed) {
    const battle *state = run->state;
    bool ticks = state->stage->tick != 0;
    for (unit_set left = state->stage->mode == MODE_TIMELINE ? state->line.standing : 0;
         left != 0;) {
        unit *who = unit_set_take(state, &left);
        who->distance = distance_after(ticks, who->distance, who->stats[STAT_SPEED], elapsed);
    }
}

static void foresee(forecast *coming, const unit *who, fixed time) {
    coming->units[coming->count] = who;
    coming->times[coming->count++] = time;
}

// Gives a runner a new entry, and replays its matches.
static void enter_race(race *track, size_t place, int64_t entry) {
    size_t at = track->count + place;
    for (; at > 1; at /= 2) {
        track->bracket[at] = entry;
        entry = fixed_min(entry, track->bracket[at ^ 1]);
    }
    track->bracket[at] = entry;
}

// Has a runner whose turn came after `wait` start a whole gauge.
static void go_again(bool ticks, race *track, size_t place, fixed wait) {
    runner *one = &track->runners[place];
    one->distance = restarted(ticks, distance_at(ticks, one, wait), GAUGE_LENGTH);
    one->since = wait;
    enter_race(track, place, entry_of(one, place));
}

// One who has had a turn sits out until it could be next, which most do not within a forecast.
// Without ticks, that is no sooner than the fastest can cover a gauge that it has overrun.
static void run_ahead(const battle *state, race *track, forecast *coming) {
    bool ticks = state->stage->tick != 0;
    fixed rest = gauge_time_to_cover(GAUGE_LENGTH - OVERRUN_MAX, track->top_speed);
    size_t places[BATTLE_UNITS_MAX + 1];
    size_t count = coming->count;
    for (size_t resting = count; count < (size_t)state->stage->forecast; count++) {
        for (; resting < count; resting++) {
            fixed wait = coming->times[resting] - state->time;
            if (!ticks && wait + rest > track->bracket[1] >> PLACE_BITS) {
                break;
            }
            go_again(ticks, track, places[resting], wait);
        }

        fixed time = 0;
        places[count] = winner_of(state, ticks, track, &time);
        if (time == FIXED_MAX) {
            break;
        }
        coming->units[count] = track->runners[places[count]].who;
        coming->times[count] = time;
        track->earliest = time + 1;
        enter_race(track, places[count], GAUGE_NEVER << PLACE_BITS);
    }
    coming->count = count;
}

// Supposes that nobody's speed changes, and that every wait is a whole gauge.
static void forecast_race(const battle *state, const unit *actor, forecast *coming) {
    bool has_yet_to_act = !state->extra_turn &&
                          (state->phase == PHASE_TURN_CHOICE || state->phase == PHASE_TURN_ACTION);
    race track;
    line_up(state, state->line.standing, has_yet_to_act ? actor : NULL, &track);
    run_ahead(state, &track, coming);
}

// The rest of this round; or, in `rounds` until its order is settled, all of the coming one.
static void forecast_round(engine *run, forecast *coming) {
    const battle *state = run->state;
    bool is_ahead = state->stage->mode == MODE_ROUNDS &&
                    (state->phase < PHASE_BETWEEN_TURNS || state->phase == PHASE_ROUND_END);
    bool is_over = state->round_stopped || state->phase == PHASE_ROUND_END;
    int round = state->round + (is_ahead && is_over);

    rank ranks[BATTLE_UNITS_MAX];
    size_t count = 0;
    budget_pause paused = engine_pause_budget(run);
    for (size_t i = 0; i < state->unit_count; i++) {
        unit *who = unit_in_line(state, i);
        if (is_ahead ? unit_stands(who) : who->has_turn) {
            fixed order = is_ahead || state->stage->resort ? order_of(run, who) : who->order;
            insert_rank(state->stage, round, ranks, count++, (rank){.who = who, .order = order});
        }
    }
    engine_resume_budget(run, paused);

    for (size_t i = 0; i < count; i++) {
        foresee(coming, ranks[i].who, state->time);
    }
}

void order_forecast(engine *run, forecast *coming) {
    const battle *state = run->state;
    const unit *actor = thing_as_unit(state, state->actor);
    bool is_timeline = state->stage->mode == MODE_TIMELINE;
    coming->count = 0;
    if (state->ending != ENDING_NONE || (is_timeline && state->stage->forecast == 0)) {
        return;
    }

    if (unit_stands(actor)) {
        foresee(coming, actor, state->time);
    }
    if (is_timeline) {
        forecast_race(state, actor, coming);
    } else {
        forecast_round(run, coming);
    }
}
