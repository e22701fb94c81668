// The parts of a workbook that its sheets share. Private to the table reader.
#pragma once

#include "battle/tables/package.h"
#include "battle/tables/sheet.h"

// How a cell's style shows a number.
typedef enum number_look {
    NUMBER_PLAIN,
    NUMBER_PERCENT,
    NUMBER_DATE,
} number_look;

typedef struct workbook {
    package file;
    buffer looks;         // A number_look for each style, a byte each.
    buffer strings;       // The shared strings, each with its NUL.
    buffer string_starts; // A size_t for each.
} workbook;

// These report their failures.
MUST_USE bool workbook_read_styles(workbook *book, const char *part);
MUST_USE bool workbook_read_strings(workbook *book, const char *part);
MUST_USE bool workbook_read_sheet(workbook *book, const char *part, sheet *grid);
