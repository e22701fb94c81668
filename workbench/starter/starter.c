#include "workbench/starter/starter.h"

#include <dirent.h>
#include <stdlib.h>

#include "base/file.h"
#include "workbench/starter/sheets.h"

enum {
    FOLDER_MODE = 0755,
    FILE_MODE = 0644,
};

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

static bool save_sheets(file_set game, const char *folder, starter_format format, failure *why) {
    table_set set = {0};
    table_problems problems = {0};
    bool saved = tables_load(&set, game, (table_options){0}, &problems) ||
                 failure_set(why, "the game is damaged");

    for (size_t i = 0; saved && format == STARTER_CSV && i < set.count; i++) {
        buffer text = {0};
        sheets_write_csv(&text, &set.tables[i]);
        saved = save(folder, set.tables[i].name, ".csv", buffer_slice(&text), why);
        buffer_free(&text);
    }
    if (saved && format == STARTER_XLSX) {
        char *path = memory_format("%s/tables.xlsx", folder);
        saved = sheets_save_workbook(path, &set, why);
        free(path);
    }

    table_problems_free(&problems);
    tables_free(&set);
    return saved;
}

static bool save_game(file_set game, const char *folder, starter_format format, failure *why) {
    if (format != STARTER_JSON) {
        return save_sheets(game, folder, format, why);
    }

    bool saved = true;
    for (size_t i = 0; saved && i < game.count; i++) {
        const file_entry *file = &game.files[i];
        saved = save(folder, file->name, "", (slice){file->data, file->length}, why);
    }
    return saved;
}

bool starter_write(file_set game, const char *folder, starter_format format, failure *why) {
    return file_make_folder(folder, FOLDER_MODE, why) && check_empty(folder, why) &&
           save_game(game, folder, format, why);
}
