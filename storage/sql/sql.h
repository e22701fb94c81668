// How operations reach the database. Private to storage/ and its tests.
//
// Statements are string literals, prepared once and found again by address, with parameters ?1, ?2
// and so on, in the SQL that SQLite and PostgreSQL share. After the first error every call does
// nothing and the batch fails as a whole, so operations have no error paths of their own.
//
// On PostgreSQL a task may be run again, other nodes commit between its statements, and each query
// costs a round trip, which sql_run does not.
#pragma once

#include <stdint.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "storage/sql/batch.h"

// A statement that the two databases spell differently.
#define SQL_EITHER_MARK "/* either */ "
#define SQL_EITHER(sqlite, postgres) (SQL_EITHER_MARK sqlite "\0" postgres)

// A write that only SQLite needs; a statement that on SQLite does nothing and has no rows.
#define SQL_SQLITE(sqlite) SQL_EITHER(sqlite, "")
#define SQL_POSTGRES(postgres) SQL_EITHER("SELECT 0 WHERE 0", postgres)

// On PostgreSQL, keeps other nodes from what has these two names until the batch has committed. A
// batch takes all its locks first and in one order, so that no two can deadlock.
void sql_queue_lock(storage_batch *batch, const char *first, const char *second);

typedef struct sql sql;
typedef struct sql_rows sql_rows;

typedef enum sql_type {
    SQL_END,
    SQL_NULL,
    SQL_INTEGER,
    SQL_TEXT,
    SQL_BLOB,
} sql_type;

typedef struct sql_value {
    sql_type type;
    int64_t integer;
    slice bytes;
} sql_value;

// A list of parameters. NULL is the empty list.
#define SQL_VALUES(...) ((const sql_value[]){__VA_ARGS__, {.type = SQL_END}})

static inline sql_value sql_integer(int64_t value) {
    return (sql_value){.type = SQL_INTEGER, .integer = value};
}

// For these three, a NULL pointer gives SQL's NULL.
static inline sql_value sql_slice(slice text) {
    return (sql_value){.type = text.data != NULL ? SQL_TEXT : SQL_NULL, .bytes = text};
}

static inline sql_value sql_text(const char *text) {
    return sql_slice((slice){text, text != NULL ? strlen(text) : 0});
}

static inline sql_value sql_blob(slice bytes) {
    return (sql_value){.type = bytes.data != NULL ? SQL_BLOB : SQL_NULL, .bytes = bytes};
}

// Runs on the storage thread, with the copied arguments (text ends with a NUL), and returns the
// callback's result, allocated from sql_pool.
typedef const void *sql_task(sql *db, const sql_value *arguments);

// These three add an operation to a batch: one statement; a task that only reads; a task that
// writes, whose callback may be zero.
void sql_queue_write(storage_batch *batch, const char *statement, const sql_value *values);
void sql_queue_read(storage_batch *batch, sql_task *task, const sql_value *arguments,
                    storage_callback callback);
void sql_queue_change(storage_batch *batch, sql_task *task, const sql_value *arguments,
                      storage_callback callback);

// Runs the batch's operations inside the transaction that the caller has begun.
void sql_perform(sql *db, storage_batch *batch);
arena *sql_batch_pool(storage_batch *batch);

// The rest is for tasks.
arena *sql_pool(sql *db);

// Values beyond the statement's last parameter are ignored, so a task can pass its arguments on.
void sql_run(sql *db, const char *statement, const sql_value *values);

// The values must outlive the rows. Rows are finished by reading past the last, by running the
// same statement again, or by the end of the batch.
sql_rows *sql_query(sql *db, const char *statement, const sql_value *values);
bool sql_next(sql_rows *rows);

// A loop over a query's rows: SQL_EACH (row, db, statement, values).
#define SQL_EACH(row, ...) for (sql_rows *row = sql_query(__VA_ARGS__); sql_next(row);)

// Text and bytes are copied to sql_pool. SQL's NULL reads as 0 or as a NULL pointer.
int64_t sql_get_integer(sql_rows *rows, int column);
const char *sql_get_text(sql_rows *rows, int column);
slice sql_get_bytes(sql_rows *rows, int column);

// Returns the first column of the first row, or 0.
int64_t sql_query_integer(sql *db, const char *statement, const sql_value *values);

// On SQLite, has the write-ahead log emptied after this commit, with the old pages that are in it.
void sql_empty_journal(sql *db);

// A growing array in sql_pool, for a task's result. A zeroed list is empty.
typedef struct sql_list {
    void *entries;
    size_t count;
    size_t capacity;
} sql_list;

// Returns a new, zeroed entry. Earlier entries may move.
void *sql_list_add(sql *db, sql_list *list, size_t entry_size);
