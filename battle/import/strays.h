// Finds the rows of a sheet that look like data and are not, and those that are data and would be
// lost. Private to the table reader.
#pragma once

#include "battle/import/sheet.h"

// Checks the rows that are not read: those above the header, and comments.
void strays_check_unread(const sheet_layout *layout, table_problems *problems);

// Returns false, having said why, for a row below the header that must not be taken as it is.
MUST_USE bool strays_check_row(const sheet_layout *layout, const sheet_row *row,
                               table_problems *problems);
