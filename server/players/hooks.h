// What the parts above hear of players.
#pragma once

#include "server/core/parts.h"

struct cJSON;
struct storage_transfer;

// After the reply. `was_online` means that the login replaced another connection.
DECLARE_HOOK(void, logged_in, struct core *core, struct player *player, bool was_online);
DECLARE_HOOK(void, went_offline, struct core *core, struct player *player);

// Their names, portraits, levels or line-ups are different.
DECLARE_HOOK(void, profiles_changed, struct core *core, struct player *const *players,
             size_t count);

// The node is cut off from the database, and every player is about to go offline through no fault
// of theirs. The game's clock stands still until it is back, which should be like a start.
DECLARE_HOOK(void, interrupted, struct core *core);

// In a cluster, parties and battles are not recovered at the start but come in transfers, whose
// players are in memory by now. `arrived` follows for those who count as online.
DECLARE_HOOK(void, adopt, struct core *core, const struct storage_transfer *transfer);
DECLARE_HOOK(void, arrived, struct core *core, struct player *player, const char *zone);

// What the part keeps of a player in memory only follows them to another node as members of an open
// object. It is unpacked after their whole transfer has arrived, perhaps by another release.
DECLARE_HOOK(void, save_transient, struct core *core, struct player *player, buffer *transient);
DECLARE_HOOK(void, restore_transient, struct core *core, struct player *player,
             const struct cJSON *transient);

// They live on another node now, where whatever they are sent will follow them.
DECLARE_HOOK(void, departed, struct core *core, struct player *player);
