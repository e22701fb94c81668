#include "storage/operations/social/reports.h"

#include "storage/operations/common/player_lock.h"
#include "storage/operations/common/spans.h"

#define SELECT_REPORTS                                                                             \
    "SELECT reports.id, reporter, player, reason, made_at, players.name, reports.name, lines, "    \
    "closed_at, note FROM reports JOIN players ON players.id = reporter WHERE "
#define PAGE " AND reports.id > ?1 ORDER BY reports.id LIMIT ?2 + 1"
#define MADE_AT SPANS_AT_LEAST("?5")
#define OPEN "closed_at IS NULL"
#define CLOSED "closed_at IS NOT NULL"

void storage_report_add(storage_batch *batch, const storage_report *report) {
    player_lock(batch, report->player);
    sql_queue_write(batch,
                    "INSERT INTO reports (id, reporter, player, name, reason, lines, made_at) "
                    "SELECT ?1, ?2, id, name, ?4, '', " MADE_AT " FROM players WHERE id = ?3",
                    SQL_VALUES(sql_text(report->id), sql_text(report->reporter),
                               sql_text(report->player), sql_text(report->reason),
                               sql_integer(report->made_unix_ms)));
}

void storage_report_add_lines(storage_batch *batch, const char *id, slice lines) {
    sql_queue_write(batch, "UPDATE reports SET lines = lines || ?2 WHERE id = ?1",
                    SQL_VALUES(sql_text(id), sql_slice(lines)));
}

static storage_report read_report(sql_rows *rows) {
    return (storage_report){
        .id = sql_get_text(rows, 0),
        .reporter = sql_get_text(rows, 1),
        .player = sql_get_text(rows, 2),
        .reason = sql_get_text(rows, 3),
        .made_unix_ms = sql_get_integer(rows, 4),
        .reporter_name = sql_get_text(rows, 5),
        .name = sql_get_text(rows, 6),
        .lines = sql_get_bytes(rows, 7),
        .closed_unix_ms = sql_get_integer(rows, 8),
        .note = sql_get_text(rows, 9),
    };
}

// Arguments: the id, the note and the time.
static const void *close_report(sql *db, const sql_value *arguments) {
    sql_run(db, "UPDATE reports SET note = ?2, closed_at = ?3 WHERE id = ?1 AND " OPEN, arguments);
    sql_rows *rows = sql_query(db, SELECT_REPORTS "reports.id = ?1", arguments);
    if (!sql_next(rows)) {
        return NULL;
    }

    storage_report report = read_report(rows);
    return arena_copy(sql_pool(db), &report, sizeof report);
}

void storage_report_close(storage_batch *batch, const char *id, const char *note, int64_t unix_ms,
                          storage_callback callback) {
    sql_queue_change(batch, close_report,
                     SQL_VALUES(sql_text(id), sql_text(note), sql_integer(unix_ms)), callback);
}

// Arguments: the id to read after, the limit, the player or NULL, whether closed, the most bytes.
static const void *load_reports(sql *db, const sql_value *arguments) {
    static const char *const statements[2][2] = {
        {SELECT_REPORTS OPEN PAGE, SELECT_REPORTS CLOSED PAGE},
        {SELECT_REPORTS "player = ?3 AND " OPEN PAGE,
         SELECT_REPORTS "player = ?3 AND " CLOSED PAGE},
    };

    storage_reports *page = arena_new(sql_pool(db), 1, sizeof *page);
    sql_list list = {0};
    int64_t bytes = 0;
    SQL_EACH (rows, db, statements[arguments[2].type != SQL_NULL][arguments[3].integer],
              arguments) {
        if ((int64_t)list.count == arguments[1].integer || bytes >= arguments[4].integer) {
            page->more = true;
            break;
        }
        storage_report *entry = sql_list_add(db, &list, sizeof *entry);
        *entry = read_report(rows);
        bytes += (int64_t)entry->lines.length;
    }
    page->entries = list.entries;
    page->count = list.count;
    return page;
}

void storage_reports_load(storage_batch *batch, const storage_report_search *search,
                          storage_callback callback) {
    sql_queue_read(batch, load_reports,
                   SQL_VALUES(sql_text(search->after), sql_integer(search->limit),
                              sql_text(search->player), sql_integer(search->closed),
                              sql_integer(search->bytes_max)),
                   callback);
}
