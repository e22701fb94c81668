#include "storage/sqlite/sqlite.h"

#include <stdlib.h>
#include <uthash.h>

#include "base/text.h"
#include "storage/sqlite/functions.h"

#define DAMAGE_ADVICE "the database is damaged; move it aside and restore a backup"

typedef struct prepared {
    sql_rows rows;
    UT_hash_handle hh;
    const char *text;
    sqlite3_stmt *statement;
    bool open;
} prepared;

typedef struct sqlite_database {
    sql db;
    sqlite3 *connection;
    prepared *statements; // By the address of their text.
} sqlite_database;

// Counting its memory costs SQLite a lock for each allocation. This must precede any other use.
__attribute__((constructor)) static void configure_library(void) {
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
}

static sqlite_database *database_of(sql *db) {
    return CONTAINER_OF(db, sqlite_database, db);
}

static prepared *prepared_of(sql_rows *rows) {
    return CONTAINER_OF(rows, prepared, rows);
}

static void note_failure(sql *db) {
    if (db->failed) {
        return;
    }
    db->failed = true;

    sqlite3 *connection = database_of(db)->connection;
    if (sqlite3_errcode(connection) == SQLITE_CORRUPT) {
        // Closing must not fold the journal into what is left.
        sqlite3_db_config(connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
        failure_set(&db->why, DAMAGE_ADVICE);
        return;
    }

    int cause = sqlite3_errcode(connection) == SQLITE_IOERR ? sqlite3_system_errno(connection) : 0;
    failure_set(&db->why, "%s%s%s", sqlite3_errmsg(connection), cause != 0 ? ": " : "",
                cause != 0 ? strerror(cause) : "");
}

static void finish(prepared *entry) {
    if (entry->open) {
        sqlite3_reset(entry->statement);
        entry->open = false;
    }
}

static prepared *prepare(sql *db, const char *text) {
    sqlite_database *self = database_of(db);
    prepared *entry = NULL;
    HASH_FIND_PTR(self->statements, &text, entry);
    if (entry == NULL) {
        entry = memory_new(1, sizeof *entry);
        entry->text = text;
        entry->rows.db = db;
        HASH_ADD_PTR(self->statements, text, entry);
    }

    finish(entry);
    if (entry->statement == NULL && !db->failed &&
        sqlite3_prepare_v3(self->connection, text, -1, SQLITE_PREPARE_PERSISTENT, &entry->statement,
                           NULL) != SQLITE_OK) {
        note_failure(db);
    }
    return entry;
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

static sql_rows *query(sql *db, const char *statement, const sql_value *values) {
    prepared *entry = prepare(db, statement);
    int count = db->failed ? 0 : sqlite3_bind_parameter_count(entry->statement);

    for (int i = 0; i < count && !db->failed; i++) {
        if (values == NULL || values[i].type == SQL_END) {
            db->failed = true;
            failure_set(&db->why, "too few values for: %s", statement);
        } else if (bind_value(entry->statement, i + 1, &values[i]) != SQLITE_OK) {
            note_failure(db);
        }
    }
    entry->open = !db->failed;
    return &entry->rows;
}

static bool next(sql_rows *rows) {
    prepared *entry = prepared_of(rows);
    int code = entry->open && !rows->db->failed ? sqlite3_step(entry->statement) : SQLITE_DONE;
    if (code == SQLITE_ROW) {
        return true;
    }

    if (code != SQLITE_DONE) {
        note_failure(rows->db);
    }
    finish(entry);
    return false;
}

static void run(sql *db, const char *statement, const sql_value *values) {
    sql_rows *rows = query(db, statement, values);
    while (next(rows)) {
    }
}

static int64_t get_integer(sql_rows *rows, int column) {
    return sqlite3_column_int64(prepared_of(rows)->statement, column);
}

static slice get_bytes(sql_rows *rows, int column) {
    sqlite3_stmt *statement = prepared_of(rows)->statement;
    if (sqlite3_column_type(statement, column) == SQLITE_NULL) {
        return (slice){0};
    }

    const void *bytes = sqlite3_column_blob(statement, column);
    size_t length = (size_t)sqlite3_column_bytes(statement, column);
    return (slice){arena_copy(rows->db->pool, bytes, length), length};
}

// It does not wait for a reader, such as a backup, and is tried again after the next commit.
static void empty_journal(sql *db) {
    sqlite3 *connection = database_of(db)->connection;
    sqlite3_busy_timeout(connection, 0);
    db->empties_journal = sqlite3_wal_checkpoint_v2(connection, NULL, SQLITE_CHECKPOINT_TRUNCATE,
                                                    NULL, NULL) == SQLITE_BUSY;
    sqlite3_busy_timeout(connection, SQLITE_BUSY_TIMEOUT_MS);
}

static bool transact(sql *db, storage_batch *batch, failure *why) {
    sqlite_database *self = database_of(db);
    db->failed = false;
    db->pool = sql_batch_pool(batch);

    // Upgrading a read transaction to a write can fail in spite of the busy timeout.
    run(db, storage_batch_writes(batch) ? "BEGIN IMMEDIATE" : "BEGIN", NULL);
    sql_perform(db, batch);

    // A statement left open would hold its snapshot and block checkpoints.
    for (prepared *entry = self->statements; entry != NULL; entry = entry->hh.next) {
        finish(entry);
    }
    run(db, "COMMIT", NULL);
    db->pool = NULL;
    if (!db->failed) {
        if (db->empties_journal) {
            empty_journal(db);
        }
        return true;
    }

    // Some errors roll back by themselves.
    if (!sqlite3_get_autocommit(self->connection)) {
        sqlite3_exec(self->connection, "ROLLBACK", NULL, NULL, NULL);
    }
    *why = db->why;
    return false;
}

static void close_database(sql *db) {
    sqlite_database *self = database_of(db);
    prepared *entry = self->statements;
    HASH_CLEAR(hh, self->statements);
    while (entry != NULL) {
        prepared *following = entry->hh.next;
        sqlite3_finalize(entry->statement);
        free(entry);
        entry = following;
    }

    sqlite3_close(self->connection);
    free(self);
}

sql *sqlite_wrap(sqlite3 *connection) {
    static const sql_driver driver = {
        transact, close_database, run, query, next, get_integer, get_bytes, NULL, NULL,
    };

    sqlite_database *self = memory_new(1, sizeof *self);
    self->db.driver = &driver;
    self->connection = connection;
    if (connection != NULL) {
        sqlite_add_functions(connection);
    }
    return &self->db;
}

sqlite3 *sqlite_connection(sql *db) {
    return db->driver->transact == transact ? database_of(db)->connection : NULL;
}

bool sqlite_check_pages(sqlite3 *connection, failure *why) {
    sqlite3_stmt *check = NULL;
    int code = sqlite3_prepare_v2(connection, "PRAGMA quick_check(1)", -1, &check, NULL);
    code = code == SQLITE_OK ? sqlite3_step(check) : code;
    bool sound =
        code == SQLITE_ROW && text_equal((const char *)sqlite3_column_text(check, 0), "ok");
    sqlite3_finalize(check);

    bool damaged = code == SQLITE_ROW || code == SQLITE_CORRUPT;
    return sound || failure_set(why, "%s", damaged ? DAMAGE_ADVICE : sqlite3_errstr(code));
}
