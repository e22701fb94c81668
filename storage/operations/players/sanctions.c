#include "storage/operations/players/sanctions.h"

#include "storage/operations/ladders/ladders.h"
#include "storage/sql/sql.h"

void storage_sanction_set(storage_batch *batch, const storage_sanction *sanction) {
    sql_queue_write(
        batch,
        "INSERT INTO sanctions (kind, player, ends_at, reason, made_at) "
        "VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT (kind, player) DO UPDATE SET "
        "ends_at = excluded.ends_at, reason = excluded.reason, made_at = excluded.made_at",
        SQL_VALUES(sql_integer(sanction->kind), sql_text(sanction->player),
                   sql_integer(sanction->ends_unix_ms), sql_text(sanction->reason),
                   sql_integer(sanction->made_unix_ms)));
    if (sanction->kind == SANCTION_BAN) {
        storage_ladders_hide(batch, sanction->player, sanction->ends_unix_ms);
    }
}

void storage_sanction_lift(storage_batch *batch, sanction_kind kind, const char *player) {
    sql_queue_write(batch, "DELETE FROM sanctions WHERE kind = ?1 AND player = ?2",
                    SQL_VALUES(sql_integer(kind), sql_text(player)));
    if (kind == SANCTION_BAN) {
        storage_ladders_hide(batch, player, 0);
    }
}

// Arguments: the kind, the time, the player to read after, and the limit.
static const void *load_sanctions(sql *db, const sql_value *arguments) {
    sql_list list = {0};
    SQL_EACH (rows, db,
              "SELECT player, name, reason, made_at, ends_at FROM sanctions "
              "JOIN players ON id = player "
              "WHERE kind = ?1 AND ends_at > ?2 AND player > ?3 "
              "ORDER BY player LIMIT ?4 + 1",
              arguments) {
        storage_sanction *entry = sql_list_add(db, &list, sizeof *entry);
        entry->kind = (sanction_kind)arguments[0].integer;
        entry->player = sql_get_text(rows, 0);
        entry->name = sql_get_text(rows, 1);
        entry->reason = sql_get_text(rows, 2);
        entry->made_unix_ms = sql_get_integer(rows, 3);
        entry->ends_unix_ms = sql_get_integer(rows, 4);
    }

    bool more = (int64_t)list.count > arguments[3].integer;
    storage_sanctions page = {list.entries, list.count - (more ? 1 : 0), more};
    return arena_copy(sql_pool(db), &page, sizeof page);
}

void storage_sanctions_load(storage_batch *batch, sanction_kind kind, int64_t unix_ms,
                            const char *after, int64_t limit, storage_callback callback) {
    sql_queue_read(
        batch, load_sanctions,
        SQL_VALUES(sql_integer(kind), sql_integer(unix_ms), sql_text(after), sql_integer(limit)),
        callback);
}
