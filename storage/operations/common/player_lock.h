// What keeps a deletion and another node's writes apart. Private to storage/.
#pragma once

#include "storage/sql/sql.h"

// On PostgreSQL, lets one node at a time delete this account or store a row that names it. Without
// it, a node that is not the player's home could add a row that their deletion never sees.
static inline void player_lock(storage_batch *batch, const char *player) {
    sql_queue_lock(batch, "players", player);
}
