// Designers' tables as rows of cells that mean the same whatever file they came from: what
// battle/import.h gives and battle/compiler.h takes. Does no I/O, and is safe on any thread.
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"
#include "base/memory.h"

enum {
    TABLE_ROWS_MAX = 60000,
    TABLE_PROBLEMS_MAX = 1000, // Of each severity. Further ones are only counted.
};

// Any part may be absent: NULL or 0.
typedef struct table_origin {
    const char *file;
    const char *sheet;
    const char *column;     // Its heading, or its key in JSON.
    uint32_t row;           // As a spreadsheet numbers it; in a JSON file, the line.
    uint32_t column_number; // From 1, for column A.
    uint32_t header_row;    // Where the column's heading is.
} table_origin;

typedef enum table_severity {
    TABLE_ERROR,
    TABLE_WARNING,
} table_severity;

typedef struct table_problem {
    table_severity severity;
    table_origin origin;
    const char *message;
    bool may_follow; // An error that may be only the result of something that could not be read.
} table_problem;

// What is wrong with the tables, and where, so that all of it can be told at once. A zeroed list is
// empty. It copies all that it is given, and keeps a repeated problem once.
typedef struct table_problems {
    table_problem *entries; // Errors, those that may follow from them, and warnings; by place.
    size_t count;
    size_t errors; // These two also count what lies beyond TABLE_PROBLEMS_MAX.
    size_t warnings;
    size_t failures; // Errors with their repeats: it rises whenever something fails.
    bool rows_lost;  // While it is set, each new error is one that may follow.
    arena pool;
} table_problems;

PRINTF_LIKE(3)
void table_error(table_problems *problems, table_origin origin, const char *format, ...);
PRINTF_LIKE(3)
void table_warning(table_problems *problems, table_origin origin, const char *format, ...);
VPRINTF_LIKE(4)
void table_report(table_problems *problems, table_severity severity, table_origin origin,
                  const char *format, va_list arguments);

// The heading above a cell. Reported there, a fault of the whole column is told once.
table_origin table_origin_heading(table_origin origin);

// Appends `skills.csv:14` or `game.xlsx[skills]:14`.
void table_origin_append(buffer *out, table_origin origin);

// Appends the letters of a column as a spreadsheet shows them: A for 1.
void table_append_column_letters(buffer *out, uint32_t number);

// Appends a line for each, safe for a terminal:
//     skills.csv:14: column "power": unknown stat "atack" (did you mean "attack"?)
//     game.xlsx[statuses]:9: warning: nothing uses "slowed"
void table_problems_write_text(const table_problems *problems, buffer *out);

void table_problems_free(table_problems *problems);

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

const table *tables_find(const table_set *set, const char *name);
void tables_free(table_set *set);

// The member of a row or object with this `name`, or NULL.
const table_cell *table_cell_find(const table_cell *object, const char *name);

// Reports members that share a name, and returns whether there are none.
bool table_check_names(const table_cell *members, size_t count, table_problems *problems);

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
