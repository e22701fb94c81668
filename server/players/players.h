// The players who are in memory: those online, and those whom a party, a battle or another part
// holds. While a record exists it is the truth, and every change goes through it to storage.
#pragma once

#include <uthash.h>

#include "base/memory.h"
#include "battle/keeping.h"
#include "server/core/outbox.h"
#include "server/players/hooks.h"
#include "server/players/location.h"
#include "storage/operations/players/accounts.h"

// In place of the session of one who has come from another node, and has yet to log in here.
#define SESSION_IN_TRANSIT UINT64_MAX

// Other parts read this freely, and change it only through functions.
struct player {
    UT_hash_handle by_id;
    struct player *previous_unheld;
    struct player *next_unheld;
    uint64_t forget_after_batch;
    int holds;
    bool loaded;

    // See location.h.
    bool away;     // They do not live here, so this is only a copy to show.
    bool arriving; // From another node, until the hooks of their first login have run.
    int pins;      // While there are any, they are not sent to another node.
    int64_t stamp; // Of their latest claim, arrival or departure.

    session_id session; // 0 when offline.
    int64_t offline_since_ms;

    char *name;
    char *folded_name; // What searches compare.
    bool name_fixed;   // A ticket has set it.
    char *portrait;
    int fixed_level;
    keeping_collection collection; // See collection.h.
    battle_amount *assets;         // The stored balances, less what is in the bags of live battles.
    size_t asset_count;
    variable_value *variables; // In the order of their keys.
    size_t variable_count;
    int64_t sanction_ends_unix_ms[SANCTION_KINDS];

    struct battle_host *battle; // Or NULL.
    int seat;
    struct battle_receipt *receipt; // Of their last battle, until they acknowledge it.

    char id[];
};

// How a player's part in a battle ended, as one allocation.
typedef struct battle_receipt {
    char battle[CORE_ID_SIZE];
    bool is_rated;
    char message[]; // The battle_end_sync.
} battle_receipt;

extern const core_part players_part;

// These two return NULL if there is no such player in memory, or none online. A pointer is good
// until the present input ends, and for as long as the player is held.
struct player *players_find(const struct core *core, const char *id);
struct player *players_find_online(const struct core *core, const char *id);

// As players_find, but also finds the copy of one who is away.
struct player *players_find_copy(const struct core *core, const char *id);

// Returns the record of an account that storage has just read: the one in memory, if there is one.
// In a cluster it is a copy unless the player has been claimed.
struct player *players_adopt(struct core *core, const storage_account *account);

// Makes and stores an account with what a new player has. The id must be unused.
struct player *players_create(struct core *core, const char *id, const char *name,
                              const char *portrait);

// The same in two steps, for a request that may yet be refused. A draft takes the account's id,
// name, portrait and level. It is enrolled or discarded before any other change, in the same input.
// A deleted player's record is discarded too, and is then found no more.
struct player *players_draft(struct core *core, storage_account account);
void players_enroll(struct core *core, struct player *draft);
void players_discard(struct player *draft);

// For recovery: returns a held record at once, which has only its id until the `started` hook. In a
// cluster it came in the same transfer, or else is away and has only its id for good.
struct player *players_recover(struct core *core, const char *id);

// The same for one who has left a battle, and may have been deleted. It then has only its id.
struct player *players_recover_leaver(struct core *core, const char *id);

void players_hold(struct core *core, struct player *player);
void players_release(struct core *core, struct player *player);

// Gives the session to the player, whose earlier one is dismissed, and tells `logged_in`. `digest`
// is of the token that `logout` revokes. `transferred` is for a login by transfer code.
void players_log_in(struct core *core, struct player *player, session_id session,
                    const uint8_t digest[STORAGE_DIGEST_BYTES], bool transferred);

// Takes the player from their session, if they have one, without their going offline.
void players_detach(struct core *core, struct player *player);

// Does nothing if the player is NULL or offline. Reaches one who is on another node.
void players_send(struct core *core, const struct player *player, outbox_message message);

// Walks the players in memory: from NULL to the first, and from the last to NULL.
struct player *players_next(const struct core *core, const struct player *player);
size_t players_count(const struct core *core);

int players_level(const struct core *core, const struct player *player);

// Adds `id`, `name`, `level` and `portrait` to an open object; or writes them as an object.
void players_write_members(const struct core *core, buffer *out, const struct player *player);
void players_write(const struct core *core, buffer *out, const char *key,
                   const struct player *player);

// For wallet.c: changes a balance, in memory only.
void players_add_asset(struct player *player, const char *asset, int64_t count);

// Each stores the change, and leaves it to the caller to tell `profiles_changed` after its reply.
// NULL keeps a name or portrait as it is.
void players_set_identity(struct core *core, struct player *player, const char *name,
                          const char *portrait, int fixed_level);
void players_fix_name(struct core *core, struct player *player);

// Replaces the receipt, in memory only, with one for this entry; or with none.
void players_set_receipt(struct player *player, const storage_history_entry *entry);

// Adds a rating's change, as JSON, to the receipt of that battle, if they still have it.
void players_rate_receipt(struct player *player, const char *battle_id, const char *rating);

// Sends the receipt. `rating` may be NULL; else storage gives it in the open batch.
void players_send_receipt(struct core *core, const struct player *player,
                          const char *const *rating);
