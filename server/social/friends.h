// Friendship, blocking, and telling friends who comes and goes.
#pragma once

#include "server/core/requests.h"

extern const core_part friends_part;

// Tells the friends of a player who is about to be deleted that they are friends no more.
void friends_take_leave(struct core *core, struct player *player);

request_handler friends_handle_add;
request_handler friends_handle_remove;
request_handler friends_handle_block;

// Takes back the invitation, challenge and recruit notice that the sender has before the target.
void friends_withdraw_approaches(struct core *core, const char *sender, const char *target);

// That has been done both ways, as far as this node holds them.
DECLARE_HOOK(void, player_blocked, struct core *core, const char *blocker, const char *blocked);
