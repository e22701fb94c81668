#include "server/shell/pulse.h"

#include "base/attributes.h"
#include "server/shell/service.h"

enum {
    PERIOD_MS = 250,
    FEEDINGS_PER_WATCHDOG = 4,
};

static void on_timer(uv_timer_t *timer);

static void schedule(pulse *self) {
    uv_update_time(self->timer.loop);
    self->due_us = histogram_now_us() + self->period_ms * 1000;
    uv_timer_start(&self->timer, on_timer, (uint64_t)self->period_ms, 0);
}

static void on_timer(uv_timer_t *timer) {
    pulse *self = CONTAINER_OF(timer, pulse, timer);
    int64_t now_us = histogram_now_us();

    histogram_add(&self->lag, now_us > self->due_us ? now_us - self->due_us : 0, 1);
    if (self->watchdog_ms > 0 && now_us >= self->next_feeding_us) {
        self->next_feeding_us = now_us + self->watchdog_ms * 1000 / FEEDINGS_PER_WATCHDOG;
        service_tell_alive();
    }

    schedule(self);
    self->beat(self);
}

void pulse_start(pulse *self, uv_loop_t *loop, void (*beat)(pulse *self)) {
    self->beat = beat;
    self->watchdog_ms = service_watchdog_ms();

    int64_t feeding_ms = self->watchdog_ms / FEEDINGS_PER_WATCHDOG + 1;
    self->period_ms = self->watchdog_ms > 0 && feeding_ms < PERIOD_MS ? feeding_ms : PERIOD_MS;
    uv_timer_init(loop, &self->timer);
    schedule(self);
}

void pulse_stop(pulse *self) {
    uv_close((uv_handle_t *)&self->timer, NULL);
}
