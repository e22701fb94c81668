// A player's session with a server: it connects, logs in, keeps the connection alive, matches
// replies to requests, and comes back after a loss. One thread runs any number of them.
#pragma once

#include <uv.h>

#include "base/json_read.h"
#include "base/json_write.h"

enum {
    CLIENT_PROTOCOL = 1,
};

typedef struct client client;

// What the clients of one loop share: the servers' addresses, TLS and buffers.
typedef struct client_pool client_pool;

// Why a connection ended or could not be made.
typedef struct client_loss {
    const char *code;    // A goodbye's reason, a refused login's code, or "" for the network.
    const char *message; // For a person.
    const char *reason;  // A refused login's, or NULL.
    bool was_online;
    bool final; // The client has stopped. Otherwise it will try again by itself.
} client_loss;

// What can be had of a message cheaply.
typedef struct client_glimpse {
    const cJSON *head; // Its members up to an early list, or NULL.
    slice rest;        // The bytes from that list on.
    slice whole;
} client_glimpse;

// Each gets the `owner` of client_new, and may call anything but client_free. Trees and texts live
// for the call only.
typedef struct client_callbacks {
    // After each login, with its reply. What the server has to repeat comes next, and is complete
    // when the first request sent from here is answered.
    void (*online)(void *owner, const cJSON *reply);

    // Unanswered requests are forgotten.
    void (*offline)(void *owner, const client_loss *loss);

    void (*push)(void *owner, const char *type, const cJSON *message);

    // `request` is the type of the request, or NULL if it was sent without an id.
    void (*refused)(void *owner, const char *request, const cJSON *error);

    // The server sent what the protocol does not allow. The session goes on.
    void (*garbled)(void *owner, const char *problem);

    // Optional. Sees each message before it is read whole, and returns true to leave it at that.
    bool (*skim)(void *owner, const client_glimpse *glimpse);
} client_callbacks;

// How the server is asked to send its messages.
typedef enum client_encoding {
    CLIENT_COMPACT,
    CLIENT_JSON,
} client_encoding;

// In that order, and then NULL.
extern const char *const client_encoding_names[];

typedef struct client_settings {
    const char *addresses;      // Separated by commas.
    const char *authority_file; // Certificates to trust in place of the system's, or NULL.
    int64_t heartbeat_ms;       // Silence, in either direction, after which a ping is sent.
    int64_t retry_ms_max;       // The longest wait between attempts to connect.
    int encoding;               // A client_encoding.
    const client_callbacks *callbacks;
} client_settings;

typedef enum client_identity {
    CLIENT_BY_NAME,
    CLIENT_BY_TOKEN,
    CLIENT_BY_TICKET,
    CLIENT_BY_TRANSFER_CODE,
} client_identity;

// Gets an `ok`, and the note that its request was sent with.
typedef void client_reply_handler(void *owner, const cJSON *reply, const char *note);

// Looks the addresses up, which blocks, and makes the process ignore SIGPIPE. NULL on failure.
client_pool *client_pool_new(uv_loop_t *loop, const client_settings *settings, failure *why);

// Call once every client is freed and the loop has run dry.
void client_pool_free(client_pool *pool);

// The bytes that all of the pool's sockets have carried.
void client_pool_traffic(const client_pool *pool, uint64_t *received, uint64_t *sent);

// Successive clients start with successive addresses.
client *client_new(client_pool *pool, void *owner);

// Closes the connection with no further callback. The loop frees the memory.
void client_free(client *session);

// Sets how to log in. A token in a login's reply takes the place of this.
void client_identify(client *session, client_identity kind, const char *value);

// Connects after `delay_ms`, first dropping any connection, with no callback for that.
void client_connect(client *session, int64_t delay_ms);

// Drops the connection and stays offline, with no callback.
void client_stop(client *session);

bool client_is_online(const client *session);

// Opens a request, whose members the caller writes to the buffer returned. `type` must outlive the
// request. Finish it with client_tell or client_ask before opening another in the same pool. Both
// drop it if the client is not online.
buffer *client_request(client *session, const char *type);

// Adds to a paged request the `next` of the page before, unless that is NULL.
void client_request_after(buffer *request, const cJSON *next);

// The open request, set aside so that it can be sent later or again. Free its `text`.
typedef struct client_draft {
    const char *type;
    buffer text;
} client_draft;

client_draft client_save_request(const client *session);
void client_reopen_request(client *session, const client_draft *draft);

// Sends it without an id, so that only a refusal is answered.
void client_tell(client *session);

// Sends it with an id. `handler` and `note` may be NULL; the note is copied.
void client_ask(client *session, client_reply_handler *handler, const char *note);

// Whether a request with this handler is still to be answered.
bool client_awaits(const client *session, client_reply_handler *handler);
