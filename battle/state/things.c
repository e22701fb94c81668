#include "battle/state/things.h"

unit *unit_in_slot(const battle *state, int side, int slot) {
    for (size_t i = 0; slot != BENCH && i < state->unit_count; i++) {
        unit *who = &state->units[i];
        if (who->side == side && who->slot == slot) {
            return who;
        }
    }
    return NULL;
}

static bool is_on(const battle *state, const unit *who, thing square) {
    return who->slot != BENCH && thing_as_square(state, square) >= 0 &&
           space_is_same(who->position, thing_square_centre(state, square));
}

unit *unit_on_square(const battle *state, thing square) {
    for (size_t i = 0; i < state->unit_count; i++) {
        if (state->units[i].alive && is_on(state, &state->units[i], square)) {
            return &state->units[i];
        }
    }
    return NULL;
}

unit *thing_unit_behind(const battle *state, thing what) {
    what = thing_or_holder(state, what);
    switch (thing_kind_of(what)) {
    case THING_SKILL:
        return thing_user(state, what);
    case THING_SQUARE:
        return unit_on_square(state, what);
    case THING_SLOT:
        return unit_in_slot(state, thing_slot_side(what), thing_slot_number(what));
    default:
        return thing_as_unit(state, what);
    }
}

int thing_seat(const battle *state, thing what) {
    what = thing_or_holder(state, what);
    if (thing_kind_of(what) == THING_SEAT) {
        return thing_index(what) < state->seat_count ? (int)thing_index(what) : BATTLE_NO_SEAT;
    }
    const unit *who = thing_unit(state, what);
    return who != NULL ? who->seat : BATTLE_NO_SEAT;
}

int thing_side(const battle *state, thing what) {
    what = thing_or_holder(state, what);
    switch (thing_kind_of(what)) {
    case THING_SIDE:
        return (int)(what & 1);
    case THING_SLOT:
        return thing_slot_side(what);
    case THING_SEAT:
        return thing_index(what) < state->seat_count ? state->seats[thing_index(what)].setup->side
                                                     : NO_SIDE;
    default: {
        const unit *who = thing_unit(state, what);
        return who != NULL ? who->side : NO_SIDE;
    }
    }
}

thing thing_lasting(const battle *state, thing what) {
    thing_kind kind = thing_kind_of(what);
    bool lasts = kind != THING_STATUS && kind != THING_SKILL && kind < THING_POINT;
    return lasts || kind == THING_SQUARE ? what : thing_of_unit(thing_unit(state, what));
}

bool thing_covers(const battle *state, thing holder, const unit *who) {
    switch (thing_kind_of(holder)) {
    case THING_UNIT:
        return holder == thing_of_unit(who);
    case THING_SLOT:
        return holder == thing_of_slot(who->side, who->slot);
    case THING_SQUARE:
        return is_on(state, who, holder);
    case THING_SEAT:
        return who->seat != BATTLE_NO_SEAT && thing_seat(state, holder) == who->seat;
    case THING_SIDE:
        return thing_side(state, holder) == who->side;
    default:
        return thing_kind_of(holder) == THING_BATTLE;
    }
}

thing thing_in_scope(const battle *state, thing what, resource_scope scope) {
    switch (scope) {
    case SCOPE_UNIT:
        return thing_of_unit(thing_unit(state, what));
    case SCOPE_SKILL:
        return thing_known(state, what) != NULL ? what : NOTHING;
    case SCOPE_STATUS:
        return thing_as_status(state, what) != NULL ? what : NOTHING;
    case SCOPE_PLAYER: {
        int index = thing_seat(state, what);
        return index != BATTLE_NO_SEAT ? thing_make(THING_SEAT, (size_t)index) : NOTHING;
    }
    case SCOPE_SIDE: {
        int side = thing_side(state, what);
        return side != NO_SIDE ? thing_make(THING_SIDE, (size_t)side) : NOTHING;
    }
    default:
        return scope == SCOPE_BATTLE ? thing_make(THING_BATTLE, 0) : NOTHING;
    }
}

fixed *thing_values(const battle *state, thing holder) {
    size_t index = thing_index(holder);
    switch (thing_kind_of(holder)) {
    case THING_UNIT:
        return state->units[index].values;
    case THING_SKILL:
        return unit_skill_values(state, &state->units[thing_user_index(holder)],
                                 thing_known_index(holder));
    case THING_STATUS:
        return status_values(state, &state->statuses[index]);
    case THING_SEAT:
        return state->seats[index].values;
    case THING_SIDE:
        return state->side_values + index * state->resources[SCOPE_SIDE].width;
    case THING_BATTLE:
        return state->values;
    default:
        return NULL;
    }
}

unit *unit_by_id(const battle *state, int id) {
    // Until places in memory are used again, ids follow them.
    unit *who = unit_at(state, (size_t)id - 1);
    if (who != NULL && who->id == id && who->presence != UNIT_CLEARED) {
        return who;
    }
    for (size_t i = 0; i < state->unit_count; i++) {
        if (state->units[i].id == id && state->units[i].presence != UNIT_CLEARED) {
            return &state->units[i];
        }
    }
    return NULL;
}

const unit *unit_deciding(const battle *state, int id) {
    const unit *who = unit_by_id(state, id);
    return who != NULL && (state->deciders & unit_bit(who)) != 0 ? who : NULL;
}

const unit *unit_after(const battle *state, const unit *previous) {
    const unit *next = NULL;
    for (size_t i = 0; i < state->unit_count; i++) {
        const unit *who = &state->units[i];
        if (who->presence != UNIT_CLEARED && (previous == NULL || who->id > previous->id) &&
            (next == NULL || who->id < next->id)) {
            next = who;
        }
    }
    return next;
}

size_t unit_find_skill(const unit *who, const skill_row *skill) {
    for (size_t i = 0; i < who->skill_count; i++) {
        if (who->skills[i].row == skill->head.index && known_is_at_hand(&who->skills[i])) {
            return i;
        }
    }
    return NOT_KNOWN;
}

static bag_entry *find_in_bag(const seat *owner, const item_row *item) {
    for (size_t i = 0; i < owner->bag_count; i++) {
        if (owner->bag[i].item == item) {
            return &owner->bag[i];
        }
    }
    return NULL;
}

bag_entry *unit_find_item(const battle *state, const unit *who, const item_row *item) {
    return who->seat != BATTLE_NO_SEAT ? find_in_bag(&state->seats[who->seat], item) : NULL;
}

int64_t thing_count_items(const battle *state, thing what, const item_row *item) {
    what = thing_or_holder(state, what);
    int own_seat = thing_seat(state, what);
    int64_t count = 0;
    for (size_t i = 0; i < state->seat_count; i++) {
        const seat *owner = &state->seats[i];
        bool counts = (int)i == own_seat || thing_kind_of(what) == THING_BATTLE ||
                      what == thing_make(THING_SIDE, (size_t)owner->setup->side);
        const bag_entry *entry = counts ? find_in_bag(owner, item) : NULL;
        count += entry != NULL ? entry->count : 0;
    }
    return count;
}

bool skill_has_option(const skill_row *row, int option) {
    for (size_t i = 0; row->aim == AIM_OPTION && i < row->options.count; i++) {
        if (row->options.at[i] == option) {
            return true;
        }
    }
    return false;
}
