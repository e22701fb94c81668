// Slots: where they lie, who holds them, and units changing places.
#include "battle/tell.h"

// A stage without a formation has a column for each side, filled from its middle.
#define COLUMN_X (-2 * FIXED_ONE)
#define COLUMN_SPACING (3 * FIXED_ONE / 2)

int formation_slot_count(const battle *state, int side) {
    const formation_row *row = state->stage->formations[side];
    return (int)fixed_min((int64_t)(row != NULL ? row->x.count : state->room.units),
                          BATTLE_UNITS_MAX);
}

point formation_position(const battle *state, int side, int slot) {
    const formation_row *row = state->stage->formations[side];
    point spot = {COLUMN_X, COLUMN_SPACING * (slot % 2 == 0 ? slot / 2 : -(slot / 2))};
    if (slot == BENCH || slot > formation_slot_count(state, side)) {
        spot = (point){-SPACE_REACH, 0};
    } else if (row != NULL) {
        spot = (point){row->x.at[slot - 1], row->y.at[slot - 1]};
    }
    spot.x = side == 0 ? spot.x : -spot.x;
    return space_on_ground(state->stage, spot);
}

int formation_free_slot(const battle *state, int side) {
    int of_fallen = BENCH;
    for (int slot = 1; slot <= formation_slot_count(state, side); slot++) {
        const unit *holder = thing_unit(state, thing_of_slot(side, slot));
        if (holder == NULL) {
            return slot;
        }
        of_fallen = of_fallen == BENCH && !holder->alive ? slot : of_fallen;
    }
    return of_fallen;
}

static int64_t place_in_line(const unit *who) {
    int64_t slot = who->slot != BENCH ? who->slot : UINT8_MAX;
    return (who->side * (UINT8_MAX + 1) + slot) * INT32_MAX + who->id;
}

void formation_sort(battle *state) {
    state->first_side_count = 0;
    for (size_t i = 0; i < state->unit_count; i++) {
        state->first_side_count += state->units[i].side == 0;
        int64_t key = place_in_line(&state->units[i]);
        size_t place = i;
        for (; place > 0 && place_in_line(unit_in_line(state, place - 1)) > key; place--) {
            state->lineup[place] = state->lineup[place - 1];
        }
        state->lineup[place] = (uint8_t)i;
    }
}

static void put(engine *run, const context *cause, unit *who, int slot, point position) {
    who->slot = (uint8_t)slot;
    who->position = position;
    tell_place(run, cause, who);
}

static void put_in_slot(engine *run, const context *cause, unit *who, int slot) {
    put(run, cause, who, slot, formation_position(run->state, who->side, slot));
}

static void finish_moving(engine *run) {
    formation_sort(run->state);
    unit_disturb(run);
}

void formation_place(engine *run, const context *cause, unit *who, int slot) {
    unit *fallen = thing_unit(run->state, thing_of_slot(who->side, slot));
    if (fallen != NULL) {
        put_in_slot(run, cause, fallen, BENCH);
    }
    put_in_slot(run, cause, who, slot);
    finish_moving(run);
}

static void take_the_field(engine *run, const context *cause, unit *who) {
    if (who->alive) {
        order_restart_gauge(run, who, FIXED_ONE);
        unit_notice(run, cause, who, EVENT_ENTER);
    }
}

void formation_swap(engine *run, const context *cause, unit *one, unit *other) {
    if (one->slot != BENCH && other->slot != BENCH) {
        int slot = one->slot;
        point position = one->position;
        put(run, cause, one, other->slot, other->position);
        put(run, cause, other, slot, position);
        finish_moving(run);
        return;
    }

    unit *coming = one->slot == BENCH ? one : other;
    unit *going = one->slot == BENCH ? other : one;
    formation_place(run, cause, coming, going->slot);
    take_the_field(run, cause, coming);
    if (going->alive) {
        unit_stand_down(going);
        unit_notice(run, cause, going, EVENT_LEAVE);
        cast_interrupt(run, cause, going);
    }
}

void formation_shift(engine *run, const context *cause, unit *who, int slots) {
    const battle *state = run->state;
    int last = who->slot;
    for (size_t i = 0; i < state->unit_count; i++) {
        const unit *other = &state->units[i];
        last = other->side == who->side && other->slot > last ? other->slot : last;
    }

    int from = who->slot;
    int to = (int)fixed_clamp(from + slots, 1, last);
    if (to == from) {
        return;
    }
    for (size_t i = 0; i < state->unit_count; i++) {
        unit *other = unit_in_line(state, i);
        bool is_between = other->slot >= fixed_min(from, to) && other->slot <= fixed_max(from, to);
        if (other != who && other->side == who->side && is_between) {
            put_in_slot(run, cause, other, other->slot + (to < from ? 1 : -1));
        }
    }
    put_in_slot(run, cause, who, to);
    finish_moving(run);
}

bool formation_fill_from_bench(engine *run) {
    const battle *state = run->state;
    for (size_t i = 0; run->has_vacancies && i < state->unit_count; i++) {
        unit *who = unit_in_line(state, i);
        int slot = who->alive && who->slot == BENCH ? formation_free_slot(state, who->side) : BENCH;
        if (slot != BENCH) {
            formation_place(run, NULL, who, slot);
            take_the_field(run, NULL, who);
            return true;
        }
    }
    run->has_vacancies = false;
    return false;
}
