// Deleting an account. It ends in one commit, and the player is then erased from past battles a
// slice at a time.
#pragma once

#include "base/memory.h"
#include "storage/operations/battles/battles.h"

// Part of what is stored of a battle that a deleted player was in. Any slice may be missing.
typedef struct storage_redaction {
    const char *player;
    bool keeps_id; // The battle is live, and its players still know the seat by that.
    slice setup;
    slice terms;
    slice result;
    storage_step *steps; // With only their events and definitions.
    size_t step_count;
} storage_redaction;

// Replaces each of those slices and events with one in `pool` that is without the player, or with
// a zeroed one if it need not change. It runs on the storage thread.
typedef void storage_redactor(storage_redaction *stored, arena *pool);

typedef struct storage_erasing {
    bool more;  // Another slice has work to do now.
    bool waits; // For a live battle's end.
} storage_erasing;

// Deletes the account, if there is one, and runs the first slice. The result is a storage_erasing.
void storage_account_delete(storage_batch *batch, const char *player, int64_t unix_ms,
                            storage_redactor *redact, storage_callback callback);

// Runs a slice for whichever accounts need one. The result is a storage_erasing.
void storage_deletions_continue(storage_batch *batch, storage_redactor *redact,
                                storage_callback callback);

// The result is not NULL if an account with this id has been deleted, and is still being erased.
void storage_deletion_find(storage_batch *batch, const char *player, storage_callback callback);

// Notes that the battle names the player, though it will not be in their history.
void storage_unlisted_battle_add(storage_batch *batch, const char *player, const char *battle);

// Guests who have no history, friend, link, transfer code, sanction or grant.
typedef struct storage_unused_guests {
    const char *const *ids;
    size_t count;
    const char *next; // The id to read on after, or NULL.
} storage_unused_guests;

// Looks at up to `limit` guests after an id, for those made before a time. The result is a
// storage_unused_guests.
void storage_unused_guests_load(storage_batch *batch, const char *after, int64_t limit,
                                int64_t before_unix_ms, storage_callback callback);
