// Keeps the line-up: the order of the units, and the sets that answer most questions about them
// without a search.
#include "battle/state/lineup.h"

#include <assert.h>

static void enrol(unit_set *units, unit_set member, bool belongs) {
    *units = belongs ? *units | member : *units & ~member;
}

void lineup_update(battle *state, const unit *who) {
    unit_line *line = &state->line;
    unit_set member = unit_set_of(who);
    enrol(&line->sides[0], member, who->side == 0);
    enrol(&line->sides[1], member, who->side == 1);
    enrol(&line->present, member, who->presence == UNIT_PRESENT);
    enrol(&line->alive, member, who->alive);
    enrol(&line->standing, member, unit_stands(who));
    enrol(&line->exposed, member, unit_stands(who) && !unit_is(who, UNTARGETABLE));
    enrol(&line->hidden_from_enemies, member, unit_is(who, HIDDEN_FROM_ENEMIES));
    enrol(&line->hidden_from_allies, member, unit_is(who, HIDDEN_FROM_ALLIES));
    enrol(&line->essential, member, who->essential);
    enrol(&line->summons, member, who->summoned && who->presence != UNIT_CLEARED);
    enrol(&line->busy, member, unit_is_busy(who));
}

void lineup_put(battle *state, unit *who, size_t place) {
    assert(place < state->room.units);
    state->line.units[place] = who;
    who->place = (uint8_t)place;
}

static int64_t rank_in_line(const unit *who) {
    int64_t slot = (uint8_t)(who->slot - 1); // The bench comes last.
    return (who->side * (UINT8_MAX + 1) + slot) << 32 | who->id;
}

// An insertion sort, since all but one or two are in order already. Those that moved have new bits.
void lineup_sort(battle *state) {
    unit **units = state->line.units;
    size_t first_moved = state->unit_count;
    int64_t highest = 0;
    for (size_t i = 0; i < state->unit_count; i++) {
        unit *who = units[i];
        int64_t rank = rank_in_line(who);
        if (rank >= highest) {
            highest = rank;
            continue;
        }

        size_t place = i;
        for (; place > 0 && rank_in_line(units[place - 1]) > rank; place--) {
            lineup_put(state, units[place - 1], place);
        }
        lineup_put(state, who, place);
        first_moved = place < first_moved ? place : first_moved;
    }

    for (size_t place = first_moved; place < state->unit_count; place++) {
        lineup_update(state, units[place]);
    }
}

void lineup_rebuild(battle *state) {
    for (size_t i = 0; i < state->unit_count; i++) {
        lineup_put(state, &state->units[i], i);
        lineup_update(state, &state->units[i]);
    }
    lineup_sort(state);
}

// A stage without a formation has a column for each side, filled from its middle.
#define COLUMN_X (-2 * FIXED_ONE)
#define COLUMN_SPACING (3 * FIXED_ONE / 2)

int lineup_slot_count(const battle *state, int side) {
    if (state->stage->grid != GRID_NONE) {
        return (int)state->stage->layout.starts[side].count;
    }
    const formation_row *row = state->stage->formations[side];
    return (int)fixed_min((int64_t)(row != NULL ? row->x.count : state->room.units),
                          BATTLE_UNITS_MAX);
}

point lineup_slot_position(const battle *state, int side, int slot) {
    const formation_row *row = state->stage->formations[side];
    point spot = {COLUMN_X, COLUMN_SPACING * (slot % 2 == 0 ? slot / 2 : -(slot / 2))};
    if (slot == BENCH || slot > lineup_slot_count(state, side)) {
        spot = (point){-SPACE_REACH, 0};
    } else if (state->stage->grid != GRID_NONE) {
        return grid_centre(
            grid_spot_of(state->stage, state->stage->layout.starts[side].at[slot - 1]));
    } else if (row != NULL) {
        spot = (point){row->x.at[slot - 1], row->y.at[slot - 1]};
    }
    spot.x = side == 0 ? spot.x : -spot.x;
    return space_on_ground(state->stage, spot);
}
