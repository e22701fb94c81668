#include "battle/import/loader.h"

#include "base/text.h"
#include "battle/cells/patterns.h"
#include "battle/cells/spelling.h"

enum {
    FIRST_ROWS = 16,
};

bool loader_count_cell(loader *load, table_origin origin, size_t text_bytes) {
    load->cells++;
    load->text_bytes += text_bytes;
    if (!load->full && (load->cells > TABLE_CELLS_MAX || load->text_bytes > TABLE_TEXT_BYTES_MAX)) {
        load->full = true;
        table_error(load->problems, origin,
                    "the tables together hold more than the limit of %d cells or %d MiB of text",
                    TABLE_CELLS_MAX, TABLE_TEXT_BYTES_MAX >> 20);
    }
    return !load->full;
}

const char *loader_text(loader *load, table_origin origin, slice text) {
    size_t untrimmed = text.length;
    if (untrimmed == 0 || !loader_count_cell(load, origin, untrimmed)) {
        return NULL;
    }
    if (untrimmed > TABLE_CELL_BYTES_MAX) {
        table_error(load->problems, origin, "the cell is longer than the limit of %d bytes",
                    TABLE_CELL_BYTES_MAX);
        return NULL;
    }

    text = spelling_trim(text);
    if (text.length == 0) {
        return NULL;
    }

    char *copy = arena_new(&load->set->pool, text.length + 1, 1);
    size_t length = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] != '\n' || text.data[i - 1] != '\r') {
            copy[length++] = (char)(text.data[i] == '\r' ? '\n' : text.data[i]);
        }
    }
    return spelling_compose(&load->set->pool, copy);
}

bool loader_check_text(loader *load, const table_cell *cell) {
    if (!pattern_is_error_value(cell->text)) {
        return true;
    }
    if (cell->name == NULL || !text_equal(cell->name, "note")) {
        table_error(
            load->problems, cell->origin,
            "the cell holds the spreadsheet error %s; mend its formula or type the value (if "
            "it is your own text, put a space after the #)",
            cell->text);
    }
    return false;
}

const char *loader_table_name(arena *pool, const char *title) {
    return spelling_name(pool, arena_copy(pool, title, strcspn(title, ".")));
}

bool loader_is_table(const loader *load, const char *name) {
    return load->options.is_table == NULL || load->options.is_table(name);
}

table *loader_table(loader *load, const char *name, table_origin origin) {
    table_set *set = load->set;
    const table *found = tables_find(set, name);
    if (found != NULL) {
        return &set->tables[found - set->tables];
    }
    if (set->count == TABLE_SHEETS_MAX) {
        table_error(load->problems, origin, "there are more tables than the limit of %d",
                    TABLE_SHEETS_MAX);
        return NULL;
    }

    set->tables = memory_resize(set->tables, set->count + 1, sizeof *set->tables);
    set->tables[set->count] = (table){.name = name, .origin = origin};
    return &set->tables[set->count++];
}

bool loader_add_row(loader *load, table *target, table_cell row) {
    if (target->count == TABLE_ROWS_MAX) {
        table_error(load->problems, row.origin, "\"%s\" has more rows than the limit of %d",
                    target->name, TABLE_ROWS_MAX);
        return false;
    }

    if (target->count == target->capacity) {
        target->capacity = target->capacity > 0 ? target->capacity * 2 : FIRST_ROWS;
        target->rows = memory_resize(target->rows, target->capacity, sizeof *target->rows);
    }
    target->rows[target->count++] = row;
    return true;
}
