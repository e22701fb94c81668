// Loading the tables that the server plays by. These functions block, are safe on any thread, and
// append what is wrong to `report`, one problem a line.
#pragma once

#include "base/buffer.h"
#include "base/log.h"
#include "battle/pack.h"
#include "storage/storage.h"

typedef struct game_source {
    const char *folder; // NULL for the sample game.
    const char *encoding;
    bool test_rows;
    bool allow_removals;
} game_source;

// Returns NULL on failure. Otherwise, what it appends are warnings.
battle_pack *game_compile(const game_source *source, buffer *report);

// The tables that were served last. Returns NULL on failure; and, reporting nothing, if the
// database has none.
battle_pack *game_load_served(storage *store, buffer *report);

// Logs each line of a report.
void game_log_report(log_level level, const char *report);
