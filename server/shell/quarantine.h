// Keeps one battle from killing the server again and again. If the process crashes while it works
// on a battle, that battle's id is left in a file, and the next start aborts it. A kill from
// outside runs no handler, and so blames nobody.
#pragma once

#include "server/core/core.h"

// Returns the ids that earlier crashes left in the data folder, to release with free().
char *quarantine_read(const char *folder);

// Handles fatal signals from now on, for this core. Call it on the core's thread.
void quarantine_watch(const char *folder, const struct core *core);
void quarantine_unwatch(void);

// Removes the file, once the aborts have been committed.
void quarantine_clear(void);
