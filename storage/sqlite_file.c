#include "storage/sqlite_file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "storage/sqlite.h"

enum {
    PRIVATE_FILE = 0600,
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

// In one step, since a copy in several starts over whenever the server commits.
static bool copy_pages(sqlite3 *source, const char *draft, failure *why) {
    sqlite3 *target = NULL;
    sqlite3_backup *backup = NULL;
    if (sqlite3_open_v2(draft, &target, SQLITE_OPEN_READWRITE, NULL) == SQLITE_OK &&
        sqlite3_exec(target, "PRAGMA journal_mode = OFF; PRAGMA locking_mode = EXCLUSIVE", NULL,
                     NULL, NULL) == SQLITE_OK) {
        backup = sqlite3_backup_init(target, "main", source, "main");
    }

    int status = backup != NULL ? sqlite3_backup_step(backup, -1) : sqlite3_errcode(target);
    sqlite3_backup_finish(backup);
    if (status == SQLITE_DONE) {
        status = sqlite3_exec(target, "PRAGMA journal_mode = DELETE", NULL, NULL, NULL);
    }

    bool done = status == SQLITE_OK ? sqlite_check_pages(target, why)
                                    : failure_set(why, "%s", sqlite3_errstr(status));
    sqlite3_close(target);
    return done;
}

static bool sync_folder_of(const char *path) {
    char *copy = memory_string(path);
    int folder = open(dirname(copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    free(copy);

    bool synced = folder >= 0 && fsync(folder) == 0;
    if (folder >= 0) {
        close(folder);
    }
    return synced;
}

static bool write_copy(sqlite3 *source, const char *path, int64_t *bytes, failure *why) {
    if (is_part_of(source, path)) {
        return failure_set(why, "that is the database itself");
    }
    if (has_journal(path)) {
        return failure_set(why, "a journal lies beside it, so a server may be using it");
    }

    char *draft = memory_format("%s.%d.tmp", path, getpid());
    int file = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, PRIVATE_FILE);
    bool done = (file >= 0 || failure_set(why, "%s", strerror(errno))) &&
                copy_pages(source, draft, why) &&
                ((fsync(file) == 0 && rename(draft, path) == 0 && sync_folder_of(path)) ||
                 failure_set(why, "%s", strerror(errno)));

    if (file >= 0) {
        *bytes = lseek(file, 0, SEEK_END);
        close(file);
        unlink(draft);
    }
    free(draft);
    return done;
}

static const void *copy_file(sql *db, const sql_value *path) {
    storage_copy *copy = arena_new(sql_pool(db), 1, sizeof *copy);
    sqlite3 *source = sqlite_connection(db);
    copy->done = source != NULL ? write_copy(source, path->bytes.data, &copy->bytes, &copy->why)
                                : failure_set(&copy->why, "back up PostgreSQL with pg_dump");
    return copy;
}

void storage_file_copy(storage_batch *batch, const char *path, storage_callback callback) {
    sql_queue_read(batch, copy_file, SQL_VALUES(sql_text(path)), callback);
}
