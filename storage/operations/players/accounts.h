// Players' accounts, their tokens, and the ledger of what they own.
#pragma once

#include <stdint.h>

#include "base/buffer.h"
#include "battle/pack.h"
#include "battle/variables.h"
#include "storage/operations/players/instances.h"
#include "storage/operations/players/sanctions.h"
#include "storage/sql/batch.h"

enum {
    STORAGE_DIGEST_BYTES = 32,
    STORAGE_TOKENS_MAX = 32, // Of those that expire, for one player.
};

// How one player's part in a battle ended.
typedef struct storage_history_entry {
    const char *battle;
    const char *stage;
    const char *outcome;
    const char *rewards; // JSON
    const char *spent;   // JSON
    int64_t rounds;
    int64_t ended_unix_ms;
    const char *rating; // JSON, or NULL. Filled in by reads.
} storage_history_entry;

typedef struct storage_account {
    const char *id;
    const char *name;
    const char *folded_name; // For writes: the name after text_fold.
    bool name_fixed;         // By a ticket.
    const char *portrait;
    int level;          // Set by a backend; 0 when it follows from experience.
    const char *lineup; // As in storage_collection_set.
    int64_t instances_made;

    // Filled in by reads.
    battle_amounts assets;
    const storage_instance *instances; // By number.
    size_t instance_count;
    variable_values variables;
    const storage_history_entry *unacknowledged;   // Their last battle, or NULL.
    int64_t sanction_ends_unix_ms[SANCTION_KINDS]; // 0 for none.
} storage_account;

typedef struct storage_token {
    uint8_t digest[STORAGE_DIGEST_BYTES];
    const char *player;
    int64_t expires_unix_ms; // 0 for never.
} storage_token;

// A player, a reference and a reason name one payment, which is made once however often it is
// asked.
typedef struct storage_payment {
    const char *player;
    const char *reference; // A battle's id, or another time-ordered id.
    const char *reason;
    battle_amounts amounts; // Negative for a charge.
    int64_t unix_ms;
} storage_payment;

typedef struct storage_history {
    const storage_history_entry *entries; // Newest first.
    size_t count;
    bool more;
} storage_history;

void storage_account_create(storage_batch *batch, const storage_account *account, int64_t unix_ms);

// Stores the name, portrait and level.
void storage_account_set_identity(storage_batch *batch, const storage_account *account);

// The result of these two is a storage_account, or NULL.
void storage_account_load(storage_batch *batch, const char *id, storage_callback callback);
void storage_account_load_by_token(storage_batch *batch, const uint8_t digest[STORAGE_DIGEST_BYTES],
                                   int64_t unix_ms, storage_callback callback);

// Beyond STORAGE_TOKENS_MAX, revokes those of the player's tokens that would expire first.
void storage_token_add(storage_batch *batch, const storage_token *token);
void storage_token_revoke(storage_batch *batch, const uint8_t digest[STORAGE_DIGEST_BYTES]);
void storage_tokens_revoke_all(storage_batch *batch, const char *player);

void storage_pay(storage_batch *batch, const storage_payment *payment);

void storage_history_add(storage_batch *batch, const char *player,
                         const storage_history_entry *entry);
void storage_history_acknowledge(storage_batch *batch, const char *player);

// Reads on from the battle `after`, or from the newest if that is NULL. The result is a
// storage_history, or NULL if `after` is not in this player's history.
void storage_history_load(storage_batch *batch, const char *player, const char *after,
                          int64_t limit, storage_callback callback);
