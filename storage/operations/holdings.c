#include "storage/operations/holdings.h"

#include "storage/sql/sql.h"

static sql_list read_texts(sql *db, const char *statement, const sql_value *values) {
    sql_list texts = {0};
    SQL_EACH (rows, db, statement, values) {
        *(const char **)sql_list_add(db, &texts, sizeof(const char *)) = sql_get_text(rows, 0);
    }
    return texts;
}

#define FROM_LIVE " FROM live_battles CROSS JOIN battles WHERE battles.id = live_battles.id"

static sql_list read_packs_in_play(sql *db) {
    sql_list packs = {0};
    SQL_EACH (rows, db,
              "SELECT hash, source FROM packs WHERE hash IN (SELECT content" FROM_LIVE ")", NULL) {
        sql_list stages = read_texts(db, "SELECT DISTINCT stage" FROM_LIVE " AND content = ?1",
                                     SQL_VALUES(sql_text(sql_get_text(rows, 0))));
        storage_pack_in_play *pack = sql_list_add(db, &packs, sizeof *pack);
        *pack = (storage_pack_in_play){sql_get_bytes(rows, 1), stages.entries, stages.count};
    }
    return packs;
}

static const void *load_holdings(sql *db, const sql_value *pack_hash) {
    storage_holdings *holdings = arena_new(sql_pool(db), 1, sizeof *holdings);
    sql_rows *served = sql_query(
        db,
        "SELECT source FROM packs WHERE served = (SELECT max(served) FROM packs) AND hash <> ?1",
        pack_hash);
    if (!sql_next(served)) {
        return holdings;
    }

    sql_list packs = read_packs_in_play(db);
    sql_list assets = read_texts(db,
                                 "SELECT asset FROM balances WHERE amount > 0 UNION "
                                 "SELECT kind FROM instances WHERE is_gear = 1 UNION "
                                 "SELECT asset FROM live_battles CROSS JOIN ledger "
                                 "WHERE ledger.reference = live_battles.id ORDER BY 1",
                                 NULL);

    // Without what makes nearly every unit differ from the rest, and no table can make wrong.
    sql_list builds = read_texts(
        db,
        SQL_EITHER("SELECT DISTINCT json_set(json_remove(body, '$.level', '$.exp', '$.name', "
                   "'$.hp', '$.pieces'), '$.stats', json((SELECT json_group_object(key, 0) FROM "
                   "json_each(body, '$.stats')))) FROM instances "
                   "WHERE is_gear = 0 AND json_valid(body)",
                   "SELECT DISTINCT (body::jsonb - 'level' - 'exp' - 'name' - 'hp' - 'pieces' || "
                   "jsonb_build_object('stats', (SELECT jsonb_object_agg(key, 0) FROM "
                   "jsonb_each(body::jsonb -> 'stats'))))::text FROM instances WHERE is_gear = 0"),
        NULL);
    *holdings = (storage_holdings){sql_get_bytes(served, 0),
                                   assets.entries,
                                   assets.count,
                                   builds.entries,
                                   builds.count,
                                   packs.entries,
                                   packs.count};
    return holdings;
}

void storage_holdings_load(storage_batch *batch, const char *pack_hash, storage_callback callback) {
    sql_queue_read(batch, load_holdings, SQL_VALUES(sql_text(pack_hash)), callback);
}
