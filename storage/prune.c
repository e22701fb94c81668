#include "storage/prune.h"

#include "storage/readers.h"

enum {
    PRUNE_ROWS_MAX = 200,
};

// Deletes a battle's steps from the newest back, as far as the budget goes. A replay that has lost
// any step has no setup either, so nobody is shown half of one.
static void prune_replay(sql *db, const char *id, int64_t row, int *budget) {
    for (; row > 0 && *budget > 0; (*budget)--) {
        const sql_value *key = SQL_VALUES(sql_integer(row));
        row = sql_query_integer(db, "SELECT previous FROM steps WHERE id = ?1", key);
        sql_run(db, "DELETE FROM steps WHERE id = ?1", key);
    }
    sql_run(db, "UPDATE battles SET last_step = ?2, setup = NULL, terms = NULL WHERE id = ?1",
            SQL_VALUES(sql_text(id), row > 0 ? sql_integer(row) : sql_text(NULL)));
}

static int prune_replays(sql *db, const sql_value *before, int budget) {
    while (budget > 0) {
        sql_rows *rows =
            sql_query(db,
                      "SELECT id, last_step FROM battles WHERE ended_at < ?1 AND "
                      "last_step IS NOT NULL AND fault IS NULL ORDER BY ended_at LIMIT 1",
                      before);
        if (!sql_next(rows)) {
            break;
        }
        budget--;
        prune_replay(db, sql_get_text(rows, 0), sql_get_integer(rows, 1), &budget);
    }
    return budget;
}

// The feed loses only its front, so that a cursor is either whole or expired.
static int prune_results(sql *db, int64_t before_unix_ms, int budget) {
    results_number(db);
    const sql_value *limit = SQL_VALUES(sql_integer(budget));
    sql_rows *rows = sql_query(
        db, "SELECT position, ended_at FROM results WHERE position > 0 ORDER BY position LIMIT ?1",
        limit);

    int64_t last = 0;
    while (sql_next(rows) && sql_get_integer(rows, 1) < before_unix_ms) {
        last = sql_get_integer(rows, 0);
        budget--;
    }

    const sql_value *through = SQL_VALUES(sql_integer(last));
    sql_run(db,
            "UPDATE results_start SET position = ?1, "
            "battle = (SELECT battle FROM results WHERE position = ?1) WHERE position < ?1",
            through);
    sql_run(db, "DELETE FROM results WHERE position <= ?1", through);
    return budget;
}

// Runs a statement that deletes at most ?2 rows from before the time ?1, and returns each.
static int prune_rows(sql *db, const char *statement, int64_t unix_ms, int budget) {
    const sql_value *values = SQL_VALUES(sql_integer(unix_ms), sql_integer(budget));
    sql_rows *rows = sql_query(db, statement, values);
    while (sql_next(rows)) {
        budget--;
    }
    return budget;
}

// Arguments: the fields of the retention.
static const void *prune(sql *db, const sql_value *arguments) {
    int budget = prune_replays(db, arguments, PRUNE_ROWS_MAX);
    budget = prune_results(db, arguments[1].integer, budget);
    budget = prune_rows(db,
                        "DELETE FROM idempotency_keys WHERE name IN (SELECT name FROM "
                        "idempotency_keys WHERE made_at < ?1 LIMIT ?2) RETURNING 1",
                        arguments[1].integer, budget);
    budget = prune_rows(db,
                        "DELETE FROM tokens WHERE selector IN (SELECT selector FROM tokens "
                        "WHERE expires_at <= ?1 LIMIT ?2) RETURNING 1",
                        arguments[2].integer, budget);
    return budget == 0 ? arguments : NULL;
}

void storage_prune(storage_batch *batch, const storage_retention *retention,
                   storage_callback callback) {
    results_lock(batch);
    sql_queue_change(batch, prune,
                     SQL_VALUES(sql_integer(retention->replays_before_unix_ms),
                                sql_integer(retention->results_before_unix_ms),
                                sql_integer(retention->unix_ms)),
                     callback);
}
