#include "storage/operations/players/variables.h"

#include <inttypes.h>
#include <stdlib.h>

#include "storage/sql/sql.h"

void storage_variable_set(storage_batch *batch, const char *player, const variable_value *value) {
    buffer marks = {0};
    for (size_t i = 0; i < VARIABLE_MARKS_MAX && value->marks_unix_ms[i] != 0; i++) {
        buffer_format(&marks, "%" PRId64 " ", value->marks_unix_ms[i]);
    }
    sql_queue_write(batch,
                    "INSERT INTO variables (player, name, amount, since, marks) "
                    "VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT (player, name) DO UPDATE SET "
                    "amount = excluded.amount, since = excluded.since, marks = excluded.marks",
                    SQL_VALUES(sql_text(player), sql_text(value->key), sql_integer(value->value),
                               sql_integer(value->since_unix_ms), sql_text(buffer_text(&marks))));
    buffer_free(&marks);
}

void storage_variable_delete(storage_batch *batch, const char *player, const char *key) {
    sql_queue_write(batch, "DELETE FROM variables WHERE player = ?1 AND name = ?2",
                    SQL_VALUES(sql_text(player), sql_text(key)));
}

variable_values variables_read_of_player(sql *db, const char *player) {
    const sql_value *owner = SQL_VALUES(sql_text(player));
    sql_list values = {0};
    SQL_EACH (rows, db,
              "SELECT name, amount, since, marks FROM variables WHERE player = ?1 ORDER BY name",
              owner) {
        variable_value *value = sql_list_add(db, &values, sizeof *value);
        *value = (variable_value){.key = sql_get_text(rows, 0),
                                  .value = sql_get_integer(rows, 1),
                                  .since_unix_ms = sql_get_integer(rows, 2)};
        char *marks = (char *)sql_get_text(rows, 3);
        for (size_t i = 0; i < VARIABLE_MARKS_MAX; i++) {
            value->marks_unix_ms[i] = strtoll(marks, &marks, 10);
        }
    }
    return (variable_values){values.entries, values.count};
}
