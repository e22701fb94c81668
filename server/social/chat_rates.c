#include "server/social/chat_rates.h"

#include <stdio.h>

#include "server/core/nodes.h"
#include "server/social/audiences/zones.h"

enum {
    US_PER_MS = 1000,
    KEY_SIZE = 16 + 4 * ZONE_NAME_LENGTH_MAX, // A kind, and the longest name in UTF-8.
};

static const rate_limit speaker_limit = {(int64_t)CHAT_INTERVAL_MS * US_PER_MS, CHAT_BURST};

static rate_limit limit_of(const struct core *core, chat_channel channel) {
    int64_t nodes = channel.on_every_node ? (int64_t)nodes_count(core) : 1;
    return (rate_limit){nodes * CHAT_CHANNEL_INTERVAL_MS * US_PER_MS,
                        (CHAT_CHANNEL_BURST + nodes - 1) / nodes};
}

// A speaker's rate is kept by id, so logging in again does not reset it.
static chat_channel speaker_of(const struct request *request) {
    return (chat_channel){.kind = "speaker", .name = request->player->id};
}

// Good until the next call.
static rate *rate_of(const struct core *core, rate_table *rates, chat_channel channel) {
    char key[KEY_SIZE];
    (void)snprintf(key, sizeof key, "%s %s", channel.kind, channel.name);
    return rate_table_find(core, rates, slice_of(key));
}

bool chat_rates_check(rate_table *rates, const struct request *request, chat_channel channel) {
    const struct core *core = request->core;
    int64_t speaker_ms =
        rate_wait_ms(core, rate_of(core, rates, speaker_of(request)), speaker_limit);
    int64_t channel_ms = rate_wait_ms(core, rate_of(core, rates, channel), limit_of(core, channel));
    if (speaker_ms > 0) {
        reply_retry_later(request, "chat", speaker_ms, "You are chatting too fast. Wait a second.");
    } else if (channel_ms > 0) {
        reply_retry_later(request, "channel_busy", channel_ms,
                          "Too much is being said there. Try again shortly.");
    }
    return speaker_ms == 0 && channel_ms == 0;
}

void chat_rates_charge(rate_table *rates, const struct request *request, chat_channel channel,
                       size_t message_bytes) {
    const struct core *core = request->core;
    size_t units = (message_bytes + CHAT_CHANNEL_UNIT_BYTES - 1) / CHAT_CHANNEL_UNIT_BYTES;
    rate_charge(core, rate_of(core, rates, speaker_of(request)), speaker_limit, 1);
    rate_charge(core, rate_of(core, rates, channel), limit_of(core, channel), (int64_t)units);
}
