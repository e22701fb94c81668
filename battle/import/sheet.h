// A grid of cells, from CSV or a workbook, and how rows are found in it: the header, titles,
// comments and Luban's markers. Private to the table reader.
#pragma once

#include "battle/import/loader.h"

typedef struct sheet_cell {
    const char *text;
    const char *fault;     // Why it cannot be used; told only if it lies in the table.
    uint32_t column;       // From 1.
    bool is_stored_number; // Of a workbook, and so not open to two readings.
    bool is_grouped;       // See table_cell.
} sheet_cell;

typedef struct sheet_row {
    size_t first; // In the sheet's cells.
    size_t count;
    uint32_t number;
    uint32_t width; // In CSV, how many cells it has, with the empty ones. Else 0.
} sheet_row;

// Holds only the rows and cells that are not empty, in order.
typedef struct sheet {
    table_origin origin;
    char separator; // Of CSV. Else 0.
    sheet_row *rows;
    size_t row_count;
    size_t row_capacity;
    sheet_cell *cells;
    size_t cell_count;
    size_t cell_capacity;
} sheet;

// Where the table lies in a sheet.
typedef struct sheet_layout {
    const sheet *grid;
    const sheet_row *header;
    const sheet_row *end; // Past the last row.
    uint32_t id_column;   // 0 if there is none.
    uint32_t name_column; // The same.
    bool is_even;         // Most rows of the CSV file have as many cells as the header.
} sheet_layout;

// These return "" for a row without one.
const char *sheet_id(const sheet_layout *layout, const sheet_row *row);
const char *sheet_name(const sheet_layout *layout, const sheet_row *row);

// Whether the row is neither a comment, a ruled line nor a copy of the header.
bool sheet_holds_data(const sheet_layout *layout, const sheet_row *row);

// Cells must come by row and then by column.
void sheet_add(sheet *grid, uint32_t row, sheet_cell cell);

sheet_cell *sheet_find(const sheet *grid, uint32_t row, uint32_t column);

// The row that names the columns, or NULL.
const sheet_row *sheet_header(const sheet *grid);

// Adds the rows below the header to a table, or reports that there is no header.
void sheet_read(loader *load, const sheet *grid, const char *table_name);

void sheet_free(sheet *grid);
