#include "server/core/parts.h"

#include "server/battles/battles.h"
#include "server/cluster/forwarding.h"
#include "server/cluster/transfers.h"
#include "server/core/packs.h"
#include "server/core/pruning.h"
#include "server/core/sessions.h"
#include "server/core/shares.h"
#include "server/players/accounts.h"
#include "server/players/catalog.h"
#include "server/players/quotas.h"
#include "server/social/approaches.h"
#include "server/social/challenges.h"
#include "server/social/chat.h"
#include "server/social/friends.h"
#include "server/social/parties.h"
#include "server/social/queues.h"
#include "server/social/ratings.h"
#include "server/social/spectators.h"
#include "server/social/surrender.h"
#include "server/social/zones.h"

enum {
    ID_TIME_DIGITS = 9, // Milliseconds until the year 3084.
    ID_RANDOM_DIGITS = CORE_ID_SIZE - 1 - ID_TIME_DIGITS,
    ID_BASE = 32,
};

// A returning player hears what they missed on a journey, then of their party, then of their
// battle. Other nodes are told of a player once every part has had its say.
const core_part *const core_parts[] = {
    &timers_part,     &outbox_part,     &shares_part,
    &packs_part,      &players_part,    &mail_part,
    &cluster_part,    &transfers_part,  &forwarding_part,
    &sessions_part,   &accounts_part,   &quotas_part,
    &pruning_part,    &parties_part,    &battles_part,
    &zones_part,      &friends_part,    &chat_part,
    &approaches_part, &queues_part,     &ratings_part,
    &challenges_part, &spectators_part, &surrender_part,
    &catalog_part,    &directory_part,  NULL,
};

int64_t core_unix_ms(const struct core *core) {
    return core->platform.unix_ms(core->platform.context);
}

int64_t core_work_us(const struct core *core) {
    return core->platform.work_us != NULL ? core->platform.work_us(core->platform.context) : 0;
}

void core_random(const struct core *core, void *bytes, size_t length) {
    core->platform.random(core->platform.context, bytes, length);
}

void core_new_id(const struct core *core, char id[CORE_ID_SIZE]) {
    static const char digits[] = "0123456789abcdefghjkmnpqrstvwxyz";

    uint64_t time = (uint64_t)core_unix_ms(core);
    for (int i = ID_TIME_DIGITS - 1; i >= 0; i--) {
        id[i] = digits[time % ID_BASE];
        time /= ID_BASE;
    }

    uint8_t noise[ID_RANDOM_DIGITS];
    core_random(core, noise, sizeof noise);
    for (int i = 0; i < ID_RANDOM_DIGITS; i++) {
        id[ID_TIME_DIGITS + i] = digits[noise[i] % ID_BASE];
    }
    id[CORE_ID_SIZE - 1] = '\0';
}
