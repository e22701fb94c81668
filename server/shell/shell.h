// The server as a process: gives the core its sockets, clock, storage thread and signals.
#pragma once

#include "base/failure.h"
#include "server/core/core.h"
#include "server/shell/game.h"

typedef struct shell_settings {
    core_settings core;
    const char *listen;
    const char *data;
    game_source game;
    int64_t connections_max;
    int64_t connections_per_address_max;
    int64_t free_disk_min_bytes;
} shell_settings;

// Recovers, prints the `ready` line and serves until SIGTERM or SIGINT. Fails if it cannot start.
// If a commit fails it does not return: the process exits with 1, having told nobody.
MUST_USE bool shell_run(const shell_settings *settings, failure *why);
