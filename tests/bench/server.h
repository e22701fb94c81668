// `turnstone serve` on the server's core, with a data folder of its own.
#pragma once

#include "tests/bench/bench.h"
#include "tests/bench/load.h"
#include "tests/bench/process.h"

// Start from a zeroed server.
typedef struct server {
    bool limited; // Keeps the default limits, in place of --rate-limit 0.
    process child;
    char *data;
    int tcp_port;
    int web_port;
} server;

// Starts it with these further flags, or NULL, and waits until it is ready. Starting it again keeps
// the data and the TCP port.
void server_start(server *self, const bench_settings *settings, const char *const *flags);

// Stops it in good order, frees its players, if any, and removes the data. Returns the size that
// the database had.
double server_end(server *self, load *players);

// The port that a `ready` line gives after `listener`, such as " tcp=".
int server_port_in(const char *line, const char *listener);
