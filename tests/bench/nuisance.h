// Loads that stay within the default limits and yet could slow other players. Each is played by a
// process of its own, so that it does not delay the one who measures.
#pragma once

#include <stdbool.h>
#include <sys/types.h>

typedef enum nuisance_kind {
    NUISANCE_REPLAYS,
    NUISANCE_CATALOG,
    NUISANCE_LOGINS,
    NUISANCE_CHAT,
    NUISANCE_BATTLES,
    NUISANCE_KINDS,
} nuisance_kind;

typedef struct nuisance {
    pid_t pid;
    int signs; // A byte comes when it has begun, and the end of the stream when it is over.
} nuisance;

// Writes the tables that the loads need, and returns their folder, to free. The stage `training`
// is a plain battle of 1,000 rounds.
char *nuisance_write_tables(void);

// Returns once the load has begun.
nuisance nuisance_start(nuisance_kind kind, int port);

// Only NUISANCE_LOGINS ends by itself.
bool nuisance_is_over(const nuisance *self);
void nuisance_stop(nuisance *self);
