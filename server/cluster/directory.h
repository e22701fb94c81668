// Where players live. A player's home is the one node that has their record in memory, and so the
// only one that may change it. A node claims a player before it reads their account, and releases
// them when it forgets the record.
#pragma once

#include "server/cluster/mail.h"
#include "server/players/players.h"

typedef enum directory_search {
    DIRECTORY_FIND_BATTLE,
    DIRECTORY_FIND_PLAYER,
    DIRECTORY_CLAIM, // Takes a player who has no home.
    DIRECTORY_FETCH, // Also has one who lives elsewhere sent here, unless their party is fighting.
} directory_search;

typedef struct directory_found {
    const storage_peer *elsewhere; // NULL if it is here or nowhere.
    struct player *claimed;        // Their record, which may have nothing loaded; or NULL.
} directory_found;

extern const core_part directory_part;

// Waits out a transfer, or the adoption of a silent node. The waiter's result is a directory_found,
// or NULL if that takes too long. It is never called during this call.
void directory_seek(struct core *core, directory_search search, const char *id,
                    cluster_waiter waiter);

// Stamps order this node's claims, arrivals and departures.
int64_t directory_new_stamp(struct core *core);

letter_handler directory_handle_push;
