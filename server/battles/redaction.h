// Taking a deleted player out of the battles that they were in. Their seat stays, with another name
// and id and without its nicknames. The engine hashes none of those, so a replay still verifies.
#pragma once

#include "server/battles/battles.h"
#include "storage/operations/players/deletion.h"

#define REDACTED_NAME "Deleted player"

storage_redactor redaction_of_stored;

// Takes the player's name and nicknames out of this node's live battles, where they may have left a
// seat or have a stand-in. Returns whether there was any.
bool redaction_of_live(struct core *core, const char *player);
