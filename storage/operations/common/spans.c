#include "storage/operations/common/spans.h"

#include <stdlib.h>

enum {
    // A smaller jump does no harm, and neither does counting a short restart as running.
    JUMP_MS = 60 * 1000,
};

static void record(sql *db, int64_t unix_ms, int64_t elapsed_ms) {
    sql_rows *newest =
        sql_query(db, "SELECT id, ended_at FROM served_spans ORDER BY id DESC LIMIT 1", NULL);
    bool found = sql_next(newest);
    int64_t id = found ? sql_get_integer(newest, 0) : 0;
    int64_t passed_ms = found ? unix_ms - sql_get_integer(newest, 1) : -1;

    if (passed_ms >= 0 && llabs(passed_ms - elapsed_ms) < JUMP_MS) {
        sql_run(db, "UPDATE served_spans SET ended_at = ?2 WHERE id = ?1",
                SQL_VALUES(sql_integer(id), sql_integer(unix_ms)));
    } else {
        sql_run(db, "INSERT INTO served_spans (id, started_at, ended_at) VALUES (?1, ?2, ?3)",
                SQL_VALUES(sql_integer(id + 1), sql_integer(unix_ms - elapsed_ms),
                           sql_integer(unix_ms)));
    }
}

spans spans_advance(sql *db, int64_t unix_ms, int64_t elapsed_ms, int64_t needed_ms) {
    record(db, unix_ms, elapsed_ms);

    sql_list found = {0};
    int64_t oldest = 0;
    sql_rows *rows =
        sql_query(db, "SELECT id, started_at, ended_at FROM served_spans ORDER BY id DESC", NULL);
    while (needed_ms >= 0 && sql_next(rows)) {
        span *next = sql_list_add(db, &found, sizeof *next);
        *next = (span){sql_get_integer(rows, 1), sql_get_integer(rows, 2)};
        needed_ms -= next->ended_unix_ms - next->started_unix_ms;
        oldest = sql_get_integer(rows, 0);
    }
    sql_run(db, "DELETE FROM served_spans WHERE id < ?1", SQL_VALUES(sql_integer(oldest)));
    return (spans){found.entries, found.count};
}

// The oldest span counts as reaching back for ever.
int64_t spans_earliest(spans served, int64_t served_ms) {
    int64_t earliest = served.count > 0 ? served.entries[0].ended_unix_ms : 0;
    for (size_t i = 0; i < served.count && served_ms > 0; i++) {
        const span *next = &served.entries[i];
        int64_t length_ms = next->ended_unix_ms - next->started_unix_ms;
        int64_t counted_ms = i + 1 < served.count && length_ms < served_ms ? length_ms : served_ms;

        int64_t from_unix_ms = next->ended_unix_ms - counted_ms;
        earliest = from_unix_ms < earliest ? from_unix_ms : earliest;
        served_ms -= counted_ms;
    }
    return earliest;
}
