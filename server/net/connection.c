// A connection's life, from accept to close.
#include <stdlib.h>
#include <unistd.h>
#include <utlist.h>

#include "base/memory.h"
#include "server/net/hub.h"

static void forget_unsettled(net_connection *connection) {
    if (connection->unsettled_prev != NULL) {
        DL_DELETE2(connection->hub->unsettled, connection, unsettled_prev, unsettled_next);
        connection->unsettled_prev = NULL;
    }
}

// An active idle handle keeps the loop from waiting, whichever of its phases started it.
static void settle(uv_idle_t *settler) {
    net *hub = CONTAINER_OF(settler, net, settler);
    bool called_back = false;

    while (hub->unsettled != NULL) {
        net_connection *connection = hub->unsettled;
        called_back |= input_catch_up(connection);
        called_back |= player_report(connection);

        // Before the write, which may free room for input that is waiting and so unsettle it anew.
        forget_unsettled(connection);
        output_flush(connection);
    }

    // After a callback the loop turns once more, for what its owner does at the end of a turn.
    if (!called_back) {
        uv_idle_stop(settler);
    }
}

void connection_unsettle(net_connection *connection) {
    net *hub = connection->hub;

    if (connection->unsettled_prev == NULL && connection->phase != PHASE_GONE) {
        DL_APPEND2(hub->unsettled, connection, unsettled_prev, unsettled_next);
        uv_idle_start(&hub->settler, settle);
    }
}

void net_flush(net_connection *connection) {
    bool only_output =
        connection->phase == PHASE_OPEN && !connection->stalled && !connection->peer_ended;
    if (only_output) {
        forget_unsettled(connection);
    }
    output_flush(connection);
}

static void on_closed(uv_handle_t *socket) {
    net_connection *connection = CONTAINER_OF(socket, net_connection, socket);
    net *hub = connection->hub;

    player_report(connection);
    forget_unsettled(connection);
    switch (connection->protocol) {
    case SPEAKS_LINES:
        frame_reader_free(&connection->lines);
        break;
    case SPEAKS_WEBSOCKET:
        websocket_reader_free(&connection->frames);
        break;
    case SPEAKS_HTTP:
        request_reader_free(connection->http.reader);
        break;
    }

    tls_session_free(connection->tls);
    buffer_free(&connection->held);
    buffer_free(&connection->plain);
    buffer_free(&connection->wire);
    free(connection);

    hub->statistics.sockets--;
    hub_finish_if_stopped(hub);
}

void connection_destroy(net_connection *connection) {
    if (connection->phase == PHASE_GONE) {
        return;
    }

    connection->phase = PHASE_GONE;
    deadline_set(connection, DEADLINE_NONE);
    admission_leave(connection);

    // A reset frees the megabytes that the kernel would go on holding for a peer that does not
    // read.
    if (!connection->writing || uv_tcp_close_reset(&connection->socket, on_closed) != 0) {
        uv_close((uv_handle_t *)&connection->socket, on_closed);
    }
}

void connection_close(net_connection *connection) {
    if (connection->phase >= PHASE_CLOSING) {
        return;
    }

    connection->phase = PHASE_CLOSING;
    deadline_set(connection, DEADLINE_LINGER);
    input_start(connection);
    connection_unsettle(connection);
}

void connection_adopt(net_listener *listener, int descriptor, ip_address address) {
    net *hub = listener->hub;
    net_connection *connection = memory_new(1, sizeof *connection);

    connection->hub = hub;
    connection->listener = listener;
    connection->address = address;
    connection->protocol = listener->kind == LISTENER_TCP ? SPEAKS_LINES : SPEAKS_HTTP;
    hub->statistics.sockets++;
    hub->statistics.accepted++;
    uv_tcp_init(hub->loop, &connection->socket);
    if (uv_tcp_open(&connection->socket, descriptor) != 0) {
        close(descriptor);
        uv_close((uv_handle_t *)&connection->socket, on_closed);
        return;
    }

    admission_enter(connection);
    input_start(connection);
    if (listener->kind == LISTENER_TCP && listener->tls == NULL) {
        player_open(connection);
    } else {
        deadline_set(connection, DEADLINE_REQUEST);
    }
}
