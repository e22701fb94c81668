#include "storage/battles.h"

#include "storage/sql.h"

// A live battle's last step is in live_battles, and an ended one's in battles.
#define BATTLE_COLUMNS                                                                             \
    "battles.id, stage, content, rules, setup, terms, seats, started_at, ended_at, outcome, "      \
    "fault, coalesce(live_battles.last_step, battles.last_step)"

#define INSERT_STEP                                                                                \
    "INSERT INTO steps (previous, step, round, hash, commands, snapshot, events) "                 \
    "VALUES ((SELECT last_step FROM live_battles WHERE id = ?1), ?2, ?3, ?4, ?5, ?6, ?7)"

enum {
    LAST_STEP_COLUMN = 11,
};

void storage_pack_save(storage_batch *batch, const storage_pack *pack) {
    sql_queue_write(batch,
                    "INSERT INTO packs (hash, served, source) "
                    "VALUES (?1, (SELECT coalesce(max(served), 0) + 1 FROM packs), ?2) "
                    "ON CONFLICT (hash) DO UPDATE SET served = excluded.served "
                    "WHERE packs.served <> excluded.served - 1",
                    SQL_VALUES(sql_text(pack->hash), sql_slice(pack->source)));
}

void storage_battle_begin(storage_batch *batch, const storage_battle *record) {
    sql_queue_write(batch,
                    "INSERT INTO battles (id, stage, content, rules, started_at, setup, terms) "
                    "VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)",
                    SQL_VALUES(sql_text(record->id), sql_text(record->stage),
                               sql_text(record->content), sql_integer(record->rules),
                               sql_integer(record->started_unix_ms), sql_slice(record->setup),
                               sql_slice(record->terms)));
    sql_queue_write(batch, "INSERT INTO live_battles (id, seats) VALUES (?1, ?2)",
                    SQL_VALUES(sql_text(record->id), sql_blob(record->seats)));
}

void storage_battle_append(storage_batch *batch, const char *id, const storage_step *step) {
    sql_queue_write(batch,
                    SQL_EITHER(INSERT_STEP, "WITH added AS (" INSERT_STEP " RETURNING id) "
                                            "UPDATE live_battles SET last_step = added.id "
                                            "FROM added WHERE live_battles.id = ?1"),
                    SQL_VALUES(sql_text(id), sql_integer(step->step), sql_integer(step->round),
                               sql_integer((int64_t)step->hash), sql_blob(step->commands),
                               sql_blob(step->snapshot), sql_slice(step->events)));
    sql_queue_write(
        batch, SQL_SQLITE("UPDATE live_battles SET last_step = last_insert_rowid() WHERE id = ?1"),
        SQL_VALUES(sql_text(id)));
}

void storage_battle_set_seats(storage_batch *batch, const char *id, slice seats) {
    sql_queue_write(batch, "UPDATE live_battles SET seats = ?2 WHERE id = ?1",
                    SQL_VALUES(sql_text(id), sql_blob(seats)));
}

void storage_battle_set_snapshot(storage_batch *batch, const char *id, slice snapshot) {
    sql_queue_write(batch,
                    "UPDATE steps SET snapshot = ?2 "
                    "WHERE id = (SELECT last_step FROM live_battles WHERE id = ?1)",
                    SQL_VALUES(sql_text(id), sql_blob(snapshot)));
}

void storage_battle_end(storage_batch *batch, const storage_ending *ending) {
    sql_value id = sql_text(ending->battle);
    sql_value now = sql_integer(ending->unix_ms);

    sql_queue_write(batch,
                    "UPDATE battles SET ended_at = ?2, outcome = ?3, rounds = ?4, fault = ?5, "
                    "last_step = (SELECT last_step FROM live_battles WHERE id = ?1) WHERE id = ?1",
                    SQL_VALUES(id, now, sql_text(ending->outcome), sql_integer(ending->rounds),
                               sql_text(ending->fault)));
    sql_queue_write(batch, "DELETE FROM live_battles WHERE id = ?1", SQL_VALUES(id));
    sql_queue_write(batch, "INSERT INTO results (battle, ended_at, body) VALUES (?1, ?2, ?3)",
                    SQL_VALUES(id, now, sql_slice(ending->result)));
}

static storage_battle read_battle(sql_rows *rows) {
    return (storage_battle){
        .id = sql_get_text(rows, 0),
        .stage = sql_get_text(rows, 1),
        .content = sql_get_text(rows, 2),
        .rules = sql_get_integer(rows, 3),
        .setup = sql_get_bytes(rows, 4),
        .terms = sql_get_bytes(rows, 5),
        .seats = sql_get_bytes(rows, 6),
        .started_unix_ms = sql_get_integer(rows, 7),
        .ended_unix_ms = sql_get_integer(rows, 8),
        .outcome = sql_get_text(rows, 9),
        .fault = sql_get_text(rows, 10),
        .last_step = -1,
    };
}

// Reads one step and returns the row of the step before it, or 0. Rows only ever point backwards,
// and holding them to that ends the walk even in a damaged database.
static int64_t read_step(sql *db, int64_t row, bool with_events, storage_step *step) {
    const sql_value *key = SQL_VALUES(sql_integer(row));
    sql_rows *rows = sql_query(db,
                               with_events ? "SELECT previous, step, round, hash, commands, "
                                             "snapshot, events FROM steps WHERE id = ?1"
                                           : "SELECT previous, step, round, hash, commands, "
                                             "snapshot, NULL FROM steps WHERE id = ?1",
                               key);
    if (!sql_next(rows)) {
        *step = (storage_step){.step = -1};
        return 0;
    }

    *step = (storage_step){
        .step = sql_get_integer(rows, 1),
        .round = sql_get_integer(rows, 2),
        .hash = (uint64_t)sql_get_integer(rows, 3),
        .commands = sql_get_bytes(rows, 4),
        .snapshot = sql_get_bytes(rows, 5),
        .events = sql_get_bytes(rows, 6),
    };
    int64_t previous = sql_get_integer(rows, 0);
    return previous < row ? previous : 0;
}

static void read_steps_since_snapshot(sql *db, int64_t row, storage_battle *record) {
    sql_list list = {0};
    while (row > 0) {
        storage_step *step = sql_list_add(db, &list, sizeof *step);
        row = read_step(db, row, false, step);
        row = step->snapshot.data != NULL ? 0 : row;
    }

    storage_step *steps = list.entries;
    for (size_t i = 0; i < list.count / 2; i++) {
        storage_step newer = steps[i];
        steps[i] = steps[list.count - 1 - i];
        steps[list.count - 1 - i] = newer;
    }
    record->steps = steps;
    record->step_count = list.count;
    record->last_step = list.count > 0 ? steps[list.count - 1].step : -1;
}

static const void *load_live(sql *db, const sql_value *arguments) {
    sql_list battles = {0};
    sql_rows *rows = sql_query(db,
                               "SELECT " BATTLE_COLUMNS " FROM live_battles CROSS JOIN battles "
                               "WHERE battles.id = live_battles.id ORDER BY live_battles.id",
                               arguments);
    while (sql_next(rows)) {
        storage_battle *record = sql_list_add(db, &battles, sizeof *record);
        *record = read_battle(rows);
        read_steps_since_snapshot(db, sql_get_integer(rows, LAST_STEP_COLUMN), record);
    }

    sql_list packs = {0};
    rows = sql_query(db,
                     "SELECT hash, source FROM packs WHERE hash IN (SELECT content FROM "
                     "live_battles CROSS JOIN battles WHERE battles.id = live_battles.id)",
                     arguments);
    while (sql_next(rows)) {
        storage_pack *pack = sql_list_add(db, &packs, sizeof *pack);
        *pack = (storage_pack){sql_get_text(rows, 0), sql_get_bytes(rows, 1)};
    }

    storage_live_battles *live = arena_new(sql_pool(db), 1, sizeof *live);
    *live = (storage_live_battles){battles.entries, battles.count, packs.entries, packs.count};
    return live;
}

void storage_battles_load_live(storage_batch *batch, storage_callback callback) {
    sql_queue_read(batch, load_live, NULL, callback);
}

static void read_step_range(sql *db, int64_t last_row, storage_step_range range,
                            storage_battle *record) {
    const sql_value *bounds =
        SQL_VALUES(sql_integer(last_row), sql_integer(range.first), sql_integer(range.count));
    sql_rows *rows = sql_query(
        db,
        "WITH RECURSIVE chain (id, previous, step) AS ("
        "SELECT id, previous, step FROM steps WHERE id = ?1 UNION ALL "
        "SELECT steps.id, steps.previous, steps.step FROM chain JOIN steps "
        "ON steps.id = chain.previous WHERE chain.step > ?2 AND chain.previous < chain.id) "
        "SELECT id FROM chain WHERE step >= ?2 ORDER BY step LIMIT ?3",
        bounds);

    sql_list steps = {0};
    int64_t bytes = 0;
    while (sql_next(rows)) {
        storage_step step;
        read_step(db, sql_get_integer(rows, 0), true, &step);
        bytes += (int64_t)step.events.length;
        if (steps.count > 0 && bytes > range.bytes_max) {
            break;
        }
        *(storage_step *)sql_list_add(db, &steps, sizeof step) = step;
    }

    record->steps = steps.entries;
    record->step_count = steps.count;
    record->last_step = sql_query_integer(db, "SELECT step FROM steps WHERE id = ?1", bounds);
}

// Arguments: the id, then the fields of the range.
static const void *load_battle(sql *db, const sql_value *arguments) {
    sql_rows *rows = sql_query(db,
                               "SELECT " BATTLE_COLUMNS " FROM battles LEFT JOIN live_battles "
                               "ON live_battles.id = battles.id WHERE battles.id = ?1",
                               arguments);
    if (!sql_next(rows)) {
        return NULL;
    }

    storage_battle *record = arena_new(sql_pool(db), 1, sizeof *record);
    *record = read_battle(rows);

    int64_t last_row = sql_get_integer(rows, LAST_STEP_COLUMN);
    storage_step_range range = {arguments[1].integer, arguments[2].integer, arguments[3].integer};
    if (last_row > 0 && record->setup.data != NULL) {
        read_step_range(db, last_row, range, record);
    }
    return record;
}

void storage_battle_load(storage_batch *batch, const char *id, storage_step_range range,
                         storage_callback callback) {
    sql_queue_read(batch, load_battle,
                   SQL_VALUES(sql_text(id), sql_integer(range.first), sql_integer(range.count),
                              sql_integer(range.bytes_max)),
                   callback);
}

static const void *load_pack(sql *db, const sql_value *hash) {
    sql_rows *rows = sql_query(db, "SELECT hash, source FROM packs WHERE hash = ?1", hash);
    if (!sql_next(rows)) {
        return NULL;
    }

    storage_pack *pack = arena_new(sql_pool(db), 1, sizeof *pack);
    *pack = (storage_pack){sql_get_text(rows, 0), sql_get_bytes(rows, 1)};
    return pack;
}

void storage_pack_load(storage_batch *batch, const char *hash, storage_callback callback) {
    sql_queue_read(batch, load_pack, SQL_VALUES(sql_text(hash)), callback);
}
