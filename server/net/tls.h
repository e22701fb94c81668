// One connection's TLS, as a filter between buffers. The only user of libssl in the server.
#pragma once

#include "server/net/net.h"

enum {
    TLS_RECORD_BYTES_MAX = 16 * 1024,
    TLS_HANDSHAKE_RECORD = 0x16, // The first byte that a TLS client sends.
};

typedef struct tls_session tls_session;

typedef enum tls_progress {
    TLS_DATA,
    TLS_NEED_MORE,
    TLS_ENDED,  // The peer sent close_notify.
    TLS_FAILED, // Any alert is in `wire`. Only tls_session_free may follow.
} tls_progress;

// The session keeps the certificate that is loaded now.
tls_session *tls_session_new(net_tls *tls);
void tls_session_free(tls_session *session);

bool tls_is_established(const tls_session *session);

// Takes bytes from the front of `input` and decrypts up to one record into `plain`, which holds
// TLS_RECORD_BYTES_MAX. The handshake's answers are appended to `wire`.
MUST_USE tls_progress tls_read(tls_session *session, slice *input, char *plain, size_t *length,
                               buffer *wire, failure *why);

// Appends `plain` to `wire`, encrypted; and if `last`, close_notify.
MUST_USE bool tls_write(tls_session *session, slice plain, bool last, buffer *wire);
