#include "storage/sqlite/file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/text.h"
#include "storage/sqlite/sqlite.h"

enum {
    PAGES_PER_STEP = 1024,
    MIB = 1024 * 1024,
};

static const void *check_file(sql *db, const sql_value *arguments) {
    (void)arguments;
    storage_findings *findings = arena_new(sql_pool(db), 1, sizeof *findings);
    if (sqlite_connection(db) == NULL) {
        return findings;
    }
    findings->examined = sql_query_integer(db, "PRAGMA page_count", NULL);

    sql_list problems = {0};
    sql_rows *rows = sql_query(db, "PRAGMA integrity_check", NULL);
    while (problems.count < STORAGE_FINDINGS_MAX && sql_next(rows)) {
        const char *problem = sql_get_text(rows, 0);
        if (!text_equal(problem, "ok")) {
            *(const char **)sql_list_add(db, &problems, sizeof problem) = problem;
        }
    }
    findings->problems = problems.entries;
    findings->count = problems.count;
    return findings;
}

void storage_file_check(storage_batch *batch, storage_callback callback) {
    sql_queue_read(batch, check_file, NULL, callback);
}

// Replacing the database, its journal or its index would destroy what is being saved.
static bool is_part_of(sqlite3 *source, const char *path) {
    static const char *const suffixes[] = {"", "-wal", "-shm"};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        char *part = memory_format("%s%s", sqlite3_db_filename(source, "main"), suffixes[i]);
        struct stat left;
        struct stat right;
        found = found || (stat(part, &left) == 0 && stat(path, &right) == 0 &&
                          left.st_dev == right.st_dev && left.st_ino == right.st_ino);
        free(part);
    }
    return found;
}

// SQLite would apply a journal that lies beside the copy to it.
static bool has_journal(const char *path) {
    char *journal = memory_format("%s-wal", path);
    bool found = access(journal, F_OK) == 0;
    free(journal);
    return found;
}

// The server may be on the same disk, and stops if that fills.
static bool check_room(const storage_copy_plan *plan, int64_t needed_bytes, failure *why) {
    struct statvfs disk;
    if (statvfs(plan->draft, &disk) != 0) {
        return true;
    }
    int64_t free_bytes = (int64_t)(disk.f_bavail * disk.f_frsize);
    return free_bytes - needed_bytes >= plan->free_min_bytes ||
           failure_set(why,
                       "its disk has %" PRId64 " MiB free, but the copy needs %" PRId64
                       " MiB more, and --min-free-disk keeps %" PRId64 " MiB for the server",
                       free_bytes / MIB, needed_bytes / MIB + 1, plan->free_min_bytes / MIB);
}

// Reading the size begins the batch's read transaction. Outside one, a copy in several steps would
// start over whenever the server commits.
static bool copy_pages(sql *db, sqlite3 *target, const storage_copy_plan *plan, int64_t *bytes,
                       failure *why) {
    int64_t page_bytes = sql_query_integer(db, "PRAGMA page_size", NULL);
    int64_t pages_left = sql_query_integer(db, "PRAGMA page_count", NULL);
    *bytes = pages_left * page_bytes;

    sqlite3_backup *backup = sqlite3_backup_init(target, "main", sqlite_connection(db), "main");
    int code = backup != NULL ? SQLITE_OK : sqlite3_errcode(target);
    while (code == SQLITE_OK && check_room(plan, pages_left * page_bytes, why)) {
        code = sqlite3_backup_step(backup, PAGES_PER_STEP);
        pages_left = sqlite3_backup_remaining(backup);
    }
    sqlite3_backup_finish(backup);
    return code == SQLITE_DONE ||
           (code != SQLITE_OK && failure_set(why, "%s", sqlite3_errstr(code)));
}

static bool set_pragmas(sqlite3 *target, const char *pragmas, failure *why) {
    return sqlite3_exec(target, pragmas, NULL, NULL, NULL) == SQLITE_OK ||
           failure_set(why, "%s", sqlite3_errmsg(target));
}

static bool write_copy(sql *db, const storage_copy_plan *plan, int64_t *bytes, failure *why) {
    if (is_part_of(sqlite_connection(db), plan->target)) {
        return failure_set(why, "that is the database itself");
    }
    if (has_journal(plan->target)) {
        return failure_set(why, "a journal lies beside it, so a server may be using it");
    }

    // With no locks of SQLite's, which on NFS would meet the one that the draft's owner holds.
    sqlite3 *target = NULL;
    bool done =
        (sqlite3_open_v2(plan->draft, &target, SQLITE_OPEN_READWRITE, "unix-none") == SQLITE_OK ||
         failure_set(why, "%s", sqlite3_errmsg(target))) &&
        set_pragmas(target, "PRAGMA journal_mode = OFF; PRAGMA locking_mode = EXCLUSIVE", why) &&
        copy_pages(db, target, plan, bytes, why) &&
        set_pragmas(target, "PRAGMA journal_mode = DELETE", why) && sqlite_check_pages(target, why);
    sqlite3_close(target);
    return done;
}

// Arguments: the fields of the plan.
static const void *copy_file(sql *db, const sql_value *arguments) {
    storage_copy_plan plan = {arguments[0].bytes.data, arguments[1].bytes.data,
                              arguments[2].integer};
    storage_copy *copy = arena_new(sql_pool(db), 1, sizeof *copy);
    copy->done = write_copy(db, &plan, &copy->bytes, &copy->why);
    return copy;
}

void storage_file_copy(storage_batch *batch, const storage_copy_plan *plan,
                       storage_callback callback) {
    sql_queue_read(batch, copy_file,
                   SQL_VALUES(sql_text(plan->draft), sql_text(plan->target),
                              sql_integer(plan->free_min_bytes)),
                   callback);
}
