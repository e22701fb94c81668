#include "server/core/rate.h"

#include <stdlib.h>
#include <uthash.h>

#include "base/memory.h"

enum {
    US_PER_MS = 1000,
};

typedef struct rate_entry {
    UT_hash_handle hh;
    rate used;
    char key[];
} rate_entry;

// The host's clock, since a client's pace does not stop with the game's.
static int64_t now_us(const struct core *core) {
    return core->platform.monotonic_ms(core->platform.context) * US_PER_MS;
}

int64_t rate_wait_ms(const struct core *core, const rate *used, rate_limit limit) {
    if (core->settings.rate_limit == 0) {
        return 0;
    }

    int64_t wait_us = used->spent_until_us - now_us(core) - limit.interval_us * (limit.burst - 1);
    return wait_us > 0 ? (wait_us + US_PER_MS - 1) / US_PER_MS : 0;
}

void rate_charge(const struct core *core, rate *used, rate_limit limit, int64_t uses) {
    if (core->settings.rate_limit != 0) {
        int64_t now = now_us(core);
        used->spent_until_us =
            (used->spent_until_us > now ? used->spent_until_us : now) + limit.interval_us * uses;
    }
}

void rate_exhaust(const struct core *core, rate *used, rate_limit limit) {
    *used = (rate){0};
    rate_charge(core, used, limit, limit.burst);
}

bool rate_take(const struct core *core, rate *used, rate_limit limit) {
    if (rate_wait_ms(core, used, limit) > 0) {
        return false;
    }
    rate_charge(core, used, limit, 1);
    return true;
}

bool rate_is_rested(const struct core *core, const rate *used) {
    return used->spent_until_us <= now_us(core);
}

static void forget_oldest(rate_table *table) {
    rate_entry *oldest = table->entries;
    HASH_DELETE(hh, table->entries, oldest);
    free(oldest);
}

rate *rate_table_find(const struct core *core, rate_table *table, slice key) {
    rate_entry *entry = NULL;
    HASH_FIND(hh, table->entries, key.data, key.length, entry);
    if (entry != NULL) {
        HASH_DELETE(hh, table->entries, entry);
    } else {
        entry = memory_new(1, sizeof *entry + key.length);
        memcpy(entry->key, key.data, key.length);
    }
    while (table->entries != NULL && rate_is_rested(core, &table->entries->used)) {
        forget_oldest(table);
    }
    HASH_ADD_KEYPTR(hh, table->entries, entry->key, key.length, entry);
    return &entry->used;
}

void rate_table_free(rate_table *table) {
    while (table->entries != NULL) {
        forget_oldest(table);
    }
}
