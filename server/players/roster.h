// A player's units and line-up. Records keep them as the stored JSON, which is small, and parse it
// when they are needed.
#pragma once

#include "base/json_read.h"
#include "server/players/players.h"

#define ROSTER_EMPTY "{\"units\":[]}"

typedef struct roster {
    battle_builds units;
    const char **lineup; // Ids of some of the units, in order.
    size_t lineup_count;
    bool damaged; // The stored one did not parse. This one is empty, and must not replace it.
} roster;

// Reads `units` and `lineup` from an object. Without a line-up, all of the units are in it.
MUST_USE bool roster_read(const cJSON *object, arena *pool, roster *owned, failure *why);

// Replaces the line-up with a list of ids, each of a unit in the roster.
MUST_USE bool roster_read_lineup(const cJSON *object, const char *key, arena *pool, roster *owned,
                                 failure *why);

// Returns the stored form.
const char *roster_text(const roster *owned, arena *pool);

// Adds `units` and `lineup` to an open object.
void roster_write_members(buffer *out, const roster *owned);

roster roster_of(const struct player *player, arena *pool);
roster roster_of_starter(const battle_pack *pack, arena *pool);

// Returns NULL if the roster has no such unit.
const battle_build *roster_find(const roster *owned, const char *unit);

// Returns the unit's build to change, adding the unit if the roster lacks it.
battle_build *roster_edit(roster *owned, const char *unit, arena *pool);
battle_builds roster_lineup(const roster *owned, arena *pool);

// Holds the line-up to tables that may have changed since it was set: the first units that they
// still have room for stay in it. If no hero does, the first that is owned steps in. The result is
// not for storing, so that looser tables bring the rest back.
void roster_fit_lineup(roster *owned, const battle_pack *pack, arena *pool);

// Who fights: the fitted line-up, without the skill levels and gear that the tables no longer
// allow; or the starter units if nobody is left.
battle_builds roster_playable_lineup(const roster *owned, const battle_pack *pack, arena *pool);

// The player as the rules see one.
battle_player roster_player(const struct core *core, const struct player *player,
                            const roster *owned);
