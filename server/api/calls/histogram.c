#include "server/api/calls/histogram.h"

#include <uv.h>

const int64_t histogram_bounds_us[HISTOGRAM_BOUNDS] = {
    500,    1000,   2500,   5000,    10000,   25000,   50000,
    100000, 250000, 500000, 1000000, 2500000, 5000000, 10000000,
};

int64_t histogram_now_us(void) {
    return (int64_t)(uv_hrtime() / 1000);
}

void histogram_add(histogram *self, int64_t duration_us, uint64_t times) {
    int bucket = 0;
    while (bucket < HISTOGRAM_BOUNDS && duration_us > histogram_bounds_us[bucket]) {
        bucket++;
    }

    self->counts[bucket] += times;
    self->sum_us += duration_us * (int64_t)times;
}
