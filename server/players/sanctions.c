#include "server/players/sanctions.h"

#include <inttypes.h>
#include <stdio.h>

#include "server/core/sessions.h"

enum {
    ENDING_SIZE = 48,
    MINUTE_MS = 60000,
    MINUTES_PER_HOUR = 60,
};

bool sanctions_in_force(const struct core *core, const struct player *player, sanction_kind kind) {
    int64_t ends_unix_ms = player->sanction_ends_unix_ms[kind];
    return ends_unix_ms != 0 && ends_unix_ms > core_unix_ms(core);
}

bool sanctions_check(const struct request *request, const struct player *player,
                     sanction_kind kind) {
    if (!sanctions_in_force(request->core, player, kind)) {
        return true;
    }

    char ending[ENDING_SIZE] = "";
    int64_t left_ms = 0;
    if (player->sanction_ends_unix_ms[kind] != SANCTION_FOREVER) {
        left_ms = player->sanction_ends_unix_ms[kind] - core_unix_ms(request->core);
        int64_t minutes = (left_ms + MINUTE_MS - 1) / MINUTE_MS;
        (void)snprintf(ending, sizeof ending, " for another %" PRId64 " h %" PRId64 " min",
                       minutes / MINUTES_PER_HOUR, minutes % MINUTES_PER_HOUR);
    }

    refusal refused;
    if (kind == SANCTION_BAN) {
        refusal_set(&refused, CODE_BANNED, "This account is banned%s.", ending);
    } else {
        refusal_set(&refused, CODE_FORBIDDEN, "You are muted%s.", ending);
        refused.reason = "muted";
    }
    refused.retry_after_ms = left_ms;
    reply_refusal(request, &refused);
    return false;
}

void sanctions_impose(struct core *core, struct player *player, const storage_sanction *sanction) {
    player->sanction_ends_unix_ms[sanction->kind] = sanction->ends_unix_ms;
    storage_sanction_set(core_batch(core), sanction);

    if (sanction->kind == SANCTION_BAN) {
        sessions_dismiss_banned(core, player->session);
    }
}

void sanctions_lift(struct core *core, struct player *player, sanction_kind kind) {
    player->sanction_ends_unix_ms[kind] = 0;
    storage_sanction_lift(core_batch(core), kind, player->id);
}
