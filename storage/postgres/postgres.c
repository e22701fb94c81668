// A node's transactions: each is fenced, numbered, and tried until it has committed once.
#include "storage/postgres/postgres.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#include "base/log.h"
#include "storage/postgres/connection.h"
#include "storage/postgres/pipeline.h"

enum {
    RETRY_PAUSE_MS = 100,
    NANOSECONDS_PER_MS = 1000000,

    // A node that waits for another's locks gives up in time to renew its own lease.
    LOCK_TIMEOUTS_PER_LEASE = 5,
};

typedef struct postgres {
    pipeline line;
    char *url;
    int64_t lease_ms;
    int64_t node;      // 0 outside a cluster.
    bool joined;       // It has a row, and so a lease to keep.
    int64_t committed; // How many of the node's batches have written.
    atomic_bool away;
    atomic_bool impatient;
} postgres;

static postgres *postgres_of(const sql *db) {
    return CONTAINER_OF(db, postgres, line.db);
}

// Makes this the node's one connection, so that no earlier one can commit any more, and renews its
// lease. `stored` is then the number of its last commit, or -1 if it has been adopted.
static bool speak_for_node(const postgres *self, PGconn *connection, int64_t *stored,
                           failure *why) {
    return connection_run(connection, NULL, why,
                          "SET turnstone.node = %" PRId64 "; SET lock_timeout = %" PRId64 ";"
                          "SELECT pg_terminate_backend(backend) FROM nodes JOIN pg_stat_activity "
                          "USING (backend_start) WHERE id = this_node() AND pid = backend;"
                          "SELECT disconnect_lapsed_nodes()",
                          self->node, self->lease_ms / LOCK_TIMEOUTS_PER_LEASE + 1) &&
           connection_run(connection, stored, why,
                          "UPDATE nodes SET renewed_at = clock_timestamp(), backend = pid, "
                          "backend_start = activity.backend_start FROM pg_stat_activity activity "
                          "WHERE id = this_node() AND pid = pg_backend_pid() RETURNING batch");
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

// Waits for the database. Fails if the node cannot go on.
static bool reconnect(postgres *self, int64_t *stored, failure *why) {
    for (;;) {
        PGconn *connection = connection_open(self->url, why);
        bool reached = connection != NULL && speak_for_node(self, connection, stored, why);
        atomic_store(&self->away, !reached);
        if (reached) {
            pipeline_attach(&self->line, connection);
            break;
        }

        PQfinish(connection);
        if (atomic_load(&self->impatient)) {
            return failure_set(why, "PostgreSQL is away: %s", why->message);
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
    self->joined =
        connection_run(connection, NULL, why,
                       "INSERT INTO nodes (id, lease) VALUES (%" PRId64 ", '%" PRId64 " ms')",
                       self->node, self->lease_ms) &&
        speak_for_node(self, connection, &stored, why);
    PQenterPipelineMode(connection);
    return self->joined;
}

static bool transact(sql *db, storage_batch *batch, failure *why) {
    postgres *self = postgres_of(db);
    bool troubled = false;
    if (self->node != 0 && !self->joined && storage_batch_writes(batch) &&
        !join_cluster(self, why)) {
        return false;
    }

    while (!attempt(self, batch)) {
        *why = db->why;
        if (!self->joined || !self->line.may_retry) {
            return false;
        }
        if (!troubled) {
            log_warn("holding all play until PostgreSQL takes a commit: %s", why->message);
            troubled = true;
        }

        int64_t stored = 0;
        if (!reconnect(self, &stored, why)) {
            return false;
        }

        // Only the answer was lost. The batch's results were all read before the commit was sent.
        if (stored > self->committed) {
            break;
        }
    }

    if (troubled) {
        log_info("PostgreSQL has taken the commit");
    }
    self->committed += storage_batch_writes(batch) ? 1 : 0;
    return true;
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
        return connection_check_schema(connection, why) &&
               connection_run(connection, NULL, why,
                              "SET default_transaction_isolation = 'repeatable read';"
                              "SET default_transaction_read_only = on;" CONNECTION_PLAN_FREELY);
    }
    return connection_migrate(connection, why) &&
           (self->lease_ms == 0 || take_number(self, connection, why));
}

sql *postgres_open(storage_options options, failure *why) {
    static const sql_driver driver = {
        transact,      close_database,       pipeline_run,       pipeline_query,
        pipeline_next, pipeline_get_integer, pipeline_get_bytes,
    };

    postgres *self = memory_new(1, sizeof *self);
    self->line.db.driver = &driver;
    self->url = memory_string(options.url);
    self->lease_ms = options.lease_ms;

    PGconn *connection = connection_open(options.url, why);
    if (connection == NULL || !settle_in(self, connection, options.access, why)) {
        PQfinish(connection);
        close_database(&self->line.db);
        failure_set(why, "cannot use the PostgreSQL database: %s", why->message);
        return NULL;
    }
    pipeline_attach(&self->line, connection);
    return &self->line.db;
}

int64_t postgres_node(const sql *db) {
    return postgres_of(db)->node;
}

bool postgres_is_away(const sql *db) {
    return atomic_load(&postgres_of(db)->away);
}

void postgres_lose_patience(sql *db) {
    atomic_store(&postgres_of(db)->impatient, true);
}
