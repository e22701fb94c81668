#include "storage/operations/survey.h"

#include "storage/sql/sql.h"

// Arguments: the fields of the filter, with "" for any player or stage.
static const void *list_battles(sql *db, const sql_value *arguments) {
    sql_rows *rows = sql_query(
        db,
        "SELECT battles.id, stage, outcome, fault, started_at, "
        "CASE WHEN setup IS NULL THEN -1 ELSE coalesce(steps.step, -1) END FROM battles "
        "LEFT JOIN live_battles ON live_battles.id = battles.id "
        "LEFT JOIN steps ON steps.id = coalesce(live_battles.last_step, battles.last_step) "
        "WHERE (?1 = '' OR EXISTS (SELECT 1 FROM history WHERE battle = battles.id AND player = "
        "?1))"
        " AND (?2 = '' OR stage = ?2) AND (?3 = 0 OR fault IS NOT NULL) "
        "ORDER BY battles.id DESC LIMIT ?4",
        arguments);

    sql_list found = {0};
    while (sql_next(rows)) {
        storage_battle_summary *entry = sql_list_add(db, &found, sizeof *entry);
        *entry = (storage_battle_summary){
            .id = sql_get_text(rows, 0),
            .stage = sql_get_text(rows, 1),
            .outcome = sql_get_text(rows, 2),
            .fault = sql_get_text(rows, 3),
            .started_unix_ms = sql_get_integer(rows, 4),
            .steps = sql_get_integer(rows, 5),
        };
    }

    storage_battle_list *list = arena_new(sql_pool(db), 1, sizeof *list);
    *list = (storage_battle_list){found.entries, found.count};
    return list;
}

void storage_survey_battles(storage_batch *batch, const storage_battle_filter *filter,
                            storage_callback callback) {
    sql_queue_read(batch, list_battles,
                   SQL_VALUES(sql_text(filter->player != NULL ? filter->player : ""),
                              sql_text(filter->stage != NULL ? filter->stage : ""),
                              sql_integer(filter->faulted), sql_integer(filter->limit)),
                   callback);
}

// Each statement gives a sentence for each problem. The list ends with NULL.
static const void *find(sql *db, const char *counting, const char *const *statements) {
    sql_list problems = {0};
    for (; *statements != NULL; statements++) {
        sql_rows *rows = sql_query(db, *statements, NULL);
        while (problems.count < STORAGE_FINDINGS_MAX && sql_next(rows)) {
            *(const char **)sql_list_add(db, &problems, sizeof(const char *)) =
                sql_get_text(rows, 0);
        }
    }

    storage_findings *findings = arena_new(sql_pool(db), 1, sizeof *findings);
    *findings =
        (storage_findings){sql_query_integer(db, counting, NULL), problems.entries, problems.count};
    return findings;
}

static const void *check_balances(sql *db, const sql_value *arguments) {
    (void)arguments;
    static const char *const statements[] = {
        ("SELECT player || ' has ' || sum(held) || ' ' || asset || ', but the ledger sums to ' || "
         "sum(entered) FROM (SELECT player, asset, amount AS held, 0 AS entered FROM balances "
         "UNION ALL SELECT player, asset, 0, amount FROM ledger) AS sides "
         "WHERE player NOT IN (SELECT player FROM deletions) "
         "GROUP BY player, asset HAVING sum(held) <> sum(entered)"),
        "SELECT player || ' has ' || amount || ' ' || asset FROM balances WHERE amount < 0",
        ("SELECT DISTINCT player || ' has a balance but no account' FROM balances "
         "WHERE NOT EXISTS (SELECT 1 FROM players WHERE id = player)"),
        ("SELECT 'exchange ' || reference || ' of ' || player || ' is not in the ledger as it was "
         "answered' FROM exchanges WHERE moved <> (SELECT coalesce(sum(abs(amount)), 0) FROM "
         "ledger WHERE ledger.reference = exchanges.reference AND "
         "ledger.player = exchanges.player)"),
        NULL,
    };
    return find(db, "SELECT count(*) FROM balances", statements);
}

void storage_survey_balances(storage_batch *batch, storage_callback callback) {
    sql_queue_read(batch, check_balances, NULL, callback);
}

static const void *check_collections(sql *db, const sql_value *arguments) {
    (void)arguments;
    static const char *const statements[] = {
        ("SELECT player || ' owns ' || instances.id || ', but has no account or never got it' FROM "
         "instances LEFT JOIN players ON players.id = player "
         "WHERE players.id IS NULL OR number > instances_made"),
        ("SELECT player || ' has several instances numbered ' || number FROM instances "
         "GROUP BY player, number HAVING count(*) > 1"),
        SQL_EITHER(
            "SELECT id || ' of ' || player || ' is damaged' FROM instances WHERE kind IS NOT "
            "iif(json_valid(body), body ->> iif(is_gear, 'item', 'unit'), NULL)",
            "SELECT id || ' of ' || player || ' is damaged' FROM instances WHERE kind IS "
            "DISTINCT FROM json_or_null(body) ->> "
            "CASE WHEN is_gear = 1 THEN 'item' ELSE 'unit' END"),
        ("SELECT 'the line-up of ' || id || ' has a unit that they do not own' FROM players "
         "WHERE lineup <> '' AND length(lineup) - length(replace(lineup, ' ', '')) + 1 <> "
         "(SELECT count(*) FROM instances WHERE player = players.id AND is_gear = 0 AND "
         "replace(' ' || lineup || ' ', ' ' || instances.id || ' ', '') <> ' ' || lineup || ' ')"),
        ("SELECT 'the roster of ' || id || ' was damaged before the upgrade, and is still in "
         "players.roster' FROM players WHERE instances_made = 0 AND roster <> '' AND "
         "roster NOT LIKE '{\"units\":[]%'"),
        NULL,
    };
    return find(db, "SELECT count(*) FROM instances", statements);
}

void storage_survey_collections(storage_batch *batch, storage_callback callback) {
    sql_queue_read(batch, check_collections, NULL, callback);
}

static const void *check_endings(sql *db, const sql_value *arguments) {
    (void)arguments;
    static const char *const statements[] = {
        ("SELECT 'battle ' || id || ' is neither live nor ended' FROM battles "
         "WHERE ended_at IS NULL AND id NOT IN (SELECT id FROM live_battles)"),
        ("SELECT 'battle ' || id || ' is listed as live, but has ended or is missing' "
         "FROM live_battles WHERE NOT EXISTS "
         "(SELECT 1 FROM battles WHERE battles.id = live_battles.id AND ended_at IS NULL)"),
        // A battle that the backend had resolved pays its players, and is in nobody's history.
        ("SELECT DISTINCT player || ' was rewarded for battle ' || reference || "
         "', which is not in their history' FROM ledger WHERE reason = 'reward' AND NOT EXISTS "
         "(SELECT 1 FROM history WHERE battle = reference AND history.player = ledger.player) AND "
         "(EXISTS (SELECT 1 FROM history WHERE battle = reference) OR NOT EXISTS "
         "(SELECT 1 FROM battles WHERE id = reference AND ended_at IS NOT NULL))"),
        ("SELECT 'the history of ' || player || ' has lost battle ' || battle FROM "
         "(SELECT player, battle FROM last_battles UNION ALL "
         "SELECT player, previous FROM history WHERE previous IS NOT NULL) AS links WHERE NOT "
         "EXISTS (SELECT 1 FROM history WHERE battle = links.battle AND player = links.player)"),
        NULL,
    };
    return find(db, "SELECT count(*) FROM battles", statements);
}

void storage_survey_endings(storage_batch *batch, storage_callback callback) {
    sql_queue_read(batch, check_endings, NULL, callback);
}

static const void *check_ladders(sql *db, const sql_value *arguments) {
    (void)arguments;
    static const char *const statements[] = {
        ("SELECT 'the ladder of ' || queue || ' lists ' || sum(listed) || ' at ' || rating || "
         "', but counts ' || sum(counted) FROM (SELECT queue, season, rating, 1 AS listed, "
         "0 AS counted FROM standings WHERE hidden_until = 0 UNION ALL "
         "SELECT queue, season, rating, 0, players FROM rating_counts) AS sides WHERE NOT EXISTS "
         "(SELECT 1 FROM ended_seasons e WHERE e.queue = sides.queue AND number = season) "
         "GROUP BY queue, season, rating HAVING sum(listed) <> sum(counted)"),
        ("SELECT s.player || ' is rated ' || r.rating || ' in ' || s.queue || ', but stands at ' "
         "|| "
         "s.rating FROM standings s JOIN ratings r ON r.player = s.player AND r.queue = s.queue "
         "AND r.season = s.season WHERE r.rating <> s.rating"),
        ("SELECT DISTINCT player || ' has a standing but no account' FROM standings "
         "WHERE NOT EXISTS (SELECT 1 FROM players WHERE id = player)"),
        ("SELECT DISTINCT s.player || ' was paid for season ' || e.id || ', and would be again' "
         "FROM ended_seasons e JOIN ledger ON ledger.reference = e.reference JOIN standings s "
         "ON s.player = ledger.player AND s.queue = e.queue AND s.season = e.number "
         "WHERE s.progress < 2"),
        NULL,
    };
    return find(db, "SELECT count(*) FROM standings", statements);
}

void storage_survey_ladders(storage_batch *batch, storage_callback callback) {
    sql_queue_read(batch, check_ladders, NULL, callback);
}

// Only the tables say which variables are kept for units. But a holder with a # in its id is one.
#define OF_NO_UNIT(position)                                                                       \
    "SELECT player || ' has ' || name || ', but no such unit' FROM variables "                     \
    "WHERE name LIKE '%:%#%' AND NOT EXISTS (SELECT 1 FROM instances WHERE is_gear = 0 AND "       \
    "instances.player = variables.player AND id = substr(name, 1 + " position "(name, ':')))"

static const void *check_variables(sql *db, const sql_value *arguments) {
    (void)arguments;
    static const char *const statements[] = {
        ("SELECT DISTINCT player || ' has variables but no account' FROM variables "
         "WHERE NOT EXISTS (SELECT 1 FROM players WHERE id = player)"),
        ("SELECT player || ' has a variable with the key \"' || name || '\"' FROM variables "
         "WHERE name = '' OR name LIKE ':%' OR name LIKE '%:'"),
        SQL_EITHER(OF_NO_UNIT("instr"), OF_NO_UNIT("strpos")),
        ("SELECT player || ' has ' || amount || ' ' || name FROM variables "
         "WHERE amount NOT BETWEEN -99999999999999 AND 99999999999999"),
        ("SELECT 'the times of ' || name || ' of ' || player || ' are damaged' FROM variables "
         "WHERE since NOT BETWEEN 0 AND 999999999999999 OR "
         "ltrim(marks, '0123456789 ') <> ''"),
        NULL,
    };
    return find(db, "SELECT count(*) FROM variables", statements);
}

void storage_survey_variables(storage_batch *batch, storage_callback callback) {
    sql_queue_read(batch, check_variables, NULL, callback);
}
