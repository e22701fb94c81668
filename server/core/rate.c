#include "server/core/rate.h"

// The host's clock, since a client's pace does not stop with the game's.
static int64_t now_us(const struct core *core) {
    return core->host.monotonic_ms(core->host.context) * 1000;
}

bool rate_take(const struct core *core, rate *used, rate_limit limit) {
    if (core->settings.rate_limit == 0) {
        return true;
    }

    int64_t now = now_us(core);
    int64_t until = (used->spent_until_us > now ? used->spent_until_us : now) + limit.interval_us;
    if (until - now > limit.interval_us * limit.burst) {
        return false;
    }
    used->spent_until_us = until;
    return true;
}

bool rate_is_rested(const struct core *core, const rate *used) {
    return used->spent_until_us <= now_us(core);
}
