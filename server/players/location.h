// Where players live. On a lone node everyone lives here, and nobody hears these hooks. In a
// cluster a player's home is the one node whose record of them is the truth; any other has only a
// copy, which is `away`.
#pragma once

#include "server/core/requests.h"
#include "storage/operations/players/accounts.h"

// Whether an account that was just read may be adopted here.
bool players_is_here(const struct core *core, const char *id);

// Sends a message to the player, on whichever node they are online.
void players_send_to_id(struct core *core, const char *id, outbox_message message);

// For a handler that has passed its checks, before it changes anything. Returns true, and the
// handler only returns, if the sender is away: they are then brought here, and it runs again.
MUST_USE bool players_send_for(struct request *request);

// Returns a copy with only a name, portrait and level, of one who was away a moment ago; or NULL if
// they have since been claimed but not yet read. The second takes what players_write wrote.
struct player *players_stand_in(struct core *core, const storage_account *card);
struct player *players_read_stand_in(struct core *core, const cJSON *card);

// These two make this node a player's home, and end that. Stamps order them: claiming returns NULL
// if the player has been sent away since.
struct player *players_claim(struct core *core, const char *id, int64_t stamp);
void players_send_away(struct core *core, struct player *player, int64_t stamp);

// Lives inside its owner, until `done` is given the player's record, which may have nothing loaded;
// or NULL if they live elsewhere.
typedef struct player_claim {
    void (*done)(struct player_claim *claim, struct player *claimed);
} player_claim;

// Makes this node the home of a player who has none. False means that there is no need to.
DECLARE_HOOK(bool, claims_player, struct core *core, const char *id, player_claim *claim);

// The cluster listens to these. A guest is about to be made; a record is about to leave memory; a
// player's zone has changed, or their battle has ended.
DECLARE_HOOK(void, making_guest, struct core *core, const char *id);
DECLARE_HOOK(void, forgetting, struct core *core, const struct player *player);
DECLARE_HOOK(void, whereabouts_changed, struct core *core, struct player *player);

// A message is for one who is away; for one who is on their way here.
DECLARE_HOOK(void, send_elsewhere, struct core *core, const char *id, outbox_message message);
DECLARE_HOOK(void, keep_for_arrival, struct core *core, const struct player *player, slice message);

// A login asks this before it trusts an account. True means that the listener has taken the request
// over, and starts it again once the player's home is known.
DECLARE_HOOK(bool, seeks_home, struct core *core, struct request *login, const char *id,
             bool has_account);

// For the login of one who is away. The first follows its reply. The second has their home store
// what their ticket says, and then starts the login again.
DECLARE_HOOK(void, send_home, struct core *core, const struct request *login);
DECLARE_HOOK(void, send_identity_home, struct core *core, struct request *login, const char *id,
             const cJSON *claims);

// The cluster tells the rest. One who counts as online has come from another node, after their
// party and battle; one has gone to another, where whatever they are sent will follow them.
DECLARE_HOOK(void, arrived, struct core *core, struct player *player, const char *zone);
DECLARE_HOOK(void, departed, struct core *core, struct player *player);

// What a part keeps of a player in memory only follows them to another node as members of an open
// object. It is restored after all who move with them have arrived, perhaps by another release.
DECLARE_HOOK(void, save_transient, struct core *core, struct player *player, buffer *transient);
DECLARE_HOOK(void, restore_transient, struct core *core, struct player *player,
             const cJSON *transient);
