// The SQLite connection behind sql.h. Private to storage/.
#pragma once

#include <sqlite3.h>

#include "base/failure.h"
#include "storage/sql.h"

struct sql {
    sqlite3 *connection;
    sql_rows *statements; // By the address of their text.
    arena *pool;
    bool failed;
    failure why;
};

// Runs the batch as one transaction, which is rolled back if anything fails.
MUST_USE bool sqlite_transact(sql *db, storage_batch *batch, failure *why);

// Finalizes the statements and closes the connection.
void sqlite_close(sql *db);
