// A node that has not heard from the database for a lease may have been adopted, so its players
// must look for their battles elsewhere. It cannot tell whether the others are cut off too. It
// therefore keeps everything as it was, and waits for its players as after a restart.
#pragma once

#include "server/core/parts.h"

extern const core_part cutoff_part;

// An input of the core. Call it often while the batch that is out has had no answer for a lease.
// Every connection is closed at once and sent to another node, as are new ones until it commits.
void cutoff_send_everyone_on(struct core *core);
