#include "server/players/quotas.h"

#include "server/core/rate.h"
#include "server/players/players.h"

static const rate_limit login_limit = {.interval_us = 2000000, .burst = 30};
static const rate_limit rename_limit = {.interval_us = 10000000, .burst = 10};

// Both by player id.
struct quotas {
    rate_table logins;
    rate_table renames;
};

PART_STATE(quotas)

static bool take(const struct request *request, rate_table *table, const char *player,
                 rate_limit limit, const char *action) {
    struct core *core = request->core;
    rate *used = rate_table_find(core, table, slice_of(player));
    if (!rate_take(core, used, limit)) {
        reply_retry_later(request, NULL, rate_wait_ms(core, used, limit),
                          "You have %s too often. Try again shortly.", action);
        return false;
    }
    return true;
}

bool quotas_take_login(const struct request *request, const char *player) {
    return take(request, &quotas_state(request->core)->logins, player, login_limit, "logged in");
}

bool quotas_take_rename(const struct request *request) {
    return take(request, &quotas_state(request->core)->renames, request->player->id, rename_limit,
                "changed your name or portrait");
}

static void close_quotas(struct core *core) {
    rate_table_free(&quotas_state(core)->logins);
    rate_table_free(&quotas_state(core)->renames);
}

const core_part quotas_part = {
    .state_size = sizeof(struct quotas),
    .close = close_quotas,
};
