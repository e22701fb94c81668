// Counts of values in buckets under 1% wide, for percentiles in fixed memory.
#pragma once

#include <stdint.h>

enum {
    BOTS_HISTOGRAM_PRECISION_BITS = 7,
    BOTS_HISTOGRAM_BUCKETS = (64 - BOTS_HISTOGRAM_PRECISION_BITS + 1)
                             << BOTS_HISTOGRAM_PRECISION_BITS,
};

// A zeroed histogram is empty.
typedef struct bots_histogram {
    uint64_t count;
    uint64_t greatest;
    uint64_t buckets[BOTS_HISTOGRAM_BUCKETS];
} bots_histogram;

void bots_histogram_add(bots_histogram *histogram, uint64_t value);

// The value that `per_mille` thousandths of the values do not exceed, never understated. 0 if
// empty.
uint64_t bots_histogram_percentile(const bots_histogram *histogram, unsigned per_mille);
