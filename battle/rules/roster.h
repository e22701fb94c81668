// What a unit has from its owner's build, which may be NULL.
#pragma once

#include "battle/formula/evaluate.h"

bool roster_is_ownable(const unit_row *row);
int roster_level(const battle_build *build, int owner_level);
int roster_skill_level(const battle_build *build, const skill_row *skill);
bool roster_has_learned(const battle_build *build, const char *skill);

// Rolls the value of each stat in `rolls` that the build has none for, into `rolled`, and returns
// how many those are. `known` has the dice.
size_t roster_roll(row_map rolls, const battle_build *build, const profile *known,
                   battle_stat_value rolled[PACK_ROLLS_MAX]);

// Before modifiers, with the rolled values of its gear.
fixed roster_base_stat(const unit_row *row, const battle_build *build, const stat_row *stat,
                       const profile *known);
