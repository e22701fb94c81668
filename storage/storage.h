// The database, which is SQLite or PostgreSQL. What can be asked of it is in operations/.
#pragma once

#include <stdint.h>

#include "base/failure.h"
#include "storage/sql/batch.h"
#include "storage/sql/options.h"

#define STORAGE_FILE_NAME "turnstone.db"

typedef struct storage storage;

// Returns NULL, having changed nothing, if the database is in use, damaged or from a newer release.
storage *storage_open(storage_options options, failure *why);
void storage_close(storage *store);

// Runs the batch as one transaction and blocks until it is durable. On failure none of it is
// confirmed. Any thread may call this, one at a time. A node of a cluster waits for a database that
// is away and tries again, with exactly one commit however many tries; it fails once it is deposed.
MUST_USE bool storage_run(storage *store, storage_batch *batch, failure *why);

// The same for a caller that can wait: it then hears the results, and the batch is freed.
MUST_USE bool storage_run_through(storage *store, storage_batch *batch, failure *why);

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

// Copies a SQLite database that is open to serve into a PostgreSQL one that holds no world: all of
// it or none. Calls back after each table.
MUST_USE bool storage_copy_to_postgres(storage *store, const char *url,
                                       storage_table_callback *copied, void *context, failure *why);
