// A player's instances and line-up, in memory and in storage. Each instance stays the JSON that is
// stored until it is needed, so a login or a battle reads only those that it shows or fields.
#pragma once

#include "server/players/players.h"

enum {
    COLLECTION_PAGE_BYTES = 32 * 1024, // A page ends with the instance that passes this.
};

// For players.c. An account that is filled in from changes uses their pool.
void collection_fill(keeping_collection *owned, const storage_account *account);
void collection_free(keeping_collection *owned);
void collection_fill_account(storage_account *account, const keeping_changes *changes);
const char *collection_lineup_text(keeping_ids lineup, arena *pool);
void collection_store_all(struct core *core, const struct player *player, const char *reference);

// For changes.c.
void collection_apply(struct core *core, struct player *player, const char *reference,
                      const keeping_changes *changes);

// Writes an instance as an entry of an open list.
void collection_write_instance(buffer *out, const keeping_changes *view,
                               const keeping_instance *instance);

typedef struct collection_page {
    int64_t after;    // The number of the last instance that is not wanted.
    size_t limit;     // Of instances.
    size_t bytes;     // It ends with the instance that passes this.
    keeping_ids also; // Units to list even if they come after it, within half as many bytes again.
    const char *next; // The key of its cursor.
} collection_page;

// Adds to an open object `units`, `pieces` if there are any, and the cursor if there are more.
void collection_write_page(buffer *out, const keeping_changes *view, collection_page page);
