#include "server/assembly/server.h"

#include "server/assembly/router.h"
#include "server/battles/battles.h"
#include "server/battles/pruning.h"
#include "server/battles/quota.h"
#include "server/cluster/cutoff.h"
#include "server/cluster/forwarding.h"
#include "server/cluster/logins.h"
#include "server/cluster/news.h"
#include "server/cluster/transfers.h"
#include "server/players/accounts/accounts.h"
#include "server/players/accounts/credentials.h"
#include "server/players/quotas.h"
#include "server/players/requests/exchanges.h"
#include "server/social/approaches/approaches.h"
#include "server/social/audiences/broadcast.h"
#include "server/social/audiences/heard.h"
#include "server/social/audiences/zones.h"
#include "server/social/chat.h"
#include "server/social/deletion.h"
#include "server/social/friends.h"
#include "server/social/ladders/payouts.h"
#include "server/social/ladders/seasons.h"
#include "server/social/parties/parties.h"
#include "server/social/reports.h"
#include "server/social/spectators.h"
#include "server/social/versus/challenges.h"
#include "server/social/versus/queues.h"
#include "server/social/versus/ratings.h"
#include "server/social/versus/surrender.h"

#define IN_CLUSTER(part) (settings->node != 0 ? (part) : NULL)

struct core *server_new(const core_platform *platform, const core_settings *settings,
                        battle_pack *pack) {
    // Hooks are heard in this order. A returning player hears what they missed between two nodes,
    // then of their party, then of their battle. Other nodes are told of a player once every part
    // has had its say.
    const core_part *parts[] = {
        &router_part,
        &players_part,
        &cutoff_part,
        IN_CLUSTER(&mail_part),
        IN_CLUSTER(&cluster_part),
        IN_CLUSTER(&transfers_part),
        IN_CLUSTER(&forwarding_part),
        IN_CLUSTER(&logins_part),
        IN_CLUSTER(&news_part),
        &accounts_part,
        &exchanges_part,
        &credentials_part,
        &quotas_part,
        &quota_part,
        &pruning_part,
        &parties_part,
        &battles_part,
        &zones_part,
        &friends_part,
        &heard_part,
        &chat_part,
        &reports_part,
        &approaches_part,
        &queues_part,
        &ratings_part,
        &seasons_part,
        &payouts_part,
        &challenges_part,
        &spectators_part,
        &surrender_part,
        &deletion_part,
        &broadcasts_part,
        IN_CLUSTER(&directory_part),
    };

    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (parts[i] != NULL) {
            parts[count++] = parts[i];
        }
    }
    return core_new(parts, count, platform, settings, pack);
}
