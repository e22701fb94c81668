// A disk in memory, beneath the real SQLite. What is written lies in a cache until it is synced, so
// it survives the death of the process but perhaps not a loss of power.
#pragma once

#include <sqlite3.h>

#include "tests/simulator/dice.h"

// Becomes SQLite's default file system, for the rest of the process.
void disk_install(void);

// Removes every file. None may be open.
void disk_erase(void);

// Lets this many more writes, syncs, truncations and deletions happen. The next one fails, and if
// the fault is `lasting` so do all after it, as if the process had died.
void disk_plan_fault(int operations, bool lasting);

// Withdraws the plan, and returns whether the fault has happened.
bool disk_mend(void);

// Loses each sector that was written and not synced, unless it has `kept_percent` of luck. No file
// may be open.
void disk_lose_power(dice *luck, int kept_percent);

// The connection that was opened last.
sqlite3 *disk_connection(void);
