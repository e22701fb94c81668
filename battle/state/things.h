// Finds what a battle holds: things, and the units, statuses and numbers behind them.
#pragma once

#include "battle/state/resources.h"

enum {
    THING_KIND_SHIFT = 28,
    THING_UNIT_SHIFT = 21,
    THING_KNOWN_SHIFT = 16,
    THING_SIDE_SHIFT = 8,
    THING_KNOWN_MASK = 31,
    THING_KNOWN_BIT_5 = 27,
    THING_KNOWN_BIT_6 = 31,
};

static inline thing thing_make(thing_kind kind, size_t index) {
    return (thing)kind << THING_KIND_SHIFT | (thing)index;
}

static inline thing_kind thing_kind_of(thing what) {
    thing_kind kind = (thing_kind)(what >> THING_KIND_SHIFT);
    return kind == THING_LATER_SKILL ? THING_SKILL : kind;
}

static inline size_t thing_index(thing what) {
    return what & ((1U << THING_KIND_SHIFT) - 1);
}

static inline thing thing_of_unit(const unit *who) {
    return who != NULL ? thing_make(THING_UNIT, who->index) : NOTHING;
}

static inline thing thing_of_status(const battle *state, const status *held) {
    return thing_make(THING_STATUS, (size_t)(held - state->statuses));
}

static inline thing thing_of_slot(int side, int slot) {
    return thing_make(THING_SLOT, (size_t)side << THING_SIDE_SHIFT | (size_t)slot);
}

// `known` is the place among the unit's skills that gives its level and cooldown, which for a step
// of a tree is the root's.
//
// Stored snapshots and hashes hold five bits of place, where 31 is NOT_KNOWN. So the places from 31
// on are written one higher, with a sixth bit above the unit and a seventh in the kind.
static inline thing thing_of_skill(const unit *who, size_t known, size_t row) {
    size_t user_and_row = (size_t)who->index << THING_UNIT_SHIFT | row;
    if (known < THING_KNOWN_MASK) {
        return thing_make(THING_SKILL, user_and_row | known << THING_KNOWN_SHIFT);
    }
    size_t code = known == NOT_KNOWN ? THING_KNOWN_MASK : known + 1;
    return thing_make(code >> 6 != 0 ? THING_LATER_SKILL : THING_SKILL,
                      user_and_row | (code & THING_KNOWN_MASK) << THING_KNOWN_SHIFT |
                          (code >> 5 & 1) << THING_KNOWN_BIT_5);
}

static inline size_t thing_known_index(thing skill) {
    size_t code = skill >> THING_KNOWN_SHIFT & THING_KNOWN_MASK;
    if ((skill & (1U << THING_KNOWN_BIT_5 | 1U << THING_KNOWN_BIT_6)) == 0) {
        return code == THING_KNOWN_MASK ? NOT_KNOWN : code;
    }
    return (code | (skill >> THING_KNOWN_BIT_5 & 1) << 5 | (skill >> THING_KNOWN_BIT_6) << 6) - 1;
}

static inline size_t thing_user_index(thing skill) {
    return skill >> THING_UNIT_SHIFT & (BATTLE_UNITS_MAX - 1);
}

static inline int thing_slot_side(thing slot) {
    return (int)(slot >> THING_SIDE_SHIFT & 1);
}

static inline int thing_slot_number(thing slot) {
    return (uint8_t)slot;
}

// NOTHING for a wall or a gap.
static inline thing thing_of_square(int square) {
    return square >= 0 ? thing_make(THING_SQUARE, (size_t)square) : NOTHING;
}

// Its number; negative for any other kind of thing.
static inline int thing_as_square(const battle *state, thing what) {
    thing index = what - thing_make(THING_SQUARE, 0);
    return index < (thing)state->stage->layout.square_count ? (int)index : GRID_GAP;
}

// Of a thing that is a square.
static inline point thing_square_centre(const battle *state, thing square) {
    return grid_centre(grid_spot_of(state->stage, (int)thing_index(square)));
}

// NULL past the last.
static inline unit *unit_at(const battle *state, size_t index) {
    return index < state->unit_count ? &state->units[index] : NULL;
}

// These two give NULL for any other kind of thing.

static inline unit *thing_as_unit(const battle *state, thing what) {
    return unit_at(state, what - thing_make(THING_UNIT, 0));
}

static inline status *thing_as_status(const battle *state, thing what) {
    size_t index = what - thing_make(THING_STATUS, 0);
    return index < state->status_count ? &state->statuses[index] : NULL;
}

static inline const skill_row *thing_skill_row(const battle *state, thing what) {
    return thing_kind_of(what) == THING_SKILL ? pack_row(state->pack, TABLE_SKILLS, (uint16_t)what)
                                              : NULL;
}

// Of a thing that is a skill.
static inline unit *thing_user(const battle *state, thing skill) {
    return unit_at(state, thing_user_index(skill));
}

// Whoever holds a slot, alive or not; or NULL.
unit *unit_in_slot(const battle *state, int side, int slot);

// The living unit that stands on a square; NULL for none, or for any other kind of thing.
unit *unit_on_square(const battle *state, thing square);

// A status's holder, or else the thing itself. A status is never held by another.
static inline thing thing_or_holder(const battle *state, thing what) {
    const status *held = thing_as_status(state, what);
    return held != NULL ? held->holder : what;
}

// A skill's user, the occupant of a slot or square, or the unit behind a status's holder; or NULL.
unit *thing_unit_behind(const battle *state, thing what);

// The next three find what a thing stands for: a slot or square its occupant, a skill its user, a
// status its holder, and a unit its seat and side. They give BATTLE_NO_SEAT, NULL and NO_SIDE for
// none.

int thing_seat(const battle *state, thing what);

static inline unit *thing_unit(const battle *state, thing what) {
    unit *itself = thing_as_unit(state, what);
    return itself != NULL ? itself : thing_unit_behind(state, what);
}

int thing_side(const battle *state, thing what);

static inline known_skill *thing_known(const battle *state, thing skill) {
    bool is_skill = thing_kind_of(skill) == THING_SKILL &&
                    (uint16_t)skill < state->pack->tables[TABLE_SKILLS].count;
    unit *who = is_skill ? thing_user(state, skill) : NULL;
    size_t index = thing_known_index(skill);
    return who != NULL && index < who->skill_count ? &who->skills[index] : NULL;
}

static inline int thing_level(const battle *state, thing what) {
    if (thing_kind_of(what) == THING_SKILL) {
        const known_skill *known = thing_known(state, what);
        return known != NULL ? known->level : 1;
    }
    if (thing_kind_of(what) == THING_SEAT && thing_seat(state, what) != BATTLE_NO_SEAT) {
        return state->seats[thing_index(what)].setup->level;
    }
    const unit *who = thing_unit(state, what);
    return who != NULL ? who->level : 0;
}

// The thing itself, or for one that means nothing once the stack is empty, its unit.
thing thing_lasting(const battle *state, thing what);

// Whether a unit is the holder, or is in the slot, square, seat, side or battle that is.
bool thing_covers(const battle *state, thing holder, const unit *who);

// The one of this scope that a thing stands for, or NOTHING.
thing thing_in_scope(const battle *state, thing what, resource_scope scope);

// The resources of a thing that thing_in_scope gave, or NULL.
fixed *thing_values(const battle *state, thing holder);

static inline bool status_has_clock(const status *held) {
    return !held->ended && (held->timed || held->row->on_tick.count > 0);
}

// Whether it is a slot or a square, which stands for whoever is there at the time.
static inline bool thing_is_place(thing what) {
    return thing_kind_of(what) == THING_SLOT || thing_kind_of(what) == THING_SQUARE;
}

// Whether its `lasts_while` can turn false while no status changes and no unit comes or goes.
static inline bool status_may_lapse(const status *held) {
    const formula *lasts = held->row->lasts_while;
    return lasts != NULL && ((lasts->flags & FORMULA_RESTLESS) != 0 ||
                             thing_is_place(held->holder) || thing_is_place(held->source));
}

static inline fixed *status_values(const battle *state, const status *held) {
    size_t stride = state->resources[SCOPE_STATUS].width;
    return state->status_values + (size_t)(held - state->statuses) * stride;
}

static inline trigger_limit *status_limits(const battle *state, const status *held) {
    return state->status_limits + (size_t)(held - state->statuses) * state->pack->status_limits;
}

static inline fixed *unit_skill_values(const battle *state, const unit *who, size_t known) {
    return who->skill_values + known * state->resources[SCOPE_SKILL].width;
}

static inline uint64_t unit_bit(const unit *who) {
    return UINT64_C(1) << who->index;
}

static inline bool unit_is(const unit *who, restriction what) {
    return (who->restrictions >> what & 1) != 0;
}

// Alive and in a slot.
static inline bool unit_stands(const unit *who) {
    return who != NULL && who->alive && who->slot != BENCH;
}

static inline bool unit_is_busy(const unit *who) {
    return who->cast.action != 0;
}

// Whether its player chooses for it.
static inline bool unit_obeys(const unit *who) {
    return who->commanded && !unit_is(who, NO_COMMAND);
}

// Whether it chooses ahead of its turn, for all to see.
static inline bool unit_shows_intent(const unit *who) {
    return who->shows_intent && !who->commanded;
}

// What it has chosen and has yet to begin. That has no skill if there is nothing.
static inline intent *unit_pending(battle *state, const unit *who) {
    bool is_due = state->actor == thing_of_unit(who) && state->plan.skill != NOTHING;
    return is_due ? &state->plan : &state->units[who->index].chosen;
}

static inline bool object_is_field(const object *flying) {
    return flying->effect->kind == EFFECT_FIELD;
}

// A unit that has not been cleared away, or NULL.
unit *unit_by_id(const battle *state, int id);

// The same, if it has a choice to make.
const unit *unit_deciding(const battle *state, int id);

// Goes through those units by id, from NULL to NULL.
const unit *unit_after(const battle *state, const unit *previous);

// Whether its unit can use it: it is in no pile, or in the hand.
static inline bool known_is_at_hand(const known_skill *known) {
    return known->pile < PILE_DRAW;
}

// The place of the first such skill that the unit has at hand, or NOT_KNOWN.
size_t unit_find_skill(const unit *who, const skill_row *skill);

// The entry of the unit's seat, or NULL.
bag_entry *unit_find_item(const battle *state, const unit *who, const item_row *item);

// How many of an item are in the bag of the thing's player; for a side or the battle, in all of
// its.
int64_t thing_count_items(const battle *state, thing what, const item_row *item);

bool skill_has_option(const skill_row *row, int option);

static inline bool resource_is_hp(const resource_row *row) {
    return row->scope == SCOPE_UNIT && row->slot == UNIT_HP;
}
