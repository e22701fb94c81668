// All that any player owns, for checking that new tables still describe it.
#pragma once

#include "storage/batch.h"

typedef struct storage_holdings {
    const char *const *assets; // With those that live battles have reserved.
    size_t asset_count;
    const char *const *builds; // Each different unit of any roster, as JSON.
    size_t build_count;
} storage_holdings;

// Reads every roster, so it does not belong on a serving connection. The result is a
// storage_holdings, which is empty if `pack_hash` names the pack that was served last.
void storage_holdings_load(storage_batch *batch, const char *pack_hash, storage_callback callback);
