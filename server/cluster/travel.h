// Moving a party, or a player without one, to another node. All that must survive is in storage
// already, so a move is a small adoption: one commit gives the rows to the other node, which loads
// them. Until a traveller logs in there they count as online, and their pushes are kept for them.
#pragma once

#include "server/battles/battles.h"
#include "server/cluster/homes.h"

typedef enum travel_verdict {
    TRAVEL_FREE,
    TRAVEL_BUSY,     // One of them is needed here for a moment, or is owed a reply.
    TRAVEL_FIGHTING, // A battle never moves from a node that is running.
} travel_verdict;

extern const core_part travel_part;

// Lists the people of the player's party, or else the player alone. Returns how many.
size_t travel_companions(struct core *core, struct player *player,
                         struct player *people[BATTLE_SEATS_MAX]);
travel_verdict travel_check(struct core *core, struct player *player);

// Stores what the parts hold for a player who is about to change nodes.
void travel_pack_luggage(struct core *core, struct player *player);

// Sends off a player who is free to go, with the open LETTER_PARCEL. Each connection is told to
// follow, except that of `stays` (or 0), which only loses its player.
void travel_depart(struct core *core, struct player *player, const storage_peer *destination,
                   session_id stays);

// Takes in what has come. `announced` says that those who were online have been told to follow.
void travel_unpack(struct core *core, const storage_parcel *parcel, int64_t stamp, bool announced);

// Keeps a message for a player whose session is SESSION_TRAVELLING.
void travel_keep(struct core *core, const struct player *player, slice message);

letter_handler travel_handle_summons;
letter_handler travel_handle_parcel;
