#include "storage/operations/battles/results.h"

#include "base/text.h"
#include "storage/operations/battles/shared.h"
#include "storage/operations/common/fragments.h"

#define SUMMARY_COLUMNS(json)                                                                      \
    "battles.id, battles.stage, battles.content, " json(                                           \
        "terms") ", battles.started_at, "                                                          \
                 "battles.outcome, battles.ended_at"
#define NO_RESULT(json) "NULL"
#define RESULT(json) json("body")

// Takes what follows SUMMARY_COLUMNS, and puts after it who of the battle is online in a cluster.
#define SELECT_SUMMARIES(columns, result, rest)                                                    \
    SQL_EITHER("SELECT " SUMMARY_COLUMNS(PACKED) ", " columns ", " result(PACKED) ", NULL " rest,  \
               "SELECT " SUMMARY_COLUMNS(PLAIN) ", " columns ", " result(                          \
                   PLAIN) ", (SELECT json_object_agg(player, true) "                               \
                          "FROM residents WHERE online AND player IN (SELECT seat ->> 'id' FROM "  \
                          "json_array_elements(battles.terms::json -> 'players') seat)) " rest)

#define SELECT_PAGE(json)                                                                          \
    "SELECT position, " RESULT_STAMP ", " json("body") " FROM results WHERE position > ?1 "        \
                                                       "ORDER BY position LIMIT ?2"

#define LATEST_STEP_JOIN "LEFT JOIN steps ON steps.id = live_battles.last_step "

// The further columns are the step, the round and the result.
static storage_summary read_summary(sql_rows *rows) {
    return (storage_summary){
        .id = sql_get_text(rows, 0),
        .stage = sql_get_text(rows, 1),
        .content = sql_get_text(rows, 2),
        .terms = sql_get_bytes(rows, 3),
        .started_unix_ms = sql_get_integer(rows, 4),
        .outcome = sql_get_text(rows, 5),
        .ended_unix_ms = sql_get_integer(rows, 6),
        .step = sql_get_integer(rows, 7),
        .round = sql_get_integer(rows, 8),
        .result = sql_get_bytes(rows, 9),
        .online = sql_get_bytes(rows, 10),
    };
}

static const void *load_summary(sql *db, const sql_value *id) {
    sql_rows *rows = sql_query(
        db,
        SELECT_SUMMARIES("steps.step, steps.round", RESULT,
                         "FROM battles LEFT JOIN results ON results.battle = battles.id "
                         "LEFT JOIN live_battles ON live_battles.id = battles.id " LATEST_STEP_JOIN
                         "WHERE battles.id = ?1"),
        id);
    if (!sql_next(rows)) {
        return NULL;
    }

    storage_summary *summary = arena_new(sql_pool(db), 1, sizeof *summary);
    *summary = read_summary(rows);
    return summary;
}

void storage_summary_load(storage_batch *batch, const char *id, storage_callback callback) {
    sql_queue_read(batch, load_summary, SQL_VALUES(sql_text(id)), callback);
}

// Arguments: the id to read after, one more than the limit, and whether to read live battles.
static const void *load_summaries(sql *db, const sql_value *arguments) {
    const char *live = SELECT_SUMMARIES(
        "steps.step, steps.round", NO_RESULT,
        "FROM live_battles LEFT JOIN battles ON battles.id = live_battles.id " LATEST_STEP_JOIN
        "WHERE live_battles.id > ?1 ORDER BY live_battles.id LIMIT ?2");
    const char *ended =
        SELECT_SUMMARIES("0, 0", NO_RESULT,
                         "FROM battles WHERE id > ?1 AND outcome IS NOT NULL ORDER BY id LIMIT ?2");

    sql_list found = {0};
    SQL_EACH (rows, db, arguments[2].integer != 0 ? live : ended, arguments) {
        *(storage_summary *)sql_list_add(db, &found, sizeof(storage_summary)) = read_summary(rows);
    }

    storage_summaries *page = arena_new(sql_pool(db), 1, sizeof *page);
    bool more = (int64_t)found.count == arguments[1].integer;
    *page = (storage_summaries){found.entries, found.count - (more ? 1 : 0), more};
    return page;
}

void storage_summaries_load(storage_batch *batch, bool live, const char *after, int64_t limit,
                            storage_callback callback) {
    sql_queue_read(batch, load_summaries,
                   SQL_VALUES(sql_text(after), sql_integer(limit + 1), sql_integer(live)),
                   callback);
}

// One node at a time, and until it has committed, so positions become visible in order.
void results_lock(storage_batch *batch) {
    sql_queue_lock(batch, "results", "");
}

void results_number(sql *db) {
    sql_run(db,
            SQL_POSTGRES("UPDATE results SET position = next, stamp = gen_random_uuid() "
                         "FROM (SELECT battle, "
                         "nextval('result_positions') AS next FROM (SELECT battle FROM results "
                         "WHERE position IS NULL ORDER BY ended_at, battle LIMIT 1000) oldest) "
                         "numbered WHERE results.battle = numbered.battle"),
            NULL);
}

// Its column `battle` holds the stamp.
static storage_cursor read_start(sql *db) {
    sql_rows *rows = sql_query(db, "SELECT position, battle FROM results_start", NULL);
    return sql_next(rows) ? (storage_cursor){sql_get_integer(rows, 0), sql_get_text(rows, 1)}
                          : (storage_cursor){0, ""};
}

static storage_cursor_state judge_cursor(sql *db, storage_cursor after) {
    if (sql_query_integer(db, "SELECT 1 FROM results WHERE position = ?1 AND " RESULT_STAMP " = ?2",
                          SQL_VALUES(sql_integer(after.position), sql_text(after.stamp))) == 1) {
        return STORAGE_CURSOR_GOOD;
    }

    storage_cursor start = read_start(db);
    if (after.position < start.position) {
        return STORAGE_CURSOR_EXPIRED;
    }
    return after.position == start.position && text_equal(after.stamp, start.stamp)
               ? STORAGE_CURSOR_GOOD
               : STORAGE_CURSOR_FOREIGN;
}

static void read_page(sql *db, int64_t limit, int64_t bytes_max, storage_results *page) {
    const sql_value *range = SQL_VALUES(sql_integer(page->next.position), sql_integer(limit + 1));
    sql_rows *rows = sql_query(db, SQL_EITHER(SELECT_PAGE(PACKED), SELECT_PAGE(PLAIN)), range);

    sql_list bodies = {0};
    int64_t bytes = 0;
    while (sql_next(rows)) {
        if ((int64_t)bodies.count == limit || bytes >= bytes_max) {
            page->more = true;
            break;
        }

        slice *body = sql_list_add(db, &bodies, sizeof *body);
        *body = sql_get_bytes(rows, 2);
        bytes += (int64_t)body->length;
        page->next = (storage_cursor){sql_get_integer(rows, 0), sql_get_text(rows, 1)};
    }
    page->bodies = bodies.entries;
    page->count = bodies.count;
}

// Arguments: the cursor's position and stamp (or NULL), the limit and the most bytes. The cursor
// is judged last, so that another server's pruning meanwhile cannot leave an unnoticed gap.
static const void *load_results(sql *db, const sql_value *arguments) {
    results_number(db);
    bool from_oldest = arguments[1].type == SQL_NULL;
    storage_cursor after = from_oldest
                               ? read_start(db)
                               : (storage_cursor){arguments[0].integer, arguments[1].bytes.data};

    storage_results *page = arena_new(sql_pool(db), 1, sizeof *page);
    page->next = after;
    read_page(db, arguments[2].integer, arguments[3].integer, page);
    page->state = from_oldest ? STORAGE_CURSOR_GOOD : judge_cursor(db, after);
    return page;
}

void storage_results_load(storage_batch *batch, const storage_cursor *after, int64_t limit,
                          int64_t bytes_max, storage_callback callback) {
    storage_cursor from = after != NULL ? *after : (storage_cursor){0};
    results_lock(batch);
    sql_queue_read(batch, load_results,
                   SQL_VALUES(sql_integer(from.position), sql_text(from.stamp), sql_integer(limit),
                              sql_integer(bytes_max)),
                   callback);
}
