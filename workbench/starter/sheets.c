#include "workbench/starter/sheets.h"

#include <stdlib.h>
#include <zip.h>

#include "base/text.h"

#define SPREADSHEET_ML "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
#define RELATIONS "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
#define PACKAGE "http://schemas.openxmlformats.org/package/2006"
#define MEDIA_TYPE "application/vnd.openxmlformats-officedocument.spreadsheetml"

enum {
    LETTERS = 26,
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

static void append_letters(buffer *out, size_t column) {
    if (column >= LETTERS) {
        append_letters(out, column / LETTERS - 1);
    }
    buffer_append_byte(out, (char)('A' + column % LETTERS));
}

static void append_sheet_cell(buffer *out, const char *text, size_t x, size_t y) {
    buffer_append_text(out, "<c r=\"");
    append_letters(out, x);
    if (is_made_of(text, "0123456789.")) {
        buffer_format(out, "%zu\"><v>%s</v></c>", y + 1, text);
        return;
    }

    buffer_format(out, "%zu\" s=\"%d\" t=\"inlineStr\"><is><t>", y + 1, y == 0 ? 1 : 0);
    text_append_markup(out, text);
    buffer_append_text(out, "</t></is></c>");
}

static void write_sheet(buffer *out, const table *rows) {
    grid self = grid_of(rows);
    buffer_append_text(out, "<worksheet xmlns=\"" SPREADSHEET_ML
                            "\"><sheetViews><sheetView workbookViewId=\"0\">"
                            "<pane xSplit=\"1\" ySplit=\"1\" topLeftCell=\"B2\" "
                            "state=\"frozen\"/></sheetView></sheetViews><cols>");
    for (size_t x = 0; x < self.width; x++) {
        size_t widest = 0;
        for (size_t y = 0; y < self.height; y++) {
            size_t width = text_width(self.cells[y * self.width + x]);
            widest = width > widest ? width : widest;
        }
        buffer_format(out, "<col min=\"%zu\" max=\"%zu\" width=\"%zu\" customWidth=\"1\"/>", x + 1,
                      x + 1, widest < WIDTH_MAX ? widest + 2 : WIDTH_MAX);
    }

    buffer_append_text(out, "</cols><sheetData>");
    for (size_t y = 0; y < self.height; y++) {
        buffer_format(out, "<row r=\"%zu\">", y + 1);
        for (size_t x = 0; x < self.width; x++) {
            if (*self.cells[y * self.width + x] != '\0') {
                append_sheet_cell(out, self.cells[y * self.width + x], x, y);
            }
        }
        buffer_append_text(out, "</row>");
    }
    buffer_append_text(out, "</sheetData></worksheet>");
    arena_free(&self.pool);
}

// Empties `part`.
static bool add_part(zip_t *archive, const char *name, buffer *part) {
    zip_source_t *source =
        zip_source_buffer(archive, memory_copy(part->data, part->length), part->length, 1);
    part->length = 0;
    if (source != NULL && zip_file_add(archive, name, source, 0) >= 0) {
        return true;
    }
    zip_source_free(source);
    return false;
}

static const char *const fixed_parts[][2] = {
    {"_rels/.rels", "<Relationships xmlns=\"" PACKAGE
                    "/relationships\"><Relationship Id=\"rId1\" Type=\"" RELATIONS
                    "/officeDocument\" Target=\"xl/workbook.xml\"/></Relationships>"},
    {"xl/styles.xml", "<styleSheet xmlns=\"" SPREADSHEET_ML
                      "\"><fonts count=\"2\"><font><sz val=\"11\"/><name val=\"Calibri\"/></font>"
                      "<font><b/><sz val=\"11\"/><name val=\"Calibri\"/></font></fonts><fills "
                      "count=\"2\"><fill><patternFill patternType=\"none\"/></fill>"
                      "<fill><patternFill patternType=\"gray125\"/></fill></fills><borders "
                      "count=\"1\"><border/></borders>"
                      "<cellStyleXfs count=\"1\"><xf/></cellStyleXfs><cellXfs count=\"2\"><xf/><xf "
                      "fontId=\"1\" applyFont=\"1\"/></cellXfs></styleSheet>"},
};

// A part that has an entry for each sheet.
typedef struct listing {
    const char *name;
    const char *start;
    const char *end;
} listing;

enum {
    LISTING_TYPES,
    LISTING_SHEETS,
    LISTING_RELATIONS,
    LISTINGS,
};

static const listing listings[LISTINGS] = {
    {"[Content_Types].xml",
     "<Types xmlns=\"" PACKAGE "/content-types\"><Default Extension=\"rels\" "
     "ContentType=\"application/vnd.openxmlformats-package.relationships+xml\"/>"
     "<Default Extension=\"xml\" ContentType=\"application/xml\"/><Override "
     "PartName=\"/xl/workbook.xml\" ContentType=\"" MEDIA_TYPE ".sheet.main+xml\"/>"
     "<Override PartName=\"/xl/styles.xml\" ContentType=\"" MEDIA_TYPE ".styles+xml\"/>",
     "</Types>"},
    {"xl/workbook.xml",
     "<workbook xmlns=\"" SPREADSHEET_ML "\" xmlns:r=\"" RELATIONS
     "\"><bookViews><workbookView/></bookViews><sheets>",
     "</sheets></workbook>"},
    {"xl/_rels/workbook.xml.rels",
     "<Relationships xmlns=\"" PACKAGE
     "/relationships\"><Relationship Id=\"styles\" Type=\"" RELATIONS
     "/styles\" Target=\"styles.xml\"/>",
     "</Relationships>"},
};

static void append_entry(buffer *out, size_t which, const char *name, size_t number) {
    if (which == LISTING_TYPES) {
        buffer_format(out,
                      "<Override PartName=\"/xl/worksheets/sheet%zu.xml\" ContentType=\"" MEDIA_TYPE
                      ".worksheet+xml\"/>",
                      number);
    } else if (which == LISTING_SHEETS) {
        buffer_format(out, "<sheet name=\"%s\" sheetId=\"%zu\" r:id=\"rId%zu\"/>", name, number,
                      number);
    } else {
        buffer_format(out,
                      "<Relationship Id=\"rId%zu\" Type=\"" RELATIONS
                      "/worksheet\" Target=\"worksheets/sheet%zu.xml\"/>",
                      number, number);
    }
}

static bool add_parts(zip_t *archive, const table_set *set) {
    buffer part = {0};
    bool added = true;
    for (size_t i = 0; i < LISTINGS; i++) {
        buffer_append_text(&part, listings[i].start);
        for (size_t j = 0; j < set->count; j++) {
            append_entry(&part, i, set->tables[j].name, j + 1);
        }
        buffer_append_text(&part, listings[i].end);
        added = added && add_part(archive, listings[i].name, &part);
    }
    for (size_t i = 0; i < COUNT_OF(fixed_parts); i++) {
        buffer_append_text(&part, fixed_parts[i][1]);
        added = added && add_part(archive, fixed_parts[i][0], &part);
    }

    for (size_t i = 0; i < set->count; i++) {
        char *name = memory_format("xl/worksheets/sheet%zu.xml", i + 1);
        write_sheet(&part, &set->tables[i]);
        added = added && add_part(archive, name, &part);
        free(name);
    }
    buffer_free(&part);
    return added;
}

bool sheets_save_workbook(const char *path, const table_set *set, failure *why) {
    zip_t *archive = zip_open(path, ZIP_CREATE | ZIP_EXCL, NULL);
    if (archive == NULL) {
        return failure_set(why, "cannot create %s", path);
    }
    if (add_parts(archive, set) && zip_close(archive) == 0) {
        return true;
    }

    failure_set(why, "cannot write %s: %s", path, zip_strerror(archive));
    zip_discard(archive);
    return false;
}
