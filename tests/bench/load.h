// Parties of five who make basic attacks, at once or after thinking. The same loop plays
// Turnstone, the floor and Colyseus, so that each sees the same pattern of packets.
#pragma once

#include "base/json_read.h"
#include "clients/c/tls.h"

typedef enum load_dialect {
    LOAD_TCP,
    LOAD_WEBSOCKET,
    LOAD_FLOOR,
    LOAD_COLYSEUS,
} load_dialect;

typedef struct load_plan {
    load_dialect dialect;
    int port;
    size_t parties;
    const char *stage;
    bool json;               // The players do not ask for the compact encoding.
    client_tls_context *tls; // For LOAD_TCP, or NULL.
    const cJSON *rooms;      // What colyseus.js announced.

    // If set, it is given the JSON tape of a single party: for each exchange, an array of what each
    // seat `sent` and, in hexadecimal, `received`. The first also has what came before it. The
    // caller closes the outer array.
    buffer *tape;
} load_plan;

typedef struct load_totals {
    double turns;
    double battles; // That ended.
    double battles_begun;
    double bytes_received;
} load_totals;

typedef struct load load;

// Connects, logs in and forms the parties.
load *load_gather(load_plan plan);
void load_free(load *self);

// Each party plays this many turns, starting the stage whenever it must; 200 parties at a time.
// Nothing is in flight before or after.
load_totals load_play(load *self, int64_t turns);

// For `seconds`, each player thinks for 1.5 to 2.5 s before each request. A call goes on where the
// last one stopped, and the first takes the parties to different turns of their battles. It cannot
// be followed by load_play.
load_totals load_play_paced(load *self, double seconds);

// Each player pings once in `period_seconds`, evenly spread, for `seconds`.
void load_idle(load *self, double period_seconds, double seconds);
