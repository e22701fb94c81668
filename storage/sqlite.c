#include "storage/sqlite.h"

#include <stdlib.h>
#include <uthash.h>

struct sql_rows {
    UT_hash_handle hh;
    const char *text;
    sql *db;
    sqlite3_stmt *statement;
    bool open;
};

static void note_failure(sql *db) {
    if (db->failed) {
        return;
    }
    db->failed = true;

    int code = sqlite3_errcode(db->connection);
    int cause = code == SQLITE_IOERR ? sqlite3_system_errno(db->connection) : 0;
    failure_set(&db->why, "%s%s%s", sqlite3_errmsg(db->connection), cause != 0 ? ": " : "",
                cause != 0 ? strerror(cause) : "");
}

static void finish(sql_rows *rows) {
    if (rows->open) {
        sqlite3_reset(rows->statement);
        rows->open = false;
    }
}

static sql_rows *prepare(sql *db, const char *text) {
    sql_rows *rows = NULL;
    HASH_FIND_PTR(db->statements, &text, rows);
    if (rows == NULL) {
        rows = memory_new(1, sizeof *rows);
        rows->text = text;
        rows->db = db;
        HASH_ADD_PTR(db->statements, text, rows);
    }

    finish(rows);
    if (rows->statement == NULL && !db->failed &&
        sqlite3_prepare_v3(db->connection, text, -1, SQLITE_PREPARE_PERSISTENT, &rows->statement,
                           NULL) != SQLITE_OK) {
        note_failure(db);
    }
    return rows;
}

static int bind_value(sqlite3_stmt *statement, int parameter, const sql_value *value) {
    slice bytes = value->bytes;
    switch (value->type) {
    case SQL_INTEGER:
        return sqlite3_bind_int64(statement, parameter, value->integer);
    case SQL_TEXT:
        return sqlite3_bind_text64(statement, parameter, bytes.data, bytes.length, SQLITE_STATIC,
                                   SQLITE_UTF8);
    case SQL_BLOB:
        return sqlite3_bind_blob64(statement, parameter, bytes.data, bytes.length, SQLITE_STATIC);
    default:
        return sqlite3_bind_null(statement, parameter);
    }
}

sql_rows *sql_query(sql *db, const char *statement, const sql_value *values) {
    sql_rows *rows = prepare(db, statement);
    int count = db->failed ? 0 : sqlite3_bind_parameter_count(rows->statement);

    for (int i = 0; i < count && !db->failed; i++) {
        if (values == NULL || values[i].type == SQL_END) {
            db->failed = true;
            failure_set(&db->why, "too few values for: %s", statement);
        } else if (bind_value(rows->statement, i + 1, &values[i]) != SQLITE_OK) {
            note_failure(db);
        }
    }
    rows->open = !db->failed;
    return rows;
}

bool sql_next(sql_rows *rows) {
    int status = rows->open && !rows->db->failed ? sqlite3_step(rows->statement) : SQLITE_DONE;
    if (status == SQLITE_ROW) {
        return true;
    }

    if (status != SQLITE_DONE) {
        note_failure(rows->db);
    }
    finish(rows);
    return false;
}

void sql_run(sql *db, const char *statement, const sql_value *values) {
    sql_rows *rows = sql_query(db, statement, values);
    while (sql_next(rows)) {
    }
}

int64_t sql_get_integer(sql_rows *rows, int column) {
    return sqlite3_column_int64(rows->statement, column);
}

slice sql_get_bytes(sql_rows *rows, int column) {
    if (sqlite3_column_type(rows->statement, column) == SQLITE_NULL) {
        return (slice){0};
    }

    const void *bytes = sqlite3_column_blob(rows->statement, column);
    size_t length = (size_t)sqlite3_column_bytes(rows->statement, column);
    return (slice){arena_copy(rows->db->pool, bytes, length), length};
}

const char *sql_get_text(sql_rows *rows, int column) {
    return sql_get_bytes(rows, column).data;
}

arena *sql_pool(sql *db) {
    return db->pool;
}

bool sqlite_transact(sql *db, storage_batch *batch, failure *why) {
    db->failed = false;
    db->pool = sql_batch_pool(batch);

    // Upgrading a read transaction to a write can fail in spite of the busy timeout.
    sql_run(db, storage_batch_writes(batch) ? "BEGIN IMMEDIATE" : "BEGIN", NULL);
    sql_perform(db, batch);

    // A statement left open would hold its snapshot and block checkpoints.
    for (sql_rows *rows = db->statements; rows != NULL; rows = rows->hh.next) {
        finish(rows);
    }
    sql_run(db, "COMMIT", NULL);
    db->pool = NULL;
    if (!db->failed) {
        return true;
    }

    // Some errors roll back by themselves.
    if (!sqlite3_get_autocommit(db->connection)) {
        sqlite3_exec(db->connection, "ROLLBACK", NULL, NULL, NULL);
    }
    *why = db->why;
    return false;
}

void sqlite_close(sql *db) {
    sql_rows *rows = db->statements;
    HASH_CLEAR(hh, db->statements);
    while (rows != NULL) {
        sql_rows *next = rows->hh.next;
        sqlite3_finalize(rows->statement);
        free(rows);
        rows = next;
    }

    sqlite3_close(db->connection);
    db->connection = NULL;
}
