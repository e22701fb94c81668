#include "server/core/social/chat_rates.h"

#include <stdio.h>
#include <stdlib.h>

#include "server/core/cluster/cluster.h"
#include "server/core/rate.h"
#include "server/core/social/zones.h"

enum {
    US_PER_MS = 1000,
    KEY_SIZE = 16 + 4 * ZONE_NAME_LENGTH_MAX, // A kind, and the longest name in UTF-8.
};

typedef struct chat_rate {
    UT_hash_handle hh;
    rate used;
    char key[];
} chat_rate;

static const rate_limit speaker_limit = {(int64_t)CHAT_INTERVAL_MS * US_PER_MS, CHAT_BURST};

static rate_limit limit_of(const struct core *core, chat_channel channel) {
    int64_t nodes =
        channel.on_every_node && core->cluster != NULL ? (int64_t)cluster_size(core) : 1;
    return (rate_limit){nodes * CHAT_CHANNEL_INTERVAL_MS * US_PER_MS,
                        (CHAT_CHANNEL_BURST + nodes - 1) / nodes};
}

// A speaker's rate is kept by id, so logging in again does not reset it.
static chat_channel speaker_of(const struct request *request) {
    return (chat_channel){.kind = "speaker", .name = request->player->id};
}

static chat_rate *find(const chat_rates *rates, chat_channel channel, char key[KEY_SIZE]) {
    (void)snprintf(key, KEY_SIZE, "%s %s", channel.kind, channel.name);
    chat_rate *found = NULL;
    HASH_FIND_STR(rates->recent, key, found);
    return found;
}

static int64_t wait_ms(const struct core *core, const chat_rates *rates, chat_channel channel,
                       rate_limit limit) {
    char key[KEY_SIZE];
    const chat_rate *found = find(rates, channel, key);
    return found != NULL ? rate_wait_ms(core, &found->used, limit) : 0;
}

bool chat_rates_check(const chat_rates *rates, const struct request *request,
                      chat_channel channel) {
    const struct core *core = request->core;
    int64_t speaker_ms = wait_ms(core, rates, speaker_of(request), speaker_limit);
    int64_t channel_ms = wait_ms(core, rates, channel, limit_of(core, channel));
    if (speaker_ms > 0) {
        reply_retry_later(request, "chat", speaker_ms, "You are chatting too fast. Wait a second.");
    } else if (channel_ms > 0) {
        reply_retry_later(request, "channel_busy", channel_ms,
                          "Too much is being said there. Try again shortly.");
    }
    return speaker_ms == 0 && channel_ms == 0;
}

static void forget_oldest(chat_rates *rates) {
    chat_rate *oldest = rates->recent;
    HASH_DEL(rates->recent, oldest);
    free(oldest);
}

static rate *obtain(chat_rates *rates, chat_channel channel) {
    char key[KEY_SIZE];
    chat_rate *found = find(rates, channel, key);
    if (found != NULL) {
        HASH_DEL(rates->recent, found);
    } else {
        size_t size = strlen(key) + 1;
        found = memory_new(1, sizeof *found + size);
        memcpy(found->key, key, size);
    }
    HASH_ADD_STR(rates->recent, key, found);
    return &found->used;
}

void chat_rates_charge(chat_rates *rates, const struct request *request, chat_channel channel,
                       size_t message_bytes) {
    const struct core *core = request->core;
    while (rates->recent != NULL && rate_is_rested(core, &rates->recent->used)) {
        forget_oldest(rates);
    }

    size_t units = (message_bytes + CHAT_CHANNEL_UNIT_BYTES - 1) / CHAT_CHANNEL_UNIT_BYTES;
    rate_charge(core, obtain(rates, speaker_of(request)), speaker_limit, 1);
    rate_charge(core, obtain(rates, channel), limit_of(core, channel), (int64_t)units);
}

void chat_rates_free(chat_rates *rates) {
    while (rates->recent != NULL) {
        forget_oldest(rates);
    }
}
