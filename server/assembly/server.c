#include "server/assembly/server.h"

#include "server/assembly/routes.h"
#include "server/battles/battles.h"
#include "server/battles/pruning.h"
#include "server/battles/quota.h"
#include "server/cluster/forwarding.h"
#include "server/cluster/transfers.h"
#include "server/players/accounts.h"
#include "server/players/quotas.h"
#include "server/social/approaches.h"
#include "server/social/broadcast.h"
#include "server/social/challenges.h"
#include "server/social/chat.h"
#include "server/social/friends.h"
#include "server/social/parties.h"
#include "server/social/queues.h"
#include "server/social/ratings.h"
#include "server/social/spectators.h"
#include "server/social/surrender.h"
#include "server/social/zones.h"

// Hooks are heard in this order. A returning player hears what they missed on a journey, then of
// their party, then of their battle. Other nodes are told of a player once every part has had its
// say.
static const core_part *const all_parts[] = {
    &routes_part,     &players_part,    &mail_part,      &cluster_part,    &transfers_part,
    &forwarding_part, &accounts_part,   &quotas_part,    &quota_part,      &pruning_part,
    &parties_part,    &battles_part,    &zones_part,     &friends_part,    &chat_part,
    &approaches_part, &queues_part,     &ratings_part,   &challenges_part, &spectators_part,
    &surrender_part,  &broadcasts_part, &directory_part,
};

struct core *server_new(const core_platform *platform, const core_settings *settings,
                        battle_pack *pack) {
    const core_part *parts[COUNT_OF(all_parts)];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(all_parts); i++) {
        if (all_parts[i] != &cluster_part || settings->node != 0) {
            parts[count++] = all_parts[i];
        }
    }
    return core_new(parts, count, platform, settings, pack);
}
