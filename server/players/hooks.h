// What the parts above hear of players.
#pragma once

#include "server/core/parts.h"

// After the reply. `was_online` means that the login replaced another connection.
DECLARE_HOOK(void, logged_in, struct core *core, struct player *player, bool was_online);
DECLARE_HOOK(void, went_offline, struct core *core, struct player *player);

// Their names, portraits, levels or line-ups are different.
DECLARE_HOOK(void, profiles_changed, struct core *core, struct player *const *players,
             size_t count);

// The node is cut off from the database, and every player is about to go offline through no fault
// of theirs. The game's clock stands still until it is back, which should be like a start.
DECLARE_HOOK(void, interrupted, struct core *core);
