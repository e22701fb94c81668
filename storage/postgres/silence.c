#include "storage/postgres/silence.h"

#include <poll.h>
#include <sys/socket.h>
#include <time.h>

enum {
    SLICE_MS = 100,
    NANOSECONDS_PER_MS = 1000000,
};

int64_t silence_now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / NANOSECONDS_PER_MS;
}

static bool is_too_long(const silence *rules, int64_t silent_ms) {
    return rules != NULL && ((rules->limit_ms != 0 && silent_ms >= rules->limit_ms) ||
                             (atomic_load(&rules->impatient) && silent_ms >= SILENCE_IMPATIENT_MS));
}

// One read may leave part of a TLS record inside OpenSSL, where poll cannot see it.
static bool take_input(PGconn *connection) {
    return PQconsumeInput(connection) == 1 &&
           (PQsslInUse(connection) == 0 || PQconsumeInput(connection) == 1);
}

// Silence is counted in slices, so the time for which this process is paused does not count.
PGresult *silence_await_result(silence *rules, PGconn *connection, _Atomic int64_t *heard_ms) {
    for (int64_t silent_ms = 0;;) {
        bool sending = PQflush(connection) == 1;
        if (!sending && PQisBusy(connection) == 0) {
            break;
        }

        struct pollfd watched = {PQsocket(connection), sending ? POLLIN | POLLOUT : POLLIN, 0};
        bool stirred = poll(&watched, 1, SLICE_MS) == 1;
        if (!take_input(connection)) {
            break;
        }

        silent_ms = stirred ? 0 : silent_ms + SLICE_MS;
        if (stirred && heard_ms != NULL) {
            atomic_store(heard_ms, silence_now_ms());
        } else if (is_too_long(rules, silent_ms)) {
            rules->too_long = true;
            shutdown(watched.fd, SHUT_RDWR);
        }
    }
    return PQgetResult(connection);
}
