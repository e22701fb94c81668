// This node among the others: its lease, who they are, and adopting those that have gone.
//
// A player lives on one node at a time, with their party and battle (directory.h). Nodes write to
// each other through the database (mail.h), send parties to each other (transfers.h), and run
// requests for each other (forwarding.h). A lone node runs none of these parts.
#pragma once

#include "server/core/requests.h"
#include "storage/operations/cluster.h"

// Hears, once, how something that involves other nodes came out. The result lives for the call.
typedef struct cluster_waiter {
    void (*done)(struct core *core, const struct cluster_waiter *waiter, const void *result);
    session_id session;
    void *context;
} cluster_waiter;

extern const core_part cluster_part;

// Totals since the start.
typedef struct cluster_counters {
    uint64_t letters;   // To other nodes.
    uint64_t adoptions; // Of other nodes.
} cluster_counters;

cluster_counters *cluster_counted(const struct core *core);

// Where the other nodes send clients to reach this one; `web` may be empty. Before it is ready.
void cluster_advertise(struct core *core, const char *tcp, const char *web);

// As request_await.
cluster_waiter cluster_await(struct request *request, request_continuation *next);

// Returns the node as of the latest survey, until the present input ends. NULL if it has resigned,
// has been silent for too long to send anyone there, or is not yet known.
const storage_peer *cluster_find_peer(struct core *core, int64_t node);

// Says `goodbye moved`; or `shutdown` if that node has fallen silent, since any node will know
// more.
void cluster_send_to(struct core *core, session_id session, int64_t node);

// Whether the node has stopped or been adopted.
bool cluster_has_left(const struct core *core, int64_t node);

// The open node that looks after a name, such as a queue's: this one, if there is no other. Nodes
// agree on it once their surveys do, and few names change hands when one comes or goes.
int64_t cluster_coordinator(const struct core *core, const char *name);

// Any other node that was open at the latest survey, by chance; or NULL.
const storage_peer *cluster_any_peer(struct core *core);

// Brings the next survey forward.
void cluster_survey_soon(struct core *core);
