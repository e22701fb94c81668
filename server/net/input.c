// From the socket to the protocol. All connections read into one buffer, and keep bytes of their
// own only while they are stalled.
#include "base/log.h"
#include "server/net/hub.h"

#define USE_TLS "This port speaks only TLS."

enum {
    // Up to this much a stalled connection reads on, so that most pauses cost no system call.
    HELD_BYTES_BEFORE_STOPPING = 16 * 1024,
};

static bool wants_input(const net_connection *connection) {
    if (connection->phase != PHASE_OPEN || connection->paused) {
        return false;
    }

    // An HTTP client that asks without reading is made to wait, where a player would be dropped.
    return connection->protocol != SPEAKS_HTTP ||
           net_unsent_bytes(connection) <= NET_UNSENT_BYTES_MAX;
}

static bool read_one(net_connection *connection, slice *input) {
    switch (connection->protocol) {
    case SPEAKS_LINES:
        return player_read_line(connection, input);
    case SPEAKS_WEBSOCKET:
        return player_read_frame(connection, input);
    default:
        return http_read_request(connection, input);
    }
}

static void stop_reading(net_connection *connection) {
    connection->reading = false;
    uv_read_stop((uv_stream_t *)&connection->socket);
}

static void receive(net_connection *connection, slice input) {
    while (!connection->stalled && wants_input(connection)) {
        if (!read_one(connection, &input)) {
            return;
        }
    }
    if (connection->phase != PHASE_OPEN) {
        return;
    }

    connection->stalled = true;
    buffer_append(&connection->held, input.data, input.length);
    if (connection->held.length > HELD_BYTES_BEFORE_STOPPING) {
        stop_reading(connection);
    }
}

static void end_input(net_connection *connection) {
    connection->peer_ended = true;
    stop_reading(connection);
    connection_unsettle(connection);
}

static void fail_tls(net_connection *connection, const char *reason) {
    char address[NET_ADDRESS_SIZE];
    ip_format(connection->address, address);
    log_debug("TLS with %s failed: %s", address, reason);

    if (connection->tls == NULL || !tls_is_established(connection->tls)) {
        connection->hub->statistics.failed_handshakes++;
    }
    tls_session_free(connection->tls);
    connection->tls = NULL;
    buffer_free(&connection->plain);
    connection_close(connection);
}

// Tells a client that forgot TLS, in words that it can read.
static void refuse_plain_text(net_connection *connection, char first_byte) {
    static const request_refusal refusal = {NET_HTTP_BAD_REQUEST, "bad_request", USE_TLS, NULL};

    if (first_byte == '{') {
        buffer_append_text(output_queue(connection),
                           "{\"type\":\"error\",\"code\":\"bad_request\",\"message\":\"" USE_TLS
                           "\"}\n");
    } else {
        http_refuse(connection, &refusal);
    }
    fail_tls(connection, "it sent plain text");
}

// Returns whether there may be another record.
static bool decrypt_one(net_connection *connection, slice *input) {
    char *plain = connection->hub->decrypted_bytes;
    size_t length = 0;
    size_t wire_before = connection->wire.length;
    bool was_established = tls_is_established(connection->tls);
    failure why;
    tls_progress progress =
        tls_read(connection->tls, input, plain, &length, &connection->wire, &why);

    if (connection->wire.length > wire_before) {
        connection_unsettle(connection);
        if (net_unsent_bytes(connection) > NET_UNSENT_BYTES_MAX) {
            connection_destroy(connection);
            return false;
        }
    }
    if (progress == TLS_FAILED) {
        fail_tls(connection, why.message);
        return false;
    }

    if (!was_established && tls_is_established(connection->tls) &&
        connection->protocol == SPEAKS_LINES) {
        player_open(connection);
    }
    if (progress == TLS_DATA) {
        receive(connection, (slice){plain, length});
    } else if (progress == TLS_ENDED) {
        end_input(connection);
    }
    return progress == TLS_DATA;
}

// A session is made only now, so that a silent connection costs no more than a plain one.
static void greet(net_connection *connection, slice input) {
    static const request_refusal no_tls = {NET_HTTP_BAD_REQUEST, "bad_request",
                                           "This port does not speak TLS.", NULL};
    net_tls *tls = connection->listener->tls;
    bool looks_like_tls = input.data[0] == TLS_HANDSHAKE_RECORD;

    connection->heard = true;
    if (tls != NULL && looks_like_tls) {
        connection->tls = tls_session_new(tls);
    } else if (tls != NULL) {
        refuse_plain_text(connection, input.data[0]);
    } else if (looks_like_tls) {
        http_refuse(connection, &no_tls);
    }
}

static void lend_buffer(uv_handle_t *socket, size_t suggested, uv_buf_t *bytes) {
    (void)suggested;
    net *hub = CONTAINER_OF(socket, net_connection, socket)->hub;

    *bytes = uv_buf_init(hub->read_bytes, sizeof hub->read_bytes);
}

static void on_read(uv_stream_t *socket, ssize_t length, const uv_buf_t *bytes) {
    net_connection *connection = CONTAINER_OF(socket, net_connection, socket);
    if (length == UV_EOF) {
        end_input(connection);
    } else if (length < 0) {
        connection_destroy(connection);
    }
    if (length <= 0 || connection->phase != PHASE_OPEN) {
        return;
    }

    slice input = {bytes->base, (size_t)length};
    connection->hub->statistics.bytes_received += input.length;
    if (!connection->heard) {
        greet(connection, input);
    }

    if (connection->tls == NULL) {
        receive(connection, input);
        return;
    }
    while (connection->phase == PHASE_OPEN && decrypt_one(connection, &input)) {
    }
}

void input_start(net_connection *connection) {
    if (!connection->reading && !connection->peer_ended && connection->phase != PHASE_GONE) {
        connection->reading = true;
        uv_read_start((uv_stream_t *)&connection->socket, lend_buffer, on_read);
    }
}

bool input_catch_up(net_connection *connection) {
    if (!(connection->stalled || connection->peer_ended) || !wants_input(connection)) {
        return false;
    }

    buffer held = connection->held;
    connection->held = (buffer){0};
    connection->stalled = false;
    receive(connection, buffer_slice(&held));
    buffer_free(&held);
    if (connection->stalled) {
        return true;
    }

    if (!connection->peer_ended) {
        input_start(connection);
    } else if (connection->announced) {
        player_set_trouble(connection, NET_TROUBLE_ENDED);
    } else {
        http_close_when_sent(connection);
    }
    return true;
}

void net_pause(net_connection *connection) {
    connection->paused = true;
}

void net_resume(net_connection *connection) {
    connection->paused = false;
    if (connection->stalled || connection->peer_ended) {
        connection_unsettle(connection);
    }
}
