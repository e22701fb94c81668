// The load's end of one connection to loopback: lines over TCP, or WebSocket messages. It is leaner
// than cli/client, so that the load keeps up with the floor, and it carries Colyseus's binary too.
#pragma once

#include <stdbool.h>

#include "base/buffer.h"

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
} wire;

typedef void wire_handler(void *owner, slice message);

// `path` is a WebSocket's. Call wire_finish_opening before sending.
wire wire_open(int port, wire_framing framing, const char *path);
void wire_finish_opening(wire *self, wire_handler *handler, void *owner);
void wire_close(wire *self);

void wire_send(const wire *self, slice message);

// Waits for bytes, and hands on each whole message. Returns how many bytes came.
size_t wire_read(wire *self, wire_handler *handler, void *owner);
