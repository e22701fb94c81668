// The other ways into an account: transfer codes, and links to a backend's identities.
#pragma once

#include "storage/operations/players/accounts.h"

#define STORAGE_RETIRED_TOKENS_MS (INT64_C(365) * 24 * 60 * 60 * 1000)

enum {
    STORAGE_TRANSFER_REPEAT_MS = 24 * 60 * 60 * 1000,
};

typedef struct storage_transfer_code {
    uint8_t digest[STORAGE_DIGEST_BYTES];      // Of the code alone.
    uint8_t used_digest[STORAGE_DIGEST_BYTES]; // With the key, by which one device may repeat it.
    int64_t unix_ms;
} storage_transfer_code;

// Replaces any earlier code.
void storage_transfer_code_set(storage_batch *batch, const char *player,
                               const storage_transfer_code *code);
void storage_transfer_code_revoke(storage_batch *batch, const char *player);

// The result of these two is the storage_account that the code opens, or NULL. The second uses the
// code up, and retires the account's tokens.
void storage_transfer_code_find(storage_batch *batch, const storage_transfer_code *code,
                                storage_callback callback);
void storage_transfer_code_use(storage_batch *batch, const storage_transfer_code *code,
                               storage_callback callback);

// The result is "transferred" or "deleted", if that is why the token does not work; or NULL.
void storage_retired_token_find(storage_batch *batch, const uint8_t digest[STORAGE_DIGEST_BYTES],
                                storage_callback callback);

typedef enum storage_link_verdict {
    STORAGE_LINKED, // Now, or already.
    STORAGE_LINK_SUBJECT_TAKEN,
    STORAGE_LINK_PLAYER_TAKEN,
} storage_link_verdict;

// The result is a storage_link_verdict.
void storage_link_add(storage_batch *batch, const char *subject, const char *player,
                      storage_callback callback);

// The result is the id of the player whom the subject is linked to, or NULL.
void storage_link_find(storage_batch *batch, const char *subject, storage_callback callback);

// The result is the subject that the player is linked to, or NULL.
void storage_link_find_subject(storage_batch *batch, const char *player, storage_callback callback);

// The result is the storage_account that tickets with this subject open, or NULL.
void storage_account_load_by_subject(storage_batch *batch, const char *subject,
                                     storage_callback callback);

// For tasks: revokes the player's tokens, and keeps the reason.
struct sql;
void credentials_retire_tokens(struct sql *db, const char *player, const char *reason,
                               int64_t unix_ms);
