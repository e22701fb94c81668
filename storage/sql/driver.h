// What a database provides for sql.h. Private to storage/.
#pragma once

#include "base/failure.h"
#include "storage/sql/options.h"
#include "storage/sql/sql.h"

// How things stand with a database server. Each member is as the function of storage.h.
typedef struct sql_link {
    int64_t node;
    bool away;
    int64_t silence_ms;
} sql_link;

typedef struct sql_driver {
    // Runs the batch as one transaction, which is rolled back if anything fails.
    bool (*transact)(sql *db, storage_batch *batch, failure *why);
    void (*close)(sql *db);

    // As in sql.h.
    void (*run)(sql *db, const char *statement, const sql_value *values);
    sql_rows *(*query)(sql *db, const char *statement, const sql_value *values);
    bool (*next)(sql_rows *rows);
    int64_t (*get_integer)(sql_rows *rows, int column);
    slice (*get_bytes)(sql_rows *rows, int column);

    // NULL for a database inside the process. Both are safe on any thread.
    sql_link (*link)(const sql *db);
    void (*lose_patience)(sql *db);
} sql_driver;

// Each of these two is a member of its driver's own record.
struct sql {
    const sql_driver *driver;
    arena *pool;
    bool failed;
    bool empties_journal; // After this batch.
    failure why;
};

struct sql_rows {
    sql *db;
};
