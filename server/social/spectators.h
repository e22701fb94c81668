// Watching live battles. A spectator has no seat, so the battle takes no request of theirs, and
// they are sent only the engine's view for spectators.
#pragma once

#include "server/core/requests.h"
#include "server/players/players.h"

enum {
    SPECTATORS_PER_BATTLE_MAX = 256,
};

extern const core_part spectators_part;

bool spectators_contain(const struct core *core, const struct player *player);

// Sends the player `watcher` away, if they are watching the battle of `fighter`.
void spectators_expel(struct core *core, const struct player *fighter, const char *watcher);

request_handler spectators_handle_watch;
request_handler spectators_handle_unwatch;
request_handler spectators_handle_allow;
