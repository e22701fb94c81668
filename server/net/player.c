// Players' connections: lines and WebSocket frames, presented alike.
#include <stdio.h>

#include "protocol/compact/framing.h"
#include "server/net/hub.h"

enum {
    HINT_SIZE = 256,
};

static int64_t *player_count(const net_connection *connection) {
    net_statistics *statistics = &connection->hub->statistics;

    return connection->protocol == SPEAKS_WEBSOCKET ? &statistics->websocket_players
                                                    : &statistics->tcp_players;
}

void player_open(net_connection *connection) {
    const net_settings *settings = &connection->hub->settings;
    net_peer peer = {
        .group = ip_group(connection->address),
        .websocket = connection->protocol == SPEAKS_WEBSOCKET,
    };
    ip_format(connection->address, peer.address);

    deadline_set(connection, DEADLINE_NONE);
    connection->announced = true;
    *player_count(connection) += 1;
    connection->user = settings->callbacks.opened(settings->context, connection, &peer);
    if (connection->refused) {
        player_set_trouble(connection, NET_TROUBLE_FULL);
    }
}

void player_set_trouble(net_connection *connection, net_trouble trouble) {
    static const uint16_t close_codes[] = {
        [NET_TROUBLE_ENDED] = WEBSOCKET_CODE_NORMAL,
        [NET_TROUBLE_TOO_LARGE] = WEBSOCKET_CODE_TOO_LARGE,
        [NET_TROUBLE_SLOW_READER] = WEBSOCKET_CODE_POLICY,
        [NET_TROUBLE_FULL] = WEBSOCKET_CODE_POLICY,
    };

    if (connection->phase == PHASE_OPEN) {
        connection->phase = PHASE_TROUBLED;
        connection->trouble = trouble;
        connection->close_code = close_codes[trouble];
        connection_unsettle(connection);
    }
}

bool player_report(net_connection *connection) {
    const net_settings *settings = &connection->hub->settings;
    net_trouble trouble = connection->trouble;
    bool reports_trouble = connection->phase == PHASE_TROUBLED && trouble != NET_TROUBLE_NONE;

    if (reports_trouble) {
        connection->trouble = NET_TROUBLE_NONE;
        settings->callbacks.trouble(settings->context, connection->user, trouble);
    }

    // The owner need not wait while the socket lingers.
    if (connection->phase >= PHASE_CLOSING && connection->announced) {
        connection->announced = false;
        *player_count(connection) -= 1;
        settings->callbacks.closed(settings->context, connection->user);
        return true;
    }
    return reports_trouble;
}

// One message may carry the queue past the limit, so that no message is too large to send.
static bool may_queue(net_connection *connection) {
    if (net_unsent_bytes(connection) > NET_UNSENT_BYTES_MAX) {
        output_flush(connection);
        if (net_unsent_bytes(connection) > NET_UNSENT_BYTES_MAX) {
            connection->dropping = true;
            player_set_trouble(connection, NET_TROUBLE_SLOW_READER);
        }
    }
    return connection->phase < PHASE_CLOSING && !connection->dropping;
}

static void queue_message(net_connection *connection, slice text) {
    buffer *out = output_queue(connection);

    if (connection->protocol == SPEAKS_WEBSOCKET) {
        websocket_write(out, WEBSOCKET_TEXT, text);
    } else {
        buffer_reserve(out, text.length + 1);
        buffer_append(out, text.data, text.length);
        buffer_append_byte(out, '\n');
    }
}

void net_send(net_connection *connection, slice text) {
    if (may_queue(connection)) {
        queue_message(connection, text);
    }
}

void net_send_binary(net_connection *connection, slice bytes) {
    if (!may_queue(connection)) {
        return;
    }
    if (connection->protocol == SPEAKS_WEBSOCKET) {
        websocket_write(output_queue(connection), WEBSOCKET_BINARY, bytes);
    } else {
        frame_write_binary(output_queue(connection), bytes);
    }
}

void net_ping(net_connection *connection) {
    if (connection->protocol == SPEAKS_WEBSOCKET && may_queue(connection)) {
        websocket_write(output_queue(connection), WEBSOCKET_PING, (slice){0});
    }
}

void net_close(net_connection *connection, slice farewell) {
    if (connection->phase >= PHASE_CLOSING) {
        return;
    }

    if (farewell.length > 0) {
        queue_message(connection, farewell);
    }
    if (connection->protocol == SPEAKS_WEBSOCKET) {
        uint16_t usual =
            connection->hub->stopping ? WEBSOCKET_CODE_GOING_AWAY : WEBSOCKET_CODE_NORMAL;
        websocket_write_close(output_queue(connection),
                              connection->close_code != 0 ? connection->close_code : usual,
                              (slice){0});
    }
    connection_close(connection);
}

// Closing here also keeps a web page from smuggling lines to this port in a request's body.
static void refuse_http(net_connection *connection) {
    const net_listener *web = connection->hub->listeners;
    while (web != NULL && web->kind != LISTENER_WEB) {
        web = web->next;
    }

    char hint[HINT_SIZE] = "This port takes JSON lines over TCP, not HTTP.";
    if (web != NULL) {
        size_t length = strlen(hint);
        (void)snprintf(hint + length, sizeof hint - length,
                       " The page is at / and WebSocket at /ws on port %s.",
                       strrchr(web->bound, ':') + 1);
    }
    http_refuse(connection, &(request_refusal){NET_HTTP_BAD_REQUEST, "bad_request", hint, NULL});
}

bool player_read_line(net_connection *connection, slice *input) {
    const net_settings *settings = &connection->hub->settings;
    slice line;

    frame_progress progress = frame_read(&connection->lines, input, FRAME_CLIENT_BYTES_MAX, &line);
    if (progress == FRAME_TOO_LARGE) {
        player_set_trouble(connection, NET_TROUBLE_TOO_LARGE);
    }
    if (progress != FRAME_MESSAGE) {
        return false;
    }

    if (!connection->spoke && request_line_is_http(line)) {
        refuse_http(connection);
        return false;
    }
    connection->spoke = true;
    settings->callbacks.message(settings->context, connection->user, line);
    return true;
}

bool player_read_frame(net_connection *connection, slice *input) {
    const net_settings *settings = &connection->hub->settings;
    websocket_input got = websocket_read(&connection->frames, input, FRAME_CLIENT_BYTES_MAX,
                                         &connection->hub->spare_decoder);

    switch (got.kind) {
    case WEBSOCKET_INPUT_MESSAGE:
        settings->callbacks.message(settings->context, connection->user, got.data);
        return true;
    case WEBSOCKET_INPUT_PING:
    case WEBSOCKET_INPUT_PONG:
        if (got.kind == WEBSOCKET_INPUT_PING && may_queue(connection)) {
            websocket_write(output_queue(connection), WEBSOCKET_PONG, got.data);
        }
        settings->callbacks.alive(settings->context, connection->user);
        return true;
    case WEBSOCKET_INPUT_TOO_LARGE:
        player_set_trouble(connection, NET_TROUBLE_TOO_LARGE);
        return false;
    case WEBSOCKET_INPUT_CLOSE:
        websocket_write_close(output_queue(connection), got.code, got.data);
        connection_close(connection);
        return false;
    default:
        return false;
    }
}
