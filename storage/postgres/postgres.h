// PostgreSQL behind sql.h. Private to storage/.
#pragma once

#include <sqlite3.h>

#include "storage/sql/driver.h"

// As storage_open. No message holds the URL, which may hold a password.
sql *postgres_open(storage_options options, failure *why);

// As storage_copy_to_postgres.
bool postgres_import(sqlite3 *source, const char *url, storage_table_callback *copied,
                     void *context, failure *why);
