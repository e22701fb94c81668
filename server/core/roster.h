// A player's units and line-up. Records keep them as the stored JSON, which is small, and parse it
// when they are needed.
#pragma once

#include "base/json_read.h"
#include "server/core/players.h"

typedef struct roster {
    battle_builds units;
    const char **lineup; // Ids of some of the units, in order.
    size_t lineup_count;
} roster;

// Reads `units` and `lineup` from an object. Without a line-up, all of the units are in it.
MUST_USE bool roster_read(const cJSON *object, arena *pool, roster *owned, failure *why);

// Adds `units` and `lineup` to an open object.
void roster_write_members(buffer *out, const roster *owned);

roster roster_of(const struct player *player, arena *pool);
roster roster_of_starter(const battle_pack *pack, arena *pool);
void roster_store(struct core *core, struct player *player, const roster *owned);

// Returns NULL if the roster has no such unit.
const battle_build *roster_find(const roster *owned, const char *unit);
battle_builds roster_lineup(const roster *owned, arena *pool);

// The player as the rules see one.
battle_player roster_player(const struct core *core, const struct player *player,
                            const roster *owned);
