#include "cli/bots/histogram.h"
#include <sys/param.h>

enum {
    BUCKETS_PER_DOUBLING = 1 << BOTS_HISTOGRAM_PRECISION_BITS,
    HIGHEST_BIT = 63,
    WHOLE = 1000,
};

static unsigned bucket_of(uint64_t value) {
    if (value < BUCKETS_PER_DOUBLING) {
        return (unsigned)value;
    }
    unsigned shift =
        (unsigned)(HIGHEST_BIT - __builtin_clzll(value)) - BOTS_HISTOGRAM_PRECISION_BITS;
    return shift * BUCKETS_PER_DOUBLING + (unsigned)(value >> shift);
}

static uint64_t top_of(unsigned bucket) {
    if (bucket < BUCKETS_PER_DOUBLING) {
        return bucket;
    }
    unsigned shift = bucket / BUCKETS_PER_DOUBLING - 1;
    uint64_t leading = BUCKETS_PER_DOUBLING + bucket % BUCKETS_PER_DOUBLING;
    return ((leading + 1) << shift) - 1;
}

void bots_histogram_add(bots_histogram *histogram, uint64_t value) {
    histogram->buckets[bucket_of(value)]++;
    histogram->count++;
    histogram->greatest = MAX(histogram->greatest, value);
}

uint64_t bots_histogram_percentile(const bots_histogram *histogram, unsigned per_mille) {
    uint64_t rank = (histogram->count * per_mille + WHOLE - 1) / WHOLE;
    uint64_t seen = 0;

    for (unsigned bucket = 0; bucket < BOTS_HISTOGRAM_BUCKETS; bucket++) {
        seen += histogram->buckets[bucket];
        if (seen >= rank) {
            return top_of(bucket) < histogram->greatest ? top_of(bucket) : histogram->greatest;
        }
    }
    return histogram->greatest;
}
