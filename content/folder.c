#include "content/content.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/file.h"
#include "battle/import.h"

static int is_table_file(const struct dirent *entry) {
    return entry->d_type != DT_DIR && tables_reads_file(entry->d_name);
}

// Unlike alphasort, the same in every locale.
static int compare_names(const struct dirent **left, const struct dirent **right) {
    return strcmp((*left)->d_name, (*right)->d_name);
}

static bool read_entry(const char *path, arena *pool, file_entry *entry, failure *why) {
    struct stat info;
    if (stat(path, &info) != 0) {
        return failure_set(why, "cannot read %s: %s", path, strerror(errno));
    }
    if (!S_ISREG(info.st_mode)) {
        return failure_set(why, "%s is not an ordinary file", path);
    }
    if (info.st_size > TABLE_FILE_BYTES_MAX) {
        return failure_set(why, "%s is larger than the limit of %d MiB", path,
                           TABLE_FILE_BYTES_MAX >> 20);
    }

    buffer bytes = {0};
    bool done = file_read(path, TABLE_FILE_BYTES_MAX, &bytes, why);
    if (done) {
        *entry = (file_entry){arena_string(pool, basename(path)),
                              arena_copy(pool, bytes.data, bytes.length), bytes.length};
    }
    buffer_free(&bytes);
    return done;
}

static bool read_entries(const char *folder, struct dirent **names, size_t count, arena *pool,
                         file_set *files, failure *why) {
    if (count == 0) {
        return failure_set(why, "%s holds no tables: no .json, .csv or .xlsx file", folder);
    }
    if (count > CONTENT_FILES_MAX) {
        return failure_set(why, "%s holds more table files than the limit of %d", folder,
                           CONTENT_FILES_MAX);
    }

    file_entry *entries = arena_new(pool, count, sizeof *entries);
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        char *path = memory_format("%s/%s", folder, names[i]->d_name);
        bool done = read_entry(path, pool, &entries[i], why);
        free(path);
        if (!done) {
            return false;
        }

        total += entries[i].length;
        if (total > CONTENT_BYTES_MAX) {
            return failure_set(why, "the tables in %s are larger than the limit of %d MiB", folder,
                               CONTENT_BYTES_MAX >> 20);
        }
    }

    *files = (file_set){entries, count};
    return true;
}

static bool read_lone_file(const char *path, arena *pool, file_set *files, failure *why) {
    if (!tables_reads_file(basename(path))) {
        return failure_set(why, "%s is neither a folder nor a .json, .csv or .xlsx file", path);
    }

    file_entry *entry = arena_new(pool, 1, sizeof *entry);
    if (!read_entry(path, pool, entry, why)) {
        return false;
    }
    *files = (file_set){entry, 1};
    return true;
}

bool content_read_folder(const char *path, arena *pool, file_set *files, failure *why) {
    *files = (file_set){0};
    struct dirent **names = NULL;
    int count = scandir(path, &names, is_table_file, compare_names);
    if (count < 0) {
        return errno == ENOTDIR
                   ? read_lone_file(path, pool, files, why)
                   : failure_set(why, "cannot read the folder %s: %s", path, strerror(errno));
    }

    bool done = read_entries(path, names, (size_t)count, pool, files, why);
    for (int i = 0; i < count; i++) {
        free(names[i]);
    }
    free(names);
    return done;
}

void content_stamp_folder(const char *path, buffer *stamp) {
    struct dirent **names = NULL;
    int count = scandir(path, &names, is_table_file, compare_names);
    buffer_format(stamp, "%d\n", count);
    for (int i = 0; i < count; i++) {
        char *file = memory_format("%s/%s", path, names[i]->d_name);
        struct stat info;
        if (stat(file, &info) == 0) {
            int64_t marks[] = {(int64_t)info.st_ino, info.st_size,        info.st_mtim.tv_sec,
                               info.st_mtim.tv_nsec, info.st_ctim.tv_sec, info.st_ctim.tv_nsec};
            buffer_append_text(stamp, names[i]->d_name);
            buffer_append(stamp, marks, sizeof marks);
        }
        free(file);
        free(names[i]);
    }
    free(names);
}
