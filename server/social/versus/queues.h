// Matchmaking on the server: who waits in which of the tables' queues, and the battles that come of
// it. Everyone who waits is online and at peace, in the party that queued; else they all leave.
#pragma once

#include "server/core/requests.h"
#include "server/social/versus/teams.h"

enum {
    QUEUES_SEARCH_DELAY_MS = 100,     // After an arrival, so that one search serves many.
    QUEUES_SEARCH_INTERVAL_MS = 1000, // While anyone waits.
    QUEUES_LOCAL_WAIT_MS = 1000,      // In a cluster, before a party moves to find a match.
};

extern const core_part queues_part;

// Asks that a party go to the node that looks after its queue. Returns whether it has gone.
DECLARE_HOOK(bool, moves_to_coordinator, struct core *core, const char *queue_id,
             struct player *leader);

// Players, not parties.
size_t queues_waiting(const struct core *core, const char *queue_id);

// Queues a party that teams_check_ready has passed, and tells its members. One that is in this
// queue already keeps its place, and one that is in another moves.
void queues_join(struct core *core, const battle_queue *row, const struct player *leader,
                 const teams *members, int rating);

// Takes the player's whole party out of its queue, if it is in one, and tells its members why.
void queues_withdraw(struct core *core, const struct player *player, const char *reason);

// The id of the queue that the player waits in, or NULL.
const char *queues_of(const struct core *core, const struct player *player);

request_handler queues_handle_list;
request_handler queues_handle_join;
request_handler queues_handle_leave;
