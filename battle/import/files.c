// Hands each file to the reader of its format.
#include <strings.h>

#include "battle/import/loader.h"

typedef struct file_format {
    const char *extension;
    void (*read)(loader *load, const char *table_name, table_origin origin, slice bytes);
} file_format;

// Spreadsheets save tab-separated text as .txt, but so is many a note.
static void read_text(loader *load, const char *table_name, table_origin origin, slice bytes) {
    if (loader_is_table(load, table_name)) {
        loader_read_csv(load, table_name, origin, bytes);
    }
}

// Those without a reader are known only so that they are not passed over in silence.
static const file_format formats[] = {
    {".json", loader_read_json},
    {".jsonc", loader_read_json},
    {".csv", loader_read_csv},
    {".tsv", loader_read_csv},
    {".txt", read_text},
    {".xlsx", loader_read_workbook},
    {".xlsm", loader_read_workbook},
    {".xls", NULL},
    {".xlsb", NULL},
    {".ods", NULL},
    {".numbers", NULL},
    {".et", NULL},
    {".jsonl", NULL},
    {".json5", NULL},
};

static const file_format *find_format(const char *name) {
    const char *extension = strrchr(name, '.');
    if (extension == NULL || name[0] == '.' || name[0] == '~' || strncmp(name, "__", 2) == 0) {
        return NULL;
    }

    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (strcasecmp(extension, formats[i].extension) == 0) {
            return &formats[i];
        }
    }
    return NULL;
}

bool tables_reads_file(const char *name) {
    return find_format(name) != NULL;
}

static const char *name_of(const file_entry *file) {
    const char *slash = strrchr(file->name, '/');
    return slash != NULL ? slash + 1 : file->name;
}

static bool is_read(const file_entry *file) {
    const file_format *format = find_format(name_of(file));
    return format != NULL && format->read != NULL;
}

// Whether the rows of a file that cannot be read seem to have come from other files.
static bool is_exported(const loader *load, file_set files, const char *name) {
    size_t stem = (size_t)(strrchr(name, '.') + 1 - name);
    for (size_t i = 0; i < files.count; i++) {
        if (is_read(&files.files[i]) && strncasecmp(name_of(&files.files[i]), name, stem) == 0) {
            return true;
        }
    }

    const char *table_name = loader_table_name(&load->set->pool, name);
    if (!loader_is_table(load, table_name)) {
        return load->set->count > 0;
    }
    bool is_whole_table = strcspn(name, ".") + 1 == stem;
    return is_whole_table && tables_find(load->set, table_name) != NULL;
}

static void report_unread(const loader *load, file_set files, const file_entry *file) {
    if (find_format(name_of(file)) != NULL && !is_read(file)) {
        (is_exported(load, files, name_of(file)) ? table_warning : table_error)(
            load->problems, (table_origin){.file = file->name},
            "this kind of file is not read; save it as .xlsx, .csv or .json, or start its name "
            "with __ to leave it out");
    }
}

static void load_file(loader *load, const file_entry *file) {
    if (!is_read(file)) {
        return;
    }

    const char *name = name_of(file);
    arena *pool = &load->set->pool;
    table_origin origin = {.file = arena_string(pool, file->name)};
    if (file->length > TABLE_FILE_BYTES_MAX) {
        table_error(load->problems, origin, "the file is larger than the limit of %d MiB",
                    TABLE_FILE_BYTES_MAX >> 20);
        return;
    }
    find_format(name)->read(load, loader_table_name(pool, name), origin,
                            (slice){file->data, file->length});
}

bool tables_load(table_set *set, file_set files, table_options options, table_problems *problems) {
    loader load = {.set = set, .options = options, .problems = problems};
    size_t failures = problems->failures;
    if (!loader_check_encoding(&load)) {
        return false;
    }

    for (size_t i = 0; i < files.count && !load.full; i++) {
        load_file(&load, &files.files[i]);
    }
    for (size_t i = 0; i < files.count; i++) {
        report_unread(&load, files, &files.files[i]);
    }
    return problems->failures == failures;
}

bool tables_load_object(table_set *set, const cJSON *object, const char *file,
                        table_problems *problems) {
    loader load = {.set = set, .problems = problems};
    size_t failures = problems->failures;
    table_origin origin = {.file = arena_string(&set->pool, file)};
    if (!cJSON_IsObject(object)) {
        table_error(problems, origin, "expected an object of tables, as in {\"skills\": [...]}");
        return false;
    }

    for (const cJSON *rows = object->child; rows != NULL && !load.full; rows = rows->next) {
        origin.sheet = arena_string(&set->pool, rows->string);
        loader_read_parsed(&load, loader_table_name(&set->pool, rows->string), origin, rows);
    }
    return problems->failures == failures;
}

battle_pack *import_files(file_set files, compiler_options options, buffer *report) {
    table_problems problems = {0};
    table_set set = {0};
    tables_load(&set, files, (table_options){options.encoding, compiler_is_table}, &problems);
    battle_pack *pack = import_tables(&set, 1, options, &problems);
    table_problems_write_text(&problems, report);
    table_problems_free(&problems);
    tables_free(&set);
    return pack;
}
