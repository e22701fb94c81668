// Delivers messages to the world or to a zone a slice at a time, so that battles go on meanwhile.
// Each is encoded once. Those that are waiting for one audience go out together, which costs each
// player one write for all of them. An audience hears its messages in the order of sending.
#pragma once

#include "server/core/timers.h"
#include "server/social/audiences/heard.h"
#include "server/social/audiences/rooms.h"
#include "storage/operations/social/social.h"

enum {
    BROADCAST_WAITING_MAX = 1024,
    BROADCAST_PASS_MESSAGES_MAX = 32,
    BROADCAST_SLICE_PLAYERS = 128,

    // A connection with this much on its way misses what may be shed: an eighth of a second at
    // 1 Mbit/s.
    BROADCAST_SHED_BYTES = 16 * 1024,
};

// Tells everyone of new tables.
extern const core_part broadcasts_part;

// How many deliveries have been left out because the connection was behind.
uint64_t broadcasts_shed(const struct core *core);

typedef struct broadcaster broadcaster;

// A zeroed audience is everyone online.
typedef struct broadcast_audience {
    const char *zone;   // Or NULL for the world.
    storage_ids deaf;   // Left out.
    const room *absent; // Also left out, as it is at delivery. It must outlive the broadcaster.
    bool may_shed;      // So are players whose connections are behind.
    heard_id line;      // If it is chat, whoever is sent it is noted here.
} broadcast_audience;

broadcaster *broadcaster_new(void);
void broadcaster_free(broadcaster *sender);

bool broadcaster_is_full(const broadcaster *sender);

// Copies the text, the zone and the deaf.
void broadcaster_send(struct core *core, broadcaster *sender, broadcast_audience audience,
                      slice text);
