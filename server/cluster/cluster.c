#include "server/cluster/cluster.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/log.h"
#include "base/text.h"
#include "server/cluster/directory.h"
#include "server/cluster/mail.h"
#include "server/cluster/transfers.h"
#include "server/core/intake.h"
#include "server/core/nodes.h"
#include "server/core/packs.h"
#include "server/core/sessions.h"
#include "server/core/timers.h"

enum {
    SURVEYS_PER_LEASE = 10,
    SURVEY_SOON_MS = 20,
    SILENT_PERCENT = 40, // Of its lease.
    LAPSED_PERCENT = 100,
    FOLLOW_AGAIN_MS = 2000,
};

struct cluster {
    arena addresses;
    storage_peer self;

    arena pool; // Of the latest survey.
    storage_peer *peers;
    size_t peer_count;

    timer survey;
    bool surveying;
    bool survey_again;
    int64_t surveyed_ms; // These two are by the machine's clock, which never stands still.
    int64_t steady_since_ms;
    bool leaving;

    char *followed; // The hash of the tables that this node last set out to follow; or NULL.
    int64_t followed_ms;

    int64_t lease_end_ms;   // Until then no other node can have adopted this one.
    int64_t renewed_end_ms; // What that becomes once the batch that is out has committed.
    cluster_counters counters;
};

PART_STATE(cluster)

// A survey that has been queued.
typedef struct inquiry {
    struct core *core;
    char tables[]; // The hash of this node's at the time.
} inquiry;

// A node that is being adopted.
typedef struct adoption {
    struct core *core;
    int64_t node;
    int64_t stamp;
    bool announced; // Its players were told to come here.
} adoption;

cluster_counters *cluster_counted(const struct core *core) {
    return &cluster_state(core)->counters;
}

static void resume_request(struct core *core, const cluster_waiter *waiter, const void *result) {
    intake_resume(core, waiter->session, result);
}

cluster_waiter cluster_await(struct request *request, request_continuation *next) {
    request_suspend_for_nodes(request, next);
    return (cluster_waiter){.done = resume_request, .session = request->session};
}

static const storage_peer *find_row(const struct cluster *cluster, int64_t node) {
    for (size_t i = 0; i < cluster->peer_count; i++) {
        if (cluster->peers[i].node == node) {
            return &cluster->peers[i];
        }
    }
    return NULL;
}

// Another node with this one's address is its own earlier process, and nobody may be sent there.
static bool is_answering(const struct cluster *cluster, const storage_peer *peer) {
    return peer->node == cluster->self.node ||
           (!peer->resigned && peer->lease_used_percent < SILENT_PERCENT && peer->tcp[0] != '\0' &&
            !text_equal(peer->tcp, cluster->self.tcp));
}

const storage_peer *cluster_find_peer(struct core *core, int64_t node) {
    const storage_peer *peer = find_row(cluster_state(core), node);
    if (peer == NULL || peer->tcp[0] == '\0') {
        cluster_survey_soon(core);
    }
    return peer != NULL && is_answering(cluster_state(core), peer) ? peer : NULL;
}

void cluster_send_to(struct core *core, session_id session, int64_t node) {
    const storage_peer *peer = cluster_find_peer(core, node);
    if (peer != NULL) {
        sessions_redirect(core, session, peer->tcp, peer->web);
    } else {
        sessions_dismiss(core, session, GOODBYE_SHUTDOWN);
    }
}

// Numbers only rise, so one that is past them all is of a node that has just joined.
bool cluster_has_left(const struct core *core, int64_t node) {
    const struct cluster *cluster = cluster_state(core);
    const storage_peer *peer = find_row(cluster, node);
    return peer != NULL
               ? peer->resigned
               : cluster->peer_count > 0 && node < cluster->peers[cluster->peer_count - 1].node;
}

static size_t count_nodes(const struct core *core) {
    const struct cluster *cluster = cluster_state(core);
    size_t count = 0;
    for (size_t i = 0; i < cluster->peer_count; i++) {
        count += is_answering(cluster, &cluster->peers[i]) ? 1 : 0;
    }
    return count > 0 ? count : 1;
}

// FNV-1a, then SplitMix64's finish. Nodes of different releases must agree on it.
static uint64_t affinity(const char *name, int64_t node) {
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (; *name != '\0'; name++) {
        hash = (hash ^ (uint8_t)*name) * UINT64_C(0x100000001b3);
    }
    hash += (uint64_t)node * UINT64_C(0x9e3779b97f4a7c15);
    hash = (hash ^ hash >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    hash = (hash ^ hash >> 27) * UINT64_C(0x94d049bb133111eb);
    return hash ^ hash >> 31;
}

static bool takes_players(const struct cluster *cluster, const storage_peer *peer) {
    return peer->open && is_answering(cluster, peer);
}

int64_t cluster_coordinator(const struct core *core, const char *name) {
    const struct cluster *cluster = cluster_state(core);
    int64_t coordinator = core->settings.node;
    uint64_t best = 0;
    for (size_t i = 0; i < cluster->peer_count; i++) {
        const storage_peer *peer = &cluster->peers[i];
        if (takes_players(cluster, peer) && affinity(name, peer->node) >= best) {
            best = affinity(name, peer->node);
            coordinator = peer->node;
        }
    }
    return coordinator;
}

static bool coordinates(const struct core *core, const char *name) {
    return cluster_coordinator(core, name) == core->settings.node;
}

const storage_peer *cluster_any_peer(struct core *core) {
    const struct cluster *cluster = cluster_state(core);
    uint32_t start = 0;
    core_random(core, &start, sizeof start);
    for (size_t i = 0; cluster != NULL && i < cluster->peer_count; i++) {
        const storage_peer *peer = &cluster->peers[(start + i) % cluster->peer_count];
        if (peer->node != cluster->self.node && takes_players(cluster, peer)) {
            return peer;
        }
    }
    return NULL;
}

// Of the nodes that may adopt this one, the open one with the fewest players; or NULL.
static const storage_peer *find_successor(const struct cluster *cluster,
                                          const storage_peer *leaving) {
    const storage_peer *idlest = NULL;
    for (size_t i = 0; i < cluster->peer_count; i++) {
        const storage_peer *peer = &cluster->peers[i];
        if (peer != leaving && takes_players(cluster, peer) && peer->schema >= leaving->schema &&
            (idlest == NULL || peer->players < idlest->players)) {
            idlest = peer;
        }
    }
    return idlest;
}

static bool should_adopt(const struct core *core, const storage_peer *peer) {
    const struct cluster *cluster = cluster_state(core);

    // After an outage of the database every lease has lapsed, and the others need time to return.
    bool steady = cluster->surveyed_ms - cluster->steady_since_ms >= core->settings.lease_ms;
    bool lapsed = peer->lease_used_percent >= LAPSED_PERCENT && steady;
    if (peer->node == cluster->self.node || cluster->leaving || !(peer->resigned || lapsed)) {
        return false;
    }

    const storage_peer *successor = find_row(cluster, peer->successor);
    if (successor == NULL || !is_answering(cluster, successor)) {
        successor = find_successor(cluster, peer);
    }
    return successor == NULL || successor->node == cluster->self.node;
}

static void on_adopted(void *context, const void *result) {
    const adoption *taken = context;
    const storage_transfer *transfer = result;
    if (transfer != NULL) {
        log_info("adopted node %" PRId64 ": %zu players, %zu parties, %zu battles", taken->node,
                 transfer->account_count, transfer->parties.count, transfer->battles.battle_count);
        cluster_counted(taken->core)->adoptions++;
        transfers_take_in(taken->core, transfer, taken->stamp, taken->announced);
    }
}

static void adopt(struct core *core, const storage_peer *peer) {
    char transfer[CORE_ID_SIZE];
    core_new_id(core, transfer);

    adoption *taken = storage_batch_scratch(core_batch(core), sizeof *taken);
    *taken = (adoption){core, peer->node, directory_new_stamp(core), peer->successor != 0};
    storage_node_adopt(core_batch(core), peer->node, transfer, taken->stamp,
                       (storage_callback){on_adopted, taken});
}

static void keep_survey(struct cluster *cluster, const storage_peers *found) {
    arena_free(&cluster->pool);
    cluster->peers = arena_new(&cluster->pool, found->count, sizeof *cluster->peers);
    cluster->peer_count = found->count;
    for (size_t i = 0; i < found->count; i++) {
        cluster->peers[i] = found->entries[i];
        cluster->peers[i].tcp = arena_string(&cluster->pool, found->entries[i].tcp);
        cluster->peers[i].web = arena_string(&cluster->pool, found->entries[i].web);
    }
}

// Every survey compares, so no lost letter and no failed load leaves a node on other tables.
static void follow_tables(struct core *core, const inquiry *asked, const char *served) {
    struct cluster *cluster = cluster_state(core);
    const char *own = battle_pack_hash(packs_current(core));
    bool reloaded_since = !text_equal(own, asked->tables);
    if (served == NULL || text_equal(served, own) || reloaded_since) {
        return;
    }

    if (cluster->followed == NULL || !text_equal(cluster->followed, served) ||
        cluster->surveyed_ms - cluster->followed_ms >= FOLLOW_AGAIN_MS) {
        free(cluster->followed);
        cluster->followed = memory_string(served);
        cluster->followed_ms = cluster->surveyed_ms;
        core->platform.follow_tables(core->platform.context);
    }
}

static void on_surveyed(void *context, const void *result) {
    const inquiry *asked = context;
    const storage_peers *found = result;
    struct core *core = asked->core;
    struct cluster *cluster = cluster_state(core);
    keep_survey(cluster, found);

    int64_t now_ms = core->platform.monotonic_ms(core->platform.context);
    if (cluster->surveyed_ms == 0 || now_ms - cluster->surveyed_ms > core->settings.lease_ms / 2) {
        cluster->steady_since_ms = now_ms;
    }
    cluster->surveyed_ms = now_ms;

    for (size_t i = 0; core->ready && i < cluster->peer_count; i++) {
        if (should_adopt(core, &cluster->peers[i])) {
            adopt(core, &cluster->peers[i]);
        }
    }
    mail_review_questions(core);
    if (core->ready && core->platform.follow_tables != NULL) {
        follow_tables(core, asked, found->tables);
    }

    int64_t wait_ms =
        cluster->survey_again ? SURVEY_SOON_MS : core->settings.lease_ms / SURVEYS_PER_LEASE;
    cluster->surveying = cluster->survey_again = false;
    timers_set(core, &cluster->survey, timers_now(core) + wait_ms);
}

static void survey(struct core *core, timer *fired) {
    (void)fired;
    struct cluster *cluster = cluster_state(core);
    bool open = core->ready && !core->draining && !cluster->leaving;
    if (open != cluster->self.open) {
        mail_begin(core, LETTER_NODES);
        mail_send_to_all(core);
    }

    cluster->surveying = true;
    cluster->survey_again = false;
    cluster->self.open = open;
    cluster->self.players = (int64_t)players_count(core);

    const char *tables = core->ready ? battle_pack_hash(packs_current(core)) : "";
    inquiry *asked = storage_batch_scratch(core_batch(core), sizeof *asked + strlen(tables) + 1);
    asked->core = core;
    memcpy(asked->tables, tables, strlen(tables) + 1);
    storage_peers_survey(core_batch(core), &cluster->self, (storage_callback){on_surveyed, asked});
}

static void survey_now(struct core *core) {
    timers_cancel(core, &cluster_state(core)->survey);
    survey(core, NULL);
}

// Closes this node to others' players, and surveys once more, so that it stops with fresh news.
static bool look_for_successor(struct core *core) {
    cluster_state(core)->leaving = true;
    survey_now(core);
    return true;
}

void cluster_survey_soon(struct core *core) {
    struct cluster *cluster = cluster_state(core);
    if (!cluster->surveying && !cluster->survey_again) {
        timers_set(core, &cluster->survey, timers_now(core) + SURVEY_SOON_MS);
    }
    cluster->survey_again = true;
}

void cluster_advertise(struct core *core, const char *tcp, const char *web) {
    struct cluster *cluster = cluster_state(core);
    cluster->self.tcp = arena_string(&cluster->addresses, tcp);
    cluster->self.web = arena_string(&cluster->addresses, web);
}

static bool is_shared(const struct core *core) {
    (void)core;
    return true;
}

// The database renews the lease at some moment after this one, so counting from here is safe.
static void on_batch_taken(struct core *core, bool writes) {
    if (writes) {
        cluster_state(core)->renewed_end_ms =
            core->platform.monotonic_ms(core->platform.context) + core->settings.lease_ms;
    }
}

static void on_batch_committed(struct core *core) {
    cluster_state(core)->lease_end_ms = cluster_state(core)->renewed_end_ms;
}

static bool lease_is_in_doubt(const struct core *core) {
    return !core->stopping &&
           core->platform.monotonic_ms(core->platform.context) >= cluster_state(core)->lease_end_ms;
}

static void on_tables_stored(struct core *core) {
    mail_begin(core, LETTER_TABLES);
    mail_send_to_all(core);
}

static void open_cluster(struct core *core) {
    cluster_state(core)->self = (storage_peer){.node = core->settings.node, .tcp = "", .web = ""};
    cluster_state(core)->survey.fire = survey;
    survey(core, NULL);
}

// With no successor, the players hear `shutdown`, and whichever node starts next adopts them.
static void stop_cluster(struct core *core) {
    const storage_peer *successor =
        find_successor(cluster_state(core), find_row(cluster_state(core), core->settings.node));
    storage_node_resign(core_batch(core), successor != NULL ? successor->node : 0);
    mail_begin(core, LETTER_NODES);
    mail_send_to_all(core);
    if (successor == NULL) {
        return;
    }

    log_info("handing over to node %" PRId64 " at %s", successor->node, successor->tcp);
    for (struct player *player = players_next(core, NULL); player != NULL;
         player = players_next(core, player)) {
        if (!player->away) {
            transfers_save_transient(core, player);
            sessions_redirect(core, player->session, successor->tcp, successor->web);
        }
    }
}

static void close_cluster(struct core *core) {
    arena_free(&cluster_state(core)->addresses);
    arena_free(&cluster_state(core)->pool);
    free(cluster_state(core)->followed);
}

const core_part cluster_part = {
    .state_size = sizeof(struct cluster),
    .open = open_cluster,
    .close = close_cluster,
    .hooks = HOOKS(ON(started, survey_now), ON(stopping, stop_cluster),
                   ON(world_is_shared, is_shared), ON(node_count, count_nodes),
                   ON(coordinates, coordinates), ON(delays_stop, look_for_successor),
                   ON(batch_taken, on_batch_taken), ON(batch_committed, on_batch_committed),
                   ON(lease_is_in_doubt, lease_is_in_doubt), ON(tables_stored, on_tables_stored)),
};
