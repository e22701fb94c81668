#include "storage/operations/players/instances.h"

#include "storage/operations/players/shared.h"

void storage_instance_put(storage_batch *batch, const char *player,
                          const storage_instance *instance, const char *reference) {
    sql_queue_write(batch,
                    "INSERT INTO instances (player, id, number, kind, is_gear, body, reference) "
                    "VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT (player, id) DO UPDATE SET "
                    "number = excluded.number, kind = excluded.kind, is_gear = excluded.is_gear, "
                    "body = excluded.body",
                    SQL_VALUES(sql_text(player), sql_text(instance->id),
                               sql_integer(instance->number), sql_text(instance->kind),
                               sql_integer(instance->is_gear), sql_text(instance->body),
                               sql_text(reference)));
}

void storage_instance_delete(storage_batch *batch, const char *player, const char *id) {
    sql_queue_write(batch, "DELETE FROM instances WHERE player = ?1 AND id = ?2",
                    SQL_VALUES(sql_text(player), sql_text(id)));
}

void storage_collection_set(storage_batch *batch, const char *player, const char *lineup,
                            int64_t made) {
    sql_queue_write(batch, "UPDATE players SET lineup = ?2, instances_made = ?3 WHERE id = ?1",
                    SQL_VALUES(sql_text(player), sql_text(lineup), sql_integer(made)));
}

sql_list instances_read(sql *db, const char *player) {
    sql_list found = {0};
    const sql_value *key = SQL_VALUES(sql_text(player));
    SQL_EACH (row, db,
              "SELECT id, number, kind, is_gear, body FROM instances WHERE player = ?1 "
              "ORDER BY number",
              key) {
        *(storage_instance *)sql_list_add(db, &found, sizeof(storage_instance)) =
            (storage_instance){sql_get_text(row, 0), sql_get_integer(row, 1), sql_get_text(row, 2),
                               sql_get_integer(row, 3) != 0, sql_get_text(row, 4)};
    }
    return found;
}
