// Lets a test's SQL read and change stored events. EVENTS_OF_STEP is the full view's JSON for a row
// of `steps`, and `as_released(TEXT)` gives such JSON as release 1.0.0 stored it.
#pragma once

#include <sqlite3.h>

#define EVENTS_OF_STEP                                                                             \
    "events_of(events, (SELECT CAST(group_concat(bytes, '') AS BLOB) FROM definitions "            \
    "WHERE dictionary = steps.dictionary))"

void sql_functions_add(sqlite3 *connection);
