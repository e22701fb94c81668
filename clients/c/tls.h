// The client's side of TLS, between buffers. It does no I/O.
#pragma once

#include "base/buffer.h"
#include "base/failure.h"

typedef struct ssl_ctx_st client_tls_context;
typedef struct ssl_st client_tls;

// Trusts the certificates in `authority_file`, or the system's if that is NULL. NULL on failure.
client_tls_context *client_tls_context_new(const char *authority_file, failure *why);
void client_tls_context_free(client_tls_context *context);

// Starts a handshake that accepts only a certificate for `hostname`. client_tls_read drives it.
client_tls *client_tls_new(client_tls_context *context, const char *hostname);
void client_tls_free(client_tls *tls);

bool client_tls_is_ready(const client_tls *tls);

// Takes bytes from the socket, perhaps none. Appends what they hold to `plain`, and what must be
// sent in answer to `wire`.
MUST_USE bool client_tls_read(client_tls *tls, slice received, buffer *plain, buffer *wire,
                              failure *why);

// Appends `plain`, encrypted, to `wire`. Only once it is ready.
void client_tls_write(client_tls *tls, slice plain, buffer *wire);
