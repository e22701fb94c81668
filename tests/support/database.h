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

// The same for another server of tests/cluster/control.sh, which also knows "promote".
void database_control_other(const char *action, const char *name);

// Makes a "clone", "standby" or "pooler" of the server at this port, and returns its own.
int database_make(const char *kind, const char *name, int source_port);

// The database that the functions above ask from now on, and its port.
void database_choose(const char *url);
int database_port(void);

// For a test of a database that has never been used, and after one that has damaged the schema.
void database_drop_schema(void);
