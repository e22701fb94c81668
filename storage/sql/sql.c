#include "storage/sql/driver.h"

arena *sql_pool(sql *db) {
    return db->pool;
}

void sql_run(sql *db, const char *statement, const sql_value *values) {
    db->driver->run(db, statement, values);
}

sql_rows *sql_query(sql *db, const char *statement, const sql_value *values) {
    return db->driver->query(db, statement, values);
}

bool sql_next(sql_rows *rows) {
    return rows->db->driver->next(rows);
}

int64_t sql_get_integer(sql_rows *rows, int column) {
    return rows->db->driver->get_integer(rows, column);
}

slice sql_get_bytes(sql_rows *rows, int column) {
    return rows->db->driver->get_bytes(rows, column);
}

const char *sql_get_text(sql_rows *rows, int column) {
    return sql_get_bytes(rows, column).data;
}

int64_t sql_query_integer(sql *db, const char *statement, const sql_value *values) {
    sql_rows *rows = sql_query(db, statement, values);
    return sql_next(rows) ? sql_get_integer(rows, 0) : 0;
}

void *sql_list_add(sql *db, sql_list *list, size_t entry_size) {
    if (list->count == list->capacity) {
        list->capacity = list->capacity > 0 ? list->capacity * 2 : 4;
        void *grown = arena_new(sql_pool(db), list->capacity, entry_size);
        if (list->count > 0) {
            memcpy(grown, list->entries, list->count * entry_size);
        }
        list->entries = grown;
    }
    return (char *)list->entries + list->count++ * entry_size;
}

void sql_empty_journal(sql *db) {
    db->empties_journal = true;
}
