// Finds a unit's skills: in its piles, behind a formula's value, and in its commands.
#pragma once

#include "battle/state/things.h"

static inline thing skills_thing_at(const unit *who, size_t place) {
    return thing_of_skill(who, place, who->skills[place].row);
}

// The row of a skill, or of the tree that it is a step of. NULL for any other thing.
const skill_row *skills_root_row(const battle *state, thing skill);

// The number that tells clients one like skill from another, or 0 where none is needed.
static inline int skills_instance(const battle *state, thing skill) {
    size_t place = state->room.instances ? thing_known_index(skill) : NOT_KNOWN;
    return place != NOT_KNOWN ? (int)place + 1 : 0;
}

// The place of the skill at hand that has this row and instance, or NOT_KNOWN. With an instance of
// 0, it is the first of that row.
size_t skills_find_instance(const unit *who, const skill_row *row, int instance);

// Whether the skill was its user's own, and has since left its hand or been revoked.
static inline bool skills_is_out_of_reach(const battle *state, thing skill) {
    const known_skill *known = state->room.instances ? thing_known(state, skill) : NULL;
    return known != NULL && !known_is_at_hand(known);
}

size_t skills_count_pile(const unit *who, skill_pile pile);

// The hand in the order in which it was filled; another pile from the top.
void skills_list_pile(const unit *who, skill_pile pile, group *found);

// Whether an effect has given this command, so that its unit does not choose.
static inline bool intent_is_imposed(const intent *plan) {
    return plan->by == BATTLE_BY_TRIGGER && plan->skill != NOTHING;
}
