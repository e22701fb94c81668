// What the files of this folder share. Other parts use battles.h.
#pragma once

#include "server/battles/battles.h"
#include "server/battles/replay.h"
#include "storage/operations/battles/battles.h"

struct battles {
    struct battle_host *by_id; // In the order of starting.
    battle_workspace *work;
    buffer advancing; // Memory for the one battle that has room to advance. The hosts' are at rest.
    buffer scratch[2];
    replay_writer replays;
    int64_t dictionary; // The id of the one that it adds to, or 0.
    battles_counters totals;
    void (*end_watcher)(void *context);
    void *end_watcher_context;
    char running_id[CORE_ID_SIZE]; // A copy, since a battle may end while it runs.
    volatile int running_depth;

    // The latest step's result for each view, encoded on demand.
    int step_round;
    bool step_has_secrets; // Otherwise every view shares the full one.
    outbox_message step_messages[BATTLE_VIEWS];
};

PART_STATE(battles)

// A host is made, then listed once it is sure to run. Freeing one undoes whichever has been done.
struct battle_host *host_new(const char *id);
void host_list(struct core *core, struct battle_host *host);
void host_free(struct core *core, struct battle_host *host);

// The player in the seat, or NULL if it is a companion's or they have left.
static inline struct player *host_player(const struct battle_host *host, size_t seat) {
    return host->seats[seat].left ? NULL : host->seats[seat].player;
}

// Who pays for the seat and is paid, or NULL if it is a companion's.
static inline struct player *host_account(const struct battle_host *host, size_t seat) {
    return host->headless ? host->seats[seat].payee : host->seats[seat].player;
}

// Whether the seat has an account to settle: it is no companion's, and has not been left.
static inline bool host_is_unsettled(const struct battle_host *host, size_t seat) {
    return host_account(host, seat) != NULL && !host->seats[seat].left;
}

// The seat's bag if it came from the player's own items; otherwise nothing.
static inline battle_amounts host_own_bag(const struct battle_host *host, size_t seat) {
    return (host->unpaid_bags & 1U << seat) == 0 ? host->setup.seats[seat].bag
                                                 : (battle_amounts){0};
}

static inline bool host_is_connected(const struct battle_host *host, size_t seat) {
    const struct player *player = host_player(host, seat);
    return player != NULL && player->session != 0;
}

// Bracket work on the battle's state, so that a crash in it is laid at its door. They may nest.
static inline void host_enter(struct core *core, const struct battle_host *host) {
    struct battles *battles = battles_state(core);
    if (battles->running_depth == 0) {
        memcpy(battles->running_id, host->id, CORE_ID_SIZE);
    }
    battles->running_depth++;
}

static inline void host_exit(struct core *core) {
    battles_state(core)->running_depth--;
}

// Returns one of the part's two scratch buffers, emptied.
static inline buffer *host_scratch(struct core *core, int which) {
    battles_state(core)->scratch[which].length = 0;
    return &battles_state(core)->scratch[which];
}

// In terms.c: the stored forms of a host's terms and seats.
void terms_store_start(struct core *core, struct battle_host *host);

// Does nothing unless the host's `seats_changed` is set.
void terms_store_seats(struct core *core, struct battle_host *host);

// Fills in the host's setup, terms and seats, and recovers its players.
MUST_USE bool terms_recover(struct core *core, struct battle_host *host,
                            const storage_battle *record, failure *why);

// In stages.c.
bool stages_is_open_to_players(const battle_stage *stage);

// In messages.c.
void messages_write_own_state(struct core *core, buffer *out, const struct battle_host *host,
                              size_t seat, bool resumed);
void messages_send_resumption(struct core *core, const struct battle_host *host, size_t seat);
void messages_send_start(struct core *core, const struct battle_host *host, battle_record state);
void messages_send_prompt(struct core *core, const struct battle_host *host, size_t seat);
void messages_send_ready(struct core *core, const struct battle_host *host, uint32_t ready_seats);

// One who is `returning` is not told of themselves, since the whole state is on its way to them.
void messages_send_presence(struct core *core, const struct battle_host *host, size_t seat,
                            bool returning);

// Sends the latest advance's result.
void messages_send_step(struct core *core, const struct battle_host *host, int round);

// In steps.c: running the engine, and recording what it did. After either the host may be gone.
void steps_open_battle(struct core *core, struct battle_host *host);

// Replaces the host's state with a copy at rest of another.
void steps_rest(struct battle_host *host, const battle *state);

// Chooses for the units that have no command, and advances.
void steps_resolve(struct core *core, struct battle_host *host);

// Ends the battle by the surrender of each side that has a bit in `sides`, and frees the host.
void steps_give_up(struct core *core, struct battle_host *host, unsigned sides);

// In turns.c: the open prompt and its clock.
void turns_open_prompt(struct core *core, struct battle_host *host, int64_t playback_ms);

// Does whatever is due, after which the host may be gone; otherwise sets the alarm.
void turns_review(struct core *core, struct battle_host *host);

// Sets the alarm for whatever is next, even if that is due now.
void turns_schedule(struct core *core, struct battle_host *host);

// Gives the prompt a full clock, which starts once clients have had `playback_ms` to animate.
void turns_start_clock(struct core *core, struct battle_host *host, int64_t playback_ms);

bool turns_has_choice(const struct battle_host *host, int unit);

// Notes that the seat's player has sent commands, for battle_ready.
void turns_note_choosing(struct core *core, struct battle_host *host, size_t seat);

// Keeps the command, in place of an earlier one of its kind for its unit.
void turns_add_command(struct battle_host *host, battle_command command);

// In banks.c: each seat's time for the whole battle, on a stage that limits it.

// Charges the seats that have been thinking since the last call, and starts on `thinking`.
void banks_run(const struct core *core, struct battle_host *host, uint32_t thinking);
int64_t banks_left_ms(const struct battle_host *host, size_t seat);

// How much of a turn of this length the seat's bank allows it.
int64_t banks_allowance_ms(const struct battle_host *host, size_t seat, int64_t turn_ms);

// In ending.c. Finishing frees the host.
void ending_finish(struct core *core, struct battle_host *host);

// Settles with the players of these seats, who are then gone. The caller reviews the battle.
void ending_leave(struct core *core, struct battle_host *host, uint32_t seats);

// In recovery.c.
void recovery_begin(struct core *core);
void recovery_finish(struct core *core);
void recovery_await_everyone(struct core *core);
