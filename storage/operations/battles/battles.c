#include "storage/operations/battles/battles.h"

#include "storage/operations/battles/shared.h"
#include "storage/operations/common/fragments.h"
#include "storage/operations/common/spans.h"

// A live battle's last step is in live_battles, and an ended one's in battles.
#define SELECT_BATTLE(setup_and_terms, rest)                                                       \
    "SELECT battles.id, stage, content, rules, " setup_and_terms ", seats, started_at, "           \
    "ended_at, outcome, fault, coalesce(live_battles.last_step, battles.last_step)" rest
#define SELECT_BATTLES(rest)                                                                       \
    SQL_EITHER(SELECT_BATTLE(PACKED("setup") ", " PACKED("terms"), rest),                          \
               SELECT_BATTLE("setup, terms", rest))

#define INSERT_STEP                                                                                \
    "INSERT INTO steps (previous, step, round, hash, commands, events, dictionary) "               \
    "VALUES ((SELECT last_step FROM live_battles WHERE id = ?1), ?2, ?3, ?4, ?5, ?6, ?7)"

#define STEP_COLUMNS "steps.step, steps.round, steps.hash, steps.commands"

// Schema 1 kept each snapshot in its step's row.
#define SNAPSHOT "coalesce(saved, snapshot)"
#define FROM_TAIL                                                                                  \
    " FROM tail JOIN steps USING (id) LEFT JOIN snapshots ON live_battle = battle AND step_id = "  \
    "id "

// The three queries that load those live battles which meet a condition. Rows only ever point
// backwards, and holding them to that ends the walk over steps even in a damaged database.
#define FROM_LIVE(condition)                                                                       \
    " FROM live_battles CROSS JOIN battles WHERE battles.id = live_battles.id AND " condition
#define LIVE_QUERIES(condition)                                                                    \
    {                                                                                              \
        SELECT_BATTLES(FROM_LIVE(condition) " ORDER BY live_battles.id"),                          \
            "WITH RECURSIVE tail (battle, id) AS (SELECT id, last_step FROM live_battles "         \
            "WHERE " condition " UNION ALL SELECT battle, previous" FROM_TAIL "WHERE " SNAPSHOT    \
            " IS NULL AND previous < id) SELECT " STEP_COLUMNS ", battle, " SNAPSHOT FROM_TAIL     \
            "ORDER BY battle, id",                                                                 \
            "SELECT hash, source FROM packs WHERE hash IN (SELECT content" FROM_LIVE(              \
                condition) ")"                                                                     \
    }

enum {
    LAST_STEP_COLUMN = 11,
    STEP_COLUMN_COUNT = 4,
};

typedef struct live_queries {
    const char *battles;
    const char *steps; // From the last snapshot on, in the same order of battles.
    const char *packs;
} live_queries;

void storage_pack_save(storage_batch *batch, const storage_pack *pack) {
    sql_queue_lock(batch, "packs", "");
    sql_queue_write(batch,
                    "INSERT INTO packs (hash, served, source) "
                    "VALUES (?1, (SELECT coalesce(max(served), 0) + 1 FROM packs), ?2) "
                    "ON CONFLICT (hash) DO UPDATE SET served = excluded.served "
                    "WHERE packs.served <> excluded.served - 1",
                    SQL_VALUES(sql_text(pack->hash), sql_slice(pack->source)));
}

void storage_battle_begin(storage_batch *batch, const storage_battle *record) {
    sql_queue_write(
        batch,
        SQL_EITHER("INSERT INTO battles (id, stage, content, rules, started_at, setup, "
                   "terms, packed_setup, packed_terms) "
                   "VALUES (?1, ?2, ?3, ?4, ?5, '', '', packed(?6), packed(?7))",
                   "INSERT INTO battles (id, stage, content, rules, started_at, setup, terms) "
                   "VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)"),
        SQL_VALUES(sql_text(record->id), sql_text(record->stage), sql_text(record->content),
                   sql_integer(record->rules), sql_integer(record->started_unix_ms),
                   sql_slice(record->setup), sql_slice(record->terms)));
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
                               sql_blob(step->events), sql_integer(step->dictionary)));
    sql_queue_write(
        batch, SQL_SQLITE("UPDATE live_battles SET last_step = last_insert_rowid() WHERE id = ?1"),
        SQL_VALUES(sql_text(id)));

    if (step->snapshot.data != NULL) {
        storage_battle_set_snapshot(batch, id, step->snapshot);
    }
    if (step->step > 0 && step->step % STEPS_PER_MARK == 0) {
        sql_queue_write(batch,
                        "INSERT INTO step_marks (battle, step, step_id) "
                        "SELECT id, ?2, last_step FROM live_battles WHERE id = ?1",
                        SQL_VALUES(sql_text(id), sql_integer(step->step)));
    }
}

void storage_battle_set_seats(storage_batch *batch, const char *id, slice seats) {
    sql_queue_write(batch, "UPDATE live_battles SET seats = ?2 WHERE id = ?1",
                    SQL_VALUES(sql_text(id), sql_blob(seats)));
}

void storage_battle_set_snapshot(storage_batch *batch, const char *id, slice snapshot) {
    sql_queue_write(
        batch,
        "INSERT INTO snapshots (live_battle, step_id, saved) "
        "SELECT id, last_step, ?2 FROM live_battles WHERE id = ?1 AND last_step IS NOT NULL "
        "ON CONFLICT (live_battle) DO UPDATE "
        "SET step_id = excluded.step_id, saved = excluded.saved",
        SQL_VALUES(sql_text(id), sql_blob(snapshot)));
}

void storage_battle_end(storage_batch *batch, const storage_ending *ending) {
    sql_value id = sql_text(ending->battle);
    sql_value now = sql_integer(ending->unix_ms);

    sql_queue_write(
        batch,
        "UPDATE battles SET ended_at = " SPANS_AT_LEAST(
            "?2") ", "
                  "outcome = ?3, rounds = ?4, fault = ?5, "
                  "last_step = (SELECT last_step FROM live_battles WHERE id = ?1) WHERE id = ?1",
        SQL_VALUES(id, now, sql_text(ending->outcome), sql_integer(ending->rounds),
                   sql_text(ending->fault)));
    sql_queue_write(batch, "DELETE FROM snapshots WHERE live_battle = ?1", SQL_VALUES(id));
    sql_queue_write(batch, "DELETE FROM live_battles WHERE id = ?1", SQL_VALUES(id));
    sql_queue_write(
        batch,
        SQL_EITHER("INSERT INTO results (battle, ended_at, body, packed_body, stamp) "
                   "VALUES (?1, " SPANS_AT_LEAST("?2") ", '', packed(?3), hex(randomblob(8)))",
                   "INSERT INTO results (battle, ended_at, body) "
                   "VALUES (?1, " SPANS_AT_LEAST("?2") ", ?3)"),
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

static storage_step read_step(sql_rows *rows) {
    return (storage_step){
        .step = sql_get_integer(rows, 0),
        .round = sql_get_integer(rows, 1),
        .hash = (uint64_t)sql_get_integer(rows, 2),
        .commands = sql_get_bytes(rows, 3),
    };
}

static void read_live_steps(sql *db, sql_rows *rows, storage_battle *battles, size_t count) {
    sql_list steps = {0};
    size_t index = 0;
    while (sql_next(rows)) {
        const char *id = sql_get_text(rows, STEP_COLUMN_COUNT);
        for (; index < count && strcmp(battles[index].id, id) < 0; index++) {
            steps = (sql_list){0};
        }

        if (index < count && strcmp(battles[index].id, id) == 0) {
            storage_step *step = sql_list_add(db, &steps, sizeof *step);
            *step = read_step(rows);
            step->snapshot = sql_get_bytes(rows, STEP_COLUMN_COUNT + 1);
            battles[index].steps = steps.entries;
            battles[index].step_count = steps.count;
            battles[index].last_step = step->step;
        }
    }
}

static storage_live_battles read_live(sql *db, const live_queries *queries,
                                      const sql_value *arguments) {
    sql_list battles = {0};
    sql_rows *rows = sql_query(db, queries->battles, arguments);
    while (sql_next(rows)) {
        *(storage_battle *)sql_list_add(db, &battles, sizeof(storage_battle)) = read_battle(rows);
    }
    if (battles.count == 0) {
        return (storage_live_battles){0};
    }
    read_live_steps(db, sql_query(db, queries->steps, arguments), battles.entries, battles.count);

    sql_list packs = {0};
    rows = sql_query(db, queries->packs, arguments);
    while (sql_next(rows)) {
        storage_pack *pack = sql_list_add(db, &packs, sizeof *pack);
        *pack = (storage_pack){sql_get_text(rows, 0), sql_get_bytes(rows, 1)};
    }
    return (storage_live_battles){battles.entries, battles.count, packs.entries, packs.count};
}

storage_live_battles battles_read_transfer(sql *db, const sql_value *transfer) {
    static const live_queries queries = LIVE_QUERIES(IN_TRANSFER);
    return read_live(db, &queries, transfer);
}

static const void *load_live(sql *db, const sql_value *arguments) {
    static const live_queries queries = LIVE_QUERIES("true");
    storage_live_battles all = read_live(db, &queries, arguments);
    return arena_copy(sql_pool(db), &all, sizeof all);
}

void storage_battles_load_live(storage_batch *batch, storage_callback callback) {
    sql_queue_read(batch, load_live, NULL, callback);
}

// Walks back from the row ?1 to the steps ?2 to ?3. Stored sizes bound what is fetched, to ?4
// bytes.
static const char select_step_range[] =
    "WITH RECURSIVE chain (id, previous, step, size) AS ("
    "SELECT id, previous, step, length(events) FROM steps WHERE id = ?1 UNION ALL "
    "SELECT steps.id, steps.previous, steps.step, length(steps.events) FROM chain JOIN steps "
    "ON steps.id = chain.previous WHERE chain.step > ?2 AND chain.previous < chain.id) "
    "SELECT " STEP_COLUMNS ", events, dictionary FROM "
    "(SELECT id, sum(size) OVER (ORDER BY step) - size "
    "AS earlier_bytes FROM chain WHERE step BETWEEN ?2 AND ?3) AS page CROSS JOIN steps "
    "WHERE steps.id = page.id AND earlier_bytes <= ?4 ORDER BY steps.step";

// Returns the row of the first marked step at or after `step`, or else `last_row`.
static int64_t find_row_after(sql *db, const storage_battle *record, int64_t step,
                              int64_t last_row) {
    if (record->last_step - step < STEPS_PER_MARK) {
        return last_row;
    }

    int64_t marked = sql_query_integer(
        db, "SELECT step_id FROM step_marks WHERE battle = ?1 AND step >= ?2 ORDER BY step LIMIT 1",
        SQL_VALUES(sql_text(record->id), sql_integer(step)));
    return marked > 0 ? marked : last_row;
}

// Returns how many steps have theirs. In a busy world each step may use another dictionary.
static size_t add_definitions(sql *db, storage_step *steps, size_t count, int64_t bytes_max) {
    int64_t bytes = 0;
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && steps[i].dictionary == steps[i - 1].dictionary) {
            steps[i].definitions = steps[i - 1].definitions;
        } else if (bytes / STORAGE_DEFINITION_BYTES_PER_BYTE > bytes_max) {
            return i;
        } else if (steps[i].dictionary != 0) {
            steps[i].definitions = dictionaries_read(db, steps[i].dictionary);
            bytes += (int64_t)steps[i].definitions.length;
        }
    }
    return count;
}

static void read_step_range(sql *db, int64_t last_row, storage_step_range range,
                            storage_battle *record) {
    record->last_step = sql_query_integer(db, "SELECT step FROM steps WHERE id = ?1",
                                          SQL_VALUES(sql_integer(last_row)));
    int64_t last = range.count <= record->last_step - range.first ? range.first + range.count - 1
                                                                  : record->last_step;
    if (last < range.first) {
        return;
    }

    const sql_value *bounds =
        SQL_VALUES(sql_integer(find_row_after(db, record, last, last_row)),
                   sql_integer(range.first), sql_integer(last), sql_integer(range.bytes_max));
    sql_list steps = {0};
    SQL_EACH (rows, db, select_step_range, bounds) {
        storage_step *step = sql_list_add(db, &steps, sizeof *step);
        *step = read_step(rows);
        step->events = sql_get_bytes(rows, STEP_COLUMN_COUNT);
        step->dictionary = sql_get_integer(rows, STEP_COLUMN_COUNT + 1);
    }
    record->steps = steps.entries;
    record->step_count = add_definitions(db, steps.entries, steps.count, range.bytes_max);
}

// Arguments: the id, then the fields of the range.
static const void *load_battle(sql *db, const sql_value *arguments) {
    sql_rows *rows =
        sql_query(db,
                  SELECT_BATTLES(" FROM battles LEFT JOIN live_battles "
                                 "ON live_battles.id = battles.id WHERE battles.id = ?1"),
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

static const void *load_served_pack(sql *db, const sql_value *arguments) {
    sql_rows *rows =
        sql_query(db, "SELECT hash FROM packs ORDER BY served DESC LIMIT 1", arguments);
    return sql_next(rows) ? load_pack(db, SQL_VALUES(sql_text(sql_get_text(rows, 0)))) : NULL;
}

void storage_pack_load_served(storage_batch *batch, storage_callback callback) {
    sql_queue_read(batch, load_served_pack, NULL, callback);
}
