// PostgreSQL behind sql.h. Private to storage/.
#pragma once

#include <sqlite3.h>

#include "storage/driver.h"
#include "storage/storage.h"

// As storage_open. No message holds the URL, which may hold a password.
sql *postgres_open(storage_options options, failure *why);

int64_t postgres_node(const sql *db);
bool postgres_is_away(const sql *db);
int64_t postgres_silence_ms(const sql *db);
void postgres_lose_patience(sql *db);

// As storage_copy_to_postgres.
bool postgres_import(sqlite3 *source, const char *url, storage_table_callback *copied,
                     void *context, failure *why);
