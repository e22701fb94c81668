// The client's side of RFC 6455, between buffers. It does no I/O.
#pragma once

#include "base/buffer.h"
#include "clients/c/endpoint.h"

typedef struct client_websocket client_websocket;

// Appends the upgrade request to `wire`.
client_websocket *client_websocket_new(const client_endpoint *endpoint, size_t message_bytes_max,
                                       buffer *wire);
void client_websocket_free(client_websocket *socket);

bool client_websocket_is_ready(const client_websocket *socket);

// Takes received bytes. Appends each whole message to `messages`, and what must be sent in answer
// to `wire`. On failure `messages` still holds those that came before.
MUST_USE bool client_websocket_read(client_websocket *socket, slice received, buffer *messages,
                                    buffer *wire, failure *why);

// Takes the first of what that has appended. Returns false if there is none.
bool client_websocket_next(slice *messages, slice *message, bool *is_binary);

// Appends one text message to `wire`. Only once it is ready.
void client_websocket_write(client_websocket *socket, slice message, buffer *wire);
