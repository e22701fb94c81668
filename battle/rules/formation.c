// Slots: where they lie, who holds them, and units changing places.
#include "battle/decision/order.h"
#include "battle/report/tell.h"
#include "battle/rules/cast.h"
#include "battle/rules/unit.h"
#include "battle/state/paths.h"

int formation_free_slot(const battle *state, int side) {
    uint64_t held = 0; // A bit for each slot, from the first.
    uint64_t of_fallen = 0;
    for (unit_set left = state->line.sides[side]; left != 0;) {
        const unit *who = unit_set_take(state, &left);
        uint64_t slot = who->slot != BENCH ? UINT64_C(1) << (who->slot - 1) : 0;
        held |= slot;
        of_fallen |= who->alive ? 0 : slot;
    }

    int count = lineup_slot_count(state, side);
    uint64_t all = count < BATTLE_UNITS_MAX ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
    uint64_t vacant = (all & ~held) != 0 ? all & ~held : all & of_fallen;
    return vacant != 0 ? __builtin_ctzll(vacant) + 1 : BENCH;
}

static void put(engine *run, const context *cause, unit *who, int slot, point position) {
    who->slot = (uint8_t)slot;
    who->position = position;
    lineup_update(run->state, who);
    tell_place(run, cause, who);
}

static void put_in_slot(engine *run, const context *cause, unit *who, int slot) {
    // On a grid, a slot gives only the square on which its unit comes in.
    bool stays = run->state->stage->grid != GRID_NONE && who->slot != BENCH && slot != BENCH;
    put(run, cause, who, slot,
        stays ? who->position : lineup_slot_position(run->state, who->side, slot));
}

static void put_near(engine *run, const context *cause, unit *who, int slot, point wanted) {
    who->slot = (uint8_t)slot;
    who->position = wanted;
    put(run, cause, who, slot, paths_landing(run, who, wanted));
}

static void finish_moving(engine *run) {
    lineup_sort(run->state);
    unit_disturb(run);
}

void formation_place(engine *run, const context *cause, unit *who, int slot) {
    unit *fallen = thing_unit(run->state, thing_of_slot(who->side, slot));
    // On a grid, one who relieves a living unit takes its square.
    point wanted = unit_stands(fallen) && run->state->stage->grid != GRID_NONE
                       ? fallen->position
                       : lineup_slot_position(run->state, who->side, slot);
    if (fallen != NULL) {
        put_in_slot(run, cause, fallen, BENCH);
    }
    put_near(run, cause, who, slot, wanted);
    finish_moving(run);
}

static void come_on(engine *run, const context *cause, unit *who) {
    if (who->alive) {
        order_restart_gauge(run, who, FIXED_ONE);
        unit_notice(run, cause, who, ON_ENTER);
    }
}

void formation_swap(engine *run, const context *cause, unit *one, unit *other) {
    if (one->slot != BENCH && other->slot != BENCH) {
        int slot = one->slot;
        point position = one->position;
        put(run, cause, one, other->slot, other->position);
        put_near(run, cause, other, slot, position); // Another may stand where one has fallen.
        finish_moving(run);
        return;
    }

    unit *coming = one->slot == BENCH ? one : other;
    unit *going = one->slot == BENCH ? other : one;
    formation_place(run, cause, coming, going->slot);
    come_on(run, cause, coming);
    if (going->alive) {
        unit_stand_down(going);
        unit_notice(run, cause, going, ON_LEAVE);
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
    unit_set reserves = run->has_vacancies ? state->line.alive & ~state->line.standing : 0;
    while (reserves != 0) {
        unit *who = unit_set_take(state, &reserves);
        int slot = formation_free_slot(state, who->side);
        if (slot != BENCH) {
            formation_place(run, NULL, who, slot);
            come_on(run, NULL, who);
            return true;
        }
    }
    run->has_vacancies = false;
    return false;
}
