// Mutes and bans: a muted player cannot chat, and a banned one cannot log in.
#pragma once

#include "server/core/requests.h"
#include "server/players/players.h"

bool sanctions_in_force(const struct core *core, const struct player *player, sanction_kind kind);

// Returns true if the player is under no such sanction, and otherwise refuses the request.
MUST_USE bool sanctions_check(const struct request *request, const struct player *player,
                              sanction_kind kind);

// Each stores the change. The player must have been adopted or be held. A ban also disconnects.
void sanctions_impose(struct core *core, struct player *player, const storage_sanction *sanction);
void sanctions_lift(struct core *core, struct player *player, sanction_kind kind);
