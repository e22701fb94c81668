#include "storage/schema/schema.h"

#include <stdlib.h>

#include "base/file_set.h"

extern const file_set storage_migrations;

static const char *const dialect_folders[] = {
    [SCHEMA_SQLITE] = "sqlite/",
    [SCHEMA_POSTGRES] = "postgres/",
};

// The "C" collation sorts by bytes, as SQLite does.
static const struct {
    const char *sqlite;
    const char *postgres;
} spellings[] = {
    {" INTEGER", " BIGINT"}, {" TEXT", " TEXT COLLATE \"C\""}, {" BLOB", " BYTEA"},
    {" STRICT", ""},         {", WITHOUT ROWID", ""},          {" AUTOINCREMENT", ""},
};

// Returns 0 if the file is not directly in the folder.
static int number_in(const char *folder, const file_entry *file) {
    size_t length = strlen(folder);
    return strncmp(file->name, folder, length) == 0 ? (int)strtol(file->name + length, NULL, 10)
                                                    : 0;
}

int schema_latest(void) {
    int latest = 0;
    for (size_t i = 0; i < storage_migrations.count; i++) {
        const file_entry *file = &storage_migrations.files[i];
        const char *slash = strchr(file->name, '/');
        int number = (int)strtol(slash != NULL ? slash + 1 : file->name, NULL, 10);
        latest = number > latest ? number : latest;
    }
    return latest;
}

bool schema_check_known(int version, failure *why) {
    return version <= schema_latest() ||
           failure_set(why,
                       "it is from a newer release (schema %d; this one knows up to %d); run that "
                       "release, or restore a backup from before the upgrade",
                       version, schema_latest());
}

bool schema_check_latest(int version, failure *why) {
    return schema_check_known(version, why) &&
           (version == schema_latest() ||
            failure_set(why, "it has schema %d; `turnstone serve` brings it up to %d", version,
                        schema_latest()));
}

static void append_for_postgres(buffer *script, const char *text) {
    while (*text != '\0') {
        size_t i = 0;
        while (i < COUNT_OF(spellings) &&
               strncmp(text, spellings[i].sqlite, strlen(spellings[i].sqlite)) != 0) {
            i++;
        }

        if (i < COUNT_OF(spellings)) {
            buffer_append_text(script, spellings[i].postgres);
            text += strlen(spellings[i].sqlite);
        } else {
            buffer_append_byte(script, *text++);
        }
    }
}

static void append_files(buffer *script, const char *folder, int number,
                         void (*append)(buffer *script, const char *text)) {
    for (size_t i = 0; i < storage_migrations.count; i++) {
        if (number_in(folder, &storage_migrations.files[i]) == number) {
            append(script, storage_migrations.files[i].data);
            buffer_append_byte(script, '\n');
        }
    }
}

void schema_write_migrations(buffer *script, schema_dialect dialect, int version) {
    for (int number = version + 1; number <= schema_latest(); number++) {
        append_files(script, "", number,
                     dialect == SCHEMA_POSTGRES ? append_for_postgres : buffer_append_text);
        append_files(script, dialect_folders[dialect], number, buffer_append_text);
    }
}
