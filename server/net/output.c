// From the queue to the socket. A connection borrows a buffer when it is first sent something and
// gives it back when the kernel has taken it all, so the usual turn allocates nothing.
#include <errno.h>
#include <linux/sockios.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <utlist.h>

#include "base/memory.h"
#include "server/net/hub.h"

enum {
    SPARE_CAPACITY_MAX = 16 * 1024,
};

// The part of a write that the kernel did not take at once. A connection has at most one.
typedef struct slow_write {
    uv_write_t request;
    buffer bytes;
} slow_write;

static buffer *borrow(net *hub, buffer *out) {
    if (out->data == NULL && hub->spare_buffer_count > 0) {
        *out = hub->spare_buffers[--hub->spare_buffer_count];
    }
    return out;
}

static void give_back(net *hub, buffer *used) {
    if (used->data == NULL || used->capacity > SPARE_CAPACITY_MAX ||
        hub->spare_buffer_count == HUB_SPARE_BUFFERS_MAX) {
        buffer_free(used);
        return;
    }

    used->length = 0;
    hub->spare_buffers[hub->spare_buffer_count++] = *used;
    *used = (buffer){0};
}

buffer *output_queue(net_connection *connection) {
    connection_unsettle(connection);
    return borrow(connection->hub,
                  connection->tls != NULL ? &connection->plain : &connection->wire);
}

size_t net_unsent_bytes(const net_connection *connection) {
    return connection->plain.length + connection->wire.length + connection->socket.write_queue_size;
}

// Or -1, once it is closing.
static int descriptor_of(const net_connection *connection) {
    uv_os_fd_t descriptor = -1;
    uv_fileno((const uv_handle_t *)&connection->socket, &descriptor);
    return descriptor;
}

size_t net_backlog_bytes(const net_connection *connection) {
    int in_kernel = 0;
    if (ioctl(descriptor_of(connection), SIOCOUTQ, &in_kernel) != 0) {
        in_kernel = 0;
    }
    return net_unsent_bytes(connection) + (size_t)in_kernel;
}

size_t net_all_unsent_bytes(const net *hub) {
    const net_connection *connection = NULL;
    size_t total = 0;

    DL_FOREACH (hub->admitted, connection) {
        total += net_unsent_bytes(connection);
    }
    return total;
}

// When a connection closes, libuv calls this before it calls the close callback.
static void on_written(uv_write_t *request, int error) {
    net_connection *connection = CONTAINER_OF(request->handle, net_connection, socket);
    slow_write *write = CONTAINER_OF(request, slow_write, request);

    buffer_free(&write->bytes);
    free(write);
    connection->writing = false;
    if (error == 0) {
        connection_unsettle(connection);
    } else {
        connection_destroy(connection);
    }
}

static bool write_rest(net_connection *connection, uv_buf_t rest) {
    slow_write *write = memory_new(1, sizeof *write);
    if (uv_write(&write->request, (uv_stream_t *)&connection->socket, &rest, 1, on_written) != 0) {
        free(write);
        return false;
    }

    write->bytes = connection->wire;
    connection->wire = (buffer){0};
    connection->writing = true;
    return true;
}

// Returns how much the kernel has taken, or -1 if the connection is lost. libuv would use `write`,
// which passes through the file system's checks on its way to the socket.
static ssize_t send_at_once(net_connection *connection, uv_buf_t bytes) {
    ssize_t taken = send(descriptor_of(connection), bytes.base, bytes.len, MSG_NOSIGNAL);
    return taken < 0 && (errno == EAGAIN || errno == ENOBUFS || errno == EINTR) ? 0 : taken;
}

static bool write_wire(net_connection *connection) {
    net *hub = connection->hub;
    uv_buf_t bytes = {.base = connection->wire.data, .len = connection->wire.length};

    hub->statistics.writes++;
    hub->statistics.bytes_sent += bytes.len;
    ssize_t result = send_at_once(connection, bytes);
    if (result < 0) {
        return false;
    }

    size_t taken = (size_t)result;
    if (taken < bytes.len) {
        return write_rest(connection, (uv_buf_t){bytes.base + taken, bytes.len - taken});
    }
    give_back(hub, &connection->wire);
    return true;
}

static bool encrypt(net_connection *connection) {
    bool last = connection->phase == PHASE_CLOSING && !connection->sealed;
    if (connection->plain.length == 0 && !last) {
        return true;
    }

    bool encrypted = tls_write(connection->tls, buffer_slice(&connection->plain), last,
                               borrow(connection->hub, &connection->wire));
    connection->sealed = last;
    give_back(connection->hub, &connection->plain);
    return encrypted;
}

// Closing a socket with unread input would send a reset, which can destroy what the peer has not
// yet read. So only our half is ended, and the socket stays until the peer ends its own.
static void finish_closing(net_connection *connection) {
    if (!connection->shut_down) {
        shutdown(descriptor_of(connection), SHUT_WR);
        connection->shut_down = true;
    }

    if (connection->peer_ended) {
        connection_destroy(connection);
    } else if (connection->deadline != DEADLINE_LINGER) {
        deadline_set(connection, DEADLINE_LINGER);
    }
}

void output_flush(net_connection *connection) {
    if (connection->phase == PHASE_GONE || connection->writing) {
        return;
    }

    bool was_over_limit = net_unsent_bytes(connection) > NET_UNSENT_BYTES_MAX;
    if ((connection->tls != NULL && !encrypt(connection)) ||
        (connection->wire.length > 0 && !write_wire(connection))) {
        connection_destroy(connection);
        return;
    }

    if (connection->phase == PHASE_CLOSING && !connection->writing) {
        finish_closing(connection);
    } else if (was_over_limit) {
        connection_unsettle(connection);
    }
}
