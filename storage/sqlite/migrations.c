#include "storage/sqlite/migrations.h"

#include "base/buffer.h"

enum {
    APPLICATION_ID = 0x54524e53, // "TRNS"
};

static bool read_integer(sqlite3 *connection, const char *query, int *value, failure *why) {
    sqlite3_stmt *statement = NULL;
    bool found = sqlite3_prepare_v2(connection, query, -1, &statement, NULL) == SQLITE_OK &&
                 sqlite3_step(statement) == SQLITE_ROW;

    int code = sqlite3_errcode(connection);
    if (found) {
        *value = sqlite3_column_int(statement, 0);
    } else if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) {
        failure_set(why, "it is damaged (%s); move it aside and restore a backup",
                    sqlite3_errmsg(connection));
    } else {
        failure_set(why, "%s", sqlite3_errmsg(connection));
    }
    sqlite3_finalize(statement);
    return found;
}

bool migrations_inspect(sqlite3 *connection, int *version, failure *why) {
    int objects = 0;
    int application = 0;
    if (!read_integer(connection, "SELECT count(*) FROM sqlite_schema", &objects, why) ||
        !read_integer(connection, "PRAGMA application_id", &application, why) ||
        !read_integer(connection, "PRAGMA user_version", version, why)) {
        return false;
    }

    if (application != APPLICATION_ID && (objects > 0 || *version != 0)) {
        return failure_set(why, "it is another program's database; choose another folder");
    }
    return schema_check_known(*version, why);
}

bool migrations_apply(sqlite3 *connection, int version, failure *why) {
    int latest = schema_latest();
    if (version == latest) {
        return true;
    }

    buffer script = {0};
    buffer_append_text(&script, "BEGIN IMMEDIATE;\n");
    schema_write_migrations(&script, SCHEMA_SQLITE, version);
    buffer_format(&script, "PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT;",
                  APPLICATION_ID, latest);

    bool done = sqlite3_exec(connection, buffer_text(&script), NULL, NULL, NULL) == SQLITE_OK ||
                failure_set(why, "migrating from schema %d to %d failed, and changed nothing: %s",
                            version, latest, sqlite3_errmsg(connection));
    buffer_free(&script);
    return done;
}
