#include "storage/operations/players/deletion.h"

#include "storage/operations/battles/shared.h"
#include "storage/operations/common/fragments.h"
#include "storage/operations/common/player_lock.h"
#include "storage/operations/players/credentials.h"
#include "storage/operations/players/personal.h"

#define SELECT_BATTLE(json)                                                                        \
    "SELECT " json("setup") ", " json("terms") ", " json(                                          \
        "body") ", live_battles.id, "                                                              \
                "coalesce(live_battles.last_step, battles.last_step) FROM battles "                \
                "LEFT JOIN live_battles ON live_battles.id = battles.id "                          \
                "LEFT JOIN results ON results.battle = battles.id WHERE battles.id = ?1"

// Stores ?2 in a column of JSON that SQLite keeps compressed.
#define UPDATE_JSON(table, column, key)                                                            \
    SQL_EITHER("UPDATE " table " SET " column " = '', packed_" column " = packed(?2) WHERE " key   \
               " = ?1",                                                                            \
               "UPDATE " table " SET " column " = ?2 WHERE " key " = ?1")

enum {
    SLICE_BUDGET = 256, // In steps or rows.
    BATTLE_COST = 8,    // Besides its steps.
};

// These are stored. A live battle is gone through twice: for the names, and after its end in whole.
typedef enum erasure_progress {
    ERASURE_NEW = 0,
    ERASURE_OF_NAMES = 1,
    ERASURE_AWAITS_END = 2,
    ERASURE_OF_ALL = 3,
} erasure_progress;

typedef struct erasure {
    const char *player;
    const char *battle;
    erasure_progress progress;
    int64_t step_id;
} erasure;

typedef struct eraser {
    sql *db;
    storage_redactor *redact;
    int64_t budget;
    storage_erasing outcome;
} eraser;

static sql_value redactor_value(storage_redactor *const *redact) {
    return sql_blob((slice){(const char *)redact, sizeof *redact});
}

static eraser eraser_of(sql *db, sql_value redactor) {
    eraser self = {.db = db, .budget = SLICE_BUDGET};
    memcpy((void *)&self.redact, redactor.bytes.data, sizeof self.redact);
    return self;
}

// The battle before this one in their history is the next to be erased.
static void erase_own_rows(sql *db, const erasure *task) {
    const sql_value *key = SQL_VALUES(sql_text(task->player), sql_text(task->battle));
    sql_run(db,
            "INSERT INTO erasures (player, battle) SELECT player, previous FROM history "
            "WHERE player = ?1 AND battle = ?2 AND previous IS NOT NULL ON CONFLICT DO NOTHING",
            key);
    sql_run(db, "DELETE FROM history WHERE player = ?1 AND battle = ?2", key);
    sql_run(db, "DELETE FROM ledger WHERE player = ?1 AND reference = ?2", key);
}

// Reads steps back from the task's, which it moves on. `ids` gets the row of each.
static void read_steps(eraser *self, erasure *task, storage_redaction *battle, sql_list *ids) {
    sql_list steps = {0};
    const sql_value *range = SQL_VALUES(sql_integer(task->step_id), sql_integer(self->budget));
    task->step_id = 0;
    SQL_EACH (row, self->db,
              "WITH RECURSIVE chain (id, previous, depth) AS (SELECT id, previous, "
              "CAST(1 AS BIGINT) FROM steps WHERE id = ?1 UNION ALL SELECT steps.id, "
              "steps.previous, depth + 1 FROM chain JOIN steps ON steps.id = chain.previous "
              "WHERE depth < ?2 AND chain.previous < chain.id) SELECT chain.id, "
              "CASE WHEN chain.previous < chain.id THEN chain.previous END, events, dictionary "
              "FROM chain CROSS JOIN steps WHERE steps.id = chain.id ORDER BY depth",
              range) {
        *(int64_t *)sql_list_add(self->db, ids, sizeof(int64_t)) = sql_get_integer(row, 0);
        task->step_id = sql_get_integer(row, 1);
        *(storage_step *)sql_list_add(self->db, &steps, sizeof(storage_step)) =
            (storage_step){.events = sql_get_bytes(row, 2), .dictionary = sql_get_integer(row, 3)};
    }

    battle->steps = steps.entries;
    battle->step_count = steps.count;
    for (size_t i = 0; i < steps.count; i++) {
        storage_step *step = &battle->steps[i];
        if (i > 0 && step->dictionary == step[-1].dictionary) {
            step->definitions = step[-1].definitions;
        } else if (step->dictionary != 0) {
            step->definitions = dictionaries_read(self->db, step->dictionary);
            self->budget -= BATTLE_COST;
        }
    }
    self->budget -= (int64_t)steps.count;
}

static void store_json(sql *db, const char *statement, const char *battle, slice json) {
    if (json.data != NULL) {
        sql_run(db, statement, SQL_VALUES(sql_text(battle), sql_slice(json)));
    }
}

static void store_progress(sql *db, const erasure *task) {
    sql_run(db, "UPDATE erasures SET progress = ?3, step_id = ?4 WHERE player = ?1 AND battle = ?2",
            SQL_VALUES(sql_text(task->player), sql_text(task->battle), sql_integer(task->progress),
                       sql_integer(task->step_id)));
}

// The setup goes last, since it says which seat and which nicknames were theirs.
static void finish_battle(sql *db, erasure *task, const storage_redaction *battle) {
    store_json(db, UPDATE_JSON("battles", "setup", "id"), task->battle, battle->setup);
    store_json(db, UPDATE_JSON("battles", "terms", "id"), task->battle, battle->terms);
    store_json(db, UPDATE_JSON("results", "body", "battle"), task->battle, battle->result);
    if (battle->keeps_id) {
        task->progress = ERASURE_AWAITS_END;
        store_progress(db, task);
    } else {
        sql_run(db, "DELETE FROM erasures WHERE player = ?1 AND battle = ?2",
                SQL_VALUES(sql_text(task->player), sql_text(task->battle)));
    }
}

static void erase_from_battle(eraser *self, erasure task) {
    sql *db = self->db;
    const sql_value *id = SQL_VALUES(sql_text(task.battle));
    sql_rows *row = sql_query(db, SQL_EITHER(SELECT_BATTLE(PACKED), SELECT_BATTLE(PLAIN)), id);
    bool found = sql_next(row);
    storage_redaction battle = {.player = task.player};
    if (found) {
        battle.setup = sql_get_bytes(row, 0);
        battle.terms = sql_get_bytes(row, 1);
        battle.result = sql_get_bytes(row, 2);
    }
    if (task.progress == ERASURE_NEW || task.progress == ERASURE_AWAITS_END) {
        task.progress = found && sql_get_text(row, 3) != NULL ? ERASURE_OF_NAMES : ERASURE_OF_ALL;
        task.step_id = found ? sql_get_integer(row, 4) : 0;
        erase_own_rows(db, &task);
    }
    battle.keeps_id = task.progress == ERASURE_OF_NAMES;

    sql_list ids = {0};
    read_steps(self, &task, &battle, &ids);
    self->redact(&battle, sql_pool(db));
    for (size_t i = 0; i < ids.count; i++) {
        if (battle.steps[i].events.data != NULL) {
            sql_run(db, "UPDATE steps SET events = ?2 WHERE id = ?1",
                    SQL_VALUES(sql_integer(((const int64_t *)ids.entries)[i]),
                               sql_blob(battle.steps[i].events)));
        }
    }

    self->budget -= BATTLE_COST;
    if (task.step_id != 0) {
        store_progress(db, &task);
    } else {
        finish_battle(db, &task, &battle);
    }
}

// This and the next two return whether they found anything to do.
static bool erase_next_battle(eraser *self, const sql_value *player) {
    sql_rows *row = sql_query(
        self->db,
        "SELECT battle, progress, step_id FROM erasures WHERE player = ?1 AND (progress <> 2 OR "
        "NOT EXISTS (SELECT 1 FROM live_battles WHERE id = battle)) ORDER BY battle DESC LIMIT 1",
        player);
    bool found = sql_next(row);
    if (found) {
        erase_from_battle(self, (erasure){player->bytes.data, sql_get_text(row, 0),
                                          (erasure_progress)sql_get_integer(row, 1),
                                          sql_get_integer(row, 2)});
    }
    return found;
}

static bool take_unlisted_battle(eraser *self, const sql_value *player) {
    sql_rows *row = sql_query(self->db,
                              "SELECT battle FROM unlisted_battles WHERE player = ?1 AND battle <= "
                              "(SELECT last_unlisted FROM deletions WHERE player = ?1) LIMIT 1",
                              player);
    bool found = sql_next(row);
    if (found) {
        const sql_value *key = SQL_VALUES(*player, sql_text(sql_get_text(row, 0)));
        sql_run(self->db,
                "INSERT INTO erasures (player, battle) VALUES (?1, ?2) ON CONFLICT DO NOTHING",
                key);
        sql_run(self->db, "DELETE FROM unlisted_battles WHERE player = ?1 AND battle = ?2", key);
        self->budget--;
    }
    return found;
}

static bool erase_entries(eraser *self, const sql_value *player) {
    int64_t before = self->budget;
    const sql_value *values = SQL_VALUES(*player, sql_integer(self->budget));
    SQL_EACH (row, self->db,
              "DELETE FROM ledger WHERE (reference, player, reason, asset) IN (SELECT reference, "
              "player, reason, asset FROM ledger WHERE" PERSONAL_ENTRIES "AND made_at <= "
              "(SELECT last_entry_at FROM deletions WHERE player = ?1) LIMIT ?2) RETURNING 1",
              values) {
        self->budget--;
    }
    return self->budget < before;
}

static void erase_some(eraser *self, const char *id) {
    const sql_value *player = SQL_VALUES(sql_text(id));
    while (self->budget > 0 &&
           (erase_next_battle(self, player) || take_unlisted_battle(self, player) ||
            erase_entries(self, player))) {
    }

    if (self->budget <= 0) {
        self->outcome.more = true;
    } else if (sql_query_integer(self->db, "SELECT 1 FROM erasures WHERE player = ?1", player) !=
               0) {
        self->outcome.waits = true;
    } else {
        // The end of a battle that they had left may have written of them once more.
        if (sql_query_integer(self->db, "SELECT 1 FROM players WHERE id = ?1", player) == 0) {
            personal_erase(self->db, id);
        }
        sql_run(self->db, "DELETE FROM deletions WHERE player = ?1", player);
        sql_empty_journal(self->db);
        self->budget -= BATTLE_COST;
    }
}

// Arguments: the player, the time and the redactor.
static const void *delete_account(sql *db, const sql_value *arguments) {
    const char *player = arguments[0].bytes.data;
    sql_run(db,
            "INSERT INTO deletions (player, last_unlisted, last_entry_at) VALUES (?1, "
            "coalesce((SELECT max(battle) FROM unlisted_battles WHERE player = ?1), ''), "
            "coalesce((SELECT max(made_at) FROM ledger WHERE" PERSONAL_ENTRIES "), 0)) "
            "ON CONFLICT (player) DO UPDATE SET last_unlisted = excluded.last_unlisted, "
            "last_entry_at = excluded.last_entry_at",
            arguments);
    sql_run(db,
            "INSERT INTO erasures (player, battle) SELECT player, battle FROM last_battles "
            "WHERE player = ?1 ON CONFLICT DO NOTHING",
            arguments);
    credentials_retire_tokens(db, player, "deleted", arguments[1].integer);
    personal_erase(db, player);

    eraser self = eraser_of(db, arguments[2]);
    erase_some(&self, player);
    return arena_copy(sql_pool(db), &self.outcome, sizeof self.outcome);
}

// Pruning takes the same lock, so no two nodes rewrite one battle at once.
void storage_account_delete(storage_batch *batch, const char *player, int64_t unix_ms,
                            storage_redactor *redact, storage_callback callback) {
    results_lock(batch);
    player_lock(batch, player);
    sql_queue_change(batch, delete_account,
                     SQL_VALUES(sql_text(player), sql_integer(unix_ms), redactor_value(&redact)),
                     callback);
}

static const void *continue_deletions(sql *db, const sql_value *redactor) {
    eraser self = eraser_of(db, *redactor);
    for (const char *player = ""; !self.outcome.more;) {
        const sql_value *after = SQL_VALUES(sql_text(player));
        sql_rows *row = sql_query(
            db, "SELECT player FROM deletions WHERE player > ?1 ORDER BY player LIMIT 1", after);
        if (!sql_next(row)) {
            break;
        }
        player = sql_get_text(row, 0);
        erase_some(&self, player);
    }
    return arena_copy(sql_pool(db), &self.outcome, sizeof self.outcome);
}

void storage_deletions_continue(storage_batch *batch, storage_redactor *redact,
                                storage_callback callback) {
    results_lock(batch);
    sql_queue_change(batch, continue_deletions, SQL_VALUES(redactor_value(&redact)), callback);
}

static const void *find_deletion(sql *db, const sql_value *player) {
    bool found = sql_query_integer(db, "SELECT 1 FROM deletions WHERE player = ?1", player) != 0;
    return found ? player : NULL;
}

void storage_deletion_find(storage_batch *batch, const char *player, storage_callback callback) {
    sql_queue_read(batch, find_deletion, SQL_VALUES(sql_text(player)), callback);
}

void storage_unlisted_battle_add(storage_batch *batch, const char *player, const char *battle) {
    sql_queue_write(
        batch,
        "INSERT INTO unlisted_battles (player, battle) VALUES (?1, ?2) ON CONFLICT DO NOTHING",
        SQL_VALUES(sql_text(player), sql_text(battle)));
}

// Arguments: the id to read after, the limit and the time.
static const void *load_unused_guests(sql *db, const sql_value *arguments) {
    sql_list ids = {0};
    const char *last = NULL;
    int64_t seen = 0;
    SQL_EACH (row, db,
              "SELECT id, CASE WHEN created_at < ?3 "
              "AND NOT EXISTS (SELECT 1 FROM last_battles WHERE player = id) "
              "AND NOT EXISTS (SELECT 1 FROM unlisted_battles WHERE player = id) "
              "AND NOT EXISTS (SELECT 1 FROM friends WHERE player = id) "
              "AND NOT EXISTS (SELECT 1 FROM links WHERE player = id) "
              "AND NOT EXISTS (SELECT 1 FROM transfer_codes WHERE player = id) "
              "AND NOT EXISTS (SELECT 1 FROM sanctions WHERE kind IN (0, 1) AND player = id) "
              "AND NOT EXISTS (SELECT 1 FROM ledger WHERE player = id AND" NOT_OF_A_BATTLE
              "AND reason = 'grant') THEN 1 ELSE 0 END "
              "FROM players WHERE id > ?1 AND id < 'guest;' ORDER BY id LIMIT ?2",
              arguments) {
        last = sql_get_text(row, 0);
        seen++;
        if (sql_get_integer(row, 1) != 0) {
            *(const char **)sql_list_add(db, &ids, sizeof last) = last;
        }
    }

    storage_unused_guests page = {ids.entries, ids.count,
                                  seen == arguments[1].integer ? last : NULL};
    return arena_copy(sql_pool(db), &page, sizeof page);
}

void storage_unused_guests_load(storage_batch *batch, const char *after, int64_t limit,
                                int64_t before_unix_ms, storage_callback callback) {
    const char *from = strcmp(after, "guest:") > 0 ? after : "guest:";
    sql_queue_read(batch, load_unused_guests,
                   SQL_VALUES(sql_text(from), sql_integer(limit), sql_integer(before_unix_ms)),
                   callback);
}
