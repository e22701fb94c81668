// Reads designers' JSON, CSV and .xlsx files into rows of cells that mean the same whatever the
// format. It knows no columns but `id` and `note`, does no I/O, and is safe on any thread.
#pragma once

#include <cjson/cJSON.h>
#include <stdbool.h>

#include "base/file_set.h"
#include "battle/import/problems.h"

enum {
    TABLE_FILE_BYTES_MAX = 16 << 20,
    TABLE_SHEETS_MAX = 256, // In a workbook; also tables in a set.
    TABLE_ROWS_MAX = 60000,
    TABLE_COLUMNS_MAX = 1024,
    TABLE_CELL_BYTES_MAX = 32768,
    TABLE_HEADER_ROW_MAX = 50, // Among the rows that hold something.

    // In all files together.
    TABLE_UNPACKED_BYTES_MAX = 128 << 20, // Of the parts that are read from workbooks.
    TABLE_TEXT_BYTES_MAX = 64 << 20,
    TABLE_CELLS_MAX = 2000000, // That hold something.
};

typedef enum table_cell_kind {
    TABLE_CELL_TEXT,   // Also JSON's numbers, `true` and `false`.
    TABLE_CELL_LIST,   // A JSON array.
    TABLE_CELL_OBJECT, // A row, or a JSON object: a map, or a row in place of its id.
} table_cell_kind;

// What a file shows about its numbers, which decides the few that can be read in two ways.
typedef enum table_decimal_mark {
    TABLE_DECIMAL_UNKNOWN,  // 1.875 is 1.875, but 1.200 and 1,200 are refused.
    TABLE_DECIMAL_POINT,    // 1.200 is 1.2, and 1,200 is 1200.
    TABLE_DECIMAL_COMMA,    // 1.875 and 1.200 are refused, and 1,200 is 1.2.
    TABLE_DECIMAL_DOUBTFUL, // All three are refused.
} table_decimal_mark;

typedef struct table_cell {
    table_cell_kind kind;
    table_decimal_mark decimal_mark;
    bool is_grouped;  // A workbook's number that is shown as 100,200, and may have been typed as a
                      // list.
    const char *name; // In an object: the key in lower case, with `_` for spaces. Else NULL.
    const char *key;  // The same as it was written, which is what a map wants.
    const char *text; // Trimmed UTF-8; "" for a list or an object.

    // Of a list or an object. Empty cells, "" and null are left out, and so are the members whose
    // key begins with `#`. No two members have the same `key`.
    const struct table_cell *items;
    size_t count;

    table_origin origin;
} table_cell;

// The rows of every file and sheet of one name, each a TABLE_CELL_OBJECT.
typedef struct table {
    const char *name; // In lower case.
    table_origin origin;
    table_cell *rows;
    size_t count;
    size_t capacity;
} table;

// A zeroed set is empty. It owns all that it points to.
typedef struct table_set {
    table *tables;
    size_t count;
    arena pool;
} table_set;

typedef struct table_options {
    const char *encoding; // Of CSV files without a BOM, as iconv names it. NULL for UTF-8.

    // Lets the sheet "Sheet1" of skills.xlsx be `skills`, and a sheet of notes be passed over.
    // NULL takes every name for a table's.
    bool (*is_table)(const char *name);
} table_options;

// Whether tables_load reads a file of this name, which leaves out hidden files and lock files.
bool tables_reads_file(const char *name);

// These add to `set` what they can read, and report the rest. They return false after any error.
bool tables_load(table_set *set, file_set files, table_options options, table_problems *problems);

// Takes `{table: rows}`. Origins have `file`, the table as their sheet, and the row's position.
bool tables_load_object(table_set *set, const cJSON *object, const char *file,
                        table_problems *problems);

// Overwrites the comments and trailing commas of JSON text with spaces, which keeps every line and
// column where it is. Returns the number of commas that the text had outside strings and comments.
size_t tables_blank_json_comments(char *text);

const table *tables_find(const table_set *set, const char *name);
void tables_free(table_set *set);

// The member of a row or object with this `name`, or NULL.
const table_cell *table_cell_find(const table_cell *object, const char *name);

// Only its column's type tells whether `1,5` is a number or a list, so whoever knows the type reads
// the cell through one of these. Each takes a cell of any kind, allocates from `pool`, and returns
// NULL after reporting a cell of the wrong shape or one that can be read in two ways.

// For a number or a formula. Full-width characters become ASCII. A cell that is one number, however
// spelt (`1,5`, `1 200`, `1.5E+3`, `150 %`), becomes `-?DIGITS[.DIGITS][%]`.
const char *table_cell_formula(const table_cell *cell, arena *pool, table_problems *problems);

// Gives a TABLE_CELL_LIST. Text is parted at commas, semicolons, single bars and line breaks
// outside brackets and quotes. A lone object is a list of one.
const table_cell *table_cell_list(const table_cell *cell, arena *pool, table_problems *problems);

// For one id, tag or choice, which it spells as it would be in a list. Gives a cell that is no
// single word back as it is, and never NULL.
const table_cell *table_cell_word(const table_cell *cell, arena *pool);

// A list of numbers, where `0,5` may be one or two.
const table_cell *table_cell_numbers(const table_cell *cell, arena *pool, table_problems *problems);

// Gives a TABLE_CELL_OBJECT. Text is parted as a list is, into `key: value` or `key = value`.
const table_cell *table_cell_map(const table_cell *cell, arena *pool, table_problems *problems);
