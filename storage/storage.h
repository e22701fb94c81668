// The database. Operations are in the other headers of this folder, by subject.
#pragma once

#include "base/failure.h"
#include "storage/batch.h"

#define STORAGE_FILE_NAME "turnstone.db"

typedef struct storage storage;

typedef enum storage_access {
    STORAGE_SERVE,   // Makes and migrates the database as needed, and keeps other servers out.
    STORAGE_INSPECT, // Only reads, so it may run beside a server.
} storage_access;

typedef struct storage_options {
    const char *folder; // NULL for a database in memory.
    storage_access access;
} storage_options;

// Returns NULL, having changed nothing, if the database is in use, damaged or from a newer release.
storage *storage_open(storage_options options, failure *why);
void storage_close(storage *store);

// Runs the batch as one transaction and blocks until it is durable. On failure none of it is
// confirmed. Any thread may call this, one at a time.
MUST_USE bool storage_run(storage *store, storage_batch *batch, failure *why);
