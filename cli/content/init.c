#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/file.h"
#include "cli/content/commands.h"
#include "content/content.h"
#include "workbench/describe/sheets.h"

enum {
    FOLDER_MODE = 0755,
    FILE_MODE = 0644,
};

typedef enum init_format {
    FORMAT_JSON,
    FORMAT_CSV,
    FORMAT_XLSX,
} init_format;

typedef struct init_settings {
    int format;
} init_settings;

static const char *const formats[] = {"json", "csv", "xlsx", NULL};

static bool check_empty(const char *folder, failure *why) {
    DIR *listing = opendir(folder);
    if (listing == NULL) {
        return failure_set(why, "cannot read the folder %s", folder);
    }

    const struct dirent *entry = readdir(listing);
    while (entry != NULL && !tables_reads_file(entry->d_name)) {
        entry = readdir(listing);
    }
    bool empty =
        entry == NULL ||
        failure_set(why, "%s already holds %s; name a new or empty folder", folder, entry->d_name);
    closedir(listing);
    return empty;
}

static bool save(const char *folder, const char *name, const char *extension, slice bytes,
                 failure *why) {
    char *path = memory_format("%s/%s%s", folder, name, extension);
    bool saved = file_write(path, bytes, FILE_MODE, why);
    free(path);
    return saved;
}

static bool save_sheets(const char *folder, init_format format, failure *why) {
    table_set set = {0};
    table_problems problems = {0};
    bool saved = tables_load(&set, content_sample, (table_options){0}, &problems) ||
                 failure_set(why, "the sample game is damaged");

    for (size_t i = 0; saved && format == FORMAT_CSV && i < set.count; i++) {
        buffer text = {0};
        sheets_write_csv(&text, &set.tables[i]);
        saved = save(folder, set.tables[i].name, ".csv", buffer_slice(&text), why);
        buffer_free(&text);
    }
    if (saved && format == FORMAT_XLSX) {
        char *path = memory_format("%s/tables.xlsx", folder);
        saved = sheets_save_workbook(path, &set, why);
        free(path);
    }

    table_problems_free(&problems);
    tables_free(&set);
    return saved;
}

static bool save_sample(const char *folder, init_format format, failure *why) {
    if (format != FORMAT_JSON) {
        return save_sheets(folder, format, why);
    }

    bool saved = true;
    for (size_t i = 0; saved && i < content_sample.count; i++) {
        const file_entry *file = &content_sample.files[i];
        saved = save(folder, file->name, "", (slice){file->data, file->length}, why);
    }
    return saved;
}

static int run_init(void *untyped, cli_operands operands) {
    const init_settings *settings = untyped;
    const char *folder = operands.values[0];
    failure why;
    if (!file_make_folder(folder, FOLDER_MODE, &why) || !check_empty(folder, &why) ||
        !save_sample(folder, (init_format)settings->format, &why)) {
        return cli_fail("%s", why.message);
    }

    buffer out = {0};
    buffer_format(&out, "Wrote the sample game's %zu tables. Next: turnstone content check %s\n",
                  content_sample.count, folder);
    return cli_print(&out, CLI_SUCCESS);
}

static const cli_option options[] = {
    {.name = "format",
     .kind = CLI_CHOICE,
     .offset = offsetof(init_settings, format),
     .fallback = "json",
     .choices = formats,
     .help = "A file for each table, or one workbook with a sheet for each."},
    {0},
};

const cli_command content_init_command = {
    .name = "init",
    .summary = "Write the sample game's tables into a new folder, to start a game from.",
    .operands = "DIR",
    .operands_min = 1,
    .operands_max = 1,
    .options = options,
    .settings_size = sizeof(init_settings),
    .run = run_init,
};
