// Requests that a backend names with an idempotency key, so that a repeat has no further effect.
#pragma once

#include "storage/operations/accounts.h"

typedef struct storage_key {
    const char *name;
    slice digest;        // Of the request.
    const char *subject; // The id of what it made.
    int64_t unix_ms;
} storage_key;

typedef enum storage_grant_verdict {
    STORAGE_GRANT_PAID,
    STORAGE_GRANT_KEY_USED,
    STORAGE_GRANT_NO_PLAYER,
    STORAGE_GRANT_OVERFLOWS,
} storage_grant_verdict;

typedef struct storage_grant {
    storage_grant_verdict verdict;
    const storage_key *earlier; // If the key is used.
    const char *asset;          // The one that would overflow.
} storage_grant;

// The result is a storage_key, or NULL.
void storage_key_load(storage_batch *batch, const char *name, storage_callback callback);

// The name must be unused: a second use fails the batch, and so undoes what the request made.
void storage_key_add(storage_batch *batch, const storage_key *key);

// Uses up the key and pays the player, with its subject as the reference; or does neither. No
// balance may pass `balance_max`. The result is a storage_grant.
void storage_grant_pay(storage_batch *batch, const storage_key *key, const char *player,
                       battle_amounts amounts, int64_t balance_max, storage_callback callback);
