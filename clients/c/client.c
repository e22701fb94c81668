#include "clients/c/client.h"

#include <inttypes.h>
#include <stdlib.h>
#include <utlist.h>

#include "base/memory.h"
#include "base/text.h"
#include "clients/c/glimpse.h"
#include "clients/c/pool.h"

enum {
    // Thousands connecting at once would overflow the listener's backlog, and each that did would
    // wait a second for the kernel to try again.
    ARRIVING_MAX = 256,

    RETRY_FIRST_MS = 100,
    RETRY_DOUBLINGS_MAX = 10,
    LOGIN_PATIENCE_MS = 15000,
    PING_PATIENCE_MS_MIN = 3000,
    MOVES_IN_A_ROW_MAX = 4,
    SETTLED_AFTER_MS = 1000,
};

typedef enum client_state {
    CLIENT_STOPPED,
    CLIENT_RESTING,  // Until its timer fires.
    CLIENT_WAITING,  // For its turn to connect.
    CLIENT_ARRIVING, // Connecting and logging in.
    CLIENT_ONLINE,
} client_state;

typedef struct pending_request {
    int64_t id;
    const char *type;
    client_reply_handler *handler;
    char *note;
    struct pending_request *prev, *next;
} pending_request;

struct client {
    client_pool *pool;
    void *owner;
    client_state state;
    uv_timer_t timer;
    client_link *link;
    compact_decoder decoder; // Emptied when the next link opens, since a callback may close this.

    client_identity identity;
    char *credential;
    uint64_t transfer_key;

    size_t home;           // Which configured server it uses.
    client_server *server; // That one, or the one that it was moved to.
    unsigned setbacks;     // Since it last stayed online for a while.
    client *prev, *next;   // In its server's waiting list.

    int64_t last_id;
    pending_request *pending;
    uint64_t online_at_ms;
    uint64_t sent_at_ms;
    uint64_t heard_at_ms;
    bool awaits_sign_of_life;
};

typedef struct goodbye_reason {
    const char *reason;
    const char *message;
    bool final;
} goodbye_reason;

static const goodbye_reason goodbye_reasons[] = {
    {"replaced", "this player has logged in somewhere else", true},
    {"kicked", "the server's operator removed this player", true},
    {"logout", "this player has logged out", true},
    {"idle", "the server heard nothing for too long", false},
    {"login_timeout", "logging in took too long", false},
    {"too_large", "a message was too large", false},
    {"slow_reader", "messages were not read fast enough", false},
    {"rate_limited", "the server's rate limit was passed", false},
    {"full", "the server takes no more connections", false},
    {"shutdown", "the server is stopping", false},
    {"moved", "moving to another node", false},
};

const char *const client_encoding_names[] = {"compact", "json", NULL};

static void on_timer(uv_timer_t *timer);

static uint64_t now_ms(const client *session) {
    return uv_now(session->pool->links.loop);
}

static const client_callbacks *callbacks_of(const client *session) {
    return session->pool->settings.callbacks;
}

static void set_timer(client *session, int64_t delay_ms) {
    uv_timer_start(&session->timer, on_timer, (uint64_t)delay_ms, 0);
}

static void arrive(client *session) {
    session->state = CLIENT_ARRIVING;
    session->server->arriving++;
    session->link = client_link_open(&session->pool->links, &session->server->endpoint, session);
    set_timer(session, LOGIN_PATIENCE_MS);
}

static void let_next_arrive(client_server *server) {
    client *next = server->waiting;
    server->arriving--;
    if (next != NULL) {
        DL_DELETE(server->waiting, next);
        arrive(next);
    }
}

static void forget_request(pending_request *request) {
    free(request->note);
    free(request);
}

void client_stop(client *session) {
    if (session->link != NULL) {
        client_link_close(session->link);
        session->link = NULL;
    }
    if (session->state == CLIENT_WAITING) {
        DL_DELETE(session->server->waiting, session);
    } else if (session->state == CLIENT_ARRIVING) {
        let_next_arrive(session->server);
    }

    while (session->pending != NULL) {
        pending_request *request = session->pending;
        session->pending = request->next;
        forget_request(request);
    }
    uv_timer_stop(&session->timer);
    session->state = CLIENT_STOPPED;
}

void client_connect(client *session, int64_t delay_ms) {
    client_stop(session);
    session->state = CLIENT_RESTING;
    set_timer(session, delay_ms);
}

// Each configured server is tried once before the wait grows. Half of the wait is left to chance,
// so that the clients of a server that has restarted do not all return together.
static int64_t retry_delay_ms(const client *session) {
    client_pool *pool = session->pool;
    size_t doublings = session->setbacks / pool->configured_count;
    int64_t delay = (int64_t)RETRY_FIRST_MS
                    << (doublings < RETRY_DOUBLINGS_MAX ? doublings : RETRY_DOUBLINGS_MAX);

    delay = delay < pool->settings.retry_ms_max ? delay : pool->settings.retry_ms_max;
    return delay / 2 + nrand48(pool->jitter) % (delay / 2 + 1);
}

// Goes on to `destination`, or back to the configured servers if that is NULL.
static void lose(client *session, client_loss loss, client_server *destination) {
    client_pool *pool = session->pool;
    loss.was_online = session->state == CLIENT_ONLINE;
    if (loss.was_online && now_ms(session) - session->online_at_ms >= SETTLED_AFTER_MS) {
        session->setbacks = 0;
    }
    client_stop(session);

    if (destination == NULL && session->server == pool->servers[session->home]) {
        session->home = (session->home + 1) % pool->configured_count;
    }
    session->server = destination != NULL ? destination : pool->servers[session->home];

    if (!loss.final) {
        bool at_once = destination != NULL && session->setbacks < MOVES_IN_A_ROW_MAX;
        client_connect(session, at_once ? 0 : retry_delay_ms(session));
        session->setbacks++;
    }
    callbacks_of(session)->offline(session->owner, &loss);
}

static void lose_to_network(client *session, const char *message) {
    lose(session, (client_loss){.code = "", .message = message}, NULL);
}

buffer *client_request(client *session, const char *type) {
    buffer *out = &session->pool->request;
    session->pool->request_type = type;
    out->length = 0;
    json_object(out, NULL);
    json_string(out, "type", type);
    return out;
}

void client_request_after(buffer *request, const cJSON *next) {
    if (next != NULL) {
        json_tree(request, "after", next);
    }
}

client_draft client_save_request(const client *session) {
    client_draft draft = {.type = session->pool->request_type};
    buffer_append(&draft.text, session->pool->request.data, session->pool->request.length);
    return draft;
}

void client_reopen_request(client *session, const client_draft *draft) {
    session->pool->request_type = draft->type;
    session->pool->request.length = 0;
    buffer_append(&session->pool->request, draft->text.data, draft->text.length);
}

static void send_request(client *session) {
    buffer *out = &session->pool->request;
    buffer_append_text(out, "}\n");
    client_link_send(session->link, buffer_slice(out));
    session->sent_at_ms = now_ms(session);
}

static void send_with_id(client *session, client_reply_handler *handler, const char *note) {
    pending_request *request = memory_new(1, sizeof *request);
    request->id = ++session->last_id;
    request->type = session->pool->request_type;
    request->handler = handler;
    request->note = note != NULL ? memory_string(note) : NULL;
    DL_APPEND(session->pending, request);

    json_integer(&session->pool->request, "id", request->id);
    send_request(session);
}

void client_tell(client *session) {
    if (session->state == CLIENT_ONLINE) {
        send_request(session);
    }
}

void client_ask(client *session, client_reply_handler *handler, const char *note) {
    if (session->state == CLIENT_ONLINE) {
        send_with_id(session, handler, note);
    }
}

bool client_awaits(const client *session, client_reply_handler *handler) {
    const pending_request *request = NULL;
    DL_SEARCH_SCALAR(session->pending, request, handler, handler);
    return request != NULL;
}

// Messages only note the time, and this works out what is due, so traffic never moves the timer.
static void keep_alive(client *session) {
    if (session->awaits_sign_of_life) {
        lose_to_network(session, "the server has stopped answering");
        return;
    }

    int64_t heartbeat_ms = session->pool->settings.heartbeat_ms;
    uint64_t since_ms =
        session->sent_at_ms < session->heard_at_ms ? session->sent_at_ms : session->heard_at_ms;
    int64_t quiet_ms = (int64_t)(now_ms(session) - since_ms);
    if (quiet_ms < heartbeat_ms) {
        set_timer(session, heartbeat_ms - quiet_ms);
        return;
    }

    client_request(session, "ping");
    send_with_id(session, NULL, NULL);
    session->awaits_sign_of_life = true;
    set_timer(session, heartbeat_ms > PING_PATIENCE_MS_MIN ? heartbeat_ms : PING_PATIENCE_MS_MIN);
}

static void on_timer(uv_timer_t *timer) {
    client *session = timer->data;

    if (session->state == CLIENT_ONLINE) {
        keep_alive(session);
    } else if (session->state == CLIENT_ARRIVING) {
        lose_to_network(session, "the server did not answer in time");
    } else if (session->server->arriving < ARRIVING_MAX) {
        arrive(session);
    } else {
        session->state = CLIENT_WAITING;
        DL_APPEND(session->server->waiting, session);
    }
}

// With the same key, a login whose reply was lost can be repeated.
static void write_transfer_key(client *session, buffer *out) {
    if (session->transfer_key == 0) {
        uv_random(NULL, NULL, &session->transfer_key, sizeof session->transfer_key, 0, NULL);
    }
    json_begin_value(out, "transfer_key");
    buffer_format(out, "\"%" PRIx64 "\"", session->transfer_key);
}

static void on_opened(void *owner) {
    static const char *const members[] = {
        [CLIENT_BY_NAME] = "name",
        [CLIENT_BY_TOKEN] = "token",
        [CLIENT_BY_TICKET] = "ticket",
        [CLIENT_BY_TRANSFER_CODE] = "transfer_code",
    };
    client *session = owner;
    compact_decoder_free(&session->decoder);

    buffer *out = client_request(session, "login");
    json_integer(out, "protocol", CLIENT_PROTOCOL);
    json_string(out, "encoding", client_encoding_names[session->pool->settings.encoding]);
    json_string(out, members[session->identity], session->credential);
    if (session->identity == CLIENT_BY_TRANSFER_CODE) {
        write_transfer_key(session, out);
    }
    send_with_id(session, NULL, NULL);
}

static void finish_login(client *session, bool accepted, const cJSON *reply) {
    if (!accepted) {
        client_loss loss = {
            .code = json_string_or(reply, "code", ""),
            .message = json_string_or(reply, "message", "the login was refused"),
            .reason = json_string_or(reply, "reason", NULL),
        };
        loss.final =
            !text_equal(loss.code, "unavailable") && !text_equal(loss.code, "rate_limited");
        lose(session, loss, NULL);
        return;
    }

    const char *token = json_string_or(reply, "token", NULL);
    if (token != NULL) {
        client_identify(session, CLIENT_BY_TOKEN, token);
    }

    if (session->pool->settings.encoding == CLIENT_COMPACT) {
        client_link_expect_frames(session->link);
    }
    session->state = CLIENT_ONLINE;
    session->online_at_ms = now_ms(session);
    let_next_arrive(session->server);
    set_timer(session, session->pool->settings.heartbeat_ms);
    callbacks_of(session)->online(session->owner, reply);
}

static void take_reply(client *session, bool accepted, const cJSON *reply) {
    int64_t id = json_integer_or(reply, "id", 0);
    pending_request *request = NULL;
    DL_SEARCH_SCALAR(session->pending, request, id, id);

    if (request == NULL && !accepted && id == 0) {
        callbacks_of(session)->refused(session->owner, NULL, reply);
        return;
    }
    if (request == NULL) {
        failure why;
        failure_set(&why, "a reply has the id %" PRId64 ", which no open request has", id);
        callbacks_of(session)->garbled(session->owner, why.message);
        return;
    }

    DL_DELETE(session->pending, request);
    if (session->state == CLIENT_ARRIVING) {
        finish_login(session, accepted, reply);
    } else if (!accepted) {
        callbacks_of(session)->refused(session->owner, request->type, reply);
    } else if (request->handler != NULL) {
        request->handler(session->owner, reply, request->note);
    }
    forget_request(request);
}

static void take_goodbye(client *session, const cJSON *goodbye) {
    client_loss loss = {.code = json_string_or(goodbye, "reason", "")};
    loss.message = loss.code;
    for (size_t i = 0; i < COUNT_OF(goodbye_reasons); i++) {
        if (text_equal(goodbye_reasons[i].reason, loss.code)) {
            loss.message = goodbye_reasons[i].message;
            loss.final = goodbye_reasons[i].final;
        }
    }

    bool moved = text_equal(loss.code, "moved");
    lose(session, loss, moved ? client_pool_follow(session->pool, session->server, goodbye) : NULL);
}

static void take_garbage(client *session, slice bytes, bool is_binary, const char *cause) {
    static const char http[] = "HTTP/";
    if (session->state == CLIENT_ARRIVING) {
        bool web = bytes.length >= strlen(http) && memcmp(bytes.data, http, strlen(http)) == 0;
        lose_to_network(session, web ? "that port speaks HTTP; write ws:// before the address"
                                     : "it does not answer as a Turnstone server does");
        return;
    }

    failure why;
    failure_set(&why, "a message cannot be read: %s", cause);
    callbacks_of(session)->garbled(session->owner, why.message);

    // A definition may have been missed, so later frames could be misread.
    if (is_binary && session->state == CLIENT_ONLINE) {
        lose_to_network(session, why.message);
    }
}

static void take_message(client *session, slice bytes, bool is_binary) {
    const client_callbacks *callbacks = callbacks_of(session);
    arena *parsed = &session->pool->parsed;
    if (callbacks->skim != NULL) {
        client_glimpse glimpse = is_binary
                                     ? client_glimpse_compact(&session->decoder, bytes, parsed)
                                     : client_glimpse_json(bytes, parsed);
        if (callbacks->skim(session->owner, &glimpse)) {
            return;
        }
    }

    failure why;
    const cJSON *message = is_binary ? compact_decode(&session->decoder, bytes, parsed, &why)
                                     : json_parse_in(parsed, bytes, JSON_DEPTH_MAX, &why);
    const char *type = json_string_or(message, "type", NULL);
    if (type == NULL) {
        take_garbage(session, bytes, is_binary, message == NULL ? why.message : "it has no type");
    } else if (text_equal(type, "ok") || text_equal(type, "error")) {
        take_reply(session, text_equal(type, "ok"), message);
    } else if (text_equal(type, "goodbye")) {
        take_goodbye(session, message);
    } else if (session->state == CLIENT_ONLINE) {
        callbacks->push(session->owner, type, message);
    }
}

static void on_message(void *owner, slice bytes, bool is_binary) {
    client *session = owner;
    session->heard_at_ms = now_ms(session);
    if (session->awaits_sign_of_life) {
        session->awaits_sign_of_life = false;
        if (session->state == CLIENT_ONLINE) {
            keep_alive(session);
        }
    }

    failure why;
    if (is_binary && !compact_take_definitions(&session->decoder, &bytes, &why)) {
        take_garbage(session, bytes, true, why.message);
    } else if (bytes.length > 0) {
        take_message(session, bytes, is_binary);
    }
    arena_clear(&session->pool->parsed);
}

static void on_closed(void *owner, const char *reason) {
    client *session = owner;
    session->link = NULL;
    lose_to_network(session, reason);
}

const client_link_callbacks client_session_link_callbacks = {
    .opened = on_opened,
    .message = on_message,
    .closed = on_closed,
};

client *client_new(client_pool *pool, void *owner) {
    client *session = memory_new(1, sizeof *session);
    session->pool = pool;
    session->owner = owner;
    session->home = pool->clients_made++ % pool->configured_count;
    session->server = pool->servers[session->home];

    uv_timer_init(pool->links.loop, &session->timer);
    session->timer.data = session;
    return session;
}

static void on_timer_closed(uv_handle_t *timer) {
    client *session = timer->data;
    compact_decoder_free(&session->decoder);
    free(session->credential);
    free(session);
}

void client_free(client *session) {
    client_stop(session);
    uv_close((uv_handle_t *)&session->timer, on_timer_closed);
}

void client_identify(client *session, client_identity kind, const char *value) {
    free(session->credential);
    session->identity = kind;
    session->credential = memory_string(value);
}

bool client_is_online(const client *session) {
    return session->state == CLIENT_ONLINE;
}
