// Waiting for PostgreSQL's answers, with a limit on how long it may be silent. TCP's own timeouts
// are not enough: a proxy, a pooler or a frozen server acknowledges packets and never answers.
#pragma once

#include <libpq-fe.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    SILENCE_IMPATIENT_MS = 5000, // The longest limit once `impatient` is set.
};

// Start from zero. Any thread may use `impatient`.
typedef struct silence {
    int64_t limit_ms; // 0 for none.
    bool too_long;    // Set when a connection is given up, and left for the caller to clear.
    atomic_bool impatient;
} silence;

// Milliseconds on the monotonic clock.
int64_t silence_now_ms(void);

// Sends what is buffered, and returns as PQgetResult does. If the server is silent for too long,
// the connection is broken off, and the result says that it has failed. `rules` may be NULL, for no
// limit. `heard_ms`, unless it is NULL, is set to the time whenever the server shows life.
PGresult *silence_await_result(silence *rules, PGconn *connection, _Atomic int64_t *heard_ms);
