#include "server/core/sessions.h"

#include <stdlib.h>

#include "base/log.h"
#include "server/core/session_table.h"
#include "server/core/timers.h"

enum {
    PROBES_PER_TIMEOUT = 3,
    PROBE_SLOTS_PER_TIMEOUT = 48, // Probes share these instants, so an idle loop seldom wakes.
};

static void occupy_slot(struct sessions *sessions, session *added, void *link) {
    if (sessions->first_free == 0) {
        if (sessions->slot_count == sessions->slot_capacity) {
            sessions->slot_capacity = sessions->slot_capacity * 2 + 16;
            sessions->slots =
                memory_resize(sessions->slots, sessions->slot_capacity, sizeof(session_slot));
        }
        sessions->slots[sessions->slot_count++] = (session_slot){0};
        sessions->first_free = sessions->slot_count;
    }

    uint32_t index = sessions->first_free - 1;
    session_slot *taken = &sessions->slots[index];
    sessions->first_free = taken->next_free;
    taken->occupant = added;
    taken->link = link;
    taken->generation = taken->generation % UINT32_MAX + 1;
    added->id = (session_id)taken->generation << SESSION_GENERATION_SHIFT | index;
    sessions->count++;
}

static void empty_slot(session_slot *slot) {
    session *gone = slot->occupant;
    if (slot->peer != NULL) {
        compact_peer_free(slot->peer);
        free(slot->peer);
    }
    if (gone != NULL && gone->continuation != NULL) {
        arena_free(&gone->awaiting.pool);
    }
    if (gone != NULL) {
        buffer_free(&gone->inbox);
    }
    free(gone);
    *slot = (session_slot){.generation = slot->generation};
}

struct player *sessions_unbind(struct core *core, session_id id) {
    session *left = session_find(core, id);
    if (left == NULL) {
        return NULL;
    }

    struct player *player = left->player;
    left->player = NULL;
    left->player_id = NULL;
    core->sessions->online_count -= player != NULL ? 1 : 0;
    timers_cancel(core, &left->deadline);
    return player;
}

// Ends the session's part in the game. Its connection may live a little longer.
static void retire(struct core *core, session *leaving) {
    leaving->closing = true;
    timers_cancel(core, &leaving->cost.place);
    struct player *player = sessions_unbind(core, leaving->id);
    if (player != NULL) {
        PARTS_TELL(session_ended, core, player);
    }
}

typedef struct goodbye {
    goodbye_reason reason;
    const char *tcp; // Where the player has moved to. Either may be NULL or empty.
    const char *web;
    bool banned;
    bool transferred;
} goodbye;

static outbox_message write_goodbye(struct core *core, goodbye said) {
    core->counters.goodbyes[said.reason]++;
    buffer *out = outbox_begin(core, "goodbye");
    json_string(out, "reason", goodbye_reason_names[said.reason]);
    if (said.tcp != NULL && said.tcp[0] != '\0') {
        json_string(out, "tcp", said.tcp);
    }
    if (said.web != NULL && said.web[0] != '\0') {
        json_string(out, "web", said.web);
    }
    if (said.banned) {
        json_boolean(out, "banned", true);
    }
    if (said.transferred) {
        json_boolean(out, "transferred", true);
    }
    return outbox_end(core);
}

static void dismiss(struct core *core, session_id id, goodbye said) {
    session *leaving = session_find_open(core, id);
    if (leaving == NULL) {
        return;
    }

    const char *player = leaving->player_id;
    log_about(player != NULL && !core->stopping ? LOG_LEVEL_INFO : LOG_LEVEL_DEBUG,
              (log_subject){.player = player}, "goodbye: %s", goodbye_reason_names[said.reason]);
    outbox_close_session(core, id, write_goodbye(core, said));
    retire(core, leaving);
}

void sessions_dismiss(struct core *core, session_id id, goodbye_reason reason) {
    dismiss(core, id, (goodbye){.reason = reason});
}

void sessions_dismiss_banned(struct core *core, session_id id) {
    dismiss(core, id, (goodbye){.reason = GOODBYE_KICKED, .banned = true});
}

void sessions_dismiss_replaced(struct core *core, session_id id, bool transferred) {
    dismiss(core, id, (goodbye){.reason = GOODBYE_REPLACED, .transferred = transferred});
}

void sessions_redirect(struct core *core, session_id id, const char *tcp, const char *web) {
    dismiss(core, id, (goodbye){.reason = GOODBYE_MOVED, .tcp = tcp, .web = web});
}

void sessions_cut(struct core *core, session_id id, const char *tcp, const char *web) {
    if (sessions_link(core, id) != NULL) {
        goodbye_reason reason = tcp[0] != '\0' ? GOODBYE_MOVED : GOODBYE_SHUTDOWN;
        outbox_close_urgently(
            core, id, write_goodbye(core, (goodbye){.reason = reason, .tcp = tcp, .web = web}));
        core->sessions->slots[sessions_index(id)].link = NULL;
    }
}

void sessions_retire(struct core *core, session_id id) {
    retire(core, session_find(core, id));
}

// Hearing from a peer only notes the time. The timer finds out when it fires, and moves itself.
static void watch_for_silence(struct core *core, session *watched) {
    int64_t timeout_ms = core->settings.idle_timeout_ms;
    int64_t probe_after_ms = timeout_ms / PROBES_PER_TIMEOUT + 1;
    int64_t slot_ms = timeout_ms / PROBE_SLOTS_PER_TIMEOUT + 1;

    int64_t due_ms = watched->heard_ms + probe_after_ms;
    if (due_ms <= timers_now(core)) {
        core->platform.probe(sessions_link(core, watched->id));
        due_ms = timers_now(core) + probe_after_ms;
    }
    due_ms += slot_ms - due_ms % slot_ms;

    int64_t limit_ms = watched->heard_ms + timeout_ms;
    timers_set(core, &watched->deadline, due_ms < limit_ms ? due_ms : limit_ms);
}

static void on_deadline(struct core *core, timer *fired) {
    session *late = CONTAINER_OF(fired, session, deadline);
    if (late->player == NULL) {
        sessions_dismiss(core, late->id, GOODBYE_LOGIN_TIMEOUT);
    } else if (timers_now(core) - late->heard_ms >= core->settings.idle_timeout_ms) {
        sessions_dismiss(core, late->id, GOODBYE_IDLE);
    } else {
        watch_for_silence(core, late);
    }
}

session_id sessions_connect(struct core *core, void *link, uint64_t address) {
    session *added = memory_new(1, sizeof *added);
    added->address = address;
    added->deadline.fire = on_deadline;
    occupy_slot(core->sessions, added, link);

    timers_set(core, &added->deadline, timers_now(core) + core->settings.login_timeout_ms);
    PARTS_TELL(connected, core, added->id);
    if (core->stopping) {
        sessions_dismiss(core, added->id, GOODBYE_SHUTDOWN);
    }
    return added->id;
}

void sessions_bind(struct core *core, session_id id, struct player *player, const char *player_id,
                   const uint8_t digest[STORAGE_DIGEST_BYTES]) {
    session *bound = session_find(core, id);
    bound->player = player;
    bound->player_id = player_id;
    bound->heard_ms = timers_now(core);
    memcpy(bound->token_digest, digest, STORAGE_DIGEST_BYTES);
    watch_for_silence(core, bound);

    core->sessions->online_count++;
    core->counters.logins++;
}

void sessions_alive(struct core *core, session_id id) {
    session *heard = session_find_open(core, id);
    if (heard != NULL) {
        heard->heard_ms = timers_now(core);
    }
}

void sessions_hang_up(struct core *core, session_id id) {
    session *leaving = session_find_open(core, id);
    if (leaving == NULL) {
        return;
    }

    leaving->hung_up = true;
    if (!session_is_waiting(leaving)) {
        outbox_close_session(core, id, NULL);
        retire(core, leaving);
    }
}

void sessions_disconnect(struct core *core, session_id id) {
    session *gone = session_find(core, id);
    if (gone == NULL) {
        return;
    }
    retire(core, gone);

    struct sessions *sessions = core->sessions;
    uint32_t index = sessions_index(id);
    empty_slot(&sessions->slots[index]);
    sessions->slots[index].next_free = sessions->first_free;
    sessions->first_free = index + 1;
    sessions->count--;
}

const uint8_t *sessions_token_digest(const struct core *core, session_id id) {
    return session_find(core, id)->token_digest;
}

uint64_t sessions_address(const struct core *core, session_id id) {
    return session_find(core, id)->address;
}

bool sessions_is_open(const struct core *core, session_id id) {
    return session_find_open(core, id) != NULL;
}

bool sessions_is_suspended(const struct core *core, session_id id) {
    const session *found = session_find(core, id);
    return found != NULL && found->continuation != NULL;
}

session_id sessions_next(const struct core *core, session_id after) {
    const struct sessions *sessions = core->sessions;
    for (uint32_t i = after != 0 ? sessions_index(after) + 1 : 0; i < sessions->slot_count; i++) {
        if (sessions->slots[i].occupant != NULL) {
            return sessions->slots[i].occupant->id;
        }
    }
    return 0;
}

void *sessions_link(const struct core *core, session_id id) {
    return session_find_slot(core, id)->link;
}

void sessions_use_compact(struct core *core, session_id id) {
    session_slot *slot = &core->sessions->slots[sessions_index(id)];
    if (slot->peer == NULL) {
        slot->peer = memory_new(1, sizeof *slot->peer);
    }
}

struct compact_peer *sessions_compact_peer(const struct core *core, session_id id) {
    return session_find_slot(core, id)->peer;
}

size_t sessions_count(const struct core *core) {
    return core->sessions->count;
}

size_t sessions_online_count(const struct core *core) {
    return core->sessions->online_count;
}

void sessions_open(struct core *core) {
    core->sessions = memory_new(1, sizeof *core->sessions);
}

void sessions_stop(struct core *core) {
    for (session_id id = sessions_next(core, 0); id != 0; id = sessions_next(core, id)) {
        sessions_dismiss(core, id, GOODBYE_SHUTDOWN);
    }
}

void sessions_close(struct core *core) {
    for (uint32_t i = 0; i < core->sessions->slot_count; i++) {
        empty_slot(&core->sessions->slots[i]);
    }
    arena_free(&core->sessions->spare_pool);
    free(core->sessions->slots);
    free(core->sessions);
}
