#include "workbench/answers/edition.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

#include "base/json_write.h"
#include "base/text.h"
#include "content/content.h"
#include "workbench/describe/describe.h"

typedef struct edition_row {
    const char *table;
    const char *id;
    const char *members; // As JSON, without braces.
} edition_row;

static int compare_rows(const void *left, const void *right) {
    const edition_row *first = left;
    const edition_row *second = right;
    int order = strcmp(first->table, second->table);
    return order != 0 ? order : strcmp(first->id, second->id);
}

// A row that is written in place has a line of its own in a tree, so it is only hinted at here.
static void append_text(buffer *out, const table_cell *cell) {
    buffer_append_text(out, cell->kind == TABLE_CELL_OBJECT ? "{…}" : cell->text);
    for (size_t i = 0; cell->kind == TABLE_CELL_LIST && i < cell->count; i++) {
        buffer_append_text(out, i > 0 ? ", " : "");
        append_text(out, &cell->items[i]);
    }
}

static void write_cell(buffer *out, const char *map, const table_cell *cell) {
    buffer text = {0};
    json_object(out, NULL);
    buffer_format(&text, "%s%s%s", map, map[0] != '\0' ? "." : "", cell->name);
    json_slice(out, "column", buffer_slice(&text));

    if (cell->origin.column_number != 0) {
        text.length = 0;
        table_append_column_letters(&text, cell->origin.column_number);
        buffer_format(&text, "%" PRIu32, cell->origin.row);
        json_slice(out, "cell", buffer_slice(&text));
    }

    text.length = 0;
    append_text(&text, cell);
    json_string(out, "text", buffer_text(&text));
    json_object_end(out);
    buffer_free(&text);
}

static void keep_row(void *user, const char *table_name, const char *id,
                     const table_cell *written) {
    edition *self = user;
    buffer out = {0};
    json_optional(&out, "file", written->origin.file);
    json_optional(&out, "sheet", written->origin.sheet);
    json_integer(&out, "row", written->origin.row);

    json_array(&out, "cells");
    for (size_t i = 0; i < written->count; i++) {
        const table_cell *cell = &written->items[i];
        if (cell->kind != TABLE_CELL_OBJECT) {
            write_cell(&out, "", cell);
        }
        for (size_t j = 0; cell->kind == TABLE_CELL_OBJECT && j < cell->count; j++) {
            write_cell(&out, cell->name, &cell->items[j]);
        }
    }
    json_array_end(&out);

    edition_row row = {table_name, arena_string(&self->pool, id),
                       arena_copy(&self->pool, out.data, out.length)};
    buffer_append(&self->rows, &row, sizeof row);
    self->row_count++;
    buffer_free(&out);
}

// How much of the name comes before its extension, or 0 if it is no workbook's.
static size_t workbook_stem(const char *name) {
    const char *extension = strrchr(name, '.');
    return extension != NULL && strncasecmp(extension, ".xls", strlen(".xls")) == 0
               ? (size_t)(extension - name)
               : 0;
}

// The place of the file that a dropped one stands for, or SIZE_MAX. Mail and browsers rename a
// workbook, as to "tables (1).xlsx", so the longest name that is part of its own will do.
static size_t find_original(file_set folder, const char *name) {
    size_t found = SIZE_MAX;
    size_t longest = 0;
    for (size_t i = 0; i < folder.count; i++) {
        const char *own = folder.files[i].name;
        size_t stem = workbook_stem(own);
        if (text_equal(own, name)) {
            return i;
        }
        if (stem > longest && memmem(name, workbook_stem(name), own, stem) != NULL) {
            found = i;
            longest = stem;
        }
    }
    return found;
}

static bool read_files(edition *self, file_set dropped, failure *why) {
    file_set found;
    if (!content_read_folder(self->source.path, &self->pool, &found, why)) {
        return false;
    }

    file_entry *files = arena_new(&self->pool, found.count + dropped.count, sizeof *files);
    memcpy(files, found.files, found.count * sizeof *files);
    self->files = (file_set){files, found.count};
    for (size_t i = 0; i < dropped.count; i++) {
        const file_entry *file = &dropped.files[i];
        size_t original = find_original(found, file->name);
        size_t at = original != SIZE_MAX ? original : self->files.count++;
        files[at] = (file_entry){arena_string(&self->pool, file->name),
                                 arena_copy(&self->pool, file->data, file->length), file->length};
    }

    size_t bytes = 0;
    for (size_t i = 0; i < self->files.count; i++) {
        bytes += files[i].length;
    }
    return (self->files.count <= CONTENT_FILES_MAX && bytes <= CONTENT_BYTES_MAX) ||
           failure_set(why,
                       "with the dropped files, the tables pass the limit of %d files or %d MiB",
                       CONTENT_FILES_MAX, CONTENT_BYTES_MAX >> 20);
}

edition *edition_read(content_source source, file_set dropped) {
    edition *self = memory_new(1, sizeof *self);
    source.files = &self->files;
    self->source = source;
    failure why;
    if (!read_files(self, dropped, &why)) {
        table_error(&self->problems, (table_origin){0}, "%s", why.message);
        return self;
    }

    source.listener = &(compiler_row_listener){keep_row, self};
    self->pack = content_build(source, NULL, &self->problems);
    if (self->row_count > 0) {
        qsort(self->rows.data, self->row_count, sizeof(edition_row), compare_rows);
    }
    if (self->pack != NULL) {
        table_problems repeated = {0};
        self->described = content_build(self->source, DESCRIBE_ROWS, &repeated);
        table_problems_free(&repeated);
    }
    return self;
}

void edition_free(edition *self) {
    compiler_pack_free(self->pack);
    compiler_pack_free(self->described);
    table_problems_free(&self->problems);
    buffer_free(&self->rows);
    arena_free(&self->pool);
    free(self);
}

void edition_write_row(const edition *self, buffer *out, const char *table_name, const char *id) {
    edition_row wanted = {.table = table_name, .id = id};
    const edition_row *row =
        self->row_count > 0
            ? bsearch(&wanted, self->rows.data, self->row_count, sizeof wanted, compare_rows)
            : NULL;
    if (row != NULL) {
        json_raw(out, NULL, slice_of(row->members));
    }
}
