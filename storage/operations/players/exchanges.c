#include "storage/operations/players/exchanges.h"

#include "storage/operations/common/spans.h"

static const void *load_exchange(sql *db, const sql_value *arguments) {
    sql_rows *rows = sql_query(
        db, "SELECT digest, result FROM exchanges WHERE player = ?1 AND name = ?2", arguments);
    if (!sql_next(rows)) {
        return NULL;
    }

    storage_exchange *made = arena_new(sql_pool(db), 1, sizeof *made);
    *made = (storage_exchange){.digest = sql_get_bytes(rows, 0),
                               .result = slice_of(sql_get_text(rows, 1))};
    return made;
}

void storage_exchange_load(storage_batch *batch, const char *player, const char *key,
                           storage_callback callback) {
    sql_queue_read(batch, load_exchange, SQL_VALUES(sql_text(player), sql_text(key)), callback);
}

void storage_exchange_add(storage_batch *batch, const storage_exchange *made) {
    sql_queue_write(batch,
                    "INSERT INTO exchanges (player, name, digest, result, reference, moved, "
                    "made_at) VALUES (?1, ?2, ?3, ?4, ?5, ?6, " SPANS_AT_LEAST("?7") ")",
                    SQL_VALUES(sql_text(made->player), sql_text(made->key), sql_blob(made->digest),
                               sql_slice(made->result), sql_text(made->reference),
                               sql_integer(made->moved), sql_integer(made->unix_ms)));
}
