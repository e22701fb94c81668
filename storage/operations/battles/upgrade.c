// Brings the battles of schema 1 up to date, a few at a time and newest first. A migration that did
// it would read every stored step while all play waits.
#include "storage/operations/battles/shared.h"

enum {
    BATTLES_PER_SLICE = 32,
};

// For the battles ?1 to ?2, marks each step whose number is a multiple of ?3.
static const char mark_steps[] =
    "INSERT INTO step_marks (battle, step, step_id) "
    "WITH RECURSIVE chain (battle, id, previous, step) AS ("
    "SELECT battles.id, steps.id, steps.previous, steps.step FROM battles "
    "LEFT JOIN live_battles ON live_battles.id = battles.id "
    "JOIN steps ON steps.id = coalesce(live_battles.last_step, battles.last_step) "
    "WHERE battles.id BETWEEN ?1 AND ?2 AND battles.setup IS NOT NULL AND steps.step >= ?3 "
    "UNION ALL SELECT chain.battle, steps.id, steps.previous, steps.step FROM chain "
    "JOIN steps ON steps.id = chain.previous WHERE chain.step > ?3 AND chain.previous < chain.id) "
    "SELECT battle, step, id FROM chain WHERE step % ?3 = 0 ON CONFLICT DO NOTHING";

bool upgrade_some_battles(sql *db) {
    sql_rows *rows =
        sql_query(db,
                  "SELECT min(id), max(id) FROM (SELECT id FROM battles WHERE id <= "
                  "(SELECT newest FROM battles_to_upgrade) ORDER BY id DESC LIMIT ?1) AS slice",
                  SQL_VALUES(sql_integer(BATTLES_PER_SLICE)));
    const char *first = sql_next(rows) ? sql_get_text(rows, 0) : NULL;
    if (first == NULL) {
        return false;
    }

    const sql_value *range =
        SQL_VALUES(sql_text(first), sql_text(sql_get_text(rows, 1)), sql_integer(STEPS_PER_MARK));
    sql_run(db, mark_steps, range);
    sql_run(db, COMPACT_BATTLES("id BETWEEN ?1 AND ?2 AND setup IS NULL"), range);
    sql_run(db,
            "UPDATE battles_to_upgrade "
            "SET newest = coalesce((SELECT max(id) FROM battles WHERE id < ?1), '')",
            range);
    return true;
}
