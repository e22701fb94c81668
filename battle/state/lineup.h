// The line-up: the units in order of side, slot and id, and where their slots lie.
#pragma once

#include "battle/state/sets.h"

// Must follow any change to what the line-up's sets say of the unit.
void lineup_update(battle *state, const unit *who);
void lineup_put(battle *state, unit *who, size_t place);

// Must follow a unit's coming, or a change of slots.
void lineup_sort(battle *state);
void lineup_rebuild(battle *state);

int lineup_slot_count(const battle *state, int side);

// Where a slot lies. The bench, like any slot that the side lacks, is at the edge of the ground.
point lineup_slot_position(const battle *state, int side, int slot);
