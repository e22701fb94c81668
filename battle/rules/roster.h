// What a unit has from its owner's build, which may be NULL.
#pragma once

#include "battle/formula/evaluate.h"

bool roster_is_ownable(const unit_row *row);
int roster_level(const battle_build *build, int owner_level);
int roster_skill_level(const battle_build *build, const skill_row *skill);
fixed roster_base_stat(const unit_row *row, const battle_build *build, const stat_row *stat,
                       const profile *known);
