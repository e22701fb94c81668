// Two SQL functions, by which SQLite keeps bulky JSON compressed: `packed(TEXT)` gives a BLOB, and
// `unpacked(BLOB)` the text again. Both give NULL for NULL, and so does the second for damage.
#pragma once

#include <sqlite3.h>

void sqlite_add_functions(sqlite3 *connection);
