// The statements of sql.h on one connection in libpq's pipeline mode. Writes are sent without
// waiting, so a batch that only writes usually costs one round trip, commit included.
#pragma once

#include <libpq-fe.h>

#include "storage/postgres/silence.h"
#include "storage/sql/driver.h"

typedef struct pipeline {
    sql db;
    PGconn *connection; // Or NULL.
    struct pipeline_statement *statements;
    size_t unread; // Commands whose results have not been read.
    silence rules;
    _Atomic int64_t heard_ms; // Set to the time whenever the server shows life.

    // After a failure: whether the connection or another node's locks were at fault, not the batch.
    bool may_retry;
} pipeline;

// Takes over the connection.
void pipeline_attach(pipeline *self, PGconn *connection);

// Closes the connection, if there is one, which rolls back whatever was under way.
void pipeline_detach(pipeline *self);

// Commits all that was sent since the last commit. After a failure the pipeline must be detached.
MUST_USE bool pipeline_commit(pipeline *self);

// For a sql_driver.
void pipeline_run(sql *db, const char *statement, const sql_value *values);
sql_rows *pipeline_query(sql *db, const char *statement, const sql_value *values);
bool pipeline_next(sql_rows *rows);
int64_t pipeline_get_integer(sql_rows *rows, int column);
slice pipeline_get_bytes(sql_rows *rows, int column);
