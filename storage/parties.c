#include "storage/parties.h"

#include "storage/sql.h"

void storage_party_save(storage_batch *batch, const storage_party *record) {
    sql_queue_write(batch,
                    "INSERT INTO parties (id, state) VALUES (?1, ?2)"
                    " ON CONFLICT (id) DO UPDATE SET state = excluded.state",
                    SQL_VALUES(sql_text(record->id), sql_blob(record->state)));
}

void storage_party_delete(storage_batch *batch, const char *id) {
    sql_queue_write(batch, "DELETE FROM parties WHERE id = ?1", SQL_VALUES(sql_text(id)));
}

static const void *load_parties(sql *db, const sql_value *arguments) {
    sql_list list = {0};
    sql_rows *rows = sql_query(db, "SELECT id, state FROM parties ORDER BY id", arguments);
    while (sql_next(rows)) {
        storage_party *record = sql_list_add(db, &list, sizeof *record);
        record->id = sql_get_text(rows, 0);
        record->state = sql_get_bytes(rows, 1);
    }

    storage_parties result = {list.entries, list.count};
    return arena_copy(sql_pool(db), &result, sizeof result);
}

void storage_parties_load(storage_batch *batch, storage_callback callback) {
    sql_queue_read(batch, load_parties, NULL, callback);
}
