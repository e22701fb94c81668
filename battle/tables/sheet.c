#include "battle/tables/sheet.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

#include "base/text.h"
#include "battle/tables/spelling.h"

enum {
    FIRST_CAPACITY = 64,
};

// As they reach a CSV file, where nothing else tells them from text.
static const char *const spreadsheet_errors[] = {
    "#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!", "#SPILL!", "#ERROR!",
};

typedef struct reading {
    loader *load;
    const sheet *grid;
    const sheet_row *header;
    bool has_markers; // Column A is Luban's.
    uint32_t id_column;
    table_cell headings[TABLE_COLUMNS_MAX + 1]; // By column. `key` is NULL where there is none.
} reading;

static void *make_room(void *items, size_t count, size_t *capacity, size_t size) {
    if (count < *capacity) {
        return items;
    }
    *capacity = count > 0 ? count * 2 : FIRST_CAPACITY;
    return memory_resize(items, *capacity, size);
}

void sheet_add(sheet *grid, uint32_t row, sheet_cell cell) {
    if (grid->row_count == 0 || grid->rows[grid->row_count - 1].number != row) {
        grid->rows = make_room(grid->rows, grid->row_count, &grid->row_capacity, sizeof(sheet_row));
        grid->rows[grid->row_count++] = (sheet_row){.first = grid->cell_count, .number = row};
    }

    grid->cells = make_room(grid->cells, grid->cell_count, &grid->cell_capacity, sizeof cell);
    grid->cells[grid->cell_count++] = cell;
    grid->rows[grid->row_count - 1].count++;
}

static int compare_row(const void *number, const void *row) {
    uint32_t wanted = *(const uint32_t *)number;
    uint32_t found = ((const sheet_row *)row)->number;
    return (wanted > found) - (wanted < found);
}

static int compare_column(const void *number, const void *cell) {
    uint32_t wanted = *(const uint32_t *)number;
    uint32_t found = ((const sheet_cell *)cell)->column;
    return (wanted > found) - (wanted < found);
}

static sheet_cell *cell_in(const sheet *grid, const sheet_row *row, uint32_t column) {
    return bsearch(&column, &grid->cells[row->first], row->count, sizeof(sheet_cell),
                   compare_column);
}

sheet_cell *sheet_find(const sheet *grid, uint32_t row, uint32_t column) {
    const sheet_row *found =
        grid->row_count > 0 ? bsearch(&row, grid->rows, grid->row_count, sizeof *found, compare_row)
                            : NULL;
    return found != NULL ? cell_in(grid, found, column) : NULL;
}

void sheet_free(sheet *grid) {
    free(grid->rows);
    free(grid->cells);
    *grid = (sheet){0};
}

// What column A holds.
static const char *marker_of(const sheet *grid, const sheet_row *row) {
    const sheet_cell *first = &grid->cells[row->first];
    return first->column == 1 ? first->text : "";
}

static bool is_marker(const char *text) {
    return text[0] == '#' && text[1] == '#';
}

static bool is_error_value(const char *text) {
    for (size_t i = 0; text[0] == '#' && i < COUNT_OF(spreadsheet_errors); i++) {
        if (text_equal(text, spreadsheet_errors[i])) {
            return true;
        }
    }
    return strncmp(text, "Err:5", strlen("Err:5")) == 0 && strlen(text) == strlen("Err:502");
}

static bool is_word(const char *text, const char *also) {
    for (; *text != '\0'; text++) {
        if (!spelling_is_letter(*text) && !spelling_is_digit(*text) && !strchr(also, *text)) {
            return false;
        }
    }
    return true;
}

// Returns 0 for a row without `id`. Else it counts what could be headings, which tells the header
// from a row of captions above it that also says "ID".
static size_t header_score(const sheet *grid, const sheet_row *row) {
    bool has_id = false;
    size_t score = 0;
    buffer name = {0};
    for (size_t i = 0; i < row->count; i++) {
        name.length = 0;
        spelling_append_name(&name, slice_of(grid->cells[row->first + i].text));
        const char *text = buffer_text(&name);
        has_id = has_id || text_equal(text, "id");
        score += text[0] == '#' || is_word(text, "_") ? 1 : 0;
    }
    buffer_free(&name);
    return has_id ? score : 0;
}

const sheet_row *sheet_header(const sheet *grid) {
    const sheet_row *best = NULL;
    size_t best_score = 0;
    for (size_t i = 0; i < grid->row_count && i < TABLE_HEADER_ROW_MAX; i++) {
        const sheet_row *row = &grid->rows[i];
        const char *marker = marker_of(grid, row);
        if (strcasecmp(marker, "##var") == 0) {
            return row;
        }

        size_t score = strncmp(marker, "# ", 2) == 0 ? 0 : header_score(grid, row);
        if (score > best_score) {
            best = row;
            best_score = score;
        }
    }
    return best;
}

static table_origin origin_of(const reading *read, const sheet_row *row, uint32_t column) {
    table_origin origin = read->grid->origin;
    origin.row = row->number;
    origin.column_number = column;
    if (column != 0) {
        origin.header_row = read->header->number;
        origin.column = column <= TABLE_COLUMNS_MAX ? read->headings[column].key : NULL;
    }
    return origin;
}

static bool read_header(reading *read) {
    const sheet_row *header = read->header;
    table_problems *problems = read->load->problems;
    const sheet_cell *cells = &read->grid->cells[header->first];
    if (cells[header->count - 1].column > TABLE_COLUMNS_MAX) {
        table_error(problems, origin_of(read, header, 0),
                    "there are more columns than the limit of %d", TABLE_COLUMNS_MAX);
        return false;
    }

    table_cell *named = memory_new(header->count, sizeof *named);
    size_t count = 0;
    for (size_t i = 0; i < header->count; i++) {
        table_cell *heading = &read->headings[cells[i].column];
        heading->key = cells[i].text;
        heading->name = loader_name(&read->load->set->pool, heading->key);
        heading->decimal_mark = read->grid->decimal_mark;
        heading->origin = origin_of(read, header, cells[i].column);

        if (is_error_value(heading->key)) {
            table_error(problems, heading->origin, "the heading is a spreadsheet error");
        } else if (heading->name[0] != '#') {
            named[count++] = *heading;
        }
        read->id_column = text_equal(heading->name, "id") ? cells[i].column : read->id_column;
    }

    bool distinct = loader_check_names(named, count, problems);
    free(named);
    return distinct;
}

static bool is_rule(const sheet *grid, const sheet_row *row) {
    for (size_t i = 0; i < row->count; i++) {
        const char *text = grid->cells[row->first + i].text;
        if (text[strspn(text, "-=_")] != '\0') {
            return false;
        }
    }
    return true;
}

// A single `#` in another column than `id` may begin real text, such as the name "#1 fan".
static bool is_comment(const reading *read, const sheet_row *row) {
    const char *marker = marker_of(read->grid, row);
    const sheet_cell *id = cell_in(read->grid, row, read->id_column);
    if (is_marker(marker) || is_rule(read->grid, row)) {
        return true;
    }

    const char *first = id != NULL ? id->text : marker;
    return first[0] == '#' && !is_error_value(first);
}

// Sorting a sheet together with its header leaves rows above it.
static void check_title(const reading *read, const sheet_row *row) {
    const sheet_cell *id = cell_in(read->grid, row, read->id_column);
    if (row->count > 1 && id != NULL && is_word(id->text, "_-.") &&
        strcasecmp(id->text, "id") != 0 && !is_comment(read, row)) {
        table_warning(read->load->problems, origin_of(read, row, 0),
                      "this row is not read, as the header is below it, in row %" PRIu32
                      "; move it down, or start it with ##",
                      read->header->number);
    }
}

static void check_marker(const reading *read, const sheet_row *row) {
    const char *marker = marker_of(read->grid, row);
    table_origin origin = origin_of(read, row, 0);
    if (strcasecmp(marker, "##var") == 0 && row->count > 1) {
        table_error(read->load->problems, origin,
                    "a second ##var row is not supported; give each column one heading");
    } else if (marker[0] != '\0' && !is_marker(marker)) {
        table_error(read->load->problems, origin,
                    "column A is for markers that start with ##, not \"%s\"; data starts in "
                    "column B",
                    marker);
    }
}

// Returns whether the cell belongs in its row.
static bool read_cell(const reading *read, const sheet_row *row, const sheet_cell *source,
                      table_cell *cell) {
    table_problems *problems = read->load->problems;
    table_origin origin = origin_of(read, row, source->column);
    if (origin.column == NULL) {
        table_error(problems, origin,
                    "\"%s\" has no heading above it; name the column (with # to ignore it)%s",
                    source->text,
                    row->fields > 0 ? ", or put quotes round a cell that holds the separator" : "");
        return false;
    }

    *cell = read->headings[source->column];
    cell->text = source->text;
    cell->origin = origin;
    if (cell->name[0] == '#') {
        return false;
    }
    if (source->fault == NULL && !is_error_value(source->text)) {
        return true;
    }

    if (text_equal(cell->name, "note")) {
        return false;
    }
    if (source->fault != NULL) {
        table_error(problems, origin, "%s", source->fault);
    } else {
        table_error(problems, origin, "the cell holds the spreadsheet error %s", source->text);
    }
    return false;
}

static table_cell read_row(const reading *read, const sheet_row *row) {
    table_cell *cells = arena_new(&read->load->set->pool, row->count, sizeof *cells);
    table_cell result = {
        .kind = TABLE_CELL_OBJECT, .text = "", .items = cells, .origin = origin_of(read, row, 0)};

    for (size_t i = 0; i < row->count; i++) {
        const sheet_cell *source = &read->grid->cells[row->first + i];
        result.count += read_cell(read, row, source, &cells[result.count]) ? 1 : 0;
    }
    return result;
}

// A program writes every row as wide as the header. Among those, an odd one was cut short or has
// a stray separator, which shifts its cells into the wrong columns.
static bool rows_are_even(const reading *read) {
    const sheet_row *end = read->grid->rows + read->grid->row_count;
    ptrdiff_t even = 0;
    for (const sheet_row *row = read->header + 1; row < end; row++) {
        even += row->fields == read->header->fields ? 1 : 0;
    }
    return 2 * even >= end - read->header - 1;
}

// Sums under a table look like one more row, with their caption as its id.
static void check_last_row(const reading *read, const table_cell *row) {
    static const char *const captions[] = {"total", "totals", "sum", "average",
                                           "合计",  "总计",   "平均"};
    const table_cell *id = table_cell_find(row, "id");
    for (size_t i = 0; id != NULL && i < COUNT_OF(captions); i++) {
        if (strcasecmp(id->text, captions[i]) == 0) {
            table_warning(read->load->problems, id->origin,
                          "\"%s\" is read as a row of the table; if it only sums up the others, "
                          "write \"#%s\"",
                          id->text, id->text);
        }
    }
}

static void read_rows(const reading *read, table *target) {
    const sheet *grid = read->grid;
    bool even = rows_are_even(read);
    size_t earlier = target->count;
    for (const sheet_row *row = grid->rows; row < read->header; row++) {
        check_title(read, row);
    }

    for (const sheet_row *row = read->header + 1; row < grid->rows + grid->row_count; row++) {
        if (read->has_markers) {
            check_marker(read, row);
        }
        if (is_comment(read, row)) {
            continue;
        }

        table_cell result = read_row(read, row);
        if (even && row->fields != read->header->fields) {
            table_warning(read->load->problems, result.origin,
                          "the row has %" PRIu32 " cells and the header %" PRIu32
                          "; check that each is in its column",
                          row->fields, read->header->fields);
        }
        if (result.count > 0 && !loader_add_row(read->load, target, result)) {
            return;
        }
    }
    if (target->count > earlier) {
        check_last_row(read, &target->rows[target->count - 1]);
    }
}

void sheet_read(loader *load, const sheet *grid, const char *table_name) {
    if (grid->row_count > 0 && strcasestr(marker_of(grid, grid->rows), "##column") != NULL) {
        table_error(load->problems, grid->origin,
                    "tables that run sideways (##column) are not supported; give each entry a row");
        return;
    }

    const sheet_row *header = sheet_header(grid);
    if (header == NULL) {
        table_error(load->problems, grid->origin,
                    "there is no header: none of the first %d rows has a cell that says \"id\"",
                    TABLE_HEADER_ROW_MAX);
        return;
    }

    reading *read = memory_new(1, sizeof *read);
    read->load = load;
    read->grid = grid;
    read->header = header;
    read->has_markers = is_marker(marker_of(grid, header));

    table *target = read_header(read) ? loader_table(load, table_name, grid->origin) : NULL;
    if (target != NULL) {
        read_rows(read, target);
    }
    free(read);
}
