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
#include "storage/sqlite/sqlite.h"

#define LOCK_FILE_NAME "turnstone.lock"

enum {
    PRIVATE_FOLDER = 0700,
    PRIVATE_FILE = 0600,
    DOT_ENTRIES = 2,
};

struct storage {
    sql *db;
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

static void open_in_folder(storage *store, storage_options options, failure *why) {
    if (options.folder[0] == '\0') {
        failure_set(why, "the data folder's name is empty");
        return;
    }
    if (options.access == STORAGE_SERVE && !take_folder(store, options.folder, why)) {
        return;
    }

    struct stat named;
    bool is_file = stat(options.folder, &named) == 0 && S_ISREG(named.st_mode);
    char *path = memory_format("%s%s", options.folder, is_file ? "" : "/" STORAGE_FILE_NAME);
    if (options.access != STORAGE_SERVE || create_if_absent(path, why)) {
        store->db = sqlite_open(path, options.access, why);
    }
    if (store->db == NULL) {
        failure_set(why, "cannot open %s: %s", path, why->message);
    }
    free(path);
}

storage *storage_open(storage_options options, failure *why) {
    storage *store = memory_new(1, sizeof *store);
    store->lock = -1;

    if (options.url != NULL && options.access == STORAGE_COPY) {
        failure_set(why, "back up PostgreSQL with pg_dump");
    } else if (options.url != NULL) {
        // A server keeps its quarantine in the folder.
        bool needs_folder = options.access == STORAGE_SERVE && options.folder != NULL;
        if (!needs_folder || file_make_folder(options.folder, PRIVATE_FOLDER, why)) {
            store->db = postgres_open(options, why);
        }
    } else if (options.folder != NULL) {
        open_in_folder(store, options, why);
    } else {
        store->db = sqlite_open(":memory:", STORAGE_SERVE, why);
    }
    if (store->db == NULL) {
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

bool storage_run_through(storage *store, storage_batch *batch, failure *why) {
    bool committed = storage_run(store, batch, why);
    if (committed) {
        storage_batch_complete(batch);
    }
    storage_batch_free(batch);
    return committed;
}

static sql_link link_of(const storage *store) {
    const sql_driver *driver = store->db->driver;
    return driver->link != NULL ? driver->link(store->db) : (sql_link){0};
}

int64_t storage_node(const storage *store) {
    return link_of(store).node;
}

bool storage_is_away(const storage *store) {
    return link_of(store).away;
}

int64_t storage_silence_ms(const storage *store) {
    return link_of(store).silence_ms;
}

void storage_lose_patience(storage *store) {
    if (store->db->driver->lose_patience != NULL) {
        store->db->driver->lose_patience(store->db);
    }
}

bool storage_copy_to_postgres(storage *store, const char *url, storage_table_callback *copied,
                              void *context, failure *why) {
    return postgres_import(sqlite_connection(store->db), url, copied, context, why);
}
