// The units and gear that players own: a row for each, which is read with its owner's account.
#pragma once

#include <stdint.h>

#include "storage/sql/batch.h"

typedef struct storage_instance {
    const char *id;
    int64_t number;
    const char *kind;
    bool is_gear;
    const char *body; // JSON
} storage_instance;

// Adds or replaces one. `reference` names its cause as the ledger does, and is kept from the first.
void storage_instance_put(storage_batch *batch, const char *player,
                          const storage_instance *instance, const char *reference);
void storage_instance_delete(storage_batch *batch, const char *player, const char *id);

// `lineup` is ids, parted by spaces; `made` the highest number that an instance has had.
void storage_collection_set(storage_batch *batch, const char *player, const char *lineup,
                            int64_t made);
