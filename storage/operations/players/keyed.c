#include "storage/operations/players/keyed.h"

#include "storage/operations/common/spans.h"

static const void *load_key(sql *db, const sql_value *name) {
    sql_rows *rows = sql_query(
        db, "SELECT name, digest, subject, made_at FROM idempotency_keys WHERE name = ?1", name);
    if (!sql_next(rows)) {
        return NULL;
    }

    storage_key *key = arena_new(sql_pool(db), 1, sizeof *key);
    *key = (storage_key){sql_get_text(rows, 0), sql_get_bytes(rows, 1), sql_get_text(rows, 2),
                         sql_get_integer(rows, 3)};
    return key;
}

void storage_key_load(storage_batch *batch, const char *name, storage_callback callback) {
    sql_queue_read(batch, load_key, SQL_VALUES(sql_text(name)), callback);
}

void storage_key_add(storage_batch *batch, const storage_key *key) {
    sql_queue_write(batch,
                    "INSERT INTO idempotency_keys (name, digest, subject, made_at) "
                    "VALUES (?1, ?2, ?3, " SPANS_AT_LEAST("?4") ")",
                    SQL_VALUES(sql_text(key->name), sql_blob(key->digest), sql_text(key->subject),
                               sql_integer(key->unix_ms)));
}
