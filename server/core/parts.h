// The core from inside: a router over parts, each of which keeps its state to itself and hears of
// the others' doings through hooks. Requests reach a part through routes.c.
#pragma once

#include "server/core/core.h"

enum {
    CORE_ID_SIZE = 21, // What core_new_id writes, with the NUL.
};

struct cJSON;
struct player;
struct battle_host;
struct battle_ending;
struct outbox_message;
struct storage_transfer;

// Totals since the start.
typedef struct core_counters {
    uint64_t requests;
    uint64_t requests_delayed; // Those that had to stand in line.
    uint64_t real_requests;    // Rises with every request that is not a heartbeat.
    uint64_t refusals[CODE_COUNT];
    uint64_t goodbyes[GOODBYE_COUNT];
    uint64_t logins;
    uint64_t battles_started;
    uint64_t battles_ended;
    uint64_t battles_aborted;
    uint64_t battle_faults; // Those of them whose rules broke.
    uint64_t turns;
    uint64_t timeouts;   // Units whose player let the deadline pass.
    uint64_t takeovers;  // Players who dropped in a battle.
    uint64_t chats_shed; // Deliveries left out for a connection that was behind.
    uint64_t letters;    // To other nodes.
    uint64_t adoptions;  // Of other nodes.
} core_counters;

struct core {
    core_platform platform;
    core_settings settings;
    core_counters counters;
    bool ready;
    bool stopping;
    bool disk_low;
    bool draining;
    uint64_t last_batch; // In a cluster: it stops once this batch has committed; or 0.
    bool cut_off;        // See cluster/cutoff.h, also for the next.
    int64_t send_on_at_ms;
    char running_battle[CORE_ID_SIZE]; // A copy, since a battle may end while it runs.
    volatile int running_depth;

    struct timers *timers;
    struct outbox *outbox;
    struct shares *shares;
    struct sessions *sessions;
    struct packs *packs;
    struct broadcaster *catalog_news;
    struct players *players;
    struct accounts *accounts;
    struct quotas *quotas;
    struct pruning *pruning;
    struct parties *parties;
    struct battles *battles;
    struct zones *zones;
    struct chat *chat;
    struct approaches *approaches;
    struct queues *queues;
    struct challenges *challenges;
    struct spectators *spectators;
    struct cluster *cluster; // NULL on a lone node.
    struct mail *mail;
    struct directory *directory;
    struct transfers *transfers;
    struct forwarding *forwarding;
};

// Any hook may be NULL. Parts are called in the order of the list in parts.c.
typedef struct core_part {
    // Makes the part's state, and queues the reads that recover it.
    void (*open)(struct core *core);

    // Those reads, and any that they led to, are done. Clocks start here.
    void (*start)(struct core *core);

    // The node is cut off from the database, and every player is about to go offline through no
    // fault of theirs. The game's clock stands still until it is back, which should be like a
    // start.
    void (*interrupted)(struct core *core);

    // The server is stopping: the last chance to write. No other hook but `close` follows.
    void (*stop)(struct core *core);

    // Frees the state, in the reverse order. It need not cancel timers or release players.
    void (*close)(struct core *core);

    // After the reply. `was_online` means that the login replaced another connection.
    void (*logged_in)(struct core *core, struct player *player, bool was_online);
    void (*went_offline)(struct core *core, struct player *player);

    // A reload has replaced `earlier`, which is good for this call, with different tables.
    void (*tables_changed)(struct core *core, const battle_pack *earlier);

    // Their names, portraits, levels or line-ups are different.
    void (*profiles_changed)(struct core *core, struct player *const *players, size_t count);

    // They have joined or left a party, or theirs has other members or another leader.
    void (*party_changed)(struct core *core, struct player *player);

    // Before the battle's players hear of it.
    void (*battle_started)(struct core *core, struct battle_host *host);

    // After a step's result has been sent to its players.
    void (*battle_stepped)(struct core *core, struct battle_host *host);

    // Its players have been sent a message that is for everyone who follows the battle.
    void (*battle_announced)(struct core *core, const struct battle_host *host,
                             const struct outbox_message *message);

    // The seat's player has left, or stayed away for too long. What is written here commits with
    // their settlement.
    void (*battle_left)(struct core *core, struct battle_host *host, size_t seat);

    // Before its players hear of it. What is written here commits with the rewards.
    void (*battle_ended)(struct core *core, struct battle_host *host, struct battle_ending *ending);

    // In a cluster, parties and battles are not recovered at the start but come in transfers, whose
    // players are in memory by now. `arrived` follows for those who count as online.
    void (*adopt)(struct core *core, const struct storage_transfer *transfer);
    void (*arrived)(struct core *core, struct player *player, const char *zone);

    // What the part keeps of a player in memory only follows them to another node as members of an
    // open object. It is unpacked after their whole transfer has arrived, perhaps by another
    // release.
    void (*save_transient)(struct core *core, struct player *player, buffer *transient);
    void (*restore_transient)(struct core *core, struct player *player,
                              const struct cJSON *transient);

    // They live on another node now, where whatever they are sent will follow them.
    void (*departed)(struct core *core, struct player *player);
} core_part;

// Ends with NULL.
extern const core_part *const core_parts[];

// Calls a hook of every part: PARTS_TELL(went_offline, core, player).
#define PARTS_TELL(hook, ...)                                                                      \
    for (const core_part *const *part_ = core_parts; *part_ != NULL; part_++) {                    \
        if ((*part_)->hook != NULL) {                                                              \
            (*part_)->hook(__VA_ARGS__);                                                           \
        }                                                                                          \
    }

// The batch that writes go to. All that one input writes commits together, and whatever it sends
// waits for that commit.
storage_batch *core_batch(struct core *core);

int64_t core_unix_ms(const struct core *core);
int64_t core_work_us(const struct core *core);
void core_random(const struct core *core, void *bytes, size_t length);

// Writes an id that is unique everywhere and sorts by time.
void core_new_id(const struct core *core, char id[CORE_ID_SIZE]);
