#include "storage/operations/social/parties.h"

#include "storage/operations/common/fragments.h"
#include "storage/operations/social/shared.h"

void storage_party_save(storage_batch *batch, const storage_party *record) {
    sql_queue_write(batch,
                    "INSERT INTO parties (id, state) VALUES (?1, ?2)"
                    " ON CONFLICT (id) DO UPDATE SET state = excluded.state",
                    SQL_VALUES(sql_text(record->id), sql_blob(record->state)));
}

void storage_party_delete(storage_batch *batch, const char *id) {
    sql_queue_write(batch, "DELETE FROM parties WHERE id = ?1", SQL_VALUES(sql_text(id)));
}

static storage_parties read_parties(sql *db, sql_rows *rows) {
    sql_list list = {0};
    while (sql_next(rows)) {
        storage_party *record = sql_list_add(db, &list, sizeof *record);
        record->id = sql_get_text(rows, 0);
        record->state = sql_get_bytes(rows, 1);
    }
    return (storage_parties){list.entries, list.count};
}

storage_parties parties_read_transfer(sql *db, const sql_value *transfer) {
    return read_parties(db,
                        sql_query(db, "SELECT id, state FROM parties WHERE" IN_TRANSFER, transfer));
}

static const void *load_parties(sql *db, const sql_value *arguments) {
    storage_parties all =
        read_parties(db, sql_query(db, "SELECT id, state FROM parties ORDER BY id", arguments));
    return arena_copy(sql_pool(db), &all, sizeof all);
}

void storage_parties_load(storage_batch *batch, storage_callback callback) {
    sql_queue_read(batch, load_parties, NULL, callback);
}
