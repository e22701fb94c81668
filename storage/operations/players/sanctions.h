// Operators' mutes and bans. An account is read with the ends of its own.
#pragma once

#include <stdint.h>

#include "storage/sql/batch.h"

#define SANCTION_FOREVER INT64_MAX

// These numbers are stored.
typedef enum sanction_kind {
    SANCTION_MUTE,
    SANCTION_BAN,
    SANCTION_KINDS,
} sanction_kind;

typedef struct storage_sanction {
    sanction_kind kind;
    const char *player;
    const char *reason;
    int64_t made_unix_ms;
    int64_t ends_unix_ms;
    const char *name; // The player's. Filled in by reads.
} storage_sanction;

typedef struct storage_sanctions {
    const storage_sanction *entries;
    size_t count;
    bool more;
} storage_sanctions;

// Replaces the player's sanction of that kind.
void storage_sanction_set(storage_batch *batch, const storage_sanction *sanction);
void storage_sanction_lift(storage_batch *batch, sanction_kind kind, const char *player);

// Reads those in force at `unix_ms`, by player, from the one after `after`. The result is a
// storage_sanctions.
void storage_sanctions_load(storage_batch *batch, sanction_kind kind, int64_t unix_ms,
                            const char *after, int64_t limit, storage_callback callback);
