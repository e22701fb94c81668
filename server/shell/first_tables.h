// Which tables a server starts with: its folder's, or those that the database says were served
// last.
#pragma once

#include "server/shell/game.h"

typedef struct first_tables {
    storage *store;
    battle_pack *pack;
    bool stored;         // The pack is the database's, and must not be stored again.
    bool folder_refused; // As by a failed reload.
} first_tables;

// Opens the database and chooses. The stored tables win if the folder is refused, so that a mistake
// in it cannot keep a crashed server down; and in a cluster that is running, so that an older
// folder cannot take it back. The caller owns what is in `chosen`, which on failure is at most the
// store.
MUST_USE bool first_tables_choose(const game_source *source, storage_options database,
                                  first_tables *chosen, failure *why);
