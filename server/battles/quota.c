#include "server/battles/quota.h"

#include <sys/param.h>

#include "base/text.h"
#include "server/battles/battles.h"

enum {
    GIVING_UP_USES = 29, // With its start, a battle that is given up counts as 15 s.
};

static const rate_limit battle_limit = {.interval_us = 500000, .burst = 750};

struct quota {
    rate_table by_player;
};

PART_STATE(quota)

static rate *used_by(struct core *core, const struct player *player) {
    return rate_table_find(core, &quota_state(core)->by_player, slice_of(player->id));
}

bool quota_check(const struct request *request) {
    int64_t wait_ms =
        rate_wait_ms(request->core, used_by(request->core, request->player), battle_limit);
    if (wait_ms > 0) {
        reply_retry_later(request, NULL, wait_ms,
                          "You have started or given up too many battles. Try again shortly.");
    }
    return wait_ms == 0;
}

// Members of a party and of a backend's battles are counted but not asked, so they could otherwise
// run up a wait of any length. None is longer than that for one battle given up.
static void charge(struct core *core, const struct player *player, int64_t uses) {
    rate most;
    rate_exhaust(core, &most, battle_limit);
    rate_charge(core, &most, battle_limit, GIVING_UP_USES);

    rate *used = used_by(core, player);
    rate_charge(core, used, battle_limit, uses);
    used->spent_until_us = MIN(used->spent_until_us, most.spent_until_us);
}

static void on_battle_started(struct core *core, struct battle_host *host) {
    for (size_t i = 0; i < host->setup.seat_count; i++) {
        if (host->seats[i].player != NULL) {
            charge(core, host->seats[i].player, 1);
        }
    }
}

static void on_battle_left(struct core *core, struct battle_host *host, size_t seat) {
    charge(core, host->seats[seat].player, GIVING_UP_USES);
}

static void on_battle_ended(struct core *core, struct battle_host *host,
                            struct battle_ending *ending) {
    for (size_t i = 0; host->given_up && i < host->setup.seat_count; i++) {
        const host_seat *seat = &host->seats[i];
        if (seat->player != NULL && !seat->left && text_equal(ending->outcomes[i], "defeat")) {
            charge(core, seat->player, GIVING_UP_USES);
        }
    }
}

static void close_quota(struct core *core) {
    rate_table_free(&quota_state(core)->by_player);
}

const core_part quota_part = {
    .state_size = sizeof(struct quota),
    .close = close_quota,
    .hooks = HOOKS(ON(battle_started, on_battle_started), ON(battle_left, on_battle_left),
                   ON(battle_ended, on_battle_ended)),
};
