// Sets of units and of statuses, as bits: what lineup.c and status_index.c keep up to date.
#pragma once

#include "battle/state/things.h"

static inline unit *unit_in_line(const battle *state, size_t place) {
    return state->line.units[place];
}

static inline unit_set unit_set_of(const unit *who) {
    return who != NULL ? UINT64_C(1) << who->place : 0;
}

static inline int unit_set_count(unit_set units) {
    return __builtin_popcountll(units);
}

// Takes the first in line out of a set that is not empty.
static inline unit *unit_set_take(const battle *state, unit_set *units) {
    unit *who = state->line.units[(unsigned)__builtin_ctzll(*units)];
    *units &= *units - 1;
    return who;
}

static inline void unit_set_list(const battle *state, unit_set units, group *found) {
    size_t count = 0;
    while (units != 0) {
        found->at[count++] = thing_make(THING_UNIT, unit_set_take(state, &units)->index);
    }
    found->count = count;
}

// Any pool but `targets`, as a side sees it.
static inline unit_set unit_set_of_pool(const battle *state, int side, formula_pool pool) {
    const unit_line *line = &state->line;
    unit_set allies = line->sides[side == 1];
    switch (pool) {
    case POOL_ALLIES:
        return line->exposed & allies;
    case POOL_ENEMIES:
        return line->exposed & ~allies;
    case POOL_EVERYONE:
        return line->exposed;
    case POOL_FALLEN_ALLIES:
        return line->present & ~line->alive & allies;
    case POOL_FALLEN_ENEMIES:
        return line->present & ~line->alive & ~allies;
    case POOL_BENCH:
        return line->alive & ~line->standing & allies;
    default:
        return line->present;
    }
}

static inline unit_set unit_set_hidden_from(const battle *state, const unit *viewer) {
    unit_set allies = state->line.sides[viewer->side];
    return (state->line.hidden_from_enemies & ~allies) |
           (state->line.hidden_from_allies & allies & ~unit_set_of(viewer));
}

#define EVERY_STATUS UINT64_MAX

static inline status_set status_set_at(size_t index) {
    return UINT64_C(1) << index % 64;
}

// The first index in the set from this one on; past every status if there is none. A bit stands for
// every 64th index, so the set is rotated until `from` is its lowest bit.
static inline size_t status_set_next(status_set set, size_t from) {
    status_set turned = set >> from % 64 | set << (0 - from) % 64;
    return set != 0 ? from + (size_t)__builtin_ctzll(turned) : STATUSES_MAX;
}

// The most statuses that going through a set looks at.
static inline int64_t status_set_size(const battle *state, status_set set) {
    return set != 0 ? __builtin_popcountll(set) * (int64_t)((state->status_count + 63) / 64) : 0;
}

// Takes `i` through the indexes in a set, oldest first.
#define FOR_EACH_STATUS(i, state, set)                                                             \
    for (size_t i = status_set_next(set, 0); (i) < (state)->status_count;                          \
         (i) = status_set_next(set, (i) + 1))

static inline status_set status_set_held_by(const battle *state, thing holder) {
    const unit *who = thing_as_unit(state, holder);
    return who != NULL ? who->statuses : state->index.shared;
}

// The statuses that may reach a unit.
static inline status_set status_set_reaching(const battle *state, const unit *who) {
    return who->statuses | state->index.shared | state->index.auras;
}
