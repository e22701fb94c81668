#include "storage/operations/battles/dictionaries.h"

#include "storage/operations/battles/shared.h"

void storage_dictionary_end(storage_batch *batch) {
    sql_queue_write(
        batch,
        SQL_EITHER("UPDATE dictionary_writers SET node = NULL",
                   "UPDATE dictionary_writers SET node = NULL WHERE node = this_node()"),
        NULL);
}

void storage_dictionary_begin(storage_batch *batch, int64_t dictionary) {
    storage_dictionary_end(batch);
    sql_queue_write(
        batch,
        SQL_EITHER("INSERT INTO dictionary_writers (dictionary, node) VALUES (?1, 0)",
                   "INSERT INTO dictionary_writers (dictionary, node) VALUES (?1, this_node())"),
        SQL_VALUES(sql_integer(dictionary)));
}

void storage_dictionary_extend(storage_batch *batch, int64_t dictionary, int64_t start,
                               slice definitions) {
    sql_queue_write(batch, "INSERT INTO definitions (dictionary, start, bytes) VALUES (?1, ?2, ?3)",
                    SQL_VALUES(sql_integer(dictionary), sql_integer(start), sql_blob(definitions)));
}

void storage_dictionary_use(storage_batch *batch, int64_t dictionary, const char *battle) {
    sql_queue_write(batch,
                    "INSERT INTO dictionary_users (dictionary, battle) VALUES (?1, ?2) "
                    "ON CONFLICT DO NOTHING",
                    SQL_VALUES(sql_integer(dictionary), sql_text(battle)));
}

static void remove_if_unused(sql *db, int64_t dictionary) {
    sql_run(db,
            "DELETE FROM definitions WHERE dictionary = ?1 "
            "AND NOT EXISTS (SELECT 1 FROM dictionary_users WHERE dictionary = ?1) "
            "AND NOT EXISTS (SELECT 1 FROM dictionary_writers WHERE dictionary = ?1)",
            SQL_VALUES(sql_integer(dictionary)));
}

void dictionaries_release(sql *db, int64_t dictionary, const char *battle) {
    sql_run(db, "DELETE FROM dictionary_users WHERE dictionary = ?1 AND battle = ?2",
            SQL_VALUES(sql_integer(dictionary), sql_text(battle)));
    remove_if_unused(db, dictionary);
}

// A node that has no row has been adopted, and can commit nothing more.
int dictionaries_prune_ended(sql *db, int budget) {
    for (; budget > 0; budget--) {
        int64_t ended = sql_query_integer(
            db,
            SQL_EITHER("SELECT dictionary FROM dictionary_writers WHERE node IS NULL LIMIT 1",
                       "SELECT dictionary FROM dictionary_writers WHERE node IS NULL OR "
                       "node <> this_node() AND node NOT IN (SELECT id FROM nodes) LIMIT 1"),
            NULL);
        if (ended <= 0) {
            break;
        }
        sql_run(db, "DELETE FROM dictionary_writers WHERE dictionary = ?1",
                SQL_VALUES(sql_integer(ended)));
        remove_if_unused(db, ended);
    }
    return budget;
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
