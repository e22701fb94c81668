// Durations counted in fixed buckets, from half a millisecond to ten seconds.
#pragma once

#include <stdint.h>

enum {
    HISTOGRAM_BOUNDS = 14,
};

// A zeroed histogram is empty.
typedef struct histogram {
    uint64_t counts[HISTOGRAM_BOUNDS + 1]; // Each bucket's own. The last is beyond every bound.
    int64_t sum_us;
} histogram;

extern const int64_t histogram_bounds_us[HISTOGRAM_BOUNDS];

// A monotonic clock to take durations from.
int64_t histogram_now_us(void);

void histogram_add(histogram *self, int64_t duration_us, uint64_t times);
