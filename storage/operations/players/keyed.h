// Requests that a backend names with an idempotency key, so that a repeat has no further effect.
#pragma once

#include "storage/operations/players/accounts.h"

typedef struct storage_key {
    const char *name;
    slice digest;        // Of the request.
    const char *subject; // The id of what it made.
    int64_t unix_ms;
} storage_key;

// The result is a storage_key, or NULL.
void storage_key_load(storage_batch *batch, const char *name, storage_callback callback);

// The name must be unused: a second use fails the batch, and so undoes what the request made.
void storage_key_add(storage_batch *batch, const storage_key *key);
