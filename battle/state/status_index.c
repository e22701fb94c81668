// Keeps what is derived from the list of statuses: what they need the engine to watch for, and
// where in the list each kind is.
#include "battle/state/status_index.h"

#include <limits.h>

void status_needs_add(engine *run, const status *held) {
    const status_row *row = held->row;
    status_needs *needs = &run->needs;
    needs->hears[WHEN_BEFORE] |= row->hears[WHEN_BEFORE];
    needs->hears[WHEN_AFTER] |= row->hears[WHEN_AFTER];
    needs->stats |= row->watched_stats;
    needs->has_volatile |= row->depends_on_battle;
    needs->may_lapse |= status_may_lapse(held);
    needs->has_surplus |= held->ended;
    if (row->modifies &&
        (row->affects != AFFECTS_HOLDER || thing_kind_of(held->holder) != THING_UNIT)) {
        needs->has_auras = true;
    }
    if (status_has_clock(held)) {
        needs->clocks |= (uint8_t)(1U << row->clock);
    }
}

void status_needs_rebuild(engine *run) {
    run->needs = (status_needs){0};
    for (size_t i = 0; i < run->state->status_count; i++) {
        status_needs_add(run, &run->state->statuses[i]);
    }
}

void status_index_add(battle *state, size_t place) {
    assert(place < state->status_count);
    const status *held = &state->statuses[place];
    const status_row *row = held->row;
    status_index *index = &state->index;
    status_set member = status_set_at(place);

    unit *holder = thing_as_unit(state, held->holder);
    *(holder != NULL ? &holder->statuses : &index->shared) |= member;
    index->auras |= row->affects != AFFECTS_HOLDER ? member : 0;
    index->modifying |= row->modifies ? member : 0;
    index->modifying_params |= row->modifies_params ? member : 0;
    index->lapsing |= row->lasts_while != NULL ? member : 0;
    index->clocked |= !held->passive || held->timed || row->on_tick.count > 0 ? member : 0;
    if (row->clock == CLOCK_SOURCE_TURN_START || row->clock == CLOCK_SOURCE_TURN_END) {
        index->on_sources_clock |= member;
    }

    index->watching_others |= row->watches_others ? member : 0;
    for (uint32_t left = row->hears[WHEN_BEFORE] | row->hears[WHEN_AFTER]; left != 0;
         left &= left - 1) {
        index->listening[__builtin_ctz(left)] |= member;
    }
}

// Indexes the statuses from `first` on afresh. None before it may share a bit with a later one.
static void index_from(battle *state, size_t first) {
    status_set kept = status_set_at(first) - 1;
    status_set sets[sizeof(status_index) / sizeof(status_set)];
    memcpy(sets, &state->index, sizeof sets);
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        sets[i] &= kept;
    }
    memcpy(&state->index, sets, sizeof sets);

    for (size_t i = 0; i < state->unit_count; i++) {
        state->units[i].statuses &= kept;
    }
    for (size_t i = first; i < state->status_count; i++) {
        status_index_add(state, i);
    }
}

void status_index_rebuild(battle *state) {
    index_from(state, 0);
}

void status_index_compact(battle *state) {
    size_t count = state->status_count;
    size_t first = 0;
    while (first < count && !state->statuses[first].ended) {
        first++;
    }
    if (first == count) {
        return;
    }

    size_t values_size = state->resources[SCOPE_STATUS].width * sizeof(fixed);
    size_t limits_size = state->pack->status_limits * sizeof(trigger_limit);
    status *to = &state->statuses[first];
    for (const status *from = to + 1; from < state->statuses + count; from++) {
        if (!from->ended) {
            *to = *from;
            memcpy(status_values(state, to), status_values(state, from), values_size);
            memcpy(status_limits(state, to), status_limits(state, from), limits_size);
            to++;
        }
    }
    state->status_count = (size_t)(to - state->statuses);
    index_from(state, count <= sizeof(status_set) * CHAR_BIT ? first : 0);
}

bool status_reaches(const battle *state, const status *held, const unit *who) {
    status_affects affects = held->row->affects;
    if (affects == AFFECTS_HOLDER) {
        return held->holder == thing_of_unit(who) || (thing_kind_of(held->holder) != THING_UNIT &&
                                                      thing_covers(state, held->holder, who));
    }

    const unit *holder = thing_as_unit(state, held->holder);
    bool is_ally = who->side == (thing_side(state, held->holder) == 1);
    return (holder == NULL || unit_stands(holder)) &&
           (affects == AFFECTS_EVERYONE || is_ally == (affects == AFFECTS_ALLIES));
}
