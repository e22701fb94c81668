// Parties, each stored whole in the form that party_encode writes.
#pragma once

#include "base/buffer.h"
#include "storage/sql/batch.h"

typedef struct storage_party {
    const char *id;
    slice state;
} storage_party;

typedef struct storage_parties {
    const storage_party *entries;
    size_t count;
} storage_parties;

void storage_party_save(storage_batch *batch, const storage_party *record);
void storage_party_delete(storage_batch *batch, const char *id);

// The result is a storage_parties.
void storage_parties_load(storage_batch *batch, storage_callback callback);
