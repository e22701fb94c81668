// What is going on now: who is online, and the live battles.
#pragma once

#include "server/api/calls/call.h"
#include "server/players/players.h"

// Adds a player as operators see them to an open object.
void live_write_player(const struct core *core, buffer *out, const struct player *player);

call_handler live_handle_players;
call_handler live_handle_watch;
