// The parts of a workbook that its sheets share. Private to the table reader.
#pragma once

#include "battle/import/package.h"
#include "battle/import/sheet.h"

// How a cell's style shows a number.
typedef enum number_look {
    NUMBER_PLAIN,
    NUMBER_PERCENT,
    NUMBER_WITH_PERCENT_SIGN, // The sign is only text, so 15 shows as 15%.
    NUMBER_DATE,
} number_look;

typedef struct number_format {
    number_look look;
    bool groups;    // It shows thousands separators.
    uint8_t digits; // It pads with zeros to this many before the point.
} number_format;

// How far the values that are saved with a workbook's formulas can be trusted.
typedef enum formula_values {
    FORMULAS_CALCULATED,
    FORMULAS_SCRIPTED, // They are to be calculated on opening; meanwhile 0 stands in for a missing
                       // one.
    FORMULAS_STALE,    // It was saved without calculating.
} formula_values;

typedef struct workbook {
    package file;
    formula_values formulas;
    buffer formats;       // A number_format for each style.
    buffer strings;       // The shared strings, each with its NUL.
    buffer string_starts; // A size_t for each.
} workbook;

// These report their failures.
MUST_USE bool workbook_read_styles(workbook *book, const char *part);
MUST_USE bool workbook_read_strings(workbook *book, const char *part);
MUST_USE bool workbook_read_sheet(workbook *book, const char *part, sheet *grid);

number_format workbook_format(const workbook *book, uint32_t style);
