// Recognises texts that a spreadsheet, or the layout of a sheet, leaves where data belongs.
#pragma once

#include <stdbool.h>

#include "base/buffer.h"

// `#REF!`, `#N/A` or `Err:502`, in any language.
bool pattern_is_error_value(const char *text);

// Finds a date in a formula, where it would pass for arithmetic. Returns an empty slice for none.
slice pattern_find_date(const char *formula);

// `1-Feb`, `Jan-26` or `1月2日`: what Excel makes of `1-2`, in the forms that are also valid ids.
bool pattern_is_short_date(const char *text);

// `int`, `string` or `list<int>`, as in a row that gives each column's type.
bool pattern_is_type_name(const char *text);

// `ID`, `编号` or `道具ID`, as in a row that explains each column.
bool pattern_is_id_caption(const char *text);

// `Name` or `道具名称`, in the same kind of row.
bool pattern_is_name_caption(const char *text);

// `Total` or `合计`, as in a row that sums up the others.
bool pattern_is_total_caption(const char *text);
