// Deleting what has outlived its retention, a little at a time.
#pragma once

#include <stdint.h>

#include "storage/batch.h"

typedef struct storage_retention {
    int64_t replays_before_unix_ms; // Battles that ended earlier lose their steps...
    int64_t results_before_unix_ms; // ...and their place in the feed, like older keys.
    int64_t unix_ms;                // Tokens that have expired go too.
} storage_retention;

// Deletes a bounded share of what is too old. The result is not NULL if there may be more.
void storage_prune(storage_batch *batch, const storage_retention *retention,
                   storage_callback callback);
