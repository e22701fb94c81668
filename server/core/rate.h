// A limit on how often something happens, with room for a burst (the generic cell rate algorithm).
#pragma once

#include "server/core/parts.h"

// A zeroed rate has its whole burst.
typedef struct rate {
    int64_t spent_until_us;
} rate;

typedef struct rate_limit {
    int64_t interval_us; // The time that one use takes to come back.
    int64_t burst;
} rate_limit;

// Takes one use, or returns false. Always true when the settings turn limits off.
MUST_USE bool rate_take(const struct core *core, rate *used, rate_limit limit);

// How long until rate_take would succeed: 0 if it would now.
int64_t rate_wait_ms(const struct core *core, const rate *used, rate_limit limit);

// Takes uses whether or not any are left, for something that has happened anyway.
void rate_charge(const struct core *core, rate *used, rate_limit limit, int64_t uses);

// Takes all that is left of the burst, so that the next use must wait a whole interval.
void rate_exhaust(const struct core *core, rate *used, rate_limit limit);

// Whether the whole burst is back, so that the record may be forgotten.
bool rate_is_rested(const struct core *core, const rate *used);

// Rates by key, such as a player or an address. A zeroed table is empty.
typedef struct rate_table {
    struct rate_entry *entries; // Least recently used first.
} rate_table;

// Returns the key's rate, which is good until the next call. Forgets others that are rested.
rate *rate_table_find(const struct core *core, rate_table *table, slice key);
void rate_table_free(rate_table *table);
