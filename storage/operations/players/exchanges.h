// The exchanges that players have made lately, each under the key that its client chose.
#pragma once

#include <stdint.h>

#include "base/buffer.h"
#include "storage/sql/batch.h"

#define STORAGE_EXCHANGE_KEPT_MS (INT64_C(7) * 24 * 60 * 60 * 1000) // While a server runs.

typedef struct storage_exchange {
    const char *player;
    const char *key;
    slice digest; // Of the request.
    slice result; // JSON.
    const char *reference;
    int64_t moved; // The sizes of its entries in the ledger, summed.
    int64_t unix_ms;
} storage_exchange;

// The result is a storage_exchange with only its digest and result, or NULL.
void storage_exchange_load(storage_batch *batch, const char *player, const char *key,
                           storage_callback callback);

// The key must be unused: a second use fails the batch, and so undoes the exchange.
void storage_exchange_add(storage_batch *batch, const storage_exchange *made);
