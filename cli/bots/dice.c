
#include "cli/bots/bot.h"

size_t bots_pick(bots_swarm *swarm, size_t count) {
    return (size_t)(erand48(swarm->dice) * (double)count);
}

bool bots_roll(bots_swarm *swarm, double chance) {
    return chance > 0 && erand48(swarm->dice) < chance;
}

int64_t bots_draw_ms(bots_swarm *swarm, bots_span span) {
    return span.least_ms + (int64_t)bots_pick(swarm, (size_t)(span.most_ms - span.least_ms) + 1);
}
