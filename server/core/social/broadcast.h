// Delivers messages to the world or to a zone a slice at a time, so that battles go on meanwhile.
// Each is encoded once. Those that are waiting for one audience go out together, which costs each
// player one write for all of them. An audience hears its messages in the order of sending.
#pragma once

#include "server/core/timers.h"
#include "storage/social.h"

enum {
    BROADCAST_WAITING_MAX = 1024,
    BROADCAST_PASS_MESSAGES_MAX = 32,
    BROADCAST_SLICE_PLAYERS = 128,
};

typedef struct broadcaster broadcaster;

broadcaster *broadcaster_new(void);
void broadcaster_free(broadcaster *sender);

bool broadcaster_is_full(const broadcaster *sender);

// Copies its arguments. `zone` is NULL for the world, and `deaf` are the players to leave out.
void broadcaster_send(struct core *core, broadcaster *sender, const char *zone, slice text,
                      const storage_ids *deaf);
