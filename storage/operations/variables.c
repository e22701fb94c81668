#include "storage/operations/variables.h"

#include "storage/sql/sql.h"

void storage_variable_set(storage_batch *batch, const char *player, const variable_value *value) {
    sql_queue_write(batch,
                    "INSERT INTO variables (player, name, amount, since, ahead) "
                    "VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT (player, name) DO UPDATE SET "
                    "amount = excluded.amount, since = excluded.since, ahead = excluded.ahead",
                    SQL_VALUES(sql_text(player), sql_text(value->key), sql_integer(value->value),
                               sql_integer(value->since_unix_ms),
                               sql_integer(value->ahead_unix_ms)));
}

void storage_variable_delete(storage_batch *batch, const char *player, const char *key) {
    sql_queue_write(batch, "DELETE FROM variables WHERE player = ?1 AND name = ?2",
                    SQL_VALUES(sql_text(player), sql_text(key)));
}

variable_values variables_read_of_player(sql *db, const char *player) {
    const sql_value *owner = SQL_VALUES(sql_text(player));
    sql_list values = {0};
    SQL_EACH (rows, db,
              "SELECT name, amount, since, ahead FROM variables WHERE player = ?1 ORDER BY name",
              owner) {
        *(variable_value *)sql_list_add(db, &values, sizeof(variable_value)) =
            (variable_value){sql_get_text(rows, 0), sql_get_integer(rows, 1),
                             sql_get_integer(rows, 2), sql_get_integer(rows, 3)};
    }
    return (variable_values){values.entries, values.count};
}
