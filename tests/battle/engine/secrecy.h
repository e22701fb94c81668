// Checks that no view gives away the order of a draw pile, or an opponent's hand.
#pragma once

#include "battle/record.h"

// Each of these returns what is given away, or NULL.

const char *secrecy_check_events(const battle *state, battle_record events);

// Rearranges what is hidden in `twin`, a copy of the battle, and looks for any difference in states
// and prompts.
const char *secrecy_check_twin(const battle *state, battle *twin, battle_workspace *work);
