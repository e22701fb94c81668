// What storage.h passes on to either database.
#pragma once

#include <stdint.h>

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

typedef void storage_table_callback(void *context, const char *table, int64_t rows);
