// Keeps the core running on a loop: ticks it when work is due, and carries its batches to the
// storage thread and back. Whatever queues while one batch is out becomes the next, which is all
// there is to group commit.
#pragma once

#include "server/api/calls/histogram.h"
#include "server/core/core.h"
#include "server/shell/pace.h"
#include "server/shell/storage_thread.h"

typedef struct pump {
    struct core *core;
    storage_thread *thread;
    void (*drained)(struct pump *self);

    uv_prepare_t before_wait;
    uv_check_t after_wait;
    uv_timer_t alarm;
    uv_idle_t busy;
    uint64_t alarm_ms;
    pace beats;
    uint64_t real_requests_seen;

    histogram commit_time;
    histogram turn_latency;
    int64_t submitted_us; // When the batch that is out went; 0 if none is.
    uint64_t steps_noted;
    buffer open_steps; // When the steps of the next batch were resolved...
    buffer out_steps;  // ...and those of the one that is out.
} pump;

// `beat_ms` is the longest beat of pace.h.
void pump_start(pump *self, uv_loop_t *loop, struct core *core, storage *store, int64_t beat_ms);

// Starts the clock of any steps that the latest input has resolved. The pump also looks by itself,
// but only at the end of the loop's turn.
void pump_note_steps(pump *self);

// Once no batch is left, stops and calls `drained`. The pump must last until the loop has run out.
void pump_drain(pump *self, void (*drained)(pump *self));
