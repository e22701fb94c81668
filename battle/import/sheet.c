#include "battle/import/sheet.h"

#include <stdlib.h>
#include <strings.h>

#include "base/text.h"
#include "battle/cells/patterns.h"
#include "battle/cells/spelling.h"
#include "battle/import/strays.h"

enum {
    FIRST_CAPACITY = 64,
};

typedef struct reading {
    loader *load;
    sheet_layout layout;
    bool has_markers; // Column A is Luban's.
    table_decimal_mark decimal_mark;
    bool is_padded[TABLE_COLUMNS_MAX + 1];      // By column: it holds a number such as 0.750.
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
    table_origin origin = read->layout.grid->origin;
    origin.row = row->number;
    origin.column_number = column;
    if (column != 0) {
        origin.header_row = read->layout.header->number;
        origin.column = column <= TABLE_COLUMNS_MAX ? read->headings[column].key : NULL;
    }
    return origin;
}

static bool read_header(reading *read) {
    const sheet_row *header = read->layout.header;
    table_problems *problems = read->load->problems;
    const sheet_cell *cells = &read->layout.grid->cells[header->first];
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
        heading->name = spelling_name(&read->load->set->pool, heading->key);
        heading->origin = origin_of(read, header, cells[i].column);

        if (pattern_is_error_value(heading->key)) {
            table_error(problems, heading->origin, "the heading is a spreadsheet error");
        } else if (heading->name[0] != '#') {
            named[count++] = *heading;
        }
        if (text_equal(heading->name, "id")) {
            read->layout.id_column = cells[i].column;
        } else if (text_equal(heading->name, "name")) {
            read->layout.name_column = cells[i].column;
        }
    }

    bool distinct = table_check_names(named, count, problems);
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

const char *sheet_id(const sheet_layout *layout, const sheet_row *row) {
    const sheet_cell *id = cell_in(layout->grid, row, layout->id_column);
    return id != NULL ? id->text : "";
}

const char *sheet_name(const sheet_layout *layout, const sheet_row *row) {
    const sheet_cell *name = cell_in(layout->grid, row, layout->name_column);
    return name != NULL ? name->text : "";
}

// As long sheets and joined files have it.
static bool repeats_header(const sheet_layout *layout, const sheet_row *row) {
    const sheet_cell *cells = &layout->grid->cells[row->first];
    const sheet_cell *headings = &layout->grid->cells[layout->header->first];
    bool same = row->count == layout->header->count;
    for (size_t i = 0; same && i < row->count; i++) {
        same = cells[i].column == headings[i].column &&
               strcasecmp(cells[i].text, headings[i].text) == 0;
    }
    return same;
}

// A single `#` in another column than `id` may begin real text, such as the name "#1 fan".
bool sheet_holds_data(const sheet_layout *layout, const sheet_row *row) {
    const char *marker = marker_of(layout->grid, row);
    if (is_marker(marker) || is_rule(layout->grid, row) || repeats_header(layout, row)) {
        return false;
    }

    const char *id = sheet_id(layout, row);
    const char *first = *id != '\0' ? id : marker;
    bool is_remark = row->count == 1 && layout->header->count > 1; // Such as #TODO!
    return first[0] != '#' || (pattern_is_error_value(first) && !is_remark);
}

static void check_marker(const reading *read, const sheet_row *row) {
    const char *marker = marker_of(read->layout.grid, row);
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

// How Luban's users, and exports from databases, write an empty cell.
static bool is_null(const char *text) {
    return text_equal(text, "null") || text_equal(text, "NULL");
}

// Decimal points elsewhere in the file do not explain the zeros of 1.200. Only a number format
// does, and that would pad the rest of the column too.
static table_decimal_mark mark_of(const reading *read, const sheet_cell *cell) {
    if (cell->is_stored_number) {
        return TABLE_DECIMAL_POINT;
    }
    bool is_unsettled = read->decimal_mark == TABLE_DECIMAL_POINT &&
                        !read->is_padded[cell->column] && strchr(cell->text, ',') == NULL;
    return is_unsettled ? TABLE_DECIMAL_UNKNOWN : read->decimal_mark;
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
                    row->width > 0 ? ", or put quotes round a cell that holds the separator" : "");
        return false;
    }

    *cell = read->headings[source->column];
    cell->text = source->text;
    cell->origin = origin;
    cell->decimal_mark = mark_of(read, source);
    cell->is_grouped = source->is_grouped;
    if (cell->name[0] == '#' || is_null(source->text)) {
        return false;
    }
    if (source->fault == NULL) {
        return loader_check_text(read->load, cell);
    }

    if (!text_equal(cell->name, "note")) {
        table_error(problems, origin, "%s", source->fault);
    }
    return false;
}

static table_cell read_row(const reading *read, const sheet_row *row) {
    table_cell *cells = arena_new(&read->load->set->pool, row->count, sizeof *cells);
    table_cell result = {
        .kind = TABLE_CELL_OBJECT, .text = "", .items = cells, .origin = origin_of(read, row, 0)};

    bool id_refused = false;
    for (size_t i = 0; i < row->count; i++) {
        const sheet_cell *source = &read->layout.grid->cells[row->first + i];
        size_t failures = read->load->problems->failures;
        result.count += read_cell(read, row, source, &cells[result.count]) ? 1 : 0;
        id_refused |=
            source->column == read->layout.id_column && read->load->problems->failures > failures;
    }
    result.count = id_refused ? 0 : result.count; // Or it would also be told that it has no id.
    return result;
}

// A program writes every row as wide as the header. Among those, an odd one was cut short or has
// a stray separator, which shifts its cells into the wrong columns.
static bool rows_are_even(const sheet_layout *layout) {
    size_t even = 0;
    size_t all = 0;
    for (const sheet_row *row = layout->header + 1; row < layout->end; row++) {
        if (sheet_holds_data(layout, row)) {
            even += row->width == layout->header->width ? 1 : 0;
            all++;
        }
    }
    return 2 * even >= all;
}

// What the cells that are one number show of how the sheet writes numbers.
typedef struct number_habits {
    bool decimal_points;
    bool decimal_commas;
    bool grouping_points;
} number_habits;

// Ids such as 1.1, and notes, show nothing.
static void note_habits(reading *read, const sheet_row *row, number_habits *habits) {
    for (size_t i = 0; i < row->count; i++) {
        const sheet_cell *cell = &read->layout.grid->cells[row->first + i];
        const char *name =
            cell->column <= TABLE_COLUMNS_MAX ? read->headings[cell->column].name : NULL;
        if (name != NULL && name[0] != '#' && !text_equal(name, "id") &&
            !text_equal(name, "note")) {
            table_decimal_mark shown = spelling_decimal_mark(slice_of(cell->text));
            habits->decimal_points |= shown == TABLE_DECIMAL_POINT;
            habits->decimal_commas |= shown == TABLE_DECIMAL_COMMA;
            habits->grouping_points |= spelling_groups_with_points(slice_of(cell->text));
            read->is_padded[cell->column] |= spelling_is_padded_fraction(slice_of(cell->text));
        }
    }
}

// Spreadsheets use semicolons where the comma is the decimal mark, so there a point is suspect. A
// cell such as `1,5` may be a list, so elsewhere it proves nothing. A workbook stores its numbers
// alike in every language, so they do not settle what its texts mean.
static table_decimal_mark find_decimal_mark(reading *read) {
    const sheet_layout *layout = &read->layout;
    number_habits habits = {0};
    for (const sheet_row *row = layout->header + 1; row < layout->end; row++) {
        if (sheet_holds_data(layout, row)) {
            note_habits(read, row, &habits);
        }
    }

    char separator = layout->grid->separator;
    bool only_points = separator != '\0' && habits.decimal_points && !habits.decimal_commas;
    bool only_commas = separator != '\0' && habits.decimal_commas && !habits.decimal_points;
    if (only_points && !habits.grouping_points) {
        return TABLE_DECIMAL_POINT;
    }
    if (only_commas && separator == ';') {
        return TABLE_DECIMAL_COMMA;
    }
    return only_commas || separator == ';' || habits.grouping_points ? TABLE_DECIMAL_DOUBTFUL
                                                                     : TABLE_DECIMAL_UNKNOWN;
}

static void read_rows(reading *read, table *target) {
    sheet_layout *layout = &read->layout;
    layout->is_even = rows_are_even(layout);
    read->decimal_mark = find_decimal_mark(read);
    strays_check_unread(layout, read->load->problems);

    for (const sheet_row *row = layout->header + 1; row < layout->end; row++) {
        if (read->has_markers) {
            check_marker(read, row);
        }
        if (!sheet_holds_data(layout, row) ||
            !strays_check_row(layout, row, read->load->problems)) {
            continue;
        }

        table_cell result = read_row(read, row);
        if (result.count > 0 && !loader_add_row(read->load, target, result)) {
            return;
        }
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
    read->layout =
        (sheet_layout){.grid = grid, .header = header, .end = grid->rows + grid->row_count};
    read->has_markers = is_marker(marker_of(grid, header));

    table *target = read_header(read) ? loader_table(load, table_name, grid->origin) : NULL;
    if (target != NULL) {
        read_rows(read, target);
    }
    free(read);
}
