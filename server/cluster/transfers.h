// Moving a party, or a player without one, to another node. All that must survive is in storage
// already, so a move is a small adoption: one commit gives the rows to the other node, which loads
// them. Until a player logs in there they count as online, and their pushes are kept for them.
#pragma once

#include "server/battles/battles.h"
#include "server/cluster/directory.h"

typedef enum transfer_verdict {
    TRANSFER_FREE,
    TRANSFER_BUSY,     // One of them is needed here for a moment, or is owed a reply.
    TRANSFER_FIGHTING, // A battle never moves from a node that is running.
} transfer_verdict;

extern const core_part transfers_part;

// Whether the player and their party could leave now.
transfer_verdict transfers_check(struct core *core, struct player *player);

// Stores what the parts hold for a player who is about to change nodes.
void transfers_save_transient(struct core *core, struct player *player);

// Sends off a player who is free to go, with the open LETTER_TRANSFER. Each connection is told to
// follow, except that of `stays` (or 0), which only loses its player.
void transfers_send(struct core *core, struct player *player, const storage_peer *destination,
                    session_id stays);

// Takes in what has come. `announced` says that those who were online have been told to follow.
void transfers_take_in(struct core *core, const storage_transfer *transfer, int64_t stamp,
                       bool announced);

letter_handler transfers_handle_fetch;
letter_handler transfers_handle_letter;
