#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/json_write.h"
#include "base/memory.h"
#include "base/text.h"
#include "cli/backup/draft.h"
#include "cli/commands.h"
#include "cli/database/database.h"
#include "storage/sqlite/file.h"

enum {
    PRIVATE_FOLDER = 0700,
};

typedef struct backup_settings {
    database_settings database;
    int64_t free_min_bytes;
    bool force;
    bool json;
} backup_settings;

static bool names_folder(const char *target) {
    struct stat existing;
    return target[strlen(target) - 1] == '/' ||
           (stat(target, &existing) == 0 && S_ISDIR(existing.st_mode));
}

static bool may_write(const char *path, bool force, failure *why) {
    struct stat existing;
    if (lstat(path, &existing) != 0) {
        return true;
    }
    // Through a link such as latest.db, --force would destroy an older backup that was not named.
    if (S_ISLNK(existing.st_mode)) {
        return failure_set(why, "%s is a symbolic link; name the file that it leads to", path);
    }
    if (!S_ISREG(existing.st_mode)) {
        return failure_set(why, "%s is not a plain file", path);
    }
    return force || failure_set(why, "%s exists; pass --force to replace it", path);
}

static void report(const char *path, int64_t bytes, bool json) {
    buffer safe_path = {0};
    text_append_safe(&safe_path, path);

    buffer out = {0};
    if (json) {
        json_object(&out, NULL);
        json_string(&out, "path", text_is_utf8(slice_of(path)) ? path : buffer_text(&safe_path));
        json_integer(&out, "bytes", bytes);
        json_object_end(&out);
    } else {
        buffer_format(&out, "wrote %s, %" PRId64 " bytes", buffer_text(&safe_path), bytes);
    }
    puts(buffer_text(&out));
    buffer_free(&out);
    buffer_free(&safe_path);
}

static bool fill(storage *store, const storage_copy_plan *plan, int64_t *bytes, failure *why) {
    const void *result = NULL;
    storage_batch *batch = storage_batch_new();
    storage_file_copy(batch, plan, inspect_keep(&result));

    bool done = inspect_read(store, batch, why);
    const storage_copy *made = result;
    done = done && (made->done || failure_set(why, "%s", made->why.message));
    *bytes = done ? made->bytes : 0;
    storage_batch_free(batch);
    return done;
}

static bool copy(storage *store, const char *path, const backup_settings *settings, failure *why) {
    draft file;
    int64_t bytes = 0;
    bool done =
        draft_begin(&file, path, why) &&
        fill(store, &(storage_copy_plan){file.path, path, settings->free_min_bytes}, &bytes, why) &&
        draft_publish(&file, path, why);
    draft_end(&file);

    if (done) {
        report(path, bytes, settings->json);
    }
    return done || failure_set(why, "cannot write %s: %s", path, why->message);
}

static int run(void *parsed, cli_operands operands) {
    const backup_settings *settings = parsed;
    const char *target = operands.values[0];
    if (target[0] == '\0') {
        return cli_misuse("the backup's name is empty");
    }

    bool folder = names_folder(target);
    const char *slash = folder && target[strlen(target) - 1] != '/' ? "/" : "";
    char *path = memory_format("%s%s%s", target, slash, folder ? STORAGE_FILE_NAME : "");

    failure why;
    storage *store = storage_open(database_options(&settings->database, STORAGE_COPY), &why);
    bool done = store != NULL && (!folder || file_make_folder(target, PRIVATE_FOLDER, &why)) &&
                may_write(path, settings->force, &why) && copy(store, path, settings, &why);
    storage_close(store);
    free(path);
    return done ? CLI_SUCCESS : cli_fail("%s", why.message);
}

// clang-format off
const cli_command backup_command = {
    .name = "backup",
    .summary = "Copy the database as of one instant, also while it is being served.",
    .details = "The copy is one private file, which is checked before it gets its name. Given a "
               "folder, or\na name that ends with a slash, it writes " STORAGE_FILE_NAME " there.\n\n"
               "To restore, stop the server, move its data folder aside, and make a new one:\n\n"
               "  turnstone backup --data monday.db turnstone-data/",
    .operands = "FILE|DIR/",
    .options = (const cli_option[]){
        DATABASE_OPTIONS(backup_settings, database),
        {.name = "min-free-disk", .kind = CLI_BYTES, .fallback = "128MiB",
         .offset = offsetof(backup_settings, free_min_bytes),
         .help = "Give up rather than leave less free space on the backup's disk."},
        {"force", CLI_SWITCH, offsetof(backup_settings, force),
         .help = "Replace a file of that name."},
        {"json", CLI_SWITCH, offsetof(backup_settings, json),
         .help = "Write the report as JSON."},
        {0},
    },
    .settings_size = sizeof(backup_settings),
    .run = run,
};
// clang-format on
