// Finds a workbook's sheets, and decides which table each of them is.
#include "battle/import/workbook.h"

#include "base/text.h"
#include "battle/cells/spelling.h"

typedef struct sheet_entry {
    const char *title;
    const char *table_name;
    const char *relation;
    const char *part; // NULL for a chart.
} sheet_entry;

typedef struct contents {
    workbook *book;
    arena *pool;
    const char *folder; // Of the part whose relations are being read, with its slash.
    const char *main_part;
    const char *strings_part;
    const char *styles_part;
    sheet_entry sheets[TABLE_SHEETS_MAX];
    size_t sheet_count;
} contents;

static const char *join(arena *pool, const char *first, const char *second) {
    char *joined = arena_new(pool, strlen(first) + strlen(second) + 1, 1);
    stpcpy(stpcpy(joined, first), second);
    return joined;
}

static const char *target_part(const contents *index, const char **attributes) {
    const char *target = package_attribute(attributes, "Target");
    return target[0] == '/' ? arena_string(index->pool, target + 1)
                            : join(index->pool, index->folder, target);
}

static bool on_relation(void *context, const char *name, const char **attributes) {
    contents *index = context;
    const char *kind = strrchr(package_attribute(attributes, "Type"), '/');
    if (!text_equal(name, "Relationship") || kind == NULL) {
        return true;
    }

    if (text_equal(kind, "/officeDocument") && index->main_part == NULL) {
        index->main_part = target_part(index, attributes);
    } else if (text_equal(kind, "/sharedStrings") && index->strings_part == NULL) {
        index->strings_part = target_part(index, attributes);
    } else if (text_equal(kind, "/styles") && index->styles_part == NULL) {
        index->styles_part = target_part(index, attributes);
    }

    const char *id = package_attribute(attributes, "Id");
    for (size_t i = 0; i < index->sheet_count; i++) {
        sheet_entry *entry = &index->sheets[i];
        if (entry->relation != NULL && text_equal(entry->relation, id)) {
            entry->relation = NULL;
            entry->part = text_equal(kind, "/worksheet") ? target_part(index, attributes) : NULL;
        }
    }
    return true;
}

static bool is_set(const char **attributes, const char *name, bool by_default) {
    const char *value = package_attribute(attributes, name);
    return *value == '\0' ? by_default : text_equal(value, "1") || text_equal(value, "true");
}

static formula_values judge_formulas(const char **attributes) {
    bool is_manual = text_equal(package_attribute(attributes, "calcMode"), "manual");
    if (!is_set(attributes, "calcCompleted", true) ||
        (is_manual && !is_set(attributes, "calcOnSave", true))) {
        return FORMULAS_STALE;
    }
    return is_set(attributes, "fullCalcOnLoad", false) ? FORMULAS_SCRIPTED : FORMULAS_CALCULATED;
}

static bool on_book_element(void *context, const char *name, const char **attributes) {
    contents *index = context;
    const package *file = &index->book->file;
    if (text_equal(name, "calcPr")) {
        index->book->formulas = judge_formulas(attributes);
    }
    if (!text_equal(name, "sheet")) {
        return true;
    }
    if (index->sheet_count == TABLE_SHEETS_MAX) {
        table_error(file->load->problems, file->origin,
                    "the workbook has more sheets than the limit of %d", TABLE_SHEETS_MAX);
        return false;
    }

    sheet_entry *entry = &index->sheets[index->sheet_count++];
    entry->title = arena_string(index->pool, package_attribute(attributes, "name"));
    entry->table_name = loader_table_name(index->pool, entry->title);
    entry->relation = arena_string(index->pool, package_attribute(attributes, "id"));
    return true;
}

static bool read_contents(contents *index) {
    package *file = &index->book->file;
    package_handlers relations = {.start = on_relation};
    if (!package_read(file, "_rels/.rels", relations, index)) {
        return false;
    }
    if (index->main_part == NULL) {
        return package_damaged(file, "it names no main part");
    }

    const char *slash = strrchr(index->main_part, '/');
    const char *name = slash != NULL ? slash + 1 : index->main_part;
    index->folder = arena_copy(index->pool, index->main_part, (size_t)(name - index->main_part));
    const char *relations_part = join(index->pool, join(index->pool, index->folder, "_rels/"),
                                      join(index->pool, name, ".rels"));

    return package_read(file, index->main_part, (package_handlers){.start = on_book_element},
                        index) &&
           package_read(file, relations_part, relations, index) &&
           (!package_has(file, index->styles_part) ||
            workbook_read_styles(index->book, index->styles_part)) &&
           (!package_has(file, index->strings_part) ||
            workbook_read_strings(index->book, index->strings_part));
}

// Where every sheet belongs to one table, a grid in a `Sheet2` is likely more of its rows.
static bool may_continue_table(const sheet *grid, const sheet_entry *entry,
                               const char *table_name) {
    size_t length = strlen(entry->title);
    return !text_equal(table_name, entry->table_name) && length > 0 &&
           spelling_is_digit(entry->title[length - 1]) && grid->cell_count > grid->row_count;
}

// Returns whether the sheet was taken for a table.
static bool read_sheet(workbook *book, const sheet_entry *entry, const char *table_name) {
    loader *load = book->file.load;
    sheet grid = {.origin = book->file.origin};
    grid.origin.sheet = entry->title;
    bool taken = false;

    if (workbook_read_sheet(book, entry->part, &grid) && grid.row_count > 0) {
        taken = loader_is_table(load, entry->table_name) || sheet_header(&grid) != NULL;
        if (taken) {
            sheet_read(load, &grid, table_name);
        } else {
            (may_continue_table(&grid, entry, table_name) ? table_error : table_warning)(
                load->problems, grid.origin,
                "the sheet is not read, as no cell at its top says \"id\"; if it is no "
                "table, start its name with #");
        }
    }
    sheet_free(&grid);
    return taken;
}

static void read_sheets(const contents *index, const char *file_table) {
    const package *file = &index->book->file;
    loader *load = file->load;
    bool named_by_file = loader_is_table(load, file_table);
    for (size_t i = 0; i < index->sheet_count; i++) {
        named_by_file = named_by_file && !loader_is_table(load, index->sheets[i].table_name);
    }

    size_t failures = load->problems->failures;
    bool any = false;
    for (size_t i = 0; i < index->sheet_count && !load->full; i++) {
        const sheet_entry *entry = &index->sheets[i];
        if (entry->relation != NULL) {
            package_damaged(file, "the sheet \"%s\" has no part", entry->title);
        } else if (entry->part != NULL && entry->table_name[0] != '#') {
            any = read_sheet(index->book, entry, named_by_file ? file_table : entry->table_name) ||
                  any;
        }
    }

    if (!any && load->problems->failures == failures) {
        table_error(load->problems, file->origin,
                    "no sheet holds a table, under a header with a cell that says \"id\"");
    }
}

void loader_read_workbook(loader *load, const char *table_name, table_origin origin, slice bytes) {
    workbook book = {0};
    if (!package_open(&book.file, load, origin, bytes)) {
        return;
    }

    contents index = {.book = &book, .pool = &load->set->pool, .folder = ""};
    if (read_contents(&index)) {
        read_sheets(&index, table_name);
    }

    buffer_free(&book.formats);
    buffer_free(&book.strings);
    buffer_free(&book.string_starts);
    package_close(&book.file);
}
