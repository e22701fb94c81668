// Lets a test's SQL read and change stored events, through `unpacked(BLOB)` and `packed(TEXT)`.
#pragma once

#include <sqlite3.h>

// It may be called again for the same connection.
void sql_functions_add(sqlite3 *connection);
