// Connecting to PostgreSQL, and bringing its schema up to date. Nothing here is pipelined.
#pragma once

#include <libpq-fe.h>
#include <stdint.h>

#include "base/failure.h"
#include "storage/postgres/silence.h"

// Undoes settings that suit a node's lookups, for work that reads whole tables.
#define CONNECTION_PLAN_FREELY                                                                     \
    "RESET enable_seqscan; RESET enable_mergejoin; RESET enable_hashjoin;"

typedef struct connection_options {
    bool primary;   // A standby will not do. Of several hosts, the primary is found.
    bool hasty;     // The caller will try again, so each host has less time to answer.
    silence *rules; // For the waits that follow connecting; or NULL.
} connection_options;

// Returns NULL on failure. No message holds the URL.
PGconn *connection_open(const char *url, connection_options options, failure *why);

// Runs statements, and reads the first column of the last one's first row: -1 if it has no row.
// `value` may be NULL.
MUST_USE PRINTF_LIKE(4) bool connection_run(PGconn *connection, int64_t *value, failure *why,
                                            const char *format, ...);

// The same, failing if the server is silent for longer than the rules allow.
MUST_USE bool connection_run_within(PGconn *connection, silence *rules, int64_t *value,
                                    failure *why, const char *script);

// Describes the failure of `result`, which may be NULL, in one line. Returns false.
bool connection_explain(PGconn *connection, const PGresult *result, failure *why);

// Applies the migrations that are due. Of processes that do so at once, the rest wait for one.
MUST_USE bool connection_migrate(PGconn *connection, failure *why);

// Fails unless the schema is this release's.
MUST_USE bool connection_check_schema(PGconn *connection, silence *rules, failure *why);
