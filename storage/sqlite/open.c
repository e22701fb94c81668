// Opening a SQLite database: checked, set up and migrated, or else left as it was.
#include <sys/stat.h>

#include "storage/sqlite/migrations.h"
#include "storage/sqlite/sqlite.h"

enum {
    CHECKED_BYTES_MAX = 64 * 1024 * 1024, // Reading all of a larger one would delay the start.
};

// Checkpoints run on this connection, and often: commits stay short when each has little to copy.
// Pages of 8 KiB halve the calls that write steps; larger ones would burden every small change.
// What is deleted is overwritten, always: a name also lies wherever its row once was.
static const char serving_settings[] = "PRAGMA page_size = 8192;"
                                       "PRAGMA journal_mode = WAL;"
                                       "PRAGMA synchronous = FULL;"
                                       "PRAGMA wal_autocheckpoint = 512;"
                                       "PRAGMA journal_size_limit = 8388608;"
                                       "PRAGMA secure_delete = ON;"
                                       "PRAGMA temp_store = MEMORY;";

static bool connect_to(sql **db, const char *path, int flags, int *version, failure *why) {
    sqlite3 *connection = NULL;
    int code = sqlite3_open_v2(path, &connection, flags | SQLITE_OPEN_NOMUTEX, NULL);
    *db = sqlite_wrap(connection);
    if (code != SQLITE_OK) {
        int cause = sqlite3_system_errno(connection);
        return failure_set(why, "%s", cause != 0 ? strerror(cause) : sqlite3_errmsg(connection));
    }

    // Closing a database that is refused must not fold its journal into it.
    sqlite3_db_config(connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    sqlite3_busy_timeout(connection, SQLITE_BUSY_TIMEOUT_MS);
    return migrations_inspect(connection, version, why);
}

static bool check_if_small(sql *db, const char *path, failure *why) {
    struct stat file;
    return stat(path, &file) != 0 || file.st_size > CHECKED_BYTES_MAX ||
           sqlite_check_pages(sqlite_connection(db), why);
}

// A process that was killed before its sync may have left a whole commit in the system's cache.
// SQLite accepts it, so players will hear of it, and a loss of power must then not undo it.
static bool sync_inherited_commits(sqlite3 *connection, failure *why) {
    sqlite3_file *journal = NULL;
    sqlite3_file_control(connection, "main", SQLITE_FCNTL_JOURNAL_POINTER, &journal);
    int code = journal != NULL && journal->pMethods != NULL
                   ? journal->pMethods->xSync(journal, SQLITE_SYNC_NORMAL)
                   : SQLITE_OK;
    return code == SQLITE_OK || failure_set(why, "%s", sqlite3_errstr(code));
}

static bool open_to_serve(sql **db, const char *path, failure *why) {
    int version = 0;
    if (!connect_to(db, path, SQLITE_OPEN_READWRITE, &version, why) ||
        !check_if_small(*db, path, why)) {
        return false;
    }

    sqlite3 *connection = sqlite_connection(*db);
    if (sqlite3_db_readonly(connection, "main") == 1) {
        return failure_set(why, "this user may not write to it");
    }
    if (sqlite3_exec(connection, serving_settings, NULL, NULL, NULL) != SQLITE_OK) {
        return failure_set(why, "%s", sqlite3_errmsg(connection));
    }
    if (!migrations_apply(connection, version, why) || !sync_inherited_commits(connection, why)) {
        return false;
    }

    sqlite3_db_config(connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    return true;
}

// An earlier release's file stays as it is: a temporary copy is migrated, and read in its place.
static bool switch_to_migrated_copy(sql **db, int version, failure *why) {
    sqlite3 *copy = NULL;
    sqlite3_open_v2("", &copy, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
    sqlite3_backup *backup = sqlite3_backup_init(copy, "main", sqlite_connection(*db), "main");
    int code = backup != NULL ? sqlite3_backup_step(backup, -1) : sqlite3_errcode(copy);
    sqlite3_backup_finish(backup);

    (*db)->driver->close(*db);
    *db = sqlite_wrap(copy);
    return code == SQLITE_DONE
               ? migrations_apply(copy, version, why)
               : failure_set(why, "it has schema %d, and a temporary copy to migrate failed: %s",
                             version, sqlite3_errstr(code));
}

static bool open_to_read(sql **db, const char *path, storage_access access, failure *why) {
    int version = 0;
    return connect_to(db, path, SQLITE_OPEN_READONLY, &version, why) &&
           (version > 0 || failure_set(why, "it is empty")) &&
           (access == STORAGE_COPY || version == schema_latest() ||
            switch_to_migrated_copy(db, version, why));
}

sql *sqlite_open(const char *path, storage_access access, failure *why) {
    sql *db = NULL;
    if (access == STORAGE_SERVE ? open_to_serve(&db, path, why)
                                : open_to_read(&db, path, access, why)) {
        return db;
    }
    db->driver->close(db);
    return NULL;
}
