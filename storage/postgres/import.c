// Copying a SQLite world into PostgreSQL: every table, in one transaction.
#include <stdlib.h>

#include "party/party.h"
#include "storage/operations/common/fragments.h"
#include "storage/postgres/connection.h"
#include "storage/postgres/postgres.h"
#include "storage/sql/sql.h"

enum {
    CHUNK_BYTES = 256 * 1024,
};

typedef struct importer {
    sqlite3 *source;
    PGconn *target;
    storage_table_callback *copied;
    void *context;
    failure *why;
} importer;

// The world belongs to a node that has resigned, so the first one to start adopts it.
static const char opening[] =
    "ALTER TABLE standings DISABLE TRIGGER standings_move_counts; "
    "ALTER TABLE ledger DISABLE TRIGGER ledger_moves_balance; DELETE FROM nodes; "
    "DELETE FROM residents; DELETE FROM mail; WITH added AS (INSERT INTO nodes (lease, heir) "
    "VALUES ('1 s', 0) RETURNING id) "
    "SELECT set_config('turnstone.node', id::text, true) FROM added";

static const char closing[] =
    "INSERT INTO residents (player) SELECT seat ->> 'id' FROM live_battles JOIN battles "
    "USING (id), json_array_elements(terms::json -> 'players') seat "
    "WHERE seat ->> 'bot' IS DISTINCT FROM 'true' "
    "ON CONFLICT DO NOTHING; "
    "SELECT setval(pg_get_serial_sequence('steps', 'id'), max(id)) FROM steps; "
    "SELECT setval('result_positions', greatest(max(position), "
    "(SELECT position FROM results_start)) + 1, false) FROM results; "
    "ALTER TABLE standings ENABLE TRIGGER standings_move_counts; "
    "ALTER TABLE ledger ENABLE TRIGGER ledger_moves_balance; ANALYZE; COMMIT";

static sqlite3_stmt *select_from_source(const importer *self, const char *query) {
    sqlite3_stmt *rows = NULL;
    if (sqlite3_prepare_v2(self->source, query, -1, &rows, NULL) != SQLITE_OK) {
        failure_set(self->why, "%s", sqlite3_errmsg(self->source));
    }
    return rows;
}

// Whether all the rows were read.
static bool finish_selecting(const importer *self, sqlite3_stmt *rows) {
    return rows != NULL && (sqlite3_finalize(rows) == SQLITE_OK ||
                            failure_set(self->why, "%s", sqlite3_errmsg(self->source)));
}

static void append_escaped(buffer *out, slice text) {
    for (size_t i = 0; i < text.length; i++) {
        char byte = text.data[i];
        if (byte == '\\' || byte == '\t' || byte == '\n' || byte == '\r') {
            buffer_format(out, "\\%03o", (unsigned)byte);
        } else {
            buffer_append_byte(out, byte);
        }
    }
}

// In COPY's text format.
static void append_row(buffer *out, sqlite3_stmt *rows) {
    int count = sqlite3_column_count(rows);
    for (int i = 0; i < count; i++) {
        int type = sqlite3_column_type(rows, i);
        slice value = {sqlite3_column_blob(rows, i), 0};
        value.length = (size_t)sqlite3_column_bytes(rows, i);

        if (type == SQLITE_NULL) {
            buffer_append_text(out, "\\N");
        } else if (type == SQLITE_BLOB) {
            buffer_append_text(out, "\\\\x");
            buffer_append_hex(out, value.data, value.length);
        } else {
            append_escaped(out, value);
        }
        buffer_append_byte(out, i + 1 < count ? '\t' : '\n');
    }
}

static bool expect_code(const importer *self, PGresult *result, ExecStatusType wanted) {
    bool right =
        PQresultStatus(result) == wanted || connection_explain(self->target, result, self->why);
    PQclear(result);
    return right;
}

static bool begin_table(const importer *self, const char *table, sqlite3_stmt *rows) {
    buffer command = {0};
    buffer_format(&command, "DELETE FROM %s; COPY %s ", table, table);
    for (int i = 0; i < sqlite3_column_count(rows); i++) {
        buffer_format(&command, "%s\"%s\"", i == 0 ? "(" : ", ", sqlite3_column_name(rows, i));
    }
    buffer_append_text(&command, ") FROM STDIN");

    bool begun = expect_code(self, PQexec(self->target, buffer_text(&command)), PGRES_COPY_IN);
    buffer_free(&command);
    return begun;
}

// A failure to send shows when the copy is ended.
static int64_t send_rows(const importer *self, sqlite3_stmt *rows) {
    buffer chunk = {0};
    int64_t count = 0;
    for (bool more = true; more;) {
        more = sqlite3_step(rows) == SQLITE_ROW;
        if (more) {
            append_row(&chunk, rows);
            count++;
        }
        if (!more || chunk.length >= CHUNK_BYTES) {
            more = PQputCopyData(self->target, chunk.data, (int)chunk.length) == 1 && more;
            chunk.length = 0;
        }
    }
    buffer_free(&chunk);
    PQputCopyEnd(self->target, NULL);
    return count;
}

// What SQLite keeps compressed, PostgreSQL keeps as text.
static const char *columns_of(const char *table) {
    if (strcmp(table, "battles") == 0) {
        return "id, stage, content, rules, started_at, ended_at, outcome, rounds, last_step, "
               "fault, " PACKED("setup") " AS setup, " PACKED("terms") " AS terms";
    }
    return strcmp(table, "results") == 0
               ? "position, battle, ended_at, stamp, " PACKED("body") " AS body"
               : "*";
}

static bool copy_table(const importer *self, const char *table) {
    char *query = memory_format("SELECT %s FROM %s", columns_of(table), table);
    sqlite3_stmt *rows = select_from_source(self, query);
    free(query);

    bool done = rows != NULL && begin_table(self, table, rows);
    int64_t count = done ? send_rows(self, rows) : 0;
    done = done && expect_code(self, PQgetResult(self->target), PGRES_COMMAND_OK);
    if (done) {
        PQclear(PQgetResult(self->target)); // The connection is busy until this has returned NULL.
    }
    if (!finish_selecting(self, rows) || !done) {
        return failure_set(self->why, "the table %s: %s", table, self->why->message);
    }

    self->copied(self->context, table, count);
    return true;
}

static bool copy_tables(const importer *self) {
    sqlite3_stmt *rows = select_from_source(
        self, "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite_%' "
              "ORDER BY name");
    bool done = true;
    while (done && rows != NULL && sqlite3_step(rows) == SQLITE_ROW) {
        done = copy_table(self, (const char *)sqlite3_column_text(rows, 0));
    }
    return finish_selecting(self, rows) && done;
}

static bool house_members(const importer *self, const party *group) {
    bool done = true;
    for (size_t i = 0; done && i < group->size; i++) {
        if (group->members[i].companion == NULL) {
            PGresult *result = PQexecParams(
                self->target, "INSERT INTO residents (player, in_party) VALUES ($1, true)", 1, NULL,
                &group->members[i].id, NULL, NULL, 0);
            done = expect_code(self, result, PGRES_COMMAND_OK);
        }
    }
    return done;
}

// A damaged party is left for the node to disband, as a lone server would.
static bool house_parties(const importer *self) {
    party_registry *registry = party_registry_new(&(party_rules){.size_max = PARTY_SIZE_MAX});
    sqlite3_stmt *rows = select_from_source(self, "SELECT state FROM parties");
    bool done = true;
    while (done && rows != NULL && sqlite3_step(rows) == SQLITE_ROW) {
        slice state = {sqlite3_column_blob(rows, 0), 0};
        state.length = (size_t)sqlite3_column_bytes(rows, 0);
        const party *group = party_restore(registry, state, 0);
        done = group == NULL || house_members(self, group);
    }
    party_registry_free(registry);
    return finish_selecting(self, rows) && done;
}

static bool check_vacant(const importer *self) {
    int64_t players = 0;
    int64_t running = 0;
    return connection_run(self->target, &running, self->why,
                          CONNECTION_PLAN_FREELY
                          "BEGIN; LOCK nodes; SELECT count(*) FROM nodes "
                          "WHERE heir IS NULL AND renewed_at + lease > clock_timestamp()") &&
           connection_run(self->target, &players, self->why,
                          "SELECT 1 FROM players UNION ALL SELECT 1 FROM battles LIMIT 1") &&
           (running == 0 ||
            failure_set(self->why, "a node is serving it; stop every node first")) &&
           (players < 0 || failure_set(self->why, "it already holds a world; choose an empty one"));
}

bool postgres_import(sqlite3 *source, const char *url, storage_table_callback *copied,
                     void *context, failure *why) {
    importer self = {source, connection_open(url, (connection_options){.primary = true}, why),
                     copied, context, why};
    bool done = self.target != NULL && connection_migrate(self.target, why) &&
                check_vacant(&self) && connection_run(self.target, NULL, why, "%s", opening) &&
                copy_tables(&self) && house_parties(&self) &&
                connection_run(self.target, NULL, why, "%s", closing);
    PQfinish(self.target);
    return done || failure_set(why, "cannot copy into PostgreSQL: %s", why->message);
}
