// The server as a process: gives the core its sockets, clock, storage thread and signals.
#pragma once

#include "base/failure.h"
#include "server/core/core.h"
#include "server/shell/game.h"
#include "server/shell/ports.h"

typedef struct shell_settings {
    core_settings core;
    ports_settings ports;
    admin_settings admin;
    const char *ticket_key_file; // Or NULL.
    const char *data;
    const char *database;      // A PostgreSQL URL, or NULL.
    const char *advertise_tcp; // NULL for the bound address.
    const char *advertise_web;
    game_source game;
    int64_t beat_ms;
    int64_t free_disk_min_bytes;
} shell_settings;

// Recovers, prints the `ready` line and serves until SIGTERM, SIGINT or the end of a drain. Fails
// if it cannot start. The ports' settings must have passed ports_check. If a commit fails it does
// not return: the process exits with 1, having told nobody.
MUST_USE bool shell_run(const shell_settings *settings, failure *why);
