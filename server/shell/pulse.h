// A few beats a second on the loop. They measure its lag and feed systemd's watchdog, which thus
// ends a process whose loop hangs, but not one that is only waiting for a slow disk.
#pragma once

#include <uv.h>

#include "server/api/calls/histogram.h"

typedef struct pulse {
    histogram lag;

    void (*beat)(struct pulse *self);
    uv_timer_t timer;
    int64_t period_ms;
    int64_t due_us;
    int64_t watchdog_ms;
    int64_t next_feeding_us;
} pulse;

void pulse_start(pulse *self, uv_loop_t *loop, void (*beat)(pulse *self));

// The pulse must last until the loop has run out.
void pulse_stop(pulse *self);
