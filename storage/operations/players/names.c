#include "storage/operations/players/names.h"

#include <stdlib.h>

#include "base/text.h"
#include "storage/operations/players/shared.h"

#define LAST_CHARACTER "\U0010FFFF"

#define SELECT_NAMESAKES(online)                                                                   \
    "SELECT id, name, portrait, level, "                                                           \
    "(SELECT amount FROM balances WHERE player = id AND asset = 'exp'), " online ", folded_name, " \
    "(SELECT ends_at FROM sanctions WHERE kind = 0 AND player = id), "                             \
    "(SELECT ends_at FROM sanctions WHERE kind = 1 AND player = id) FROM players "                 \
    "WHERE (folded_name, id) > (?1, ?2) AND folded_name < ?3 ORDER BY folded_name, id LIMIT ?4"

enum {
    COLUMN_ID,
    COLUMN_NAME,
    COLUMN_PORTRAIT,
    COLUMN_LEVEL,
    COLUMN_EXP,
    COLUMN_ONLINE,
    COLUMN_FOLDED_NAME,
    COLUMN_SANCTIONS,
};

// Reads one row more than the page holds, to learn whether another page follows.
static const void *search_names(sql *db, const sql_value *arguments) {
    sql_list list = {0};
    SQL_EACH (rows, db,
              SQL_EITHER(SELECT_NAMESAKES("0"),
                         SELECT_NAMESAKES("(SELECT online FROM residents WHERE player = id)")),
              arguments) {
        storage_namesake *found = sql_list_add(db, &list, sizeof *found);
        found->card = (storage_card){
            .id = sql_get_text(rows, COLUMN_ID),
            .name = sql_get_text(rows, COLUMN_NAME),
            .portrait = sql_get_text(rows, COLUMN_PORTRAIT),
            .level = (int)sql_get_integer(rows, COLUMN_LEVEL),
            .exp = sql_get_integer(rows, COLUMN_EXP),
            .online = sql_get_integer(rows, COLUMN_ONLINE) != 0,
        };
        found->folded_name = sql_get_text(rows, COLUMN_FOLDED_NAME);
        for (int kind = 0; kind < SANCTION_KINDS; kind++) {
            found->sanction_ends_unix_ms[kind] = sql_get_integer(rows, COLUMN_SANCTIONS + kind);
        }
    }

    bool more = (int64_t)list.count == arguments[3].integer;
    storage_namesakes page = {list.entries, more ? list.count - 1 : list.count, more};
    return arena_copy(sql_pool(db), &page, sizeof page);
}

void storage_names_search(storage_batch *batch, const storage_name_search *search,
                          storage_callback callback) {
    char *end = memory_format("%s" LAST_CHARACTER, search->start);
    sql_queue_read(batch, search_names,
                   SQL_VALUES(sql_text(search->after_name), sql_text(search->after_id),
                              sql_text(end), sql_integer(search->limit + 1)),
                   callback);
    free(end);
}

#define SELECT_UNFOLDED "SELECT id, name FROM players WHERE folded_name IS NULL LIMIT ?1"

typedef struct unfolded {
    const char *id;
    const char *name;
} unfolded;

// A row that another node is changing is left for a later turn, so that this never waits.
int names_fold_some(sql *db, int budget) {
    sql_list list = {0};
    const sql_value *limit = SQL_VALUES(sql_integer(budget));
    SQL_EACH (rows, db, SQL_EITHER(SELECT_UNFOLDED, SELECT_UNFOLDED " FOR UPDATE SKIP LOCKED"),
              limit) {
        *(unfolded *)sql_list_add(db, &list, sizeof(unfolded)) =
            (unfolded){sql_get_text(rows, 0), sql_get_text(rows, 1)};
    }

    const unfolded *accounts = list.entries;
    for (size_t i = 0; i < list.count; i++) {
        char *folded = text_fold(accounts[i].name);
        sql_run(db, "UPDATE players SET folded_name = ?2 WHERE id = ?1",
                SQL_VALUES(sql_text(accounts[i].id), sql_text(folded)));
        free(folded);
    }
    return budget - (int)list.count;
}
