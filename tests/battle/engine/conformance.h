// Holds records to the declarations of battle/kinds.h, in every view at once. A misfit fails the
// test.
#pragma once

#include "battle/record.h"

void conformance_check_events(battle_record events);

// `part` is that of a state, a prompt or totals.
void conformance_check(battle_kind part, battle_record record);
