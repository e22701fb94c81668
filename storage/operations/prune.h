// Deleting what has outlived its retention, a little at a time.
#pragma once

#include <stdint.h>

#include "storage/sql/batch.h"

typedef struct storage_retention {
    int64_t unix_ms;
    int64_t elapsed_ms; // On a steady clock, since this server's last turn to prune.

    // How long a server must have run since a thing was stored. 0 keeps it for ever.
    int64_t replays_ms;
    int64_t results_ms; // For the feed, and for idempotency keys.
    int64_t tokens_ms;  // The life of those that expire.
    int64_t reports_ms;
} storage_retention;

// Deletes a bounded share of what is too old. The result is not NULL if there may be more.
void storage_prune(storage_batch *batch, const storage_retention *retention,
                   storage_callback callback);
