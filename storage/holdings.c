#include "storage/holdings.h"

#include "storage/sql.h"

static sql_list read_texts(sql *db, const char *statement) {
    sql_list texts = {0};
    sql_rows *rows = sql_query(db, statement, NULL);
    while (sql_next(rows)) {
        *(const char **)sql_list_add(db, &texts, sizeof(const char *)) = sql_get_text(rows, 0);
    }
    return texts;
}

static const void *load_holdings(sql *db, const sql_value *pack_hash) {
    storage_holdings *holdings = arena_new(sql_pool(db), 1, sizeof *holdings);
    if (sql_query_integer(db, "SELECT hash = ?1 FROM packs ORDER BY served DESC LIMIT 1",
                          pack_hash) == 1) {
        return holdings;
    }

    sql_list assets = read_texts(db, "SELECT asset FROM balances WHERE amount > 0 UNION "
                                     "SELECT asset FROM live_battles CROSS JOIN ledger "
                                     "WHERE ledger.reference = live_battles.id ORDER BY 1");
    sql_list builds = read_texts(
        db, SQL_EITHER("SELECT DISTINCT value FROM players, json_each(players.roster, '$.units') "
                       "WHERE json_valid(players.roster)",
                       "SELECT DISTINCT value::text FROM players, "
                       "json_array_elements(players.roster::json -> 'units')"));
    *holdings = (storage_holdings){assets.entries, assets.count, builds.entries, builds.count};
    return holdings;
}

void storage_holdings_load(storage_batch *batch, const char *pack_hash, storage_callback callback) {
    sql_queue_read(batch, load_holdings, SQL_VALUES(sql_text(pack_hash)), callback);
}
