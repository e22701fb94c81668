#include "tests/server/net/rig.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <netinet/tcp.h>
#include <unistd.h>

#include "base/log.h"
#include "server/net/address.h"

rig_state rig;
static buffer filler_bytes;

static void *on_opened(void *context, net_connection *connection, const net_peer *from) {
    (void)context;
    cr_assert_lt(rig.guest_count, RIG_GUESTS_MAX);
    rig.guests[rig.guest_count] = (guest){.connection = connection, .peer = *from};
    return &rig.guests[rig.guest_count++];
}

static void on_message(void *context, void *user, slice text) {
    (void)context;
    guest *self = user;

    self->messages++;
    net_send(self->connection, text);
    if (text.length == strlen("pause") && memcmp(text.data, "pause", text.length) == 0) {
        net_pause(self->connection);
    }
}

static void on_alive(void *context, void *user) {
    (void)context;
    ((guest *)user)->alive++;
}

static void on_trouble(void *context, void *user, net_trouble trouble) {
    static const char *const names[] = {"none", "ended", "too_large", "slow_reader", "full"};
    (void)context;
    guest *self = user;

    cr_assert_eq(self->trouble, NET_TROUBLE_NONE, "trouble was reported twice");
    self->trouble = trouble;
    net_close(self->connection, slice_of(names[trouble]));
}

static void on_closed(void *context, void *user) {
    (void)context;
    guest *self = user;

    cr_assert_not_null(self->connection, "closed was reported twice");
    self->connection = NULL;
}

static void on_request(void *context, const net_request *request, net_exchange exchange) {
    (void)context;
    rig.requests++;
    if (strcmp(request->path, "/later") == 0) {
        rig.later = exchange;
        return;
    }

    buffer body = {0};
    buffer_append_text(&body, request->over_limit ? "over the limit: " : "");
    buffer_format(&body, "%s %s ", request->method, request->path);
    buffer_append(&body, request->body.data, request->body.length);
    net_request_parameter(request, "say", &body);
    if (strcmp(request->path, "/large") == 0) {
        buffer_append(&body, filler(2 << 20).data, 2 << 20);
    }
    net_respond(exchange, &(net_response){200, "text/plain", NULL, buffer_slice(&body)});
    buffer_free(&body);
}

void rig_start(net_settings settings) {
    static const file_entry files[] = {{"index.html", "<p>hi", 5}, {"sdk/a b.js", "1;", 2}};
    static const file_set page = {files, COUNT_OF(files)};
    const char *any = "127.0.0.1:0";
    failure why;

    // Unless a test is about one of them, no deadline passes however slow the machine is.
    int64_t *limits[] = {&settings.request_timeout_ms, &settings.keep_alive_ms,
                         &settings.linger_ms};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        *limits[i] = *limits[i] != 0 ? *limits[i] : PATIENCE_S * 2000;
    }

    log_configure(LOG_LEVEL_ERROR, LOG_FORMAT_TEXT);
    settings.callbacks = (net_callbacks){on_opened, on_message, on_alive, on_trouble, on_closed};
    uv_loop_init(&rig.loop);
    rig.hub = net_new(&rig.loop, &settings, &why);
    cr_assert(rig.hub != NULL && net_listen_tcp(rig.hub, any, rig.tls, rig.tcp, &why) &&
                  net_listen_web(rig.hub, any, rig.tls, &page, rig.web, &why) &&
                  net_listen_http(rig.hub, any, rig.tls, on_request, NULL, rig.http, &why),
              "%s", why.message);
}

void rig_end(void) {
    for (int i = 0; i < rig.peer_count; i++) {
        peer_close(&rig.peers[i]);
    }
    if (rig.hub != NULL) {
        net_stop(rig.hub);
        uv_run(&rig.loop, UV_RUN_DEFAULT);
        net_free(rig.hub);
        cr_assert_eq(uv_loop_close(&rig.loop), 0);
    }

    for (int i = 0; i < rig.guest_count; i++) {
        cr_assert_null(rig.guests[i].connection, "a connection was never reported as closed");
    }
    net_tls_free(rig.tls);
    buffer_free(&filler_bytes);
    rig = (rig_state){0};
}

void rig_turn(int attempt) {
    if (attempt > 1) {
        usleep(200);
    }
    uv_run(&rig.loop, UV_RUN_NOWAIT);
}

peer *peer_dial(const char *address, const char *source) {
    struct sockaddr_storage target;
    struct sockaddr_in from = {.sin_family = AF_INET, .sin_addr.s_addr = inet_addr(source)};
    failure why;
    cr_assert(address_resolve(address, &target, &why));
    cr_assert_lt(rig.peer_count, RIG_GUESTS_MAX);

    peer *self = &rig.peers[rig.peer_count++];
    int on = 1;
    self->socket = socket(AF_INET, SOCK_STREAM, 0);
    cr_assert_eq(bind(self->socket, (struct sockaddr *)&from, sizeof from), 0);
    cr_assert_eq(connect(self->socket, (struct sockaddr *)&target, sizeof from), 0);
    setsockopt(self->socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    fcntl(self->socket, F_SETFL, O_NONBLOCK);
    return self;
}

bool peer_secure(peer *self, int version) {
    SSL_CTX *context = SSL_CTX_new(TLS_client_method());
    SSL_CTX_set_security_level(context, 0);
    SSL_CTX_set_max_proto_version(context, version);
    self->ssl = SSL_new(context);
    SSL_CTX_free(context);
    SSL_set_fd(self->ssl, self->socket);

    int result = 0;
    WAIT_UNTIL(SSL_get_error(self->ssl, result = SSL_connect(self->ssl)) != SSL_ERROR_WANT_READ);
    return result == 1;
}

static peer *dial_player(const char *address) {
    peer *self = peer_dial(address, "127.0.0.1");

    cr_assert(rig.tls == NULL || peer_secure(self, 0));
    return self;
}

peer *peer_tcp(void) {
    int before = rig.guest_count;
    peer *self = dial_player(rig.tcp);

    WAIT_UNTIL(rig.guest_count > before);
    return self;
}

void peer_send_upgrade(peer *self, const char *headers) {
    peer_send(self, "GET /ws HTTP/1.1\r\nHost: game.example\r\nUpgrade: WebSocket\r\n"
                    "Connection: keep-alive, Upgrade\r\nSec-WebSocket-Version: 13\r\n"
                    "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n");
    peer_send(self, headers);
    peer_send(self, "\r\n");
}

peer *peer_websocket(const char *headers) {
    peer *self = dial_player(rig.web);
    peer_send_upgrade(self, headers);

    // The key and its answer are RFC 6455's example.
    const char *head = peer_head(self);
    cr_assert(strstr(head, "HTTP/1.1 101 ") == head, "%s", head);
    cr_assert_not_null(strstr(head, "Sec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n"));
    return self;
}

void peer_close(peer *self) {
    SSL_free(self->ssl);
    if (self->socket >= 0) {
        close(self->socket);
    }
    buffer_free(&self->received);
    buffer_free(&self->taken);
    *self = (peer){.socket = -1};
}

void peer_send_bytes(peer *self, slice bytes) {
    for (int attempt = 0; bytes.length > 0; attempt++) {
        ssize_t sent = self->ssl != NULL ? SSL_write(self->ssl, bytes.data, bytes.length)
                                         : write(self->socket, bytes.data, bytes.length);
        if (sent > 0) {
            bytes = (slice){bytes.data + sent, bytes.length - sent};
        } else {
            cr_assert_eq(errno, EAGAIN, "cannot send: %s", strerror(errno));
            rig_turn(attempt);
        }
    }
}

void peer_send(peer *self, const char *text) {
    peer_send_bytes(self, slice_of(text));
}

void peer_trickle(peer *self, slice bytes) {
    for (size_t i = 0; i < bytes.length; i++) {
        uint64_t before = net_get_statistics(rig.hub).bytes_received;
        peer_send_bytes(self, (slice){bytes.data + i, 1});
        WAIT_UNTIL(net_get_statistics(rig.hub).bytes_received > before);
    }
}

void frame_append(buffer *out, int first, slice payload) {
    static const char mask[] = "\x12\x34\xab\xcd";
    int extension = payload.length < 126 ? 0 : 2;
    extension = payload.length > UINT16_MAX ? 8 : extension;
    size_t marks[] = {[0] = payload.length, [2] = 126, [8] = 127};

    buffer_append_byte(out, (char)first);
    buffer_append_byte(out, (char)(0x80 | marks[extension]));
    for (int i = extension - 1; i >= 0; i--) {
        buffer_append_byte(out, (char)(payload.length >> (8 * i)));
    }
    buffer_append(out, mask, 4);
    for (size_t i = 0; i < payload.length; i++) {
        buffer_append_byte(out, (char)(payload.data[i] ^ mask[i % 4]));
    }
}

void peer_send_frame(peer *self, int first, slice payload) {
    buffer frame = {0};

    frame_append(&frame, first, payload);
    peer_send_bytes(self, buffer_slice(&frame));
    buffer_free(&frame);
}

static bool receive_some(peer *self) {
    int size = 256 * 1024;
    char *room = buffer_reserve(&self->received, size);

    errno = 0;
    ssize_t length =
        self->ssl != NULL ? SSL_read(self->ssl, room, size) : read(self->socket, room, size);
    if (length > 0) {
        self->received.length += length;
    } else if (errno != EAGAIN) {
        self->ended = true;
        self->reset = errno == ECONNRESET;
        self->close_notify = self->ssl != NULL && SSL_get_shutdown(self->ssl) != 0;
    }
    return length > 0 || self->ended;
}

static void receive_more(peer *self) {
    cr_assert_not(self->ended, "closed after: %s", buffer_text(&self->received));
    WAIT_UNTIL(receive_some(self));
}

static const char *take(peer *self, size_t skipped, size_t length) {
    while (self->received.length < skipped + length) {
        receive_more(self);
    }

    self->taken.length = 0;
    buffer_append(&self->taken, self->received.data + skipped, length);
    buffer_consume(&self->received, skipped + length);
    return buffer_text(&self->taken);
}

// Returns the length up to the end of `mark`.
static size_t await_mark(peer *self, const char *mark) {
    const char *found = NULL;

    while ((found = strstr(buffer_text(&self->received), mark)) == NULL) {
        receive_more(self);
    }
    return found - self->received.data + strlen(mark);
}

const char *peer_line(peer *self) {
    take(self, 0, await_mark(self, "\n"));
    self->taken.length--;
    return buffer_text(&self->taken);
}

const char *peer_head(peer *self) {
    return take(self, 0, await_mark(self, "\r\n\r\n"));
}

const char *peer_response(peer *self) {
    static const char name[] = "Content-Length: ";
    size_t head_length = await_mark(self, "\r\n\r\n");
    const char *header = memmem(self->received.data, head_length, name, strlen(name));

    return take(self, 0,
                head_length + (header != NULL ? strtoul(header + strlen(name), NULL, 10) : 0));
}

const char *peer_frame(peer *self, int first) {
    const unsigned char *header = (const unsigned char *)take(self, 0, 2);
    cr_assert_eq(header[0], first, "a frame began %#x, not %#x", header[0], first);

    size_t length = header[1];
    if (length >= 126) {
        size_t extension = length == 126 ? 2 : 8;
        header = (const unsigned char *)take(self, 0, extension);
        length = 0;
        for (size_t i = 0; i < extension; i++) {
            length = length << 8 | header[i];
        }
    }
    return take(self, 0, length);
}

void expect_response(peer *self, int status, const char *part) {
    const char *response = peer_response(self);

    cr_assert_eq(strtol(response + strlen("HTTP/1.1 "), NULL, 10), status, "%.400s", response);
    cr_assert_not_null(strstr(response, part), "no \"%s\" in %.400s", part, response);
}

void expect_close_frame(peer *self, int code) {
    const unsigned char *payload = (const unsigned char *)peer_frame(self, 0x88);
    int sent = payload[0] << 8 | payload[1];

    cr_assert_eq(sent, code, "closed with %d, not %d", sent, code);
    expect_clean_end(self);
}

void peer_drain(peer *self) {
    while (!self->ended) {
        receive_more(self);
    }
}

void expect_clean_end(peer *self) {
    peer_drain(self);
    cr_assert_eq(self->received.length, 0, "unexpected: %.400s", buffer_text(&self->received));
    cr_assert_not(self->reset);
}

guest *last_guest(void) {
    return &rig.guests[rig.guest_count - 1];
}

slice filler(size_t length) {
    memset(buffer_reserve(&filler_bytes, length), 'x', length);
    return (slice){filler_bytes.data, length};
}

// ASan's own count, where it has replaced malloc.
extern size_t sanitizer_bytes(void) __asm__("__sanitizer_get_current_allocated_bytes")
    __attribute__((weak));

size_t allocated_bytes(void) {
    return sanitizer_bytes != NULL ? sanitizer_bytes() : mallinfo2().uordblks;
}
