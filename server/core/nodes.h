// All that the kernel, and any part, may ask about the other nodes of a cluster. On a lone node
// nobody listens, and each question has the plain answer that is given here.
#pragma once

#include "server/core/parts.h"

DECLARE_HOOK(bool, world_is_shared, const struct core *core);
DECLARE_HOOK(size_t, node_count, const struct core *core);
DECLARE_HOOK(bool, coordinates, const struct core *core, const char *name);

// Whether other nodes use the database too, so that not all in it is this node's.
static inline bool nodes_share_world(const struct core *core) {
    return PARTS_ASK(world_is_shared, false, core);
}

// How many are answering, this one included.
static inline size_t nodes_count(const struct core *core) {
    return PARTS_ASK(node_count, 1, core);
}

// Whether this is the one node that looks after a name, such as a queue's.
static inline bool nodes_is_coordinator(const struct core *core, const char *name) {
    return PARTS_ASK(coordinates, true, core, name);
}

// Whether another node may have taken this one's players. If so, no message leaves until a commit
// has proved otherwise.
DECLARE_HOOK(bool, lease_is_in_doubt, const struct core *core);

// A batch goes to storage; it has committed, and its messages are about to leave.
DECLARE_HOOK(void, batch_taken, struct core *core, bool writes);
DECLARE_HOOK(void, batch_committed, struct core *core);

// Asked by core_stop. True means that the core plays on until what is queued has committed.
DECLARE_HOOK(bool, delays_stop, struct core *core);
