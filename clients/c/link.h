// One connection that carries whole messages, over TCP, TLS, WebSocket or both.
#pragma once

#include <uv.h>

#include "clients/c/endpoint.h"
#include "clients/c/tls.h"

enum {
    CLIENT_MESSAGE_BYTES_MAX = 16 << 20,
    CLIENT_READ_BYTES = 64 << 10,
};

typedef struct client_link client_link;

// None is called from inside a call to the link, or after client_link_close.
typedef struct client_link_callbacks {
    void (*opened)(void *owner);
    void (*message)(void *owner, slice bytes, bool is_binary);

    // The link is gone, and must not be closed.
    void (*closed)(void *owner, const char *reason);
} client_link_callbacks;

// What one loop's links share, so that an idle link holds no buffer.
typedef struct client_link_commons {
    uv_loop_t *loop;
    client_tls_context *tls; // Needed only for endpoints with TLS.
    const client_link_callbacks *callbacks;
    uint64_t bytes_received;
    uint64_t bytes_sent;

    char received[CLIENT_READ_BYTES];
    buffer decrypted;
    buffer unframed;
    buffer framed;
    buffer encrypted;
} client_link_commons;

// Releases the buffers and the TLS context, once every link is closed.
void client_link_commons_free(client_link_commons *commons);

// Starts to connect. `endpoint` must outlive the link.
client_link *client_link_open(client_link_commons *commons, const client_endpoint *endpoint,
                              void *owner);

// Sends a message, which must end with a newline, on an opened link. A failure shows as `closed`.
void client_link_send(client_link *link, slice line);

// From now on, what TCP brings may be frames as well as lines.
void client_link_expect_frames(client_link *link);

// The loop frees the link.
void client_link_close(client_link *link);
