// A party as its members see it.
#pragma once

#include "battle/roster.h"
#include "party/party.h"
#include "server/core/outbox.h"

outbox_message party_sync_message(struct core *core, const party *group);

// Returns NULL if the tables have no such companion.
const battle_companion *party_sync_companion(const struct core *core, const char *id);
