// The server without its I/O. Messages, time, closed connections and committed batches go in;
// messages and batches of storage operations come out. It runs on one thread, and does the same
// again given the same inputs, clock and random bytes. This header is what a shell drives it by.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"
#include "battle/pack.h"
#include "protocol/codes.h"
#include "storage/sql/batch.h"

#define CORE_NEVER INT64_MAX

enum {
    CORE_PAUSE_MS = 1000, // See core_begin_poll.
};

struct core;
typedef struct core_part core_part;

// Names a connection. It stays safe to use, and means nothing, after the connection has gone.
typedef uint64_t session_id;

// What the core needs from outside. None of these may call into the core.
typedef struct core_platform {
    void *context;
    int64_t (*monotonic_ms)(void *context);
    int64_t (*unix_ms)(void *context);

    // A monotonic clock that work is timed by, also on the storage thread. If it is NULL, work
    // costs only its bytes.
    int64_t (*work_us)(void *context);
    void (*random)(void *context, void *bytes, size_t length);

    // `link` is what core_connect was given. A message has no newline.
    void (*send)(void *link, slice message);
    void (*send_frame)(void *link, slice frame); // Of the compact encoding, without its length.
    void (*flush)(void *link); // Optional. No more is expected for it now, so it may be written.
    void (*close)(void *link, slice farewell); // core_disconnect must follow, later.
    void (*set_reading)(void *link, bool reading);
    void (*probe)(void *link);     // Asks a quiet peer for a sign of life, if the transport can.
    size_t (*backlog)(void *link); // Optional. The bytes sent that have yet to reach the peer.

    // In a cluster: another node has stored new tables, which core_follow_pack should be given.
    // This is repeated until it has been.
    void (*follow_tables)(void *context);
} core_platform;

// What a studio may keep from clients, since its backend does that itself.
typedef enum client_feature {
    FEATURE_NONE,
    FEATURE_BATTLES, // Starting a stage or a challenge.
    FEATURE_MATCHMAKING,
    FEATURE_CHAT,
    FEATURE_RENAMING,
    FEATURE_PURCHASES,
    FEATURE_DELETION, // Of one's own account.
    FEATURE_COUNT,
} client_feature;

typedef struct core_settings {
    int64_t turn_timeout_ms;
    int64_t reconnect_window_ms;
    int64_t invite_timeout_ms;
    int64_t login_timeout_ms;
    int64_t idle_timeout_ms;
    int64_t party_size;
    int64_t rate_limit; // Requests a second. 0 turns off every rate and per-address limit.
    int64_t guests_per_address;
    bool guests;
    bool turned_off[FEATURE_COUNT];
    bool deletion_for_tickets; // Those whom tickets let in may delete their accounts too.
    int64_t session_ttl_ms;    // The life of a token that a ticket was exchanged for.
    int64_t playback_per_action_ms;
    int64_t replay_retention_ms; // For these three, 0 keeps them for ever.
    int64_t result_retention_ms;
    int64_t report_retention_ms;
    const char
        *quarantined; // Ids of battles inside which the process has died. Recovery aborts them.

    bool pack_is_stored; // The first pack is the one that the database has as served last.

    int64_t node; // As storage_node gives it. Without one, there is no lease.
    int64_t lease_ms;
} core_settings;

// Opens the parts, which queue the reads that recover them. Takes over `pack`.
struct core *core_new(const core_part *const *parts, size_t part_count,
                      const core_platform *platform, const core_settings *settings,
                      battle_pack *pack);

// Releases everything at once and tells nobody, as a crash would.
void core_free(struct core *core);

// Whether recovery is done. Until then the only inputs are committed batches.
bool core_is_ready(const struct core *core);

// `address` is what per-address limits count by.
session_id core_connect(struct core *core, void *link, uint64_t address);
void core_receive(struct core *core, session_id id, slice message);

// The transport has heard from the peer.
void core_alive(struct core *core, session_id id);

// The peer will send no more. Its requests are answered, and then it is closed.
void core_hang_up(struct core *core, session_id id);

// Says goodbye, after the messages that are already due, and closes.
void core_dismiss(struct core *core, session_id id, goodbye_reason reason);

// The connection has gone. Exactly once for each core_connect.
void core_disconnect(struct core *core, session_id id);

// A platform may bracket each reading of its sockets with these. A deadline then passes only once
// all that came before it has been read; and a gap of over CORE_PAUSE_MS between calls into the
// core is a pause of the process, in which the game's clock has stood still.
void core_begin_poll(struct core *core);
void core_end_poll(struct core *core);

// Runs a bounded share of the work that is due.
void core_tick(struct core *core);

// How long until core_tick has work: perhaps 0, or CORE_NEVER. Any input may change it.
int64_t core_wait_ms(struct core *core);

// Whether work is waiting only for the next batch to go.
bool core_waits_for_batch(const struct core *core);

// Returns the batch to run next; NULL if there is nothing to do or one is still out. The caller
// hands it back once it has committed. If it fails, the caller frees it and the core.
storage_batch *core_take_batch(struct core *core);
void core_batch_committed(struct core *core, storage_batch *batch);

// Whether no batch is out or waiting, and so no message either.
bool core_is_settled(const struct core *core);

// New battles use this pack, which the core takes over. Running ones keep their own.
void core_set_pack(struct core *core, battle_pack *pack);

// The same for a pack that another node has stored already.
void core_follow_pack(struct core *core, battle_pack *pack);

// While the disk is low, new accounts and battles are refused so that live ones can finish.
void core_set_disk_low(struct core *core, bool low);

// While it is draining, new battles are refused.
void core_set_draining(struct core *core, bool draining);
bool core_is_draining(const struct core *core);

// Runs `work`, which may use the core's parts, as one input.
void core_call(struct core *core, void (*work)(void *context), void *context);

// Stops the parts and says goodbye to everyone. Run batches until it is settled, then free it.
// A node of a cluster plays on for one more commit, in which it looks for a successor.
void core_stop(struct core *core);
