// Brings a SQLite database up to the latest schema. Private to storage/.
#pragma once

#include <sqlite3.h>

#include "storage/schema/schema.h"

// Reads the schema's version, which is 0 for an empty database. Fails, with advice, if the file is
// damaged, another program's or a newer release's. Writes nothing.
MUST_USE bool migrations_inspect(sqlite3 *connection, int *version, failure *why);

// Applies those after `version`, in one transaction.
MUST_USE bool migrations_apply(sqlite3 *connection, int version, failure *why);
