#include "clients/c/link.h"

#include <stdlib.h>

#include "base/memory.h"
#include "clients/c/ports.h"
#include "clients/c/websocket.h"
#include "protocol/compact/framing.h"

enum {
    UNSENT_BYTES_MAX = 1 << 20,
};

struct client_link {
    uv_tcp_t socket;
    uv_connect_t connecting;
    client_link_commons *commons;
    const client_endpoint *endpoint;
    void *owner; // NULL once the owner has closed the link.
    char *loss;  // Why it broke, for the owner.
    bool opened;
    bool expects_frames;

    client_tls *tls;
    client_websocket *websocket;
    frame_reader lines;
};

typedef struct queued_write {
    uv_write_t request;
    char bytes[];
} queued_write;

static uv_stream_t *stream_of(client_link *link) {
    return (uv_stream_t *)&link->socket;
}

static bool is_closing(const client_link *link) {
    return uv_is_closing((const uv_handle_t *)&link->socket) != 0;
}

static void on_closed(uv_handle_t *handle) {
    client_link *link = handle->data;
    if (link->owner != NULL) {
        link->commons->callbacks->closed(link->owner, link->loss);
    }

    client_tls_free(link->tls);
    client_websocket_free(link->websocket);
    frame_reader_free(&link->lines);
    free(link->loss);
    free(link);
}

static void lose(client_link *link, const char *reason) {
    if (!is_closing(link)) {
        link->loss = memory_string(reason);
        uv_close((uv_handle_t *)&link->socket, on_closed);
    }
}

static void on_written(uv_write_t *request, int error) {
    (void)error;
    free(request);
}

// An error is left for the reading side to find, after the server's last words.
static void write_socket(client_link *link, slice bytes) {
    uv_buf_t piece = uv_buf_init((char *)bytes.data, (unsigned)bytes.length);
    int result = uv_try_write(stream_of(link), &piece, 1);
    size_t written = result > 0 ? (size_t)result : 0;
    link->commons->bytes_sent += bytes.length;
    if (written == bytes.length || (result < 0 && result != UV_EAGAIN)) {
        return;
    }
    if (uv_stream_get_write_queue_size(stream_of(link)) > UNSENT_BYTES_MAX) {
        lose(link, "the server has stopped reading");
        return;
    }

    size_t rest = bytes.length - written;
    queued_write *queued = memory_new(1, sizeof *queued + rest);
    memcpy(queued->bytes, bytes.data + written, rest);
    piece = uv_buf_init(queued->bytes, (unsigned)rest);
    if (uv_write(&queued->request, stream_of(link), &piece, 1, on_written) != 0) {
        free(queued);
    }
}

static void flush_encrypted(client_link *link) {
    buffer *encrypted = &link->commons->encrypted;
    if (encrypted->length > 0) {
        write_socket(link, buffer_slice(encrypted));
        encrypted->length = 0;
    }
}

static void write_plain(client_link *link, slice bytes) {
    if (link->tls == NULL) {
        write_socket(link, bytes);
        return;
    }
    client_tls_write(link->tls, bytes, &link->commons->encrypted);
    flush_encrypted(link);
}

static void flush_framed(client_link *link) {
    buffer *framed = &link->commons->framed;
    if (framed->length > 0) {
        write_plain(link, buffer_slice(framed));
        framed->length = 0;
    }
}

static void deliver_from_stream(client_link *link, slice rest) {
    while (!is_closing(link)) {
        slice message;
        frame_progress progress = (link->expects_frames ? frame_read_mixed : frame_read)(
            &link->lines, &rest, CLIENT_MESSAGE_BYTES_MAX, &message);
        if (progress == FRAME_NEED_MORE) {
            return;
        }
        if (progress == FRAME_TOO_LARGE) {
            lose(link, "it sent a message of more than 16 MiB");
        } else {
            link->commons->callbacks->message(link->owner, message, progress == FRAME_BINARY);
        }
    }
}

static void deliver_from_websocket(client_link *link, slice rest) {
    slice message;
    bool is_binary = false;
    while (!is_closing(link) && client_websocket_next(&rest, &message, &is_binary)) {
        link->commons->callbacks->message(link->owner, message, is_binary);
    }
}

// Replaces `bytes` with the messages in them.
static bool unframe(client_link *link, slice *bytes, failure *why) {
    client_link_commons *commons = link->commons;
    if (link->websocket == NULL) {
        link->websocket =
            client_websocket_new(link->endpoint, CLIENT_MESSAGE_BYTES_MAX, &commons->framed);
    }

    commons->unframed.length = 0;
    bool healthy =
        client_websocket_read(link->websocket, *bytes, &commons->unframed, &commons->framed, why);
    flush_framed(link);
    *bytes = buffer_slice(&commons->unframed);
    return healthy;
}

// Passes bytes up through the layers. With none, it starts the handshakes.
static void receive(client_link *link, slice bytes) {
    client_link_commons *commons = link->commons;
    failure why;
    bool healthy = true;
    bool ready = true;

    if (link->tls != NULL) {
        commons->decrypted.length = 0;
        healthy = client_tls_read(link->tls, bytes, &commons->decrypted, &commons->encrypted, &why);
        flush_encrypted(link);
        bytes = buffer_slice(&commons->decrypted);
        ready = client_tls_is_ready(link->tls);
    }
    if (ready && link->endpoint->websocket) {
        healthy = unframe(link, &bytes, &why) && healthy;
        ready = client_websocket_is_ready(link->websocket);
    }

    if (ready && !link->opened && !is_closing(link)) {
        link->opened = true;
        commons->callbacks->opened(link->owner);
    }
    if (link->opened) {
        (link->endpoint->websocket ? deliver_from_websocket : deliver_from_stream)(link, bytes);
    }
    if (!healthy) {
        lose(link, why.message);
    }
}

static void on_allocate(uv_handle_t *handle, size_t suggested, uv_buf_t *space) {
    (void)suggested;
    const client_link *link = handle->data;
    *space = uv_buf_init(link->commons->received, sizeof link->commons->received);
}

static void on_read(uv_stream_t *stream, ssize_t count, const uv_buf_t *space) {
    client_link *link = stream->data;
    if (count < 0) {
        lose(link, count == UV_EOF ? "the server closed the connection" : uv_strerror((int)count));
    } else if (count > 0) {
        link->commons->bytes_received += (size_t)count;
        receive(link, (slice){space->base, (size_t)count});
    }
}

// Linux may give a connection to a local port with no listener that very port as its own. It would
// then hear its own words, and keep a restarting server from binding.
static bool is_connected_to_itself(const client_link *link) {
    struct sockaddr_storage own = {0};
    int length = sizeof own;
    return uv_tcp_getsockname(&link->socket, (struct sockaddr *)&own, &length) == 0 &&
           memcmp(&own, &link->endpoint->socket_address, (size_t)length) == 0;
}

static void on_connected(uv_connect_t *request, int error) {
    client_link *link = request->handle->data;
    if (error == 0 && is_connected_to_itself(link)) {
        link->loss = memory_string(uv_strerror(UV_ECONNREFUSED));
        if (uv_tcp_close_reset(&link->socket, on_closed) != 0) {
            uv_close((uv_handle_t *)&link->socket, on_closed);
        }
        return;
    }

    error = error == 0 ? uv_read_start(stream_of(link), on_allocate, on_read) : error;
    if (error != 0) {
        lose(link, uv_strerror(error));
        return;
    }
    if (link->endpoint->tls) {
        link->tls = client_tls_new(link->commons->tls, link->endpoint->hostname);
    }
    receive(link, slice_of(""));
}

void client_link_commons_free(client_link_commons *commons) {
    client_tls_context_free(commons->tls);
    buffer_free(&commons->decrypted);
    buffer_free(&commons->unframed);
    buffer_free(&commons->framed);
    buffer_free(&commons->encrypted);
}

client_link *client_link_open(client_link_commons *commons, const client_endpoint *endpoint,
                              void *owner) {
    client_link *link = memory_new(1, sizeof *link);
    link->commons = commons;
    link->endpoint = endpoint;
    link->owner = owner;

    // If there is no descriptor to be had, connecting tries again and says so.
    uv_os_fd_t descriptor = -1;
    if (uv_tcp_init_ex(commons->loop, &link->socket, endpoint->socket_address.ss_family) != 0) {
        uv_tcp_init(commons->loop, &link->socket);
    } else if (uv_fileno((uv_handle_t *)&link->socket, &descriptor) == 0) {
        client_use_every_port(descriptor);
    }
    link->socket.data = link;
    uv_tcp_nodelay(&link->socket, 1);

    int error = uv_tcp_connect(&link->connecting, &link->socket,
                               (const struct sockaddr *)&endpoint->socket_address, on_connected);
    if (error != 0) {
        lose(link, uv_strerror(error));
    }
    return link;
}

void client_link_send(client_link *link, slice line) {
    if (is_closing(link)) {
        return;
    }
    if (link->websocket == NULL) {
        write_plain(link, line);
        return;
    }

    line.length--;
    client_websocket_write(link->websocket, line, &link->commons->framed);
    flush_framed(link);
}

void client_link_expect_frames(client_link *link) {
    link->expects_frames = true;
}

void client_link_close(client_link *link) {
    link->owner = NULL;
    lose(link, "");
}
