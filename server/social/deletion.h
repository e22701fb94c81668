// Deleting an account: its player leaves all that they are in, and is erased from what is stored.
#pragma once

#include "server/players/players.h"

extern const core_part deletion_part;

// Deletes the account of a player who lives here and is not in transit, and dismisses them with
// this reason. `done`, which may be zero, is called with no result once nothing more can be written
// for them. A long history, or a live battle, is erased later.
void deletion_begin(struct core *core, struct player *player, goodbye_reason reason,
                    storage_callback done);

// An account has been deleted on this node. The function is for one that was on another.
DECLARE_HOOK(void, account_deleted, struct core *core, const char *id);
void deletion_forget(struct core *core, const char *id);

request_handler deletion_handle_request;
