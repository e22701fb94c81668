#include "server/players/quotas.h"

#include <stdlib.h>

#include "base/text.h"
#include "server/battles/battles.h"
#include "server/core/rate.h"

enum {
    GIVING_UP_USES = 29, // With its start, a battle that is given up counts as 15 s.
};

static const rate_limit login_limit = {.interval_us = 2000000, .burst = 30};
static const rate_limit rename_limit = {.interval_us = 10000000, .burst = 10};
static const rate_limit battle_limit = {.interval_us = 500000, .burst = 750};

// All by player id.
struct quotas {
    rate_table logins;
    rate_table renames;
    rate_table battles;
};

static bool take(const struct request *request, rate_table *table, const char *player,
                 rate_limit limit, const char *deed) {
    struct core *core = request->core;
    rate *used = rate_table_find(core, table, slice_of(player));
    if (!rate_take(core, used, limit)) {
        reply_retry_later(request, NULL, rate_wait_ms(core, used, limit),
                          "You have %s too often. Try again shortly.", deed);
        return false;
    }
    return true;
}

bool quotas_take_login(const struct request *request, const char *player) {
    return take(request, &request->core->quotas->logins, player, login_limit, "logged in");
}

bool quotas_take_rename(const struct request *request) {
    return take(request, &request->core->quotas->renames, request->player->id, rename_limit,
                "changed your name or portrait");
}

static rate *battles_of(struct core *core, const struct player *player) {
    return rate_table_find(core, &core->quotas->battles, slice_of(player->id));
}

bool quotas_check_battle(const struct request *request) {
    int64_t wait_ms =
        rate_wait_ms(request->core, battles_of(request->core, request->player), battle_limit);
    if (wait_ms > 0) {
        reply_retry_later(request, NULL, wait_ms,
                          "You have started or given up too many battles. Try again shortly.");
    }
    return wait_ms == 0;
}

// Members of a party and of a backend's battles are counted but not asked, so they could otherwise
// run up a wait of any length.
static void charge(struct core *core, const struct player *player, int64_t uses) {
    rate *used = battles_of(core, player);
    if (rate_wait_ms(core, used, battle_limit) == 0) {
        rate_charge(core, used, battle_limit, uses);
    }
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

static void open_quotas(struct core *core) {
    core->quotas = memory_new(1, sizeof *core->quotas);
}

static void close_quotas(struct core *core) {
    rate_table_free(&core->quotas->logins);
    rate_table_free(&core->quotas->renames);
    rate_table_free(&core->quotas->battles);
    free(core->quotas);
}

const core_part quotas_part = {
    .open = open_quotas,
    .close = close_quotas,
    .battle_started = on_battle_started,
    .battle_left = on_battle_left,
    .battle_ended = on_battle_ended,
};
