#include "server/core/sessions.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/codec.h"
#include "base/log.h"
#include "base/text.h"
#include "server/core/cluster/visits.h"
#include "server/core/players.h"
#include "server/core/rate.h"
#include "server/core/routes.h"
#include "server/core/timers.h"

enum {
    INBOX_BYTES_MAX = 32 * 1024, // Beyond this, reading pauses until storage has answered.

    // A flood is refusals with no gap of a second. It ends the connection when it has been both
    // long and heavy, or at a count that no mistake explains.
    FLOOD_GAP_MS = 1000,
    FLOOD_MS = 3000,
    FLOOD_REFUSALS = 100,
    FLOOD_REFUSALS_MAX = 2000,

    PROBES_PER_TIMEOUT = 3,
    PROBE_SLOTS_PER_TIMEOUT = 48, // Probes share these instants, so an idle loop seldom wakes.
    GENERATION_SHIFT = 32,
};

typedef struct session {
    session_id id;
    uint64_t address;
    struct player *player;
    uint8_t token_digest[STORAGE_DIGEST_BYTES];
    bool closing;
    bool hung_up;
    bool paused;

    timer deadline;
    int64_t heard_ms;

    rate requests;
    int flood_refusals;
    int64_t flood_start_ms;
    int64_t flood_latest_ms;

    // While a request awaits storage, later ones gather in the inbox as counted bytes.
    struct request awaiting;
    request_continuation *continuation;
    bool awaits_storage; // Rather than other nodes.
    buffer inbox;
} session;

typedef struct slot {
    session *occupant;
    void *link; // Here, so that sending need not fetch the session from memory.
    uint32_t generation;
    uint32_t next_free; // One more than its index; 0 ends the list.
} slot;

struct sessions {
    slot *slots;
    uint32_t slot_count;
    uint32_t slot_capacity;
    uint32_t first_free;
    size_t count;
    size_t online_count;
    arena spare_pool; // What the latest request was parsed into, cleared for the next.
};

typedef struct awaited {
    struct core *core;
    session_id session;
} awaited;

static const slot *find_slot(const struct core *core, session_id id) {
    static const slot vacant = {0};
    uint32_t index = sessions_index(id);
    const slot *found =
        index < core->sessions->slot_count ? &core->sessions->slots[index] : &vacant;
    return found->generation == id >> GENERATION_SHIFT ? found : &vacant;
}

static session *find(const struct core *core, session_id id) {
    return find_slot(core, id)->occupant;
}

static session *find_open(const struct core *core, session_id id) {
    session *found = find(core, id);
    return found != NULL && !found->closing ? found : NULL;
}

static void occupy_slot(struct sessions *sessions, session *added, void *link) {
    if (sessions->first_free == 0) {
        if (sessions->slot_count == sessions->slot_capacity) {
            sessions->slot_capacity = sessions->slot_capacity * 2 + 16;
            sessions->slots = memory_resize(sessions->slots, sessions->slot_capacity, sizeof(slot));
        }
        sessions->slots[sessions->slot_count++] = (slot){0};
        sessions->first_free = sessions->slot_count;
    }

    uint32_t index = sessions->first_free - 1;
    slot *taken = &sessions->slots[index];
    sessions->first_free = taken->next_free;
    taken->occupant = added;
    taken->link = link;
    taken->generation = taken->generation % UINT32_MAX + 1;
    added->id = (session_id)taken->generation << GENERATION_SHIFT | index;
    sessions->count++;
}

static void free_session(session *gone) {
    if (gone != NULL && gone->continuation != NULL) {
        arena_free(&gone->awaiting.pool);
    }
    if (gone != NULL) {
        buffer_free(&gone->inbox);
    }
    free(gone);
}

// Returns the session's player, who is still held; or NULL.
static struct player *unbind(struct core *core, session *leaving) {
    timers_cancel(core, &leaving->deadline);

    struct player *player = leaving->player;
    leaving->player = NULL;
    if (player != NULL) {
        player->session = 0;
        player->offline_since_ms = timers_now(core);
        core->sessions->online_count--;
    }
    return player;
}

void sessions_detach(struct core *core, session_id id) {
    session *left = find(core, id);
    if (left != NULL) {
        players_release(core, unbind(core, left));
    }
}

// Ends the session's part in the game. Its connection may live a little longer.
static void retire(struct core *core, session *leaving) {
    leaving->closing = true;
    struct player *player = unbind(core, leaving);
    if (player == NULL) {
        return;
    }

    if (!core->stopping) {
        log_about(LOG_LEVEL_INFO, (log_subject){.player = player->id}, "offline");
        PARTS_TELL(went_offline, core, player);
    }
    players_release(core, player);
}

static void dismiss(struct core *core, session_id id, goodbye_reason reason, const char *tcp,
                    const char *web) {
    session *leaving = find_open(core, id);
    if (leaving == NULL) {
        return;
    }

    const char *player = leaving->player != NULL ? leaving->player->id : NULL;
    log_about(player != NULL && !core->stopping ? LOG_LEVEL_INFO : LOG_LEVEL_DEBUG,
              (log_subject){.player = player}, "goodbye: %s", goodbye_reason_names[reason]);
    core->counters.goodbyes[reason]++;

    buffer *out = outbox_begin(core, "goodbye");
    json_string(out, "reason", goodbye_reason_names[reason]);
    if (tcp[0] != '\0') {
        json_string(out, "tcp", tcp);
    }
    if (web[0] != '\0') {
        json_string(out, "web", web);
    }
    outbox_close_session(core, id, outbox_end(core));
    retire(core, leaving);
}

void sessions_dismiss(struct core *core, session_id id, goodbye_reason reason) {
    dismiss(core, id, reason, "", "");
}

void sessions_redirect(struct core *core, session_id id, const char *tcp, const char *web) {
    dismiss(core, id, GOODBYE_MOVED, tcp, web);
}

// Hearing from a peer only notes the time. The timer finds out when it fires, and moves itself.
static void watch_for_silence(struct core *core, session *watched) {
    int64_t timeout_ms = core->settings.idle_timeout_ms;
    int64_t probe_after_ms = timeout_ms / PROBES_PER_TIMEOUT + 1;
    int64_t slot_ms = timeout_ms / PROBE_SLOTS_PER_TIMEOUT + 1;

    int64_t due_ms = watched->heard_ms + probe_after_ms;
    if (due_ms <= timers_now(core)) {
        core->host.probe(sessions_link(core, watched->id));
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
    if (core->stopping) {
        sessions_dismiss(core, added->id, GOODBYE_SHUTDOWN);
    }
    return added->id;
}

void sessions_bind(struct core *core, session_id id, struct player *player,
                   const uint8_t digest[STORAGE_DIGEST_BYTES]) {
    bool was_online = player->session != 0;
    session *earlier = find(core, player->session);
    if (earlier != NULL) {
        earlier->player = NULL;
        sessions_dismiss(core, earlier->id, GOODBYE_REPLACED);
    } else {
        players_hold(core, player);
        core->sessions->online_count++;
    }

    session *bound = find(core, id);
    bound->player = player;
    bound->heard_ms = timers_now(core);
    memcpy(bound->token_digest, digest, STORAGE_DIGEST_BYTES);
    player->session = id;
    watch_for_silence(core, bound);

    core->counters.logins++;
    log_about(LOG_LEVEL_INFO, (log_subject){.player = player->id}, "logged in");
    PARTS_TELL(logged_in, core, player, was_online);
    player->arriving = false;
}

// Returns false, with the refusal, if the message is no request at all.
static bool parse_request(slice message, struct request *request, refusal *refused) {
    request->body = json_parse_in(&request->pool, message, PROTOCOL_DEPTH_MAX, &refused->why);
    if (request->body == NULL) {
        return refusal_set(refused, CODE_BAD_JSON, "The message is not valid JSON: %s.",
                           refused->why.message);
    }
    if (!cJSON_IsObject(request->body)) {
        return refusal_set(refused, CODE_BAD_JSON, "A message must be a JSON object.");
    }

    const char *type = NULL;
    refused->code = CODE_BAD_REQUEST;

    // Taking a null for no id would leave its sender waiting for a reply that never comes.
    const cJSON *id = cJSON_GetObjectItemCaseSensitive(request->body, "id");
    if (id != NULL && cJSON_IsNull(id)) {
        return failure_set_field(&refused->why, "id", "\"id\" must be an integer, or be left out.");
    }
    if (id != NULL) {
        request->has_id = json_get_integer(request->body, "id", -JSON_INTEGER_MAX, JSON_INTEGER_MAX,
                                           &request->id, &refused->why);
        if (!request->has_id) {
            return false;
        }
    }
    return json_get_string(request->body, "type", &type, &refused->why);
}

static void refuse_for_rate(session *sender, const struct request *request) {
    struct core *core = request->core;
    int64_t now_ms = timers_now(core);
    if (sender->flood_refusals == 0 || now_ms - sender->flood_latest_ms >= FLOOD_GAP_MS) {
        sender->flood_refusals = 0;
        sender->flood_start_ms = now_ms;
    }
    sender->flood_refusals++;
    sender->flood_latest_ms = now_ms;

    reply_error(request, CODE_RATE_LIMITED, "Too many requests; the limit is %" PRId64 " a second.",
                core->settings.rate_limit);
    if (sender->flood_refusals >= FLOOD_REFUSALS_MAX ||
        (sender->flood_refusals >= FLOOD_REFUSALS && now_ms - sender->flood_start_ms >= FLOOD_MS)) {
        sessions_dismiss(core, sender->id, GOODBYE_RATE_LIMITED);
    }
}

static bool within_rate(struct core *core, session *sender) {
    int64_t per_second = core->settings.rate_limit;
    return per_second == 0 ||
           rate_take(core, &sender->requests, (rate_limit){1000000 / per_second, per_second * 2});
}

// The body stays with the session if the handler has awaited.
static void finish_request(const session *sender, struct request *request) {
    if (sender->continuation == NULL || sender->awaiting.body != request->body) {
        arena *spare = &request->core->sessions->spare_pool;
        arena_free(spare);
        arena_clear(&request->pool);
        *spare = request->pool;
    }
}

static void keep_for_later(struct core *core, session *sender, slice message) {
    codec_put_bytes(&sender->inbox, message);
    if (sender->inbox.length > INBOX_BYTES_MAX && !sender->paused) {
        sender->paused = true;
        core->host.set_reading(sessions_link(core, sender->id), false);
    }
}

static void take_message(struct core *core, session *sender, slice message) {
    struct request request = {.core = core, .session = sender->id, .player = sender->player};
    request.pool = core->sessions->spare_pool;
    core->sessions->spare_pool = (arena){0};

    refusal refused;
    bool valid = parse_request(message, &request, &refused);
    bool heartbeat = valid && text_equal(json_string_or(request.body, "type", ""), "ping");
    bool overloaded = outbox_is_full(core);
    request.urgent = heartbeat || overloaded;
    core->counters.errands += heartbeat ? 0 : 1;

    if (sender->continuation != NULL && !heartbeat) {
        keep_for_later(core, sender, message);
    } else if (!within_rate(core, sender)) {
        refuse_for_rate(sender, &request);
    } else if (!valid) {
        reply_failure(&request, refused.code, &refused.why);
    } else if (overloaded && !heartbeat) {
        reply_error(&request, CODE_UNAVAILABLE, "Storage is far behind; try again shortly.");
    } else {
        routes_dispatch(&request);
    }
    finish_request(sender, &request);
}

void sessions_receive(struct core *core, session_id id, slice message) {
    session *sender = find_open(core, id);
    if (sender != NULL) {
        core->counters.requests++;
        sender->heard_ms = timers_now(core);
        take_message(core, sender, message);
    }
}

static void drain_inbox(struct core *core, session *sender) {
    codec_reader reader = {.rest = buffer_slice(&sender->inbox)};
    while (reader.rest.length > 0 && sender->continuation == NULL && !sender->closing) {
        take_message(core, sender, codec_get_bytes(&reader));
    }
    buffer_consume(&sender->inbox, sender->inbox.length - reader.rest.length);
    if (sender->inbox.length > 0) {
        return;
    }

    buffer_free(&sender->inbox);
    if (sender->paused) {
        sender->paused = false;
        core->host.set_reading(sessions_link(core, sender->id), true);
    }
    if (sender->hung_up) {
        sessions_hang_up(core, sender->id);
    }
}

void sessions_resume(struct core *core, session_id id, const void *result) {
    session *sender = find_open(core, id);
    if (sender == NULL) {
        return;
    }

    struct request request = sender->awaiting;
    request_continuation *next = sender->continuation;
    sender->continuation = NULL;
    next(&request, result);
    finish_request(sender, &request);
    drain_inbox(core, sender);
}

void request_suspend(struct request *request, request_continuation *next) {
    session *sender = find(request->core, request->session);
    sender->awaiting = *request;
    sender->continuation = next;
    sender->awaits_storage = true;
}

void request_suspend_for_nodes(struct request *request, request_continuation *next) {
    request_suspend(request, next);
    find(request->core, request->session)->awaits_storage = false;
}

static void on_awaited(void *context, const void *result) {
    const awaited *which = context;
    sessions_resume(which->core, which->session, result);
}

storage_callback request_await(struct request *request, request_continuation *next) {
    if (request->visit != NULL) {
        return visits_await(request, next);
    }

    request_suspend(request, next);
    awaited *which = storage_batch_scratch(core_batch(request->core), sizeof *which);
    *which = (awaited){request->core, request->session};
    return (storage_callback){on_awaited, which};
}

bool sessions_awaits_storage(const struct core *core, session_id id) {
    const session *found = find_open(core, id);
    return found != NULL && found->continuation != NULL && found->awaits_storage;
}

bool sessions_take_next(struct core *core, session_id id, struct request *request) {
    session *sender = find(core, id);
    codec_reader reader = {.rest = buffer_slice(&sender->inbox)};
    *request = (struct request){.core = core, .session = id};

    refusal refused;
    if (reader.rest.length == 0 || !parse_request(codec_get_bytes(&reader), request, &refused) ||
        !within_rate(core, sender)) {
        arena_free(&request->pool);
        return false;
    }
    buffer_consume(&sender->inbox, sender->inbox.length - reader.rest.length);
    return true;
}

void sessions_alive(struct core *core, session_id id) {
    session *heard = find_open(core, id);
    if (heard != NULL) {
        heard->heard_ms = timers_now(core);
    }
}

void sessions_hang_up(struct core *core, session_id id) {
    session *leaving = find_open(core, id);
    if (leaving == NULL) {
        return;
    }

    leaving->hung_up = true;
    if (leaving->continuation == NULL) {
        outbox_close_session(core, id, (outbox_message){0});
        retire(core, leaving);
    }
}

void sessions_disconnect(struct core *core, session_id id) {
    session *gone = find(core, id);
    if (gone == NULL) {
        return;
    }
    retire(core, gone);
    free_session(gone);

    struct sessions *sessions = core->sessions;
    uint32_t index = sessions_index(id);
    sessions->slots[index].occupant = NULL;
    sessions->slots[index].link = NULL;
    sessions->slots[index].next_free = sessions->first_free;
    sessions->first_free = index + 1;
    sessions->count--;
}

const uint8_t *sessions_token_digest(const struct core *core, session_id id) {
    return find(core, id)->token_digest;
}

uint64_t sessions_address(const struct core *core, session_id id) {
    return find(core, id)->address;
}

bool sessions_is_open(const struct core *core, session_id id) {
    return find_open(core, id) != NULL;
}

void *sessions_link(const struct core *core, session_id id) {
    return find_slot(core, id)->link;
}

size_t sessions_count(const struct core *core) {
    return core->sessions->count;
}

size_t sessions_online_count(const struct core *core) {
    return core->sessions->online_count;
}

static void open_sessions(struct core *core) {
    core->sessions = memory_new(1, sizeof *core->sessions);
}

static void stop_sessions(struct core *core) {
    for (uint32_t i = 0; i < core->sessions->slot_count; i++) {
        const session *occupant = core->sessions->slots[i].occupant;
        if (occupant != NULL) {
            sessions_dismiss(core, occupant->id, GOODBYE_SHUTDOWN);
        }
    }
}

static void close_sessions(struct core *core) {
    for (uint32_t i = 0; i < core->sessions->slot_count; i++) {
        free_session(core->sessions->slots[i].occupant);
    }
    arena_free(&core->sessions->spare_pool);
    free(core->sessions->slots);
    free(core->sessions);
}

const core_part sessions_part = {
    .open = open_sessions,
    .stop = stop_sessions,
    .close = close_sessions,
};
