// Loads files and shows the result as text that a test can compare.
#pragma once

#include <criterion/criterion.h>

#include "battle/import.h"

// A string literal, which may hold NULs.
#define BYTES(literal) ((slice){literal, sizeof(literal) - 1})

// Valid until the next load.
typedef struct loaded {
    bool valid;
    const table_set *set;

    // As in `skills: {id=a power=1.5} {id=b tags=[x y]}`. `power` is read as a formula.
    const char *rows;
    const char *problems;
} loaded;

// The tables are skills, statuses and game.
loaded load_files(file_set files, const char *encoding);
loaded load_bytes(const char *name, slice bytes);
loaded load_text(const char *name, const char *text);

// Fails unless these are the rows, and there is no problem at all.
void expect_rows(loaded result, const char *rows);

// Fails unless the load was refused, with `words` among its problems.
void expect_refusal(loaded result, const char *words);

// Fails unless these are the rows, with a warning that has `words`.
void expect_warning(loaded result, const char *rows, const char *words);
