#include "server/shell/bridge.h"

#include <openssl/rand.h>
#include <stdlib.h>
#include <time.h>

#include "base/log.h"
#include "server/shell/pump.h"

enum {
    RANDOM_STOCK_BYTES = 1024,
    NANOSECONDS_PER_MS = 1000000,
};

// A connection's `user` pointer carries its session's id, which saves an allocation.
typedef union user_word {
    void *pointer;
    session_id id;
} user_word;

_Static_assert(sizeof(void *) == sizeof(session_id), "Turnstone needs a 64-bit machine");

static int64_t read_clock_ms(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / NANOSECONDS_PER_MS;
}

static int64_t monotonic_ms(void *context) {
    (void)context;
    return read_clock_ms(CLOCK_MONOTONIC);
}

static int64_t work_us(void *context) {
    (void)context;
    return histogram_now_us();
}

static int64_t unix_ms(void *context) {
    (void)context;
    return read_clock_ms(CLOCK_REALTIME);
}

static void draw_random(void *bytes, size_t length) {
    if (RAND_bytes(bytes, (int)length) != 1) {
        log_error("the system gives no random bytes");
        abort();
    }
}

// OpenSSL charges more for a call than for its bytes, and a battle asks for a few many times.
static void random_bytes(void *context, void *bytes, size_t length) {
    static _Thread_local uint8_t stock[RANDOM_STOCK_BYTES];
    static _Thread_local size_t left;
    (void)context;
    if (length > sizeof stock) {
        draw_random(bytes, length);
        return;
    }
    if (length > left) {
        draw_random(stock, sizeof stock);
        left = sizeof stock;
    }

    left -= length;
    memcpy(bytes, stock + left, length);
    explicit_bzero(stock + left, length);
}

static void send_message(void *link, slice message) {
    net_send(link, message);
}

static void send_frame(void *link, slice frame) {
    net_send_binary(link, frame);
}

static void flush_link(void *link) {
    net_flush(link);
}

static void close_link(void *link, slice farewell) {
    net_close(link, farewell);
}

static void set_reading(void *link, bool reading) {
    (reading ? net_resume : net_pause)(link);
}

static size_t backlog(void *link) {
    return net_backlog_bytes(link);
}

static void probe(void *link) {
    net_ping(link);
}

const core_platform bridge_platform = {
    .monotonic_ms = monotonic_ms,
    .work_us = work_us,
    .unix_ms = unix_ms,
    .random = random_bytes,
    .send = send_message,
    .send_frame = send_frame,
    .flush = flush_link,
    .close = close_link,
    .set_reading = set_reading,
    .probe = probe,
    .backlog = backlog,
};

static struct core *core_of(void *context) {
    return ((pump *)context)->core;
}

static session_id session_of(void *user) {
    return (user_word){.pointer = user}.id;
}

static void *on_opened(void *context, net_connection *connection, const net_peer *peer) {
    return (user_word){.id = core_connect(core_of(context), connection, peer->group)}.pointer;
}

static void on_message(void *context, void *user, slice text) {
    core_receive(core_of(context), session_of(user), text);
    pump_note_steps(context);
}

static void on_alive(void *context, void *user) {
    core_alive(core_of(context), session_of(user));
}

static void on_trouble(void *context, void *user, net_trouble trouble) {
    static const goodbye_reason reasons[] = {
        [NET_TROUBLE_TOO_LARGE] = GOODBYE_TOO_LARGE,
        [NET_TROUBLE_SLOW_READER] = GOODBYE_SLOW_READER,
        [NET_TROUBLE_FULL] = GOODBYE_FULL,
    };

    if (trouble == NET_TROUBLE_ENDED) {
        core_hang_up(core_of(context), session_of(user));
    } else {
        core_dismiss(core_of(context), session_of(user), reasons[trouble]);
    }
}

static void on_closed(void *context, void *user) {
    core_disconnect(core_of(context), session_of(user));
}

const net_callbacks bridge_callbacks = {
    .opened = on_opened,
    .message = on_message,
    .alive = on_alive,
    .trouble = on_trouble,
    .closed = on_closed,
};
