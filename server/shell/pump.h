// Keeps the core running on a loop: ticks it when work is due, and carries its batches to the
// storage thread and back. Whatever queues while one batch is out becomes the next, which is all
// there is to group commit.
#pragma once

#include "server/core/core.h"
#include "server/shell/storage_thread.h"

typedef struct pump {
    struct core *core;
    storage_thread *thread;
    void (*drained)(struct pump *self);

    uv_prepare_t before_wait;
    uv_timer_t alarm;
    uv_idle_t busy;
    uint64_t alarm_ms;
} pump;

void pump_start(pump *self, uv_loop_t *loop, struct core *core, storage *store);

// Once no batch is left, stops and calls `drained`. The pump must last until the loop has run out.
void pump_drain(pump *self, void (*drained)(pump *self));
