// What is wrong with a designer's tables, and where, so that all of it can be told at once.
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"
#include "base/memory.h"

enum {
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

// A zeroed list is empty. It copies all that it is given, and keeps a repeated problem once.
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

// Appends a line for each, safe for a terminal:
//     skills.csv:14: column "power": unknown stat "atack" (did you mean "attack"?)
//     game.xlsx[statuses]:9: warning: nothing uses "slowed"
void table_problems_write_text(const table_problems *problems, buffer *out);

// Writes them as an array of {severity, file, sheet, row, column, cell, message}.
void table_problems_write_json(const table_problems *problems, buffer *out, const char *key);

void table_problems_free(table_problems *problems);
