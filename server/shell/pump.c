#include "server/shell/pump.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/log.h"
#include "server/battles/battles.h"
#include "server/core/parts.h"
#include "server/core/sessions.h"

typedef struct step_mark {
    int64_t resolved_us;
    uint64_t count;
} step_mark;

void pump_note_steps(pump *self) {
    uint64_t steps = battles_counted(self->core)->turns;

    if (steps != self->steps_noted) {
        step_mark mark = {histogram_now_us(), steps - self->steps_noted};
        buffer_append(&self->open_steps, &mark, sizeof mark);
        self->steps_noted = steps;
    }
}

static void measure_commit(pump *self, const storage_batch *batch) {
    int64_t now_us = histogram_now_us();
    if (storage_batch_writes(batch)) {
        histogram_add(&self->commit_time, now_us - self->submitted_us, 1);
    }
    self->submitted_us = 0;

    for (size_t at = 0; at < self->out_steps.length; at += sizeof(step_mark)) {
        step_mark mark;
        memcpy(&mark, self->out_steps.data + at, sizeof mark);
        histogram_add(&self->turn_latency, now_us - mark.resolved_us, mark.count);
    }
    self->out_steps.length = 0;
}

static void submit(pump *self, storage_batch *batch) {
    buffer emptied = self->out_steps;
    self->out_steps = self->open_steps;
    self->open_steps = emptied;

    self->submitted_us = histogram_now_us();
    storage_thread_submit(self->thread, batch);
}

static void on_batch_finished(void *context, storage_batch *batch, const failure *why) {
    pump *self = context;
    if (why != NULL) {
        // Memory is now ahead of the database. Only a fresh start from the database is safe.
        log_error("a commit failed, so the server exits without confirming it: %s", why->message);
        _Exit(EXIT_FAILURE);
    }

    measure_commit(self, batch);
    core_batch_committed(self->core, batch);
}

static void on_alarm(uv_timer_t *alarm) {
    core_tick(CONTAINER_OF(alarm, pump, alarm)->core);
}

static void on_busy(uv_idle_t *busy) {
    core_tick(CONTAINER_OF(busy, pump, busy)->core);
}

// Work that is due now runs from an idle handle, since a 0 ms timer would starve the sockets.
static void set_alarm(pump *self) {
    int64_t wait_ms = core_wait_ms(self->core);
    if (wait_ms == 0) {
        uv_idle_start(&self->busy, on_busy);
        return;
    }
    uv_idle_stop(&self->busy);
    if (wait_ms == CORE_NEVER) {
        return;
    }

    // An alarm that rings early is harmless, so it is only ever moved forward.
    uv_update_time(self->alarm.loop);
    uint64_t due_ms = uv_now(self->alarm.loop) + (uint64_t)wait_ms;
    if (!uv_is_active((uv_handle_t *)&self->alarm) || due_ms < self->alarm_ms) {
        self->alarm_ms = due_ms;
        uv_timer_start(&self->alarm, on_alarm, (uint64_t)wait_ms, 0);
    }
}

static void stop(pump *self) {
    log_gather(false);
    storage_thread_stop(self->thread);
    uv_close((uv_handle_t *)&self->before_wait, NULL);
    uv_close((uv_handle_t *)&self->after_wait, NULL);
    uv_close((uv_handle_t *)&self->alarm, NULL);
    uv_close((uv_handle_t *)&self->busy, NULL);
    buffer_free(&self->open_steps);
    buffer_free(&self->out_steps);
    self->drained(self);
}

// Returns whether it did. Sockets then have their turn before any batch goes.
static bool rest(pump *self) {
    bool batch_is_out = self->submitted_us != 0;
    pace_load load = {
        .connections = sessions_count(self->core),
        .pressing =
            batch_is_out || core_wait_ms(self->core) == 0 || core_waits_for_batch(self->core),
        .batch_waits = !batch_is_out && !core_is_settled(self->core),
        .was_asked = self->core->counters.real_requests != self->real_requests_seen,
    };
    self->real_requests_seen = self->core->counters.real_requests;

    int64_t rest_us = pace_rest_us(&self->beats, histogram_now_us(), load);
    if (rest_us == 0) {
        return false;
    }

    usleep((useconds_t)rest_us);
    uv_update_time(self->alarm.loop);
    set_alarm(self);
    if (load.batch_waits) {
        uv_idle_start(&self->busy, on_busy);
    }
    return true;
}

static void on_before_wait(uv_prepare_t *before_wait) {
    pump *self = CONTAINER_OF(before_wait, pump, before_wait);
    if (self->drained != NULL && core_is_settled(self->core)) {
        stop(self);
        return;
    }

    log_flush();
    pump_note_steps(self);
    if (!rest(self)) {
        storage_batch *batch = core_take_batch(self->core);
        if (batch != NULL) {
            submit(self, batch);
        }
        set_alarm(self);
    }
    core_begin_poll(self->core);
}

static void on_after_wait(uv_check_t *after_wait) {
    core_end_poll(CONTAINER_OF(after_wait, pump, after_wait)->core);
}

void pump_start(pump *self, uv_loop_t *loop, struct core *core, storage *store, int64_t beat_ms) {
    self->core = core;
    self->beats.longest_us = beat_ms * 1000;
    self->steps_noted = battles_counted(core)->turns;
    self->thread = storage_thread_start(loop, store, on_batch_finished, self);

    uv_timer_init(loop, &self->alarm);
    uv_idle_init(loop, &self->busy);
    uv_prepare_init(loop, &self->before_wait);
    uv_prepare_start(&self->before_wait, on_before_wait);
    uv_check_init(loop, &self->after_wait);
    uv_check_start(&self->after_wait, on_after_wait);
    log_gather(true);
}

void pump_drain(pump *self, void (*drained)(pump *self)) {
    self->drained = drained;
}
