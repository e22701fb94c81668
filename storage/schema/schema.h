// The schema's numbered migrations. Once released they never change. Private to storage/.
//
// Migration N is the files schema/N_*.sql, which both databases share, and then the files
// schema/sqlite/N_*.sql or schema/postgres/N_*.sql. Shared files are written for SQLite; for
// PostgreSQL their type names are replaced and their table options dropped.
#pragma once

#include "base/buffer.h"
#include "base/failure.h"

typedef enum schema_dialect {
    SCHEMA_SQLITE,
    SCHEMA_POSTGRES,
} schema_dialect;

int schema_latest(void);

// Both fail with advice: if a newer release wrote this version; if any but this release did.
MUST_USE bool schema_check_known(int version, failure *why);
MUST_USE bool schema_check_latest(int version, failure *why);

// Appends the statements of every migration after `version`.
void schema_write_migrations(buffer *script, schema_dialect dialect, int version);
