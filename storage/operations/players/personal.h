// All that the database holds about a player, as one list that deletion and export both go by.
#pragma once

#include "storage/sql/sql.h"

// Each statement takes the player's id as ?1. tests/server/accounts fails unless every table of the
// schema is either here or among `impersonal_tables`.
typedef struct personal_table {
    const char *name;
    const char *erase;  // NULL if it grows with a history, so that deletion.c erases it in slices.
    const char *export; // Gives a JSON object for each row. NULL if none is the player's to see.
} personal_table;

// Both end with a zeroed entry.
extern const personal_table personal_tables[];
extern const char *const impersonal_tables[];

// The ledger's entries that are not a battle's, in the very words of its index by player.
#define NOT_OF_A_BATTLE                                                                            \
    " reason <> 'entry' AND reason <> 'used' AND reason <> 'reward' AND reason <> 'refund' "
#define PERSONAL_ENTRIES " player = ?1 AND" NOT_OF_A_BATTLE

// For tasks: runs every `erase`.
void personal_erase(sql *db, const char *player);

// The result is a string of JSON members, a list for each table that has an `export`; or NULL if
// there is no such player.
void storage_personal_export(storage_batch *batch, const char *player, storage_callback callback);
