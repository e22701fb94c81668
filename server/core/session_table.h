// What sessions.c and intake.c share. Other parts know a session only by its id.
#pragma once

#include "server/core/rate.h"
#include "server/core/sessions.h"
#include "server/core/shares.h"

enum {
    SESSION_GENERATION_SHIFT = 32,
};

typedef struct session {
    session_id id;
    uint64_t address;
    struct player *player;
    const char *player_id; // For the log.
    uint8_t token_digest[STORAGE_DIGEST_BYTES];
    bool closing;
    bool hung_up;
    bool paused;
    bool has_asked; // For anything but a heartbeat.

    timer deadline;
    int64_t heard_ms;

    share cost;
    rate requests;
    int flood_refusals;
    int64_t flood_start_ms;
    int64_t flood_latest_ms;

    // While a request awaits storage or stands in line, later ones gather in the inbox.
    struct request awaiting;
    request_continuation *continuation;
    const int64_t *storage_us; // In the batch that it awaits; NULL if it awaits other nodes.
    buffer inbox;
    size_t turns_in_inbox;
} session;

typedef struct session_slot {
    session *occupant;

    // These two are here so that sending need not fetch the session from memory.
    void *link;
    struct compact_peer *peer; // NULL while it is sent JSON.

    uint32_t generation;
    uint32_t next_free; // One more than its index; 0 ends the list.
} session_slot;

struct sessions {
    session_slot *slots;
    uint32_t slot_count;
    uint32_t slot_capacity;
    uint32_t first_free;
    size_t count;
    size_t online_count;
    arena spare_pool; // What the latest request was parsed into, cleared for the next.
};

static inline const session_slot *session_find_slot(const struct core *core, session_id id) {
    static const session_slot vacant = {0};
    uint32_t index = sessions_index(id);
    const session_slot *found =
        index < core->sessions->slot_count ? &core->sessions->slots[index] : &vacant;
    return found->generation == id >> SESSION_GENERATION_SHIFT ? found : &vacant;
}

static inline session *session_find(const struct core *core, session_id id) {
    return session_find_slot(core, id)->occupant;
}

static inline bool session_is_waiting(const session *self) {
    return self->continuation != NULL || timers_is_set(&self->cost.place);
}

static inline session *session_find_open(const struct core *core, session_id id) {
    session *found = session_find(core, id);
    return found != NULL && !found->closing ? found : NULL;
}
