// The private PostgreSQL of tests/cluster/with_postgres.sh.
#pragma once

#include <stdint.h>

// Empties the database and returns its URL; or NULL, if the tests are not running under that
// script.
const char *database_prepare(void);

// The first column of the last statement's first row, or 0.
int64_t database_query(const char *statements);

// Runs pg_ctl and waits for it: "stop" is a crash, with no checkpoint; "start" recovers.
void database_control(const char *action);

// For a test of a database that has never been used, and after one that has damaged the schema.
void database_drop_schema(void);
