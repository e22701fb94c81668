// The load's end of one connection to loopback: lines and frames over TCP, or WebSocket messages.
// It is leaner than clients/c, so that the load keeps up with the floor, and it carries Colyseus's
// binary too.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "clients/c/tls.h"

typedef enum wire_framing {
    WIRE_LINES,
    WIRE_WEBSOCKET_TEXT,
    WIRE_WEBSOCKET_BINARY,
} wire_framing;

typedef struct wire {
    int socket;
    wire_framing framing;
    bool upgrading;
    buffer partial;
    int64_t bytes_per_second;
    client_tls *tls; // Or NULL.
    buffer *copy;    // If set, it is given all that is read.
    bool is_binary;  // Of the message that is being handed on.
} wire;

typedef struct wire_origin {
    uint32_t address;         // The N of 127.0.0.N, or 0 for any.
    int64_t bytes_per_second; // Of a slow link towards the client, or 0.
} wire_origin;

typedef void wire_handler(void *owner, slice message);

// `path` is a WebSocket's. Call wire_finish_opening before sending.
wire wire_open(int port, wire_framing framing, const char *path);
wire wire_open_from(wire_origin origin, int port);         // For lines.
wire wire_open_tls(int port, client_tls_context *context); // Likewise.
void wire_finish_opening(wire *self, wire_handler *handler, void *owner);
void wire_close(wire *self);

void wire_send(const wire *self, slice message);

// Waits for bytes, and hands on each whole message. Returns how many bytes came.
size_t wire_read(wire *self, wire_handler *handler, void *owner);
