#include "storage/postgres/pipeline.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <uthash.h>

#include "base/text.h"
#include "storage/postgres/connection.h"

enum {
    PARAMETERS_MAX = 16,
    NUMBER_SIZE = 24,

    // Bounds what libpq buffers, and lets a long batch hear that the server is at work.
    UNREAD_MAX = 512,

    // From pg_type.
    TYPE_BOOLEAN = 16,
    TYPE_BYTEA = 17,
    TYPE_BIGINT = 20,
    TYPE_TEXT = 25,
};

typedef struct pipeline_statement {
    sql_rows rows;
    UT_hash_handle hh;
    const char *text;
    char name[NUMBER_SIZE];
    int parameter_count;

    PGresult *result; // Of its latest query, until the commit.
    int row;
} pipeline_statement;

typedef struct parameters {
    Oid types[PARAMETERS_MAX]; // 0 for NULL, whose type the server works out.
    const char *values[PARAMETERS_MAX];
    int lengths[PARAMETERS_MAX];
    int is_binary[PARAMETERS_MAX];
    char numbers[PARAMETERS_MAX][NUMBER_SIZE];
} parameters;

// SQLSTATE classes and codes: the connection; a deadlock; a lock's timeout; a standby; shutdown.
static const char *const passing_troubles[] = {"08", "40", "55P03", "25006", "57"};

static pipeline *pipeline_of(sql *db) {
    return CONTAINER_OF(db, pipeline, db);
}

static pipeline_statement *statement_of(sql_rows *rows) {
    return CONTAINER_OF(rows, pipeline_statement, rows);
}

static void note_failure(pipeline *self, const PGresult *result) {
    if (self->db.failed) {
        return;
    }
    self->db.failed = true;
    connection_explain(self->connection, result, &self->db.why);

    // Only the server gives a code, so without one the server was not reached. Anything worse than
    // an error has ended the connection, as one of its timeouts does.
    const char *code = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    const char *severity = PQresultErrorField(result, PG_DIAG_SEVERITY_NONLOCALIZED);
    self->may_retry = code == NULL || severity == NULL || !text_equal(severity, "ERROR");
    for (size_t i = 0; code != NULL && i < COUNT_OF(passing_troubles); i++) {
        self->may_retry |= strncmp(code, passing_troubles[i], strlen(passing_troubles[i])) == 0;
    }
}

static void note_sent(pipeline *self, int sent) {
    if (sent == 1) {
        self->unread++;
    } else {
        note_failure(self, NULL);
    }
}

static PGresult *next_result(pipeline *self) {
    return silence_await_result(&self->rules, self->connection, &self->heard_ms);
}

// Returns the last of them, or NULL after a failure.
static PGresult *read_results(pipeline *self) {
    PGresult *result = NULL;
    for (; self->unread > 0 && !self->db.failed; self->unread--) {
        PQclear(result);
        result = next_result(self);

        ExecStatusType code = PQresultStatus(result);
        if (code == PGRES_COMMAND_OK || code == PGRES_TUPLES_OK) {
            // A NULL ends each command's results. A commit that fails puts its error before it.
            PGresult *extra = next_result(self);
            if (extra != NULL) {
                note_failure(self, extra);
            }
            PQclear(extra);
        } else {
            note_failure(self, result);
        }
    }

    if (self->db.failed) {
        PQclear(result);
        return NULL;
    }
    return result;
}

static void set_parameter(parameters *list, int index, const sql_value *value) {
    static const Oid types[] = {
        [SQL_INTEGER] = TYPE_BIGINT, [SQL_TEXT] = TYPE_TEXT, [SQL_BLOB] = TYPE_BYTEA};

    list->types[index] = types[value->type];
    list->values[index] = value->bytes.data;
    list->lengths[index] = (int)value->bytes.length;
    list->is_binary[index] = value->type != SQL_INTEGER;
    if (value->type == SQL_INTEGER) {
        (void)snprintf(list->numbers[index], NUMBER_SIZE, "%" PRId64, value->integer);
        list->values[index] = list->numbers[index];
    }
}

static bool gather(pipeline *self, const pipeline_statement *entry, const sql_value *values,
                   parameters *list) {
    for (int i = 0; i < entry->parameter_count && !self->db.failed; i++) {
        if (i == PARAMETERS_MAX || values == NULL || values[i].type == SQL_END) {
            self->db.failed = true;
            self->may_retry = false;
            failure_set(&self->db.why, "too few values for: %s", entry->text);
        } else {
            set_parameter(list, i, &values[i]);
        }
    }
    return !self->db.failed;
}

static const char *own_spelling(const char *text) {
    bool has_two = strncmp(text, SQL_EITHER_MARK, strlen(SQL_EITHER_MARK)) == 0;
    return has_two ? text + strlen(text) + 1 : text;
}

// Returns the number of parameters.
static int translate(const char *text, buffer *out) {
    long count = 0;
    for (text = own_spelling(text); *text != '\0'; text++) {
        long number = *text == '?' ? strtol(text + 1, NULL, 10) : 0;
        buffer_append_byte(out, (char)(number > 0 ? '$' : *text));
        count = number > count ? number : count;
    }
    return (int)count;
}

static pipeline_statement *prepare(pipeline *self, const char *text, const sql_value *values) {
    pipeline_statement *entry = NULL;
    HASH_FIND_PTR(self->statements, &text, entry);
    if (entry != NULL) {
        return entry;
    }

    buffer translated = {0};
    entry = memory_new(1, sizeof *entry);
    entry->rows.db = &self->db;
    entry->text = text;
    entry->parameter_count = translate(text, &translated);
    (void)snprintf(entry->name, sizeof entry->name, "s%u", HASH_COUNT(self->statements));
    HASH_ADD_PTR(self->statements, text, entry);

    parameters list;
    if (gather(self, entry, values, &list)) {
        note_sent(self, PQsendPrepare(self->connection, entry->name, buffer_text(&translated),
                                      entry->parameter_count, list.types));
    }
    buffer_free(&translated);
    return entry;
}

static pipeline_statement *send_statement(pipeline *self, const char *text,
                                          const sql_value *values) {
    pipeline_statement *entry = prepare(self, text, values);
    parameters list;
    if (gather(self, entry, values, &list)) {
        note_sent(self, PQsendQueryPrepared(self->connection, entry->name, entry->parameter_count,
                                            list.values, list.lengths, list.is_binary, 0));
    }
    return entry;
}

// As read_results, in the middle of a transaction.
static PGresult *ask_for_results(pipeline *self) {
    if (!self->db.failed && PQsendFlushRequest(self->connection) != 1) {
        note_failure(self, NULL);
    }
    return read_results(self);
}

void pipeline_run(sql *db, const char *statement, const sql_value *values) {
    pipeline *self = pipeline_of(db);
    if (*own_spelling(statement) != '\0') {
        send_statement(self, statement, values);
    }
    if (self->unread >= UNREAD_MAX) {
        PQclear(ask_for_results(self));
    }
}

sql_rows *pipeline_query(sql *db, const char *statement, const sql_value *values) {
    pipeline *self = pipeline_of(db);
    pipeline_statement *entry = send_statement(self, statement, values);
    PQclear(entry->result);
    entry->result = ask_for_results(self);
    entry->row = -1;
    return &entry->rows;
}

bool pipeline_next(sql_rows *rows) {
    pipeline_statement *entry = statement_of(rows);
    return !rows->db->failed && ++entry->row < PQntuples(entry->result);
}

int64_t pipeline_get_integer(sql_rows *rows, int column) {
    const pipeline_statement *entry = statement_of(rows);
    const char *text = PQgetvalue(entry->result, entry->row, column);
    return PQftype(entry->result, column) == TYPE_BOOLEAN ? text_equal(text, "t")
                                                          : strtoll(text, NULL, 10);
}

slice pipeline_get_bytes(sql_rows *rows, int column) {
    const pipeline_statement *entry = statement_of(rows);
    if (PQgetisnull(entry->result, entry->row, column)) {
        return (slice){0};
    }

    const char *text = PQgetvalue(entry->result, entry->row, column);
    size_t length = (size_t)PQgetlength(entry->result, entry->row, column);
    if (PQftype(entry->result, column) != TYPE_BYTEA) {
        return (slice){arena_copy(rows->db->pool, text, length), length};
    }

    unsigned char *bytes = PQunescapeBytea((const unsigned char *)text, &length);
    slice copy = {arena_copy(rows->db->pool, bytes, length), length};
    PQfreemem(bytes);
    return copy;
}

// All that precedes a pipeline's sync point is one transaction.
bool pipeline_commit(pipeline *self) {
    if (!self->db.failed && PQpipelineSync(self->connection) != 1) {
        note_failure(self, NULL);
    }
    PQclear(read_results(self));

    if (!self->db.failed) {
        PGresult *sync = next_result(self);
        if (PQresultStatus(sync) != PGRES_PIPELINE_SYNC) {
            note_failure(self, sync);
        }
        PQclear(sync);
    }

    for (pipeline_statement *entry = self->statements; entry != NULL; entry = entry->hh.next) {
        PQclear(entry->result);
        entry->result = NULL;
    }
    return !self->db.failed;
}

void pipeline_attach(pipeline *self, PGconn *connection) {
    self->connection = connection;
    self->unread = 0;
    PQsetnonblocking(connection, 1);
    PQenterPipelineMode(connection);
}

void pipeline_detach(pipeline *self) {
    pipeline_statement *entry = self->statements;
    HASH_CLEAR(hh, self->statements);
    while (entry != NULL) {
        pipeline_statement *next = entry->hh.next;
        PQclear(entry->result);
        free(entry);
        entry = next;
    }

    PQfinish(self->connection);
    self->connection = NULL;
}
