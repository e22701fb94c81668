// Parties on the server: their requests, their pushes, their clocks and their storage.
#pragma once

#include "server/core/battles/battles.h"

typedef enum party_role {
    PARTY_ROLE_NONE,
    PARTY_ROLE_MEMBER,
    PARTY_ROLE_LEADER,
} party_role;

extern const core_part parties_part;

party_role parties_role(const struct core *core, const struct player *player);

// Lists who fights with the player, on side 0: their party in order of joining, offline members
// and companions included, or else the player alone. Returns how many.
size_t parties_entrants(struct core *core, struct player *player,
                        battle_entrant entrants[BATTLE_SEATS_MAX]);

size_t parties_count(const struct core *core);
