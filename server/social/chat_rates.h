// How much may be said: by one player, and in one channel by all of its speakers together. The
// second bounds what any number of speakers can cost a listener.
#pragma once

#include "server/core/rate.h"
#include "server/core/requests.h"

enum {
    CHAT_BURST = 5,
    CHAT_INTERVAL_MS = 1000,

    // A message counts against its channel once for each CHAT_CHANNEL_UNIT_BYTES that it begins.
    CHAT_CHANNEL_BURST = 40,
    CHAT_CHANNEL_INTERVAL_MS = 50,
    CHAT_CHANNEL_UNIT_BYTES = 512,
};

typedef struct chat_channel {
    const char *kind;
    const char *name;   // Of the zone, the party or a whisper's recipient. Otherwise empty.
    bool on_every_node; // In a cluster each node then has an equal part of its rate.
} chat_channel;

// Returns false, having refused the request, if its sender or the channel has had too much.
MUST_USE bool chat_rates_check(rate_table *rates, const struct request *request,
                               chat_channel channel);
void chat_rates_charge(rate_table *rates, const struct request *request, chat_channel channel,
                       size_t message_bytes);
