// Writes tables as a spreadsheet shows them. No row may be written in place of its id.
#pragma once

#include "base/failure.h"
#include "battle/import.h"

void sheets_write_csv(buffer *out, const table *rows);

// Makes a workbook with a sheet for each table. Fails if the file exists, and leaves none that is
// not whole.
MUST_USE bool sheets_save_workbook(const char *path, const table_set *set, failure *why);
