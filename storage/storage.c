#include "storage/storage.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "storage/postgres/postgres.h"
#include "storage/sqlite/migrations.h"
#include "storage/sqlite/sqlite.h"

#define LOCK_FILE_NAME "turnstone.lock"

enum {
    PRIVATE_FOLDER = 0700,
    PRIVATE_FILE = 0600,
    DOT_ENTRIES = 2,
    BUSY_TIMEOUT_MS = 5000,
    CHECKED_BYTES_MAX = 64 * 1024 * 1024, // Reading all of a larger one would delay the start.
};

// Checkpoints run on this connection, and often: commits stay short when each has little to copy.
// Pages of 8 KiB halve the calls that write steps; larger ones would burden every small change.
static const char serving_settings[] = "PRAGMA page_size = 8192;"
                                       "PRAGMA journal_mode = WAL;"
                                       "PRAGMA synchronous = FULL;"
                                       "PRAGMA wal_autocheckpoint = 256;"
                                       "PRAGMA journal_size_limit = 8388608;"
                                       "PRAGMA secure_delete = OFF;"
                                       "PRAGMA temp_store = MEMORY;";

struct storage {
    sql *db;
    sqlite3 *connection; // That `db` has taken over; NULL on PostgreSQL.
    int lock;
};

// One that was made for the server beforehand becomes private too. One that holds anything may have
// other uses, and is left as it is.
static void make_private_if_empty(const char *folder) {
    DIR *listing = opendir(folder);
    if (listing == NULL) {
        return;
    }

    int entries = 0;
    while (entries <= DOT_ENTRIES && readdir(listing) != NULL) {
        entries++;
    }
    if (entries <= DOT_ENTRIES) {
        (void)fchmod(dirfd(listing), PRIVATE_FOLDER);
    }
    closedir(listing);
}

// The lock has a file of its own, since closing any descriptor of the database would drop
// SQLite's locks on it.
static bool take_folder(storage *store, const char *folder, failure *why) {
    if (!file_make_folder(folder, PRIVATE_FOLDER, why)) {
        return false;
    }
    make_private_if_empty(folder);

    char *path = memory_format("%s/" LOCK_FILE_NAME, folder);
    store->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, PRIVATE_FILE);
    int cause = errno;
    free(path);
    if (store->lock < 0) {
        return failure_set(why, "cannot write in the folder %s: %s", folder, strerror(cause));
    }

    if (flock(store->lock, LOCK_EX | LOCK_NB) != 0) {
        return errno == EWOULDBLOCK
                   ? failure_set(why, "another server is using the database in %s", folder)
                   : failure_set(why, "cannot lock the folder %s: %s", folder, strerror(errno));
    }
    return true;
}

// SQLite gives its journals the mode of the database, so this keeps them private too. One that was
// copied here may have come with a wider mode.
static bool create_if_absent(const char *path, failure *why) {
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, PRIVATE_FILE);
    if (file < 0 && errno != EEXIST) {
        return failure_set(why, "%s", strerror(errno));
    }
    if (file >= 0) {
        close(file);
    }

    struct stat existing;
    if (stat(path, &existing) == 0 && (existing.st_mode & S_IRWXO) != 0) {
        (void)chmod(path, existing.st_mode & S_IRWXU);
    }
    return true;
}

static bool connect_to(storage *store, const char *path, int flags, int *version, failure *why) {
    int code = sqlite3_open_v2(path, &store->connection, flags | SQLITE_OPEN_NOMUTEX, NULL);
    store->db = sqlite_wrap(store->connection);
    if (code != SQLITE_OK) {
        int cause = sqlite3_system_errno(store->connection);
        return failure_set(why, "%s",
                           cause != 0 ? strerror(cause) : sqlite3_errmsg(store->connection));
    }

    // Closing a database that is refused must not fold its journal into it.
    sqlite3_db_config(store->connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    sqlite3_busy_timeout(store->connection, BUSY_TIMEOUT_MS);
    return migrations_inspect(store->connection, version, why);
}

static bool check_if_small(storage *store, const char *path, failure *why) {
    struct stat file;
    return stat(path, &file) != 0 || file.st_size > CHECKED_BYTES_MAX ||
           sqlite_check_pages(store->connection, why);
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

static bool open_to_serve(storage *store, const char *path, failure *why) {
    int version = 0;
    if (!connect_to(store, path, SQLITE_OPEN_READWRITE, &version, why) ||
        !check_if_small(store, path, why)) {
        return false;
    }

    sqlite3 *connection = store->connection;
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
static bool switch_to_migrated_copy(storage *store, int version, failure *why) {
    sqlite3 *copy = NULL;
    sqlite3_open_v2("", &copy, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
    sqlite3_backup *backup = sqlite3_backup_init(copy, "main", store->connection, "main");
    int code = backup != NULL ? sqlite3_backup_step(backup, -1) : sqlite3_errcode(copy);
    sqlite3_backup_finish(backup);

    store->db->driver->close(store->db);
    store->connection = copy;
    store->db = sqlite_wrap(copy);
    return code == SQLITE_DONE
               ? migrations_apply(copy, version, why)
               : failure_set(why, "it has schema %d, and a temporary copy to migrate failed: %s",
                             version, sqlite3_errstr(code));
}

static bool open_to_read(storage *store, const char *path, storage_access access, failure *why) {
    int version = 0;
    return connect_to(store, path, SQLITE_OPEN_READONLY, &version, why) &&
           (version > 0 || failure_set(why, "it is empty")) &&
           (access == STORAGE_COPY || version == schema_latest() ||
            switch_to_migrated_copy(store, version, why));
}

static bool open_in_folder(storage *store, storage_options options, failure *why) {
    if (options.folder[0] == '\0') {
        return failure_set(why, "the data folder's name is empty");
    }
    if (options.access == STORAGE_SERVE && !take_folder(store, options.folder, why)) {
        return false;
    }

    struct stat named;
    bool is_file = stat(options.folder, &named) == 0 && S_ISREG(named.st_mode);
    char *path = memory_format("%s%s", options.folder, is_file ? "" : "/" STORAGE_FILE_NAME);
    bool opened = options.access == STORAGE_SERVE
                      ? create_if_absent(path, why) && open_to_serve(store, path, why)
                      : open_to_read(store, path, options.access, why);
    if (!opened) {
        failure_set(why, "cannot open %s: %s", path, why->message);
    }
    free(path);
    return opened;
}

storage *storage_open(storage_options options, failure *why) {
    storage *store = memory_new(1, sizeof *store);
    store->lock = -1;

    bool opened = false;
    if (options.url != NULL && options.access == STORAGE_COPY) {
        failure_set(why, "back up PostgreSQL with pg_dump");
    } else if (options.url != NULL) {
        // A server keeps its quarantine in the folder.
        bool needs_folder = options.access == STORAGE_SERVE && options.folder != NULL;
        if (!needs_folder || file_make_folder(options.folder, PRIVATE_FOLDER, why)) {
            store->db = postgres_open(options, why);
        }
        opened = store->db != NULL;
    } else {
        opened = options.folder != NULL ? open_in_folder(store, options, why)
                                        : open_to_serve(store, ":memory:", why);
    }
    if (!opened) {
        storage_close(store);
        return NULL;
    }
    return store;
}

void storage_close(storage *store) {
    if (store == NULL) {
        return;
    }

    if (store->db != NULL) {
        store->db->driver->close(store->db);
    }
    if (store->lock >= 0) {
        close(store->lock);
    }
    free(store);
}

bool storage_run(storage *store, storage_batch *batch, failure *why) {
    return store->db->driver->transact(store->db, batch, why);
}

int64_t storage_node(const storage *store) {
    return store->connection == NULL ? postgres_node(store->db) : 0;
}

bool storage_is_away(const storage *store) {
    return store->connection == NULL && postgres_is_away(store->db);
}

int64_t storage_silence_ms(const storage *store) {
    return store->connection == NULL ? postgres_silence_ms(store->db) : 0;
}

void storage_lose_patience(storage *store) {
    if (store->connection == NULL) {
        postgres_lose_patience(store->db);
    }
}

bool storage_copy_to_postgres(storage *store, const char *url, storage_table_callback *copied,
                              void *context, failure *why) {
    return postgres_import(store->connection, url, copied, context, why);
}
