// Pays what ended seasons owe, and tells the players. Only a player's home pays them, in the commit
// that marks their standing as paid; one who lives nowhere is first given a home.
#pragma once

#include "server/core/parts.h"

extern const core_part payouts_part;

typedef void payouts_done(struct core *core, bool made_progress);

// Does one slice, and calls back in a later input. The next must wait for that, since a read that
// overtook this slice's writes would pay twice.
void payouts_run_slice(struct core *core, bool with_homeless, payouts_done *done);

// Between slices: lets go of the players who were brought into memory for the next.
void payouts_rest(struct core *core);
