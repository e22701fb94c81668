#include "storage/operations/prune.h"

#include "storage/operations/battles/shared.h"
#include "storage/operations/common/spans.h"
#include "storage/operations/ladders/ratings.h"
#include "storage/operations/players/credentials.h"
#include "storage/operations/players/exchanges.h"
#include "storage/operations/players/shared.h"
#include <assert.h>
#include <sys/param.h>

#define CLEAR_REPLAY "UPDATE battles SET last_step = ?2, setup = NULL, terms = NULL"

enum {
    PRUNE_ROWS_MAX = 200,
};

// Deletes a battle's steps from the newest back, as far as the budget goes. A replay that has lost
// any step has no setup either, so nobody is shown half of one.
static void prune_replay(sql *db, const char *id, int64_t row, int *budget) {
    for (int64_t released = 0; row > 0 && *budget > 0; (*budget)--) {
        const sql_value *key = SQL_VALUES(sql_integer(row));
        sql_rows *step = sql_query(db, "SELECT previous, dictionary FROM steps WHERE id = ?1", key);
        bool found = sql_next(step);
        int64_t dictionary = found ? sql_get_integer(step, 1) : 0;
        row = found ? sql_get_integer(step, 0) : 0;
        sql_run(db, "DELETE FROM steps WHERE id = ?1", key);

        if (dictionary != 0 && dictionary != released) {
            dictionaries_release(db, dictionary, id);
            released = dictionary;
        }
    }
    sql_run(db, "DELETE FROM step_marks WHERE battle = ?1", SQL_VALUES(sql_text(id)));
    sql_run(db,
            SQL_EITHER(CLEAR_REPLAY ", packed_setup = NULL, packed_terms = NULL WHERE id = ?1",
                       CLEAR_REPLAY " WHERE id = ?1"),
            SQL_VALUES(sql_text(id), row > 0 ? sql_integer(row) : sql_text(NULL)));
    sql_run(db, COMPACT_BATTLES("id = ?1"), SQL_VALUES(sql_text(id)));
}

static int prune_replays(sql *db, int64_t before_unix_ms, int budget) {
    const sql_value *before = SQL_VALUES(sql_integer(before_unix_ms));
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

// Returns the position of some result after `position` that is old enough to go, or 0. It looks at
// doubling distances, since the feed has no index by time.
static int64_t find_old_result(sql *db, int64_t position, int64_t before_unix_ms) {
    for (int64_t distance = 1;; distance *= 2) {
        const sql_value *from = SQL_VALUES(sql_integer(position + distance));
        sql_rows *rows = sql_query(
            db,
            "SELECT position, ended_at FROM results WHERE position >= ?1 ORDER BY position LIMIT 1",
            from);
        if (!sql_next(rows)) {
            return 0;
        }
        if (sql_get_integer(rows, 1) < before_unix_ms) {
            return sql_get_integer(rows, 0);
        }
    }
}

// The feed loses only its front, so that a cursor is either whole or expired. A result that a wrong
// clock dated in the future would hold up all behind it, so it goes once a later one is old.
static int prune_results(sql *db, int64_t unix_ms, int64_t before_unix_ms, int budget) {
    results_number(db);
    const sql_value *limit = SQL_VALUES(sql_integer(budget));
    sql_rows *rows = sql_query(
        db, "SELECT position, ended_at FROM results WHERE position > 0 ORDER BY position LIMIT ?1",
        limit);

    int64_t last = 0;
    for (int64_t known_old = 0; sql_next(rows); budget--) {
        int64_t position = sql_get_integer(rows, 0);
        int64_t ended_unix_ms = sql_get_integer(rows, 1);
        if (ended_unix_ms > unix_ms && position > known_old) {
            known_old = find_old_result(db, position, before_unix_ms);
        }
        if (ended_unix_ms >= before_unix_ms && position > known_old) {
            break;
        }
        last = position;
    }

    const sql_value *through = SQL_VALUES(sql_integer(last));
    sql_run(db,
            "UPDATE results_start SET position = ?1, "
            "battle = (SELECT " RESULT_STAMP
            " FROM results WHERE position = ?1) WHERE position < ?1",
            through);
    sql_run(db, "DELETE FROM results WHERE position <= ?1", through);
    return budget;
}

// Runs a statement that deletes at most ?2 rows from before the time ?1, and returns each.
static int prune_rows(sql *db, const char *statement, int64_t unix_ms, int budget) {
    const sql_value *values = SQL_VALUES(sql_integer(unix_ms), sql_integer(budget));
    SQL_EACH (rows, db, statement, values) {
        budget--;
    }
    return budget;
}

// No wait is longer than a day, so neither kind of row means anything after one.
static int prune_ranked_records(sql *db, int64_t before_unix_ms, int budget) {
    budget = prune_rows(db,
                        "DELETE FROM meetings WHERE (player, other, queue, battle) IN "
                        "(SELECT player, other, queue, battle FROM meetings WHERE rated_at < ?1 "
                        "LIMIT ?2) RETURNING 1",
                        before_unix_ms, budget);
    return prune_rows(db,
                      "DELETE FROM leavers WHERE left_at < ?1 AND player IN "
                      "(SELECT player FROM leavers WHERE left_at < ?1 LIMIT ?2) RETURNING 1",
                      before_unix_ms, budget);
}

static_assert(STORAGE_EXCHANGE_KEPT_MS >= STORAGE_RATING_DAY_MS, "the spans must cover both");

static int64_t cutoff(spans served, int64_t retention_ms) {
    return retention_ms > 0 ? spans_earliest(served, retention_ms) : 0;
}

// Arguments: the fields of the retention.
static const void *prune(sql *db, const sql_value *arguments) {
    storage_retention kept = {arguments[0].integer, arguments[1].integer, arguments[2].integer,
                              arguments[3].integer, arguments[4].integer, arguments[5].integer};
    spans served = spans_advance(db, kept.unix_ms, kept.elapsed_ms,
                                 MAX(MAX(MAX(kept.replays_ms, kept.results_ms), kept.reports_ms),
                                     MAX(kept.tokens_ms, STORAGE_EXCHANGE_KEPT_MS)));

    int budget = prune_replays(db, cutoff(served, kept.replays_ms), PRUNE_ROWS_MAX);
    budget = dictionaries_prune_ended(db, budget);
    budget = prune_results(db, kept.unix_ms, cutoff(served, kept.results_ms), budget);
    budget = prune_rows(db,
                        "DELETE FROM idempotency_keys WHERE name IN (SELECT name FROM "
                        "idempotency_keys WHERE made_at < ?1 LIMIT ?2) RETURNING 1",
                        cutoff(served, kept.results_ms), budget);
    budget = prune_rows(db,
                        "DELETE FROM tokens WHERE selector IN (SELECT selector FROM tokens "
                        "WHERE expires_at <= ?1 LIMIT ?2) RETURNING 1",
                        spans_earliest(served, kept.tokens_ms) + kept.tokens_ms, budget);
    budget = prune_rows(db,
                        "DELETE FROM exchanges WHERE (player, name) IN (SELECT player, name FROM "
                        "exchanges WHERE made_at < ?1 LIMIT ?2) RETURNING 1",
                        cutoff(served, STORAGE_EXCHANGE_KEPT_MS), budget);
    budget = prune_rows(db,
                        "DELETE FROM reports WHERE id IN (SELECT id FROM reports "
                        "WHERE made_at < ?1 LIMIT ?2) RETURNING 1",
                        cutoff(served, kept.reports_ms), budget);
    budget = prune_rows(db,
                        "DELETE FROM retired_tokens WHERE selector IN (SELECT selector FROM "
                        "retired_tokens WHERE retired_at < ?1 LIMIT ?2) RETURNING 1",
                        kept.unix_ms - STORAGE_RETIRED_TOKENS_MS, budget);
    budget = prune_ranked_records(db, cutoff(served, STORAGE_RATING_DAY_MS), budget);
    budget = names_fold_some(db, budget);
    return budget == 0 || upgrade_some_battles(db) ? arguments : NULL;
}

void storage_prune(storage_batch *batch, const storage_retention *retention,
                   storage_callback callback) {
    results_lock(batch);
    sql_queue_change(
        batch, prune,
        SQL_VALUES(sql_integer(retention->unix_ms), sql_integer(retention->elapsed_ms),
                   sql_integer(retention->replays_ms), sql_integer(retention->results_ms),
                   sql_integer(retention->tokens_ms), sql_integer(retention->reports_ms)),
        callback);
}
