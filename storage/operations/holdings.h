// All that any player owns or is fighting for, for checking that new tables still describe it.
#pragma once

#include "base/buffer.h"
#include "storage/sql/batch.h"

// A pack that live battles use, and the stages that they are on.
typedef struct storage_pack_in_play {
    slice source;
    const char *const *stages;
    size_t stage_count;
} storage_pack_in_play;

typedef struct storage_holdings {
    slice served_source;       // Of the pack that was served last.
    const char *const *assets; // With those that live battles have reserved.
    size_t asset_count;
    const char *const *builds; // Each different unit that anyone owns, as JSON.
    size_t build_count;
    const storage_pack_in_play *packs;
    size_t pack_count;
} storage_holdings;

// Reads every instance, so it does not belong on a serving connection. The result is a
// storage_holdings, which is empty if no pack has been served, or `pack_hash` names the last.
void storage_holdings_load(storage_batch *batch, const char *pack_hash, storage_callback callback);
