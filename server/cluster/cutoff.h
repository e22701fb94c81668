// A node that has not heard from the database for a lease may have been adopted, so its players
// must look for their battles elsewhere. It cannot tell whether the others are cut off too. It
// therefore keeps everything as it was, and waits for its players as after a restart.
#pragma once

#include "server/core/parts.h"

// As core_cut_off.
void cutoff_send_everyone_on(struct core *core);

// For every commit, before its messages leave: it shows that the node was not adopted.
void cutoff_end(struct core *core);
