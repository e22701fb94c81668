// The database. Operations are in the other headers of this folder, by subject.
#pragma once

#include <stdint.h>

#include "base/failure.h"
#include "storage/batch.h"

#define STORAGE_FILE_NAME "turnstone.db"

typedef struct storage storage;

typedef enum storage_access {
    STORAGE_SERVE,   // Makes and migrates the database as needed, and keeps other servers out.
    STORAGE_INSPECT, // Only reads, so it may run beside a server.
    STORAGE_COPY,    // For a backup: the same, but an older schema is left as it is.
} storage_access;

typedef struct storage_options {
    const char *folder; // NULL for a database in memory. To inspect, it may be the file itself.
    storage_access access;
    const char *url;  // Of a PostgreSQL database, in place of the folder.
    int64_t lease_ms; // With a URL and STORAGE_SERVE: joins the cluster as a new node, unless 0.

    // With a URL and STORAGE_INSPECT: a read fails if the server is silent for this long, unless 0.
    int64_t silence_max_ms;
} storage_options;

// Returns NULL, having changed nothing, if the database is in use, damaged or from a newer release.
storage *storage_open(storage_options options, failure *why);
void storage_close(storage *store);

// Runs the batch as one transaction and blocks until it is durable. On failure none of it is
// confirmed. Any thread may call this, one at a time. A node of a cluster waits for a database that
// is away and tries again, with exactly one commit however many tries; it fails once it is deposed.
MUST_USE bool storage_run(storage *store, storage_batch *batch, failure *why);

// This node's number in its cluster, which no other process ever has; 0 outside one.
int64_t storage_node(const storage *store);

// Whether storage_run is waiting for a database that does not answer. Safe on any thread.
bool storage_is_away(const storage *store);

// How long storage_run has now waited without a sign of life from PostgreSQL; 0 if it is not
// running. Safe on any thread.
int64_t storage_silence_ms(const storage *store);

// From now on storage_run waits only some seconds for a database that is away or silent, and then
// fails. Safe on any thread.
void storage_lose_patience(storage *store);

typedef void storage_table_callback(void *context, const char *table, int64_t rows);

// Copies a SQLite database that is open to serve into a PostgreSQL one that holds no world: all of
// it or none. Calls back after each table.
MUST_USE bool storage_copy_to_postgres(storage *store, const char *url,
                                       storage_table_callback *copied, void *context, failure *why);
