// SQLite behind sql.h. Private to storage/.
#pragma once

#include <sqlite3.h>

#include "storage/sql/driver.h"

enum {
    SQLITE_BUSY_TIMEOUT_MS = 5000,
};

// As storage_open, for a file that exists or for ":memory:".
sql *sqlite_open(const char *path, storage_access access, failure *why);

// Takes over the connection.
sql *sqlite_wrap(sqlite3 *connection);

// The connection behind `db`, or NULL if that is another kind of database.
sqlite3 *sqlite_connection(sql *db);

// Reads every page, and fails if the structure of any is broken.
MUST_USE bool sqlite_check_pages(sqlite3 *connection, failure *why);
