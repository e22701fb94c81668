#include "clients/c/websocket.h"

#include <http_parser.h>
#include <openssl/evp.h>
#include <openssl/rand.h>
#include <openssl/sha.h>
#include <stdlib.h>
#include <strings.h>
#include <wslay/wslay.h>

#include "base/memory.h"

#define BASE64_SIZE(bytes) (((bytes) + 2) / 3 * 4 + 1)

enum {
    KEY_BYTES = 16,
    RESPONSE_BYTES_MAX = 16384,
};

// Goes before each message that is handed over.
typedef struct message_head {
    size_t length;
    bool is_binary;
} message_head;

struct client_websocket {
    wslay_event_context_ptr frames;
    bool ready;

    // The handshake.
    char accept[BASE64_SIZE(SHA_DIGEST_LENGTH)];
    buffer response;
    bool in_accept_header;
    bool accepted;

    // What the library's callbacks work on during one call.
    slice received;
    buffer *messages;
    buffer *wire;
};

static ssize_t on_receive(wslay_event_context_ptr frames, uint8_t *bytes, size_t size, int flags,
                          void *context) {
    (void)flags;
    client_websocket *socket = context;
    size_t count = size < socket->received.length ? size : socket->received.length;
    if (count == 0) {
        wslay_event_set_error(frames, WSLAY_ERR_WOULDBLOCK);
        return -1;
    }

    memcpy(bytes, socket->received.data, count);
    socket->received.data += count;
    socket->received.length -= count;
    return (ssize_t)count;
}

static ssize_t on_send(wslay_event_context_ptr frames, const uint8_t *bytes, size_t length,
                       int flags, void *context) {
    (void)frames;
    (void)flags;
    const client_websocket *socket = context;
    buffer_append(socket->wire, bytes, length);
    return (ssize_t)length;
}

static int on_mask(wslay_event_context_ptr frames, uint8_t *mask, size_t length, void *context) {
    (void)frames;
    (void)context;
    return RAND_bytes(mask, (int)length) == 1 ? 0 : -1;
}

static void on_message(wslay_event_context_ptr frames,
                       const struct wslay_event_on_msg_recv_arg *message, void *context) {
    (void)frames;
    const client_websocket *socket = context;
    if (!wslay_is_ctrl_frame(message->opcode) && message->msg_length > 0) {
        message_head head = {message->msg_length, message->opcode == WSLAY_BINARY_FRAME};
        buffer_append(socket->messages, &head, sizeof head);
        buffer_append(socket->messages, message->msg, message->msg_length);
    }
}

static void write_request(client_websocket *socket, const client_endpoint *endpoint, buffer *wire) {
    unsigned char nonce[KEY_BYTES];
    if (RAND_bytes(nonce, sizeof nonce) != 1) {
        abort();
    }
    char key[BASE64_SIZE(KEY_BYTES)];
    EVP_EncodeBlock((unsigned char *)key, nonce, sizeof nonce);

    char *salted = memory_format("%s258EAFA5-E914-47DA-95CA-C5AB0DC85B11", key);
    unsigned char digest[SHA_DIGEST_LENGTH];
    SHA1((const unsigned char *)salted, strlen(salted), digest);
    EVP_EncodeBlock((unsigned char *)socket->accept, digest, sizeof digest);
    free(salted);

    buffer_format(wire,
                  "GET %s HTTP/1.1\r\nHost: %s\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                  "Sec-WebSocket-Key: %s\r\nSec-WebSocket-Version: 13\r\n\r\n",
                  endpoint->path, endpoint->authority, key);
}

client_websocket *client_websocket_new(const client_endpoint *endpoint, size_t message_bytes_max,
                                       buffer *wire) {
    static const struct wslay_event_callbacks callbacks = {
        .recv_callback = on_receive,
        .send_callback = on_send,
        .genmask_callback = on_mask,
        .on_msg_recv_callback = on_message,
    };

    client_websocket *socket = memory_new(1, sizeof *socket);
    if (wslay_event_context_client_init(&socket->frames, &callbacks, socket) != 0) {
        abort();
    }
    wslay_event_config_set_max_recv_msg_length(socket->frames, message_bytes_max);
    write_request(socket, endpoint, wire);
    return socket;
}

void client_websocket_free(client_websocket *socket) {
    if (socket != NULL) {
        wslay_event_context_free(socket->frames);
        buffer_free(&socket->response);
        free(socket);
    }
}

bool client_websocket_is_ready(const client_websocket *socket) {
    return socket->ready;
}

static int on_header_name(http_parser *parser, const char *name, size_t length) {
    static const char wanted[] = "Sec-WebSocket-Accept";
    client_websocket *socket = parser->data;
    socket->in_accept_header = length == strlen(wanted) && strncasecmp(name, wanted, length) == 0;
    return 0;
}

static int on_header_value(http_parser *parser, const char *value, size_t length) {
    client_websocket *socket = parser->data;
    if (socket->in_accept_header) {
        socket->accepted =
            length == strlen(socket->accept) && memcmp(value, socket->accept, length) == 0;
    }
    return 0;
}

// The head is parsed only when whole, so that no header arrives in pieces.
static bool check_response(client_websocket *socket, slice head, failure *why) {
    static const http_parser_settings settings = {
        .on_header_field = on_header_name,
        .on_header_value = on_header_value,
    };
    http_parser parser;
    http_parser_init(&parser, HTTP_RESPONSE);
    parser.data = socket;
    http_parser_execute(&parser, &settings, head.data, head.length);

    if (parser.status_code != HTTP_STATUS_SWITCHING_PROTOCOLS) {
        return failure_set(why, "it answered the WebSocket handshake with HTTP status %u",
                           (unsigned)parser.status_code);
    }
    return (parser.upgrade && socket->accepted) ||
           failure_set(why, "its WebSocket handshake is wrong");
}

// Leaves in `socket->received` the frames that came with the response.
static bool read_response(client_websocket *socket, failure *why) {
    static const char blank_line[] = "\r\n\r\n";
    buffer *response = &socket->response;
    size_t earlier = response->length;
    buffer_append(response, socket->received.data, socket->received.length);
    if (response->length == 0) {
        return true;
    }

    if (response->data[0] != 'H') {
        return failure_set(why,
                           "it does not speak WebSocket; leave out ws://, or use --web's port");
    }
    const char *end = memmem(response->data, response->length, blank_line, strlen(blank_line));
    if (end == NULL) {
        return response->length < RESPONSE_BYTES_MAX ||
               failure_set(why, "its WebSocket handshake is too long");
    }

    size_t length = (size_t)(end - response->data) + strlen(blank_line);
    socket->ready = check_response(socket, (slice){response->data, length}, why);
    socket->received.data += length - earlier;
    socket->received.length -= length - earlier;
    buffer_free(response);
    return socket->ready;
}

bool client_websocket_read(client_websocket *socket, slice received, buffer *messages, buffer *wire,
                           failure *why) {
    socket->received = received;
    socket->messages = messages;
    socket->wire = wire;
    if (!socket->ready && !read_response(socket, why)) {
        return false;
    }
    if (!socket->ready) {
        return true;
    }

    if (wslay_event_recv(socket->frames) != 0 || wslay_event_send(socket->frames) != 0) {
        return failure_set(why, "its WebSocket frames are wrong");
    }
    return wslay_event_want_read(socket->frames) != 0 ||
           failure_set(why, "the WebSocket was closed");
}

bool client_websocket_next(slice *messages, slice *message, bool *is_binary) {
    message_head head;
    if (messages->length == 0) {
        return false;
    }
    memcpy(&head, messages->data, sizeof head);
    *is_binary = head.is_binary;
    *message = (slice){messages->data + sizeof head, head.length};
    *messages = (slice){message->data + head.length, messages->length - sizeof head - head.length};
    return true;
}

void client_websocket_write(client_websocket *socket, slice message, buffer *wire) {
    struct wslay_event_msg text = {WSLAY_TEXT_FRAME, (const uint8_t *)message.data, message.length};
    socket->wire = wire;
    if (wslay_event_queue_msg(socket->frames, &text) == 0) {
        wslay_event_send(socket->frames);
    }
}
