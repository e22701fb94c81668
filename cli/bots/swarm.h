// A run: all of the bots, on one loop, from logging in to leaving.
#pragma once

#include "cli/bots/script.h"
#include "cli/bots/tally.h"
#include "clients/c/client.h"

typedef struct bots_plan {
    const bots_script *script;
    client_settings connection; // The run fills in its retries and callbacks.
    int64_t warmup_ms;
    int64_t battles;             // Ends the run once every bot has finished so many, or 0.
    int64_t reconnect_window_ms; // The server's.
    int64_t patience_ms;         // How long the server may owe an answer.
    int64_t seed;
    bool progress;
    bool finds_stage;  // Whether a stage of the server's replaces the script's, if it lacks that.
    bool fits_parties; // Whether parties then shrink to that stage's seats.
} bots_plan;

// Plays the script, counting into `tally`. Fails if the run could not begin or had to be given up;
// what the bots found wrong is in the tally.
MUST_USE bool bots_swarm_run(const bots_plan *plan, bots_tally *tally, failure *why);
