#include "storage/operations/ladders/standings.h"

#define SELECT_STANDINGS(tables)                                                                   \
    "SELECT a.id, a.name, a.portrait, a.level, "                                                   \
    "(SELECT amount FROM balances WHERE balances.player = a.id AND asset = 'exp'), "               \
    "s.rating, s.battles FROM " tables " CROSS JOIN players a "                                    \
    "WHERE a.id = s.player AND s.queue = ?1 AND s.season = ?2 AND s.hidden_until = 0 "
#define NEXT_PAGE                                                                                  \
    "AND (s.rating, s.player) < (?3, ?4) ORDER BY s.rating DESC, s.player DESC LIMIT ?5"
#define CIRCLE                                                                                     \
    "(SELECT ?6 AS member UNION ALL SELECT f.other FROM friends f JOIN friends g "                 \
    "ON g.player = f.other AND g.other = f.player WHERE f.player = ?6) AS circle"

enum {
    QUERY_QUEUE,
    QUERY_SEASON,
    QUERY_VIEWER,
    QUERY_SCOPE,
    QUERY_AFTER_RATING,
    QUERY_AFTER_PLAYER,
    QUERY_LIMIT,
};

// A page holds those who come after this.
typedef struct position {
    int64_t rating;
    const char *player;
} position;

static const position above_all = {INT64_MAX, ""};

sql_list standings_read_finishes(sql *db, sql_rows *rows) {
    sql_list list = {0};
    while (sql_next(rows)) {
        *(storage_finish *)sql_list_add(db, &list, sizeof(storage_finish)) = (storage_finish){
            .player = sql_get_text(rows, 0),
            .queue = sql_get_text(rows, 1),
            .season = sql_get_text(rows, 2),
            .number = sql_get_integer(rows, 3),
            .rank = sql_get_integer(rows, 4),
            .rating = sql_get_integer(rows, 5),
            .rewards = sql_get_text(rows, 6),
            .reference = sql_get_text(rows, 7),
            .is_at_home = sql_get_integer(rows, 8) != 0,
        };
    }
    return list;
}

static int64_t count_above(sql *db, sql_value queue, sql_value season, int64_t rating) {
    return sql_query_integer(db,
                             "SELECT CAST(sum(players) AS BIGINT) FROM rating_counts "
                             "WHERE queue = ?1 AND season = ?2 AND rating > ?3",
                             SQL_VALUES(queue, season, sql_integer(rating)));
}

int64_t standings_count(sql *db, sql_value queue, sql_value season) {
    return count_above(db, queue, season, INT64_MIN);
}

void standings_rank(sql *db, sql_value queue, sql_value season, storage_standing *entries,
                    size_t count) {
    if (count == 0) {
        return;
    }

    int64_t above = count_above(db, queue, season, entries[0].rating);
    const sql_value *range = SQL_VALUES(queue, season, sql_integer(entries[0].rating),
                                        sql_integer(entries[count - 1].rating));
    size_t next = 0;
    SQL_EACH (rows, db,
              "SELECT rating, players FROM rating_counts WHERE queue = ?1 AND season = ?2 "
              "AND rating <= ?3 AND rating > ?4 ORDER BY rating DESC",
              range) {
        while (next < count && entries[next].rating >= sql_get_integer(rows, 0)) {
            entries[next++].rank = above + 1;
        }
        above += sql_get_integer(rows, 1);
    }
    while (next < count) {
        entries[next++].rank = above + 1;
    }
}

// The values start with the queue and the season.
static sql_list read_standings(sql *db, const char *statement, const sql_value *values) {
    sql_list list = {0};
    SQL_EACH (rows, db, statement, values) {
        *(storage_standing *)sql_list_add(db, &list, sizeof(storage_standing)) = (storage_standing){
            .card.id = sql_get_text(rows, 0),
            .card.name = sql_get_text(rows, 1),
            .card.portrait = sql_get_text(rows, 2),
            .card.level = (int)sql_get_integer(rows, 3),
            .card.exp = sql_get_integer(rows, 4),
            .rating = sql_get_integer(rows, 5),
            .battles = sql_get_integer(rows, 6),
        };
    }
    standings_rank(db, values[0], values[1], list.entries, list.count);
    return list;
}

const storage_standing *standings_find(sql *db, sql_value queue, sql_value season,
                                       sql_value player) {
    return read_standings(db, SELECT_STANDINGS("standings s") "AND s.player = ?3",
                          SQL_VALUES(queue, season, player))
        .entries;
}

static position half_a_page_above(sql *db, const sql_value *query, sql_value season,
                                  const storage_standing *own) {
    const sql_value *values =
        SQL_VALUES(query[QUERY_QUEUE], season, sql_integer(own->rating), sql_text(own->card.id),
                   sql_integer(query[QUERY_LIMIT].integer / 2));
    position found = above_all;
    SQL_EACH (rows, db,
              "SELECT rating, player FROM standings WHERE queue = ?1 AND season = ?2 "
              "AND hidden_until = 0 AND (rating, player) > (?3, ?4) "
              "ORDER BY rating, player LIMIT 1 OFFSET ?5",
              values) {
        found = (position){sql_get_integer(rows, 0), sql_get_text(rows, 1)};
    }
    return found;
}

static void read_page(sql *db, const sql_value *query, sql_value season, storage_ladder *ladder) {
    position start = above_all;
    if (query[QUERY_AFTER_PLAYER].type != SQL_NULL) {
        start = (position){query[QUERY_AFTER_RATING].integer, query[QUERY_AFTER_PLAYER].bytes.data};
    } else if (query[QUERY_SCOPE].integer == LADDER_AROUND) {
        if (ladder->own == NULL) {
            return;
        }
        start = half_a_page_above(db, query, season, ladder->own);
    }

    // The unary plus keeps SQLite from walking the whole ladder in search of friends.
    const char *statement =
        query[QUERY_SCOPE].integer == LADDER_FRIENDS
            ? SELECT_STANDINGS(
                  CIRCLE " CROSS JOIN standings s") "AND s.player = member "
                                                    "AND (+s.rating, s.player) < (?3, ?4) ORDER BY "
                                                    "+s.rating DESC, s.player DESC LIMIT ?5"
            : SELECT_STANDINGS("standings s") NEXT_PAGE;
    int64_t limit = query[QUERY_LIMIT].integer;
    sql_list page = read_standings(db, statement,
                                   SQL_VALUES(query[QUERY_QUEUE], season, sql_integer(start.rating),
                                              sql_text(start.player), sql_integer(limit + 1),
                                              query[QUERY_VIEWER]));
    ladder->entries = page.entries;
    ladder->more = (int64_t)page.count > limit;
    ladder->count = page.count - (ladder->more ? 1 : 0);
}

// Returns the number of the season that is asked for, or -1, and gives its id.
static int64_t find_season(sql *db, const sql_value *query, const char **id) {
    int64_t number = -1;
    SQL_EACH (rows, db,
              "SELECT " PRESENT_SEASON("?1") ", (SELECT id FROM running_seasons WHERE queue = ?1)",
              query) {
        number = sql_get_integer(rows, 0);
        *id = sql_get_text(rows, 1);
    }

    const char *wanted = query[QUERY_SEASON].bytes.data;
    if (query[QUERY_SEASON].type == SQL_NULL || (*id != NULL && strcmp(*id, wanted) == 0)) {
        return number;
    }
    *id = wanted;
    return sql_query_integer(
               db, "SELECT number + 1 FROM ended_seasons WHERE queue = ?1 AND id = ?2", query) -
           1;
}

static const void *load_ladder(sql *db, const sql_value *query) {
    storage_ladder *ladder = arena_new(sql_pool(db), 1, sizeof *ladder);
    sql_value season = sql_integer(find_season(db, query, &ladder->season));
    if (season.integer < 0) {
        return NULL;
    }

    ladder->total = standings_count(db, query[QUERY_QUEUE], season);
    if (query[QUERY_VIEWER].type != SQL_NULL) {
        const sql_value *own = SQL_VALUES(query[QUERY_VIEWER], query[QUERY_QUEUE]);
        sql_rows *last =
            sql_query(db,
                      SELECT_FINISHES("1") "WHERE s.player = ?1 AND s.queue = ?2 "
                                           "AND s.progress > 1 ORDER BY s.season DESC LIMIT 1",
                      own);
        ladder->last_finish = standings_read_finishes(db, last).entries;
        ladder->own = standings_find(db, query[QUERY_QUEUE], season, query[QUERY_VIEWER]);
    }
    read_page(db, query, season, ladder);
    return ladder;
}

void storage_ladder_load(storage_batch *batch, const storage_ladder_query *query,
                         storage_callback callback) {
    sql_queue_read(batch, load_ladder,
                   SQL_VALUES(sql_text(query->queue), sql_text(query->season),
                              sql_text(query->viewer), sql_integer(query->scope),
                              sql_integer(query->after_rating), sql_text(query->after_player),
                              sql_integer(query->limit)),
                   callback);
}

void storage_ladders_hide(storage_batch *batch, const char *player, int64_t until_unix_ms) {
    sql_queue_write(batch, SHARE_STANDINGS_LOCK, NULL);
    sql_queue_write(batch,
                    "UPDATE standings SET hidden_until = ?2 "
                    "WHERE player = ?1 AND season = " PRESENT_SEASON("standings.queue"),
                    SQL_VALUES(sql_text(player), sql_integer(until_unix_ms)));
}
