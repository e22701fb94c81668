#include "storage/operations/dictionaries.h"

#include "storage/operations/shared.h"

static const char remove_user[] =
    "DELETE FROM dictionary_users WHERE dictionary = ?1 AND battle = ?2";
static const char remove_if_unused[] =
    "DELETE FROM definitions WHERE dictionary = ?1 AND NOT EXISTS "
    "(SELECT 1 FROM dictionary_users WHERE dictionary = ?1)";

void storage_dictionary_extend(storage_batch *batch, int64_t dictionary, int64_t start,
                               slice definitions) {
    sql_queue_write(batch, "INSERT INTO definitions (dictionary, start, bytes) VALUES (?1, ?2, ?3)",
                    SQL_VALUES(sql_integer(dictionary), sql_integer(start), sql_blob(definitions)));
}

void storage_dictionary_use(storage_batch *batch, int64_t dictionary, const char *user) {
    sql_queue_write(batch,
                    "INSERT INTO dictionary_users (dictionary, battle) VALUES (?1, ?2) "
                    "ON CONFLICT DO NOTHING",
                    SQL_VALUES(sql_integer(dictionary), sql_text(user)));
}

void storage_dictionary_release(storage_batch *batch, int64_t dictionary, const char *user) {
    sql_queue_write(batch, remove_user, SQL_VALUES(sql_integer(dictionary), sql_text(user)));
    sql_queue_write(batch, remove_if_unused, SQL_VALUES(sql_integer(dictionary)));
}

void dictionaries_release(sql *db, int64_t dictionary, const char *user) {
    sql_run(db, remove_user, SQL_VALUES(sql_integer(dictionary), sql_text(user)));
    sql_run(db, remove_if_unused, SQL_VALUES(sql_integer(dictionary)));
}

slice dictionaries_read(sql *db, int64_t dictionary) {
    const sql_value *key = SQL_VALUES(sql_integer(dictionary));
    sql_rows *rows =
        sql_query(db,
                  SQL_EITHER("SELECT CAST(group_concat(bytes, '') AS BLOB) FROM "
                             "(SELECT bytes FROM definitions WHERE dictionary = ?1 ORDER BY start)",
                             "SELECT string_agg(bytes, ''::BYTEA ORDER BY start) FROM definitions "
                             "WHERE dictionary = ?1"),
                  key);
    return sql_next(rows) ? sql_get_bytes(rows, 0) : (slice){0};
}
