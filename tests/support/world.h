// The real core on a real database in memory, with a clock that moves only when a test says so.
// Storage keeps up at once unless it is stalled. Under tests/cluster/with_postgres.sh, the database
// is PostgreSQL instead.
#pragma once

#include "server/core/core.h"
#include "storage/storage.h"
#include "tests/support/client.h"

// Start from a zeroed world. `world_start` fills in the settings that are zero, except the limits
// on rates, which stay off.
typedef struct world {
    core_settings settings;
    bool no_guests;
    bool traces;
    const char *folder; // Of the database. NULL keeps it in memory.
    uint64_t address;   // That the next connections come from.
    const char *tables; // JSON {table: rows}, with ' for ", in place of the sample game.

    struct core *core;
    storage *store;
    int64_t now_ms;
    int64_t clock_error_ms; // How far ahead the wall clock is.
    uint64_t random_state;
    bool stalled;
    storage_batch *held_batch;
    struct world_client *clients;
    buffer traffic; // If `traces` is set: an s for each message sent, and a space for each flush.
} world;

void world_start(world *self);
void world_end(world *self);

client *world_connect(world *self);
client *world_login(world *self, const char *name);

// Logs in on a new connection as the player of an earlier one.
client *world_return(world *self, const client *earlier);

// Lets time pass. Connected clients count as sending heartbeats, unless they have been silenced.
void world_advance(world *self, int64_t milliseconds);
void world_silence(client *quiet);

// From now on the core is told that this much is on its way to the client.
void world_set_backlog(client *slow, size_t bytes);

// While storage is stalled, nothing commits.
void world_stall(world *self, bool stalled);

// Both start the server again on the same database, with the world's settings and tables as they
// are now. A crash loses what has not been committed.
void world_crash(world *self);
void world_restart(world *self);

// Swaps in the world's tables, as a reload does.
void world_reload(world *self);

// Runs whatever a direct call into the core has left to do.
void world_settle(world *self);

// The first column of the first row. The statement must be a literal; ?1 is `parameter`.
int64_t world_query(world *self, const char *statement, const char *parameter);
