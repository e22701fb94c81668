#include "server/shell/pace.h"

enum {
    // Few connections seldom speak together, so waiting for more would be delay and no saving.
    CONNECTIONS_MIN = 500,
    BEAT_US_PER_CONNECTION = 1,

    // With nothing but heartbeats for this long, nobody is waiting for anything.
    DROWSY_AFTER_US = 1000 * 1000,
    DROWSY_FACTOR = 10,
};

static void begin_beat(pace *self, int64_t start_us, size_t connections) {
    int64_t length_us =
        connections >= CONNECTIONS_MIN ? (int64_t)connections * BEAT_US_PER_CONNECTION : 0;
    length_us = length_us < self->longest_us ? length_us : self->longest_us;
    bool drowsy = start_us - self->last_active_us >= DROWSY_AFTER_US;

    self->beat_ends_us = start_us + length_us * (drowsy ? DROWSY_FACTOR : 1);
    self->has_committed = false;
}

int64_t pace_rest_us(pace *self, int64_t now_us, pace_load load) {
    int64_t left_us = self->beat_ends_us - now_us;
    if (load.was_asked || load.batch_waits) {
        left_us = now_us - self->last_active_us >= DROWSY_AFTER_US ? 0 : left_us;
        self->last_active_us = now_us;
    }
    if (left_us <= 0) {
        begin_beat(self, now_us, load.connections);
    }
    if (left_us <= 0 || load.pressing || (load.batch_waits && !self->has_committed)) {
        self->has_committed = self->has_committed || load.batch_waits;
        return 0;
    }

    begin_beat(self, self->beat_ends_us, load.connections);
    return left_us;
}
