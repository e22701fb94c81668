#include "tests/bench/wire.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <unistd.h>

#include "clients/c/ports.h"
#include "protocol/compact/format.h"
#include "tests/bench/bench.h"
#include "tests/bench/process.h"

enum {
    READ_BYTES = 256 << 10,
    PACKET_BYTES = 1460,
    REQUEST_BYTES_MAX = 4096,
    PATIENCE_SECONDS = 120,

    FINAL = 0x80,
    MASKED = 0x80,
    OPCODE_TEXT = 1,
    OPCODE_BINARY = 2,
    LENGTH_16 = 126,
    LENGTH_64 = 127,
};

static void write_raw(const wire *self, slice bytes) {
    if (bytes.length > 0 &&
        send(self->socket, bytes.data, bytes.length, MSG_NOSIGNAL) != (ssize_t)bytes.length) {
        bench_fail("Cannot write to the server: %s.", strerror(errno));
    }
}

static void write_all(const wire *self, const void *bytes, size_t length) {
    if (self->tls == NULL) {
        write_raw(self, (slice){bytes, length});
        return;
    }
    buffer encrypted = {0};
    client_tls_write(self->tls, (slice){bytes, length}, &encrypted);
    write_raw(self, buffer_slice(&encrypted));
    buffer_free(&encrypted);
}

// Replaces the bytes from `start` on with what they hold, and answers the handshake.
static void decrypt(const wire *self, buffer *bytes, size_t start) {
    buffer plain = {0};
    buffer answer = {0};
    failure why;
    slice encrypted = {buffer_text(bytes) + start, bytes->length - start};
    if (!client_tls_read(self->tls, encrypted, &plain, &answer, &why)) {
        bench_fail("Cannot read from the server: %s.", why.message);
    }
    write_raw(self, buffer_slice(&answer));
    bytes->length = start;
    buffer_append(bytes, plain.data, plain.length);
    buffer_free(&plain);
    buffer_free(&answer);
}

static int connect_from(wire_origin origin, int port) {
    int connected = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct sockaddr_in source = {
        .sin_family = AF_INET,
        .sin_addr.s_addr = htonl(INADDR_LOOPBACK - 1 + origin.address),
    };
    struct sockaddr_in address = {
        .sin_family = AF_INET,
        .sin_port = htons((uint16_t)port),
        .sin_addr.s_addr = htonl(INADDR_LOOPBACK),
    };

    client_use_every_port(connected);
    if (origin.bytes_per_second > 0) {
        // What the link has yet to carry then waits at the server, as it would on a real one.
        setsockopt(connected, SOL_SOCKET, SO_RCVBUF, &(int){2 * PACKET_BYTES}, sizeof(int));
    }
    if (connected < 0 ||
        (origin.address != 0 && bind(connected, (struct sockaddr *)&source, sizeof source) != 0) ||
        connect(connected, (struct sockaddr *)&address, sizeof address) != 0) {
        bench_fail("Cannot connect: %s. If that is a limit, lower --players.", strerror(errno));
    }

    struct timeval patience = {.tv_sec = PATIENCE_SECONDS};
    setsockopt(connected, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    setsockopt(connected, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    return connected;
}

wire wire_open_from(wire_origin origin, int port) {
    return (wire){connect_from(origin, port), WIRE_LINES,
                  .bytes_per_second = origin.bytes_per_second};
}

wire wire_open(int port, wire_framing framing, const char *path) {
    wire self = {connect_from((wire_origin){0}, port), framing, .upgrading = framing != WIRE_LINES};
    if (self.upgrading) {
        buffer request = {0};
        buffer_format(&request,
                      "GET %s HTTP/1.1\r\nHost: 127.0.0.1:%d\r\nUpgrade: websocket\r\n"
                      "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
                      "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n\r\n",
                      path, port);
        write_all(&self, request.data, request.length);
        buffer_free(&request);
    }
    return self;
}

wire wire_open_tls(int port, client_tls_context *context) {
    wire self = wire_open(port, WIRE_LINES, NULL);
    buffer nothing = {0};
    self.tls = client_tls_new(context, "127.0.0.1");
    decrypt(&self, &nothing, 0);
    buffer_free(&nothing);
    return self;
}

void wire_finish_opening(wire *self, wire_handler *handler, void *owner) {
    while (self->upgrading || (self->tls != NULL && !client_tls_is_ready(self->tls))) {
        wire_read(self, handler, owner);
    }
}

// A reset leaves no port waiting, of which the next crowd needs thousands.
void wire_close(wire *self) {
    setsockopt(self->socket, SOL_SOCKET, SO_LINGER, &(struct linger){.l_onoff = 1},
               sizeof(struct linger));
    close(self->socket);
    client_tls_free(self->tls);
    buffer_free(&self->partial);
}

static size_t frame(const wire *self, slice message, uint8_t *out) {
    static const uint8_t mask[] = {0x5a, 0xc3, 0x17, 0x8e};
    uint8_t *next = out;

    *next++ = FINAL | (self->framing == WIRE_WEBSOCKET_TEXT ? OPCODE_TEXT : OPCODE_BINARY);
    *next++ = MASKED | (uint8_t)(message.length < LENGTH_16 ? message.length : LENGTH_16);
    if (message.length >= LENGTH_16) {
        next = mempcpy(next, &(uint16_t){htons((uint16_t)message.length)}, sizeof(uint16_t));
    }
    next = mempcpy(next, mask, sizeof mask);
    for (size_t i = 0; i < message.length; i++) {
        *next++ = (uint8_t)message.data[i] ^ mask[i % sizeof mask];
    }
    return (size_t)(next - out);
}

void wire_send(const wire *self, slice message) {
    uint8_t bytes[2 * REQUEST_BYTES_MAX];
    if (message.length > REQUEST_BYTES_MAX) {
        bench_fail("A request has %zu bytes.", message.length);
    }

    if (self->framing == WIRE_LINES) {
        memcpy(bytes, message.data, message.length);
        bytes[message.length] = '\n';
        write_all(self, bytes, message.length + 1);
    } else {
        write_all(self, bytes, frame(self, message, bytes));
    }
}

// Each of these returns how many bytes the first unit takes, or 0 if it is incomplete.

static size_t cut_upgrade(wire *self, slice bytes) {
    static const char accepted[] = "HTTP/1.1 101";
    const char *end = memmem(bytes.data, bytes.length, "\r\n\r\n", 4);
    if (end == NULL) {
        return 0;
    }
    if (strncmp(bytes.data, accepted, strlen(accepted)) != 0) {
        bench_fail("The server refuses a WebSocket: %.*s", (int)(end - bytes.data), bytes.data);
    }
    self->upgrading = false;
    return (size_t)(end - bytes.data) + 4;
}

static size_t cut_line(slice bytes, slice *message) {
    const char *end = memchr(bytes.data, '\n', bytes.length);
    *message = (slice){bytes.data, end != NULL ? (size_t)(end - bytes.data) : 0};
    return end != NULL ? message->length + 1 : 0;
}

static size_t cut_counted(slice bytes, slice *message) {
    slice rest = bytes;
    uint64_t length = 0;
    if (!compact_read_varint(&rest, &length) || rest.length < length) {
        return 0;
    }
    *message = (slice){rest.data, length};
    return bytes.length - rest.length + length;
}

// Neither server splits a message into fragments. Control frames give no message.
static size_t cut_frame(slice bytes, slice *message) {
    const uint8_t *head = (const uint8_t *)bytes.data;
    size_t length = bytes.length >= 2 ? head[1] : 0;
    size_t start = 2;

    if (length >= LENGTH_16) {
        start += length == LENGTH_64 ? sizeof(uint64_t) : sizeof(uint16_t);
        length = 0;
        for (size_t i = 2; i < start && i < bytes.length; i++) {
            length = length << 8 | head[i];
        }
    }
    if (bytes.length < start + length) {
        return 0;
    }
    if (head[0] == (FINAL | OPCODE_TEXT) || head[0] == (FINAL | OPCODE_BINARY)) {
        *message = (slice){bytes.data + start, length};
    }
    return start + length;
}

static size_t cut(wire *self, slice bytes, slice *message) {
    *message = (slice){0};
    if (bytes.length == 0) {
        return 0;
    }
    if (self->upgrading) {
        return cut_upgrade(self, bytes);
    }
    if (self->framing != WIRE_LINES) {
        self->is_binary = (uint8_t)bytes.data[0] == (FINAL | OPCODE_BINARY);
        return cut_frame(bytes, message);
    }
    self->is_binary = bytes.data[0] != '{';
    return self->is_binary ? cut_counted(bytes, message) : cut_line(bytes, message);
}

size_t wire_read(wire *self, wire_handler *handler, void *owner) {
    static buffer received;
    received.length = 0;
    buffer_append(&received, self->partial.data, self->partial.length);

    size_t wanted = self->bytes_per_second > 0 ? PACKET_BYTES : READ_BYTES;
    ssize_t count = read(self->socket, buffer_reserve(&received, wanted), wanted);
    if (count <= 0) {
        bench_fail("Cannot read from the server: %s.", count == 0 ? "it hung up" : strerror(errno));
    }
    received.length += (size_t)count;
    if (self->tls != NULL) {
        decrypt(self, &received, self->partial.length);
    }
    if (self->copy != NULL) {
        buffer_append(self->copy, received.data + self->partial.length,
                      received.length - self->partial.length);
    }
    if (self->bytes_per_second > 0) {
        sleep_seconds((double)count / (double)self->bytes_per_second);
    }

    slice rest = buffer_slice(&received);
    slice message;
    for (size_t taken = 0; (taken = cut(self, rest, &message)) > 0;) {
        rest = (slice){rest.data + taken, rest.length - taken};
        if (message.length > 0) {
            handler(owner, message);
        }
    }
    self->partial.length = 0;
    buffer_append(&self->partial, rest.data, rest.length);
    return (size_t)count;
}
