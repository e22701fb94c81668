// Live battles, as the other parts see them. A host is one battle with its players, clock and
// journal. It knows nothing of modes: it asks the engine who must decide, and collects commands.
#pragma once

#include "battle/battle.h"
#include "server/core/rate.h"
#include "server/core/requests.h"
#include "server/core/timers.h"
#include "server/players/players.h"
#include "storage/operations/battles/battles.h"

// Who takes a seat: a player or an AI companion.
typedef struct battle_entrant {
    struct player *player;
    const battle_companion *companion;
    const char *companion_id; // Its id among the players. NULL makes one up.
    int side;
    int level;    // 0 for the player's own; or for a companion, the players' mean.
    bool starter; // The battle is of their asking, which counts as taking part.
    int party;    // The same for those who came together, and for no others on their side.

    // A backend's own units and items, in place of the player's. These are not paid for.
    battle_builds lineup;
    const battle_amounts *bag;
} battle_entrant;

typedef struct battle_plan {
    const battle_stage *stage; // Of the current pack.
    const battle_entrant *entrants;
    size_t entrant_count;

    bool free_entry;         // Skips the stage's condition and cost.
    bool friendly;           // Has the stage's condition, but neither its cost nor its rewards.
    bool headless;           // The AI plays it through at once. Its players only pay and are paid.
    bool unwatchable;        // Closed to spectators, whatever its players allow.
    const char *queue;       // That matched it, or NULL.
    bool ranked;             // Whether its end changes ratings.
    battle_builds enemies;   // In place of the stage's own.
    const uint8_t *seed;     // NULL for a random one.
    slice metadata;          // JSON that comes back in the result.
    int64_t start_within_ms; // If nobody is online: how long it waits for its first player.
} battle_plan;

typedef enum seat_presence {
    PRESENCE_PLAYING,
    PRESENCE_AUTO, // Also a companion's, and every seat's in a headless battle.
    PRESENCE_IDLE,
    PRESENCE_OFFLINE,
    PRESENCE_GONE,
} seat_presence;

typedef struct host_seat {
    struct player *player; // Held. NULL for a companion. It stays set after they leave.
    struct player *payee;  // Held, in place of `player`, if the battle is headless.
    const char *card;      // Its entry in the state's `players`, as JSON and without `presence`.
    int party;
    battle_amounts spent;  // The variables that its entry took, by key.
    const char *left_with; // The `rewards` of one who has left with any, as JSON; or NULL.

    // presence.c derives the first of these from the others and the player's connection.
    seat_presence presence;
    bool left;
    bool automatic;
    bool idle;
    bool awaited;     // They have not logged in since a restart, and its first prompt is open.
    bool seen;        // They have been connected at some time.
    bool acted;       // They have started the battle, sent a command or chosen auto.
    bool passed_over; // Some prompt that asked them was resolved with no command of theirs.
    bool absent;      // The latest such prompt has not been followed by a sign of them.
    bool commanded;   // They have sent a command since the prompt opened.
    bool surrenders;
    uint32_t missed_deadlines; // In a row.
    uint32_t idle_steps;
    uint32_t offline_steps;
    uint32_t absent_steps;
    int64_t idle_since_ms;

    int64_t deadline_ms; // For the open prompt. An emptying bank makes it sooner than the host's.
    int64_t thought_ms;  // Taken from its bank so far.

    // The other players see each of these, and cannot block them.
    rate votes;
    rate switches_to_auto;
} host_seat;

// Waits for a battle's end, inside its owner, which must last until then or until the core stops.
typedef struct battle_waiter {
    struct battle_waiter *next;
    void (*ended)(struct battle_waiter *waiter); // Once the result is queued for storage.
} battle_waiter;

// Other parts read this, and change it only through functions.
struct battle_host {
    UT_hash_handle by_id;
    char id[CORE_ID_SIZE];
    arena pool;
    const battle_pack *pack;   // NULL, like `state`, only in one that is aborted at recovery.
    const battle_stage *stage; // Likewise.
    battle_setup setup;        // Its seats, with their ids and sides, match `seats`.
    host_seat *seats;
    battle *state;
    int64_t step;
    int64_t dictionary;   // The last that its stored steps have used, since it came to this server.
    bool seats_changed;   // Since they were last stored.
    bool given_up;        // Its last step was a surrender.
    int64_t attended_ms;  // When it started or was recovered, or its first player came.
    int64_t first_prompt; // The numbers of those that have been played out; 0 before any.
    int64_t last_prompt;

    // Its terms, fixed at the start.
    const char *content; // The hash of its pack.
    battle_amounts cost;
    uint32_t unpaid_bags; // A bit for each seat.
    bool friendly;
    bool headless;
    bool watchable;
    bool ranked;
    const char *queue;
    slice metadata;
    int64_t start_within_ms;
    int64_t started_unix_ms;

    // The open prompt, whose number is one more than `step`.
    bool unattended;       // It has no deadline until a first player comes.
    uint64_t prompt_batch; // It may be spoken of once this batch has committed.
    int64_t opened_ms;
    int64_t deadline_ms;
    int64_t announce_ms; // When battle_ready is due.
    uint32_t thinking;   // A bit for each seat whose bank has been running...
    int64_t charged_ms;  // ...since this time.
    battle_command *commands;
    size_t command_count;
    size_t command_capacity;
    timer alarm;

    battle_waiter *waiters;
    char *fault; // Found during recovery, which aborts it once its players are loaded.
};

// What a battle's end means for one seat, whatever its outcome.
typedef struct seat_stakes {
    bool pays_entry;
    bool is_rewarded;
    bool may_gain_rating;
    bool may_lose_rating;
} seat_stakes;

typedef struct battle_ending {
    bool aborted;
    bool deserted;                        // Every player has left it.
    seat_stakes stakes[BATTLE_SEATS_MAX]; // All false if it was aborted.

    // By seat, as on the wire: "victory", "defeat", "draw", "fled" or "aborted".
    const char *outcomes[BATTLE_SEATS_MAX];

    // Of a ranked battle, by seat and in the open batch's memory: where storage may put the JSON of
    // a rating's change, for battle_end_sync. Otherwise NULL.
    const char **ratings;
} battle_ending;

// Totals since the start.
typedef struct battles_counters {
    uint64_t started;
    uint64_t ended;
    uint64_t aborted;
    uint64_t faults; // Those of them whose rules broke.
    uint64_t turns;
    uint64_t timeouts;  // Units whose player let the deadline pass.
    uint64_t takeovers; // Players who dropped in a battle.
} battles_counters;

extern const core_part battles_part;

// Before the battle's players hear of it.
DECLARE_HOOK(void, battle_started, struct core *core, struct battle_host *host);

// After a step's result has been sent to its players.
DECLARE_HOOK(void, battle_stepped, struct core *core, struct battle_host *host);

// Its players have been sent a message that is for everyone who follows the battle.
DECLARE_HOOK(void, battle_announced, struct core *core, const struct battle_host *host,
             outbox_message message);

// The seat's player has left, or stayed away for too long. What is written here commits with their
// settlement.
DECLARE_HOOK(void, battle_left, struct core *core, struct battle_host *host, size_t seat);

// Before its players hear of it. What is written here commits with the rewards.
DECLARE_HOOK(void, battle_ended, struct core *core, struct battle_host *host,
             battle_ending *ending);

// Its result and its players' histories have just been queued, in the same commit.
DECLARE_HOOK(void, battle_recorded, struct core *core, const struct battle_host *host,
             const battle_ending *ending);

// Checks that the battle can start, and changes nothing. A caller that gets a host answers its
// request and then, within the same input, launches it. The battle may be over when that returns.
struct battle_host *battles_prepare(struct core *core, const battle_plan *plan, refusal *refused);
void battles_launch(struct core *core, struct battle_host *host);

// Answers battle_start_send for these entrants, who include its sender.
void battles_start_requested(struct request *request, battle_entrant *entrants, size_t count);

void battles_await_end(struct battle_host *host, battle_waiter *waiter);

// Sets, or with NULL unsets, who outside the core is called once any result is queued for storage.
void battles_watch_ends(struct core *core, void (*watcher)(void *context), void *context);

struct battle_host *battles_find(const struct core *core, const char *id);

// Walks the live battles, oldest first: from NULL to the first, and from the last to NULL.
struct battle_host *battles_next(const struct core *core, const struct battle_host *host);
size_t battles_count(const struct core *core);
const battles_counters *battles_counted(const struct core *core);

// The id of the battle that is being played or shown at this instant, or NULL. Safe in a signal
// handler.
const char *battles_running(const struct core *core);

// Adds the members of battle_start_sync, as of now, to an open object. `view` is a side, or one of
// the engine's other views.
void battles_write_state(struct core *core, buffer *out, const struct battle_host *host, int view,
                         bool resumed);

// Its two halves: the members that the host knows, and the engine's record of the rest, which lasts
// until the engine is next used.
void battles_write_state_head(buffer *out, const struct battle_host *host, int view, bool resumed);
battle_record battles_record_state(struct core *core, const struct battle_host *host);

// During `battle_stepped`: that step's battle_turn_result, encoded once for all who share it.
outbox_message battles_step_message(struct core *core, const struct battle_host *host, int view);

// Casts or withdraws the seat's vote to give up. The caller tells whom it likes, and then has the
// votes counted, after which the host may be gone.
void battles_vote(struct core *core, struct battle_host *host, size_t seat, bool on);
void battles_count_votes(struct core *core, struct battle_host *host);

// Ends the battle with refunds, and frees the host. `fault` is kept with it, if that is the cause.
void battles_abort(struct core *core, struct battle_host *host, const char *fault);

// Has the player leave their battle, and aborts any that is being resolved for them.
void battles_withdraw(struct core *core, struct player *player);

// The player's lead hero: as it is in their battle, or else at full health.
void battles_lead_hp(struct core *core, const struct player *player, int64_t *hp, int64_t *max_hp);

request_handler battles_handle_ping;
request_handler battles_handle_stage_list;
request_handler battles_handle_action;
request_handler battles_handle_queue;
request_handler battles_handle_auto;
request_handler battles_handle_leave;
request_handler battles_handle_get;
request_handler battles_handle_ack;

// Takes over live battles from another node. Their players are in memory by now.
void battles_adopt(struct core *core, const storage_live_battles *live);
