#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/json_write.h"
#include "base/memory.h"
#include "cli/commands.h"
#include "storage/storage.h"

typedef struct copy_settings {
    const char *data;
    const char *database;
    bool json;
} copy_settings;

typedef struct tally {
    buffer tables; // An open JSON object.
    int64_t rows;
} tally;

static void note_table(void *context, const char *table, int64_t rows) {
    tally *copied = context;
    json_key(&copied->tables, table);
    json_integer(&copied->tables, NULL, rows);
    copied->rows += rows;
    (void)fprintf(stderr, "%12" PRId64 " %s\n", rows, table);
}

// As a server would, which keeps servers out and brings the schema up to date.
static storage *open_source(const char *folder, failure *why) {
    char *path = memory_format("%s/" STORAGE_FILE_NAME, folder);
    bool exists = access(path, F_OK) == 0 || failure_set(why, "there is no database at %s", path);
    free(path);
    return exists ? storage_open((storage_options){.folder = folder}, why) : NULL;
}

static int run(void *parsed, cli_operands operands) {
    (void)operands;
    const copy_settings *settings = parsed;
    if (settings->database == NULL) {
        return cli_misuse("--database must name the PostgreSQL database to copy into");
    }

    failure why;
    tally copied = {0};
    json_object(&copied.tables, NULL);
    storage *store = open_source(settings->data, &why);
    bool done = store != NULL &&
                storage_copy_to_postgres(store, settings->database, note_table, &copied, &why);
    json_object_end(&copied.tables);

    if (done && settings->json) {
        printf("{\"rows\":%" PRId64 ",\"tables\":%s}\n", copied.rows, buffer_text(&copied.tables));
    } else if (done) {
        printf("copied %" PRId64 " rows; from now on, serve with --database\n", copied.rows);
    }
    buffer_free(&copied.tables);
    storage_close(store);
    return done ? CLI_SUCCESS : cli_fail("%s", why.message);
}

// clang-format off
const cli_command copy_command = {
    .name = "copy",
    .summary = "Copy a stopped server's whole world into an empty PostgreSQL database.",
    .details = "It copies all or nothing, and keeps the original. Live battles and parties go on "
               "in the\nfirst node that starts, and tokens and the backend's cursors stay valid.",
    .options = (const cli_option[]){
        {"data", CLI_TEXT, offsetof(copy_settings, data), "DIR", .fallback = "turnstone-data", .help = "The server's data folder."},
        {"database", CLI_TEXT, offsetof(copy_settings, database), "URL", .help = "The PostgreSQL database."},
        {"json", CLI_SWITCH, offsetof(copy_settings, json),
         .help = "Write the report as JSON."},
        {0},
    },
    .reads_variables = true,
    .settings_size = sizeof(copy_settings),
    .run = run,
};
// clang-format on
