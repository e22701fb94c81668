// Finding any account by its name.
#pragma once

#include "storage/operations/players/sanctions.h"
#include "storage/operations/social/social.h"

typedef struct storage_namesake {
    storage_card card; // Without `in_party` or a battle.
    const char *folded_name;
    int64_t sanction_ends_unix_ms[SANCTION_KINDS]; // 0 for none.
} storage_namesake;

typedef struct storage_namesakes {
    const storage_namesake *entries; // By folded name, and then by id.
    size_t count;
    bool more;
} storage_namesakes;

typedef struct storage_name_search {
    const char *start; // Of the folded name.

    // The last entry of the page before; or `start` and an empty id.
    const char *after_name;
    const char *after_id;
    int64_t limit;
} storage_name_search;

// Reads only the page, through an index. The result is a storage_namesakes.
void storage_names_search(storage_batch *batch, const storage_name_search *search,
                          storage_callback callback);
