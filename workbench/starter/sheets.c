#include "workbench/starter/sheets.h"

#include <stdlib.h>
#include <xlsxwriter.h>

#include "base/text.h"

enum {
    WIDTH_MAX = 48, // Of a column, in characters.
};

// The first row is the header.
typedef struct grid {
    const char **cells;
    size_t width;
    size_t height;
    arena pool;
} grid;

static void append_cell(buffer *out, const table_cell *cell) {
    buffer_append_text(out, cell->text);
    for (size_t i = 0; i < cell->count; i++) {
        buffer_append_text(out, i > 0 ? ", " : "");
        if (cell->kind == TABLE_CELL_OBJECT) {
            buffer_format(out, "%s: ", cell->items[i].key);
        }
        append_cell(out, &cell->items[i]);
    }
    buffer_append_text(out, cell->kind == TABLE_CELL_OBJECT && cell->count == 0 ? "{}" : "");
}

static size_t list_headings(const table *rows, const char **headings) {
    size_t count = 0;
    for (size_t i = 0; i < rows->count; i++) {
        for (size_t j = 0; j < rows->rows[i].count; j++) {
            size_t place = 0;
            while (place < count && !text_equal(headings[place], rows->rows[i].items[j].name)) {
                place++;
            }
            if (place == count && count < TABLE_COLUMNS_MAX) {
                headings[count++] = rows->rows[i].items[j].name;
            }
        }
    }
    return count;
}

static grid grid_of(const table *rows) {
    const char *headings[TABLE_COLUMNS_MAX];
    grid self = {.width = list_headings(rows, headings), .height = rows->count + 1};
    self.cells = arena_new(&self.pool, self.width * self.height + 1, sizeof(const char *));

    buffer text = {0};
    for (size_t x = 0; x < self.width; x++) {
        self.cells[x] = headings[x];
        for (size_t y = 1; y < self.height; y++) {
            const table_cell *cell = table_cell_find(&rows->rows[y - 1], headings[x]);
            text.length = 0;
            if (cell != NULL) {
                append_cell(&text, cell);
            }
            self.cells[y * self.width + x] = arena_copy(&self.pool, text.data, text.length);
        }
    }
    buffer_free(&text);
    return self;
}

static bool is_made_of(const char *text, const char *characters) {
    text += *text == '-' ? 1 : 0;
    return *text != '\0' && text[strspn(text, characters)] == '\0';
}

static void append_csv_cell(buffer *out, const char *text) {
    // Excel would run it as a formula. The space stops that, and means nothing to the tables.
    bool looks_live =
        *text != '\0' && strchr("=+-@", *text) != NULL && !is_made_of(text, "0123456789.%");
    if (!looks_live && strpbrk(text, ",;\"\n") == NULL) {
        buffer_append_text(out, text);
        return;
    }

    buffer_append_text(out, looks_live ? "\" " : "\"");
    for (; *text != '\0'; text++) {
        buffer_append(out, *text == '"' ? "\"\"" : text, *text == '"' ? 2 : 1);
    }
    buffer_append_byte(out, '"');
}

void sheets_write_csv(buffer *out, const table *rows) {
    grid self = grid_of(rows);
    buffer_append_text(out, "\xEF\xBB\xBF"); // Without it, Excel guesses the encoding.
    for (size_t i = 0; i < self.width * self.height; i++) {
        append_csv_cell(out, self.cells[i]);
        buffer_append_text(out, (i + 1) % self.width == 0 ? "\r\n" : ",");
    }
    arena_free(&self.pool);
}

// Text goes in as a string, which no spreadsheet takes for a formula.
static lxw_error write_cell(lxw_worksheet *sheet, size_t x, size_t y, const char *text,
                            lxw_format *format) {
    char *end = NULL;
    double number = strtod(text, &end);
    return is_made_of(text, "0123456789.") && *end == '\0'
               ? worksheet_write_number(sheet, (lxw_row_t)y, (lxw_col_t)x, number, format)
               : worksheet_write_string(sheet, (lxw_row_t)y, (lxw_col_t)x, text, format);
}

static lxw_error add_sheet(lxw_workbook *book, const table *rows, lxw_format *heading) {
    lxw_error error = workbook_validate_sheet_name(book, rows->name);
    if (error != LXW_NO_ERROR) {
        return error;
    }

    lxw_worksheet *sheet = memory_require(workbook_add_worksheet(book, rows->name));
    worksheet_freeze_panes(sheet, 1, 1);
    grid self = grid_of(rows);
    for (size_t x = 0; x < self.width && error == LXW_NO_ERROR; x++) {
        size_t widest = 0;
        for (size_t y = 0; y < self.height && error == LXW_NO_ERROR; y++) {
            const char *text = self.cells[y * self.width + x];
            widest = text_width(text) > widest ? text_width(text) : widest;
            error = write_cell(sheet, x, y, text, y == 0 ? heading : NULL);
        }
        worksheet_set_column(sheet, (lxw_col_t)x, (lxw_col_t)x,
                             (double)(widest < WIDTH_MAX ? widest + 2 : WIDTH_MAX), NULL);
    }
    arena_free(&self.pool);
    return error;
}

bool sheets_save_workbook(const char *path, const table_set *set, failure *why) {
    // The library would overwrite a file that is there, and print its own complaint about one that
    // it cannot make.
    FILE *reserved = fopen(path, "wx");
    if (reserved == NULL || fclose(reserved) != 0) {
        return failure_set(why, "cannot create %s", path);
    }

    lxw_workbook *book = memory_require(workbook_new(path));
    lxw_format *heading = memory_require(workbook_add_format(book));
    format_set_bold(heading);
    lxw_error error = LXW_NO_ERROR;
    for (size_t i = 0; i < set->count && error == LXW_NO_ERROR; i++) {
        error = add_sheet(book, &set->tables[i], heading);
    }

    lxw_error closed = workbook_close(book);
    error = error != LXW_NO_ERROR ? error : closed;
    if (error != LXW_NO_ERROR) {
        (void)remove(path);
        return failure_set(why, "cannot write %s: %s", path, lxw_strerror(error));
    }
    return true;
}
