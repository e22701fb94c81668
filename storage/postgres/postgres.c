// A node's transactions: each is fenced, numbered, and tried until it has committed once.
#include "storage/postgres/postgres.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#include "base/log.h"
#include "base/text.h"
#include "storage/postgres/connection.h"
#include "storage/postgres/pipeline.h"
#include "storage/schema/schema.h"

enum {
    RETRY_PAUSE_MS = 100,
    NANOSECONDS_PER_MS = 1000000,

    // Of the log's reminders during an outage: when the cause has changed, and when it has not.
    NEW_CAUSE_EVERY_MS = 1000,
    SAME_CAUSE_EVERY_MS = 30000,

    // A node that waits for another's locks gives up in time to renew its own lease.
    LOCK_TIMEOUTS_PER_LEASE = 5,

    // So does one whose connection has gone silent, in case a new one works.
    SILENCES_PER_LEASE = 2,
};

typedef struct postgres {
    pipeline line;
    char *url;
    int64_t lease_ms;
    int64_t node;      // 0 outside a cluster.
    bool joined;       // It has a row, and so a lease to keep.
    int64_t committed; // How many of the node's batches have written.
    atomic_bool away;
} postgres;

// A batch's run of failures.
typedef struct trouble {
    int64_t since_ms;
    int64_t logged_ms;
    failure logged;
} trouble;

static postgres *postgres_of(const sql *db) {
    return CONTAINER_OF(db, postgres, line.db);
}

// Makes this the node's one connection, so that no earlier one can commit any more, and renews its
// lease. `stored` is then the number of its last commit, or -1 if it has been adopted.
static bool speak_for_node(postgres *self, PGconn *connection, int64_t *stored, failure *why) {
    char *claim = memory_format("SET turnstone.node = %" PRId64 "; SET lock_timeout = %" PRId64 ";"
                                "SELECT become_node_connection(); SELECT disconnect_lapsed_nodes()",
                                self->node, self->lease_ms / LOCK_TIMEOUTS_PER_LEASE + 1);
    bool done = connection_run_within(connection, &self->line.rules, NULL, why, claim) &&
                connection_run_within(connection, &self->line.rules, stored, why,
                                      "UPDATE nodes SET renewed_at = clock_timestamp(), backend = "
                                      "pg_backend_pid() WHERE id = this_node() RETURNING batch");
    free(claim);
    return done;
}

static bool attempt(postgres *self, storage_batch *batch) {
    sql *db = &self->line.db;
    db->failed = false;
    db->pool = sql_batch_pool(batch);

    if (self->node != 0 && storage_batch_writes(batch)) {
        sql_run(db, "SELECT fence(?1, ?2)",
                SQL_VALUES(sql_integer(self->node), sql_integer(self->committed + 1)));
    }
    sql_perform(db, batch);
    db->pool = NULL;

    if (!pipeline_commit(&self->line)) {
        pipeline_detach(&self->line);
        return false;
    }
    return true;
}

// A statement may be merely slow, so each time that one is given up the next has twice as long.
static void explain_silence(postgres *self, failure *why) {
    silence *rules = &self->line.rules;
    if (rules->too_long) {
        failure_set(why, "the server has stopped answering");
        rules->too_long = false;
        rules->limit_ms *= 2;
    }
}

// Logs a failure, unless that would be noise. Returns false if it is time to give up.
static bool bear(postgres *self, trouble *run, failure *why) {
    int64_t now_ms = silence_now_ms();
    bool same = text_equal(why->message, run->logged.message);

    if (run->since_ms == 0) {
        log_warn("holding all play until PostgreSQL takes a commit: %s", why->message);
        run->since_ms = run->logged_ms = now_ms;
        run->logged = *why;
    } else if (now_ms - run->logged_ms >= (same ? SAME_CAUSE_EVERY_MS : NEW_CAUSE_EVERY_MS)) {
        log_warn("still holding all play after %" PRId64 " s: %s", (now_ms - run->since_ms) / 1000,
                 why->message);
        run->logged_ms = now_ms;
        run->logged = *why;
    }

    return !atomic_load(&self->line.rules.impatient) ||
           now_ms - run->since_ms < SILENCE_IMPATIENT_MS ||
           failure_set(why, "PostgreSQL is away: %s", why->message);
}

// Waits for the database. Fails if the node cannot go on.
static bool reconnect(postgres *self, trouble *run, int64_t *stored, failure *why) {
    connection_options options = {.primary = true, .hasty = true, .rules = &self->line.rules};
    for (;;) {
        PGconn *connection = connection_open(self->url, options, why);
        bool reached = connection != NULL && speak_for_node(self, connection, stored, why);
        atomic_store(&self->away, !reached);
        if (reached) {
            atomic_store(&self->line.heard_ms, silence_now_ms());
            pipeline_attach(&self->line, connection);
            break;
        }

        PQfinish(connection);
        explain_silence(self, why);
        if (!bear(self, run, why)) {
            return false;
        }
        nanosleep(&(struct timespec){.tv_nsec = (long)RETRY_PAUSE_MS * NANOSECONDS_PER_MS}, NULL);
    }

    if (*stored < 0) {
        return failure_set(why, "its lease ran out, and another node has adopted its players");
    }
    return *stored >= self->committed ||
           failure_set(why, "PostgreSQL has lost commits that it had confirmed");
}

// Not before its first write, so that checking the tables may take longer than a lease, and a start
// that fails leaves nothing to adopt.
static bool join_cluster(postgres *self, failure *why) {
    PGconn *connection = self->line.connection;
    int64_t stored = 0;

    PQexitPipelineMode(connection);
    self->joined = connection_run(connection, NULL, why,
                                  "INSERT INTO nodes (id, lease, schema_version) "
                                  "VALUES (%" PRId64 ", '%" PRId64 " ms', %d)",
                                  self->node, self->lease_ms, schema_latest()) &&
                   speak_for_node(self, connection, &stored, why);
    PQenterPipelineMode(connection);
    return self->joined;
}

static bool commit_once(postgres *self, storage_batch *batch, failure *why) {
    trouble run = {0};
    while (!attempt(self, batch)) {
        *why = self->line.db.why;
        explain_silence(self, why);
        int64_t stored = 0;
        if (!self->joined || !self->line.may_retry || !bear(self, &run, why) ||
            !reconnect(self, &run, &stored, why)) {
            return false;
        }

        // Only the answer was lost. The batch's results were all read before the commit was sent.
        if (stored > self->committed) {
            break;
        }
    }

    if (run.since_ms != 0) {
        log_info("PostgreSQL at %s:%s has taken the commit", PQhost(self->line.connection),
                 PQport(self->line.connection));
    }
    self->committed += storage_batch_writes(batch) ? 1 : 0;
    return true;
}

static bool transact(sql *db, storage_batch *batch, failure *why) {
    postgres *self = postgres_of(db);
    if (self->line.connection == NULL) {
        *why = db->why; // Of the batch that lost it.
        return false;
    }
    if (self->node != 0 && !self->joined && storage_batch_writes(batch) &&
        !join_cluster(self, why)) {
        return false;
    }

    if (self->joined) {
        self->line.rules.limit_ms = self->lease_ms / SILENCES_PER_LEASE;
    }
    self->line.rules.too_long = false;
    atomic_store(&self->line.heard_ms, silence_now_ms());
    bool committed = commit_once(self, batch, why);
    atomic_store(&self->line.heard_ms, 0);
    return committed;
}

static void close_database(sql *db) {
    postgres *self = postgres_of(db);
    pipeline_detach(&self->line);
    free(self->url);
    free(self);
}

static bool take_number(postgres *self, PGconn *connection, failure *why) {
    return connection_run(connection, &self->node, why,
                          "SELECT nextval(pg_get_serial_sequence('nodes', 'id'))");
}

static bool settle_in(postgres *self, PGconn *connection, storage_access access, failure *why) {
    if (access == STORAGE_INSPECT) {
        // One batch then sees one moment, as on SQLite, and may well read whole tables.
        return connection_check_schema(connection, &self->line.rules, why) &&
               connection_run_within(
                   connection, &self->line.rules, NULL, why,
                   "SET default_transaction_isolation = 'repeatable read';"
                   "SET default_transaction_read_only = on;" CONNECTION_PLAN_FREELY);
    }
    return connection_migrate(connection, why) &&
           (self->lease_ms == 0 || take_number(self, connection, why));
}

static sql_link describe_link(const sql *db) {
    postgres *self = postgres_of(db);
    int64_t heard_ms = atomic_load(&self->line.heard_ms);
    return (sql_link){self->node, atomic_load(&self->away),
                      heard_ms != 0 ? silence_now_ms() - heard_ms : 0};
}

static void lose_patience(sql *db) {
    atomic_store(&postgres_of(db)->line.rules.impatient, true);
}

sql *postgres_open(storage_options options, failure *why) {
    static const sql_driver driver = {
        transact,           close_database, pipeline_run,
        pipeline_query,     pipeline_next,  pipeline_get_integer,
        pipeline_get_bytes, describe_link,  lose_patience,
    };

    postgres *self = memory_new(1, sizeof *self);
    self->line.db.driver = &driver;
    self->url = memory_string(options.url);
    self->lease_ms = options.lease_ms;
    self->line.rules.limit_ms = options.silence_max_ms;

    // A node that only reads must still see what was committed last, which a standby may lack.
    bool primary = options.access == STORAGE_SERVE || options.lease_ms != 0;
    PGconn *connection = connection_open(
        options.url, (connection_options){.primary = primary, .rules = &self->line.rules}, why);
    if (connection == NULL || !settle_in(self, connection, options.access, why)) {
        PQfinish(connection);
        explain_silence(self, why);
        close_database(&self->line.db);
        failure_set(why, "cannot use the PostgreSQL database: %s", why->message);
        return NULL;
    }
    pipeline_attach(&self->line, connection);
    return &self->line.db;
}
