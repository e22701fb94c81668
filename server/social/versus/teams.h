// Who fights whom in a battle between players.
#pragma once

#include "server/battles/battles.h"

// Both sides of a battle, or one party on its way to one. A zeroed list is empty.
typedef struct teams {
    battle_entrant entrants[BATTLE_SEATS_MAX];
    size_t count;
    bool challenge; // It then costs and pays nothing, unless its stage has stakes.
} teams;

// Adds the leader's party, or a player who has none. Fails if it is larger than `seats`.
MUST_USE bool teams_add_party(struct core *core, teams *list, struct player *leader, int side,
                              int seats, refusal *refused);

// Adds companions from the tables, which must have one.
void teams_add_companions(const struct core *core, teams *list, int side, int count);

// Whether every player is online, at peace, and able to enter the stage. A stand-in passes.
MUST_USE bool teams_check_ready(struct core *core, const teams *list, const battle_stage *stage,
                                refusal *refused);

// As battles_prepare. `queue` is the one that matched them, or NULL.
struct battle_host *teams_prepare(struct core *core, const teams *list, const battle_stage *stage,
                                  const battle_queue *queue, refusal *refused);
