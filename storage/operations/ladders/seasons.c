#include "storage/operations/ladders/seasons.h"

#include <stdlib.h>

#include "storage/operations/ladders/standings.h"

#define IS_PRESENT "season = " PRESENT_SEASON("standings.queue")
#define BAN_IS_OVER "hidden_until > 0 AND hidden_until <= ?1 AND " IS_PRESENT
#define WRITER_HAS_GONE "writer <> 0 AND writer NOT IN (SELECT id FROM nodes)"
#define NEXT_UNPAID "s.progress = 1 ORDER BY s.final_rank, s.player DESC LIMIT ?1"
#define OF_THIS_NODE                                                                               \
    "LEFT JOIN residents home ON home.player = s.player WHERE "                                    \
    "(home.node + 0 = this_node() AND home.parcel IS NULL OR home.node IS NULL AND ?2 = 1) AND "
#define SOME_STANDINGS(which)                                                                      \
    "(player, queue, season) IN (SELECT player, queue, season FROM standings WHERE " which ")"

enum {
    SLICE_ROWS = STORAGE_FINISHES_PER_SLICE,
    UNPAID_MAX = 1024, // Each node looks through them all for its own.
    MILLION = 1000000,
};

// An end's arguments are these, and then those of each reward.
enum {
    END_QUEUE,
    END_ID,
    END_AT,
    END_KEEP,
    END_REFERENCE,
    END_VALUES,
};

enum {
    REWARD_RANK,
    REWARD_MILLIONTHS,
    REWARD_MIN_BATTLES,
    REWARD_ASSETS,
    REWARD_VALUES,
};

static bool has_gone_writers(sql *db) {
    return sql_query_integer(
               db, SQL_POSTGRES("SELECT 1 FROM rating_counts WHERE " WRITER_HAS_GONE " LIMIT 1"),
               NULL) != 0;
}

static bool has_lapsed_bans(sql *db, const sql_value *now) {
    return sql_query_integer(db, "SELECT 1 FROM standings WHERE " BAN_IS_OVER " LIMIT 1", now) != 0;
}

static const void *load_seasons(sql *db, const sql_value *now) {
    storage_seasons *seasons = arena_new(sql_pool(db), 1, sizeof *seasons);
    sql_list list = {0};
    SQL_EACH (rows, db,
              "SELECT queue, id, 0, chosen_at, NULL FROM running_seasons UNION ALL "
              "SELECT queue, id, 1, 0, ranked_player FROM ended_seasons",
              NULL) {
        *(storage_season *)sql_list_add(db, &list, sizeof(storage_season)) =
            (storage_season){sql_get_text(rows, 0), sql_get_text(rows, 1),
                             sql_get_integer(rows, 2) != 0, sql_get_integer(rows, 3)};
        seasons->needs_upkeep = seasons->needs_upkeep || sql_get_text(rows, 4) != NULL;
    }

    seasons->entries = list.entries;
    seasons->count = list.count;
    seasons->needs_upkeep =
        seasons->needs_upkeep || has_lapsed_bans(db, now) || has_gone_writers(db);
    seasons->has_unpaid =
        sql_query_integer(db, "SELECT 1 FROM standings WHERE progress = 1 LIMIT 1", NULL) != 0;
    return seasons;
}

void storage_seasons_load(storage_batch *batch, int64_t unix_ms, storage_callback callback) {
    sql_queue_read(batch, load_seasons, SQL_VALUES(sql_integer(unix_ms)), callback);
}

void storage_season_run(storage_batch *batch, const char *queue, const char *id, int64_t unix_ms) {
    const sql_value *values = SQL_VALUES(sql_text(queue), sql_text(id), sql_integer(unix_ms));
    sql_queue_lock(batch, STANDINGS_LOCK);
    sql_queue_write(batch, "DELETE FROM running_seasons WHERE queue = ?1", values);
    if (id != NULL) {
        sql_queue_write(
            batch,
            "INSERT INTO running_seasons (queue, id, chosen_at) SELECT ?1, ?2, ?3 WHERE "
            "NOT EXISTS (SELECT 1 FROM ended_seasons WHERE queue = ?1 AND id = ?2)",
            values);
    }
}

static const void *end_season(sql *db, const sql_value *end) {
    if (sql_query_integer(db, "SELECT count(*) FROM running_seasons WHERE queue = ?1 AND id = ?2",
                          end) == 0) {
        return NULL;
    }

    sql_value queue = end[END_QUEUE];
    sql_value season = sql_integer(sql_query_integer(db, "SELECT " PRESENT_SEASON("?1"), end));
    sql_run(db, "UPDATE standings SET hidden_until = 0 WHERE " BAN_IS_OVER, &end[END_AT]);
    sql_run(db, "DELETE FROM running_seasons WHERE queue = ?1", end);
    sql_run(db,
            "INSERT INTO ended_seasons (queue, id, ended_at, keep, reference, number, "
            "ranked_rating, ranked_player) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, '')",
            SQL_VALUES(queue, end[END_ID], end[END_AT], end[END_KEEP], end[END_REFERENCE], season,
                       sql_integer(INT64_MAX)));

    int64_t listed = standings_count(db, queue, season);
    int64_t place = 0;
    for (const sql_value *reward = end + END_VALUES; reward->type != SQL_END;
         reward += REWARD_VALUES) {
        int64_t share = (listed * reward[REWARD_MILLIONTHS].integer + MILLION - 1) / MILLION;
        int64_t rank = reward[REWARD_RANK].integer;
        sql_run(db,
                "INSERT INTO season_rewards (queue, season, place, last_rank, min_battles, assets) "
                "VALUES (?1, ?2, ?3, ?4, ?5, ?6)",
                SQL_VALUES(queue, season, sql_integer(place++),
                           sql_integer(rank > 0 ? rank : share), reward[REWARD_MIN_BATTLES],
                           reward[REWARD_ASSETS]));
    }
    return NULL;
}

void storage_season_close(storage_batch *batch, const storage_season_end *end) {
    sql_value *arguments =
        memory_new(END_VALUES + end->reward_count * REWARD_VALUES + 1, sizeof *arguments);
    arguments[END_QUEUE] = sql_text(end->queue);
    arguments[END_ID] = sql_text(end->id);
    arguments[END_AT] = sql_integer(end->unix_ms);
    arguments[END_KEEP] = sql_integer(end->keep);
    arguments[END_REFERENCE] = sql_text(end->reference);
    for (size_t i = 0; i < end->reward_count; i++) {
        sql_value *reward = arguments + END_VALUES + i * REWARD_VALUES;
        reward[REWARD_RANK] = sql_integer(end->rewards[i].rank);
        reward[REWARD_MILLIONTHS] = sql_integer(end->rewards[i].millionths);
        reward[REWARD_MIN_BATTLES] = sql_integer(end->rewards[i].min_battles);
        reward[REWARD_ASSETS] = sql_slice(end->rewards[i].assets);
    }

    sql_queue_lock(batch, STANDINGS_LOCK);
    sql_queue_change(batch, end_season, arguments, (storage_callback){0});
    free(arguments);
}

// `cursor` is the queue, the season, the last rating and player that were ranked, and a limit.
static void rank_slice(sql *db, const sql_value *cursor) {
    storage_standing entries[SLICE_ROWS];
    size_t count = 0;
    SQL_EACH (rows, db,
              "SELECT player, rating FROM standings WHERE queue = ?1 AND season = ?2 AND "
              "hidden_until = 0 AND (rating, player) < (?3, ?4) "
              "ORDER BY rating DESC, player DESC LIMIT ?5",
              cursor) {
        entries[count++] = (storage_standing){.card.id = sql_get_text(rows, 0),
                                              .rating = sql_get_integer(rows, 1)};
    }

    standings_rank(db, cursor[0], cursor[1], entries, count);
    for (size_t i = 0; i < count; i++) {
        sql_run(db,
                "UPDATE standings SET final_rank = ?4, progress = 1 "
                "WHERE queue = ?1 AND season = ?2 AND player = ?3 AND progress + 0 = 0",
                SQL_VALUES(cursor[0], cursor[1], sql_text(entries[i].card.id),
                           sql_integer(entries[i].rank)));
    }

    storage_standing last = count == SLICE_ROWS ? entries[count - 1] : (storage_standing){0};
    sql_run(db,
            "UPDATE ended_seasons SET ranked_rating = ?3, ranked_player = ?4 "
            "WHERE queue = ?1 AND number = ?2",
            SQL_VALUES(cursor[0], cursor[1], sql_integer(last.rating), sql_text(last.card.id)));
}

static bool rank_some(sql *db) {
    if (sql_query_integer(db, "SELECT 1 FROM standings WHERE progress = 1 LIMIT 1 OFFSET ?1",
                          SQL_VALUES(sql_integer(UNPAID_MAX))) != 0) {
        return false;
    }

    sql_rows *open = sql_query(db,
                               "SELECT queue, number, ranked_rating, ranked_player FROM "
                               "ended_seasons WHERE ranked_player IS NOT NULL "
                               "ORDER BY queue, number LIMIT 1",
                               NULL);
    if (!sql_next(open)) {
        return false;
    }
    rank_slice(db,
               SQL_VALUES(sql_text(sql_get_text(open, 0)), sql_integer(sql_get_integer(open, 1)),
                          sql_integer(sql_get_integer(open, 2)), sql_text(sql_get_text(open, 3)),
                          sql_integer(SLICE_ROWS)));
    return true;
}

static const void *keep_up(sql *db, const sql_value *now_and_limit) {
    if (rank_some(db)) {
        return now_and_limit;
    }
    if (has_lapsed_bans(db, now_and_limit)) {
        sql_run(db, SHARE_STANDINGS_LOCK, NULL);
        sql_run(db,
                "UPDATE standings SET hidden_until = 0 "
                "WHERE hidden_until <= ?1 AND " SOME_STANDINGS(BAN_IS_OVER " LIMIT ?2"),
                now_and_limit);
        return now_and_limit;
    }

    sql_run(db,
            SQL_POSTGRES("WITH gone AS (DELETE FROM rating_counts WHERE " WRITER_HAS_GONE
                         " RETURNING *) INSERT INTO rating_counts SELECT queue, season, rating, 0, "
                         "sum(players) FROM gone GROUP BY queue, season, rating "
                         "ON CONFLICT (queue, season, rating, writer) "
                         "DO UPDATE SET players = rating_counts.players + excluded.players"),
            NULL);
    return NULL;
}

void storage_seasons_keep_up(storage_batch *batch, int64_t unix_ms, storage_callback callback) {
    sql_queue_lock(batch, "standings", "upkeep");
    sql_queue_change(batch, keep_up, SQL_VALUES(sql_integer(unix_ms), sql_integer(SLICE_ROWS)),
                     callback);
}

static const storage_finishes *read_finishes(sql *db, const char *statement,
                                             const sql_value *values) {
    sql_list list = standings_read_finishes(db, sql_query(db, statement, values));
    return arena_copy(sql_pool(db), &(storage_finishes){list.entries, list.count},
                      sizeof(storage_finishes));
}

// A player's home and what they are owed are read in one statement, so what an earlier home has
// paid is seen.
static const void *load_unpaid(sql *db, const sql_value *arguments) {
    const char *statement = arguments[0].integer == PAYEES_ALL
                                ? SELECT_FINISHES("1") "WHERE " NEXT_UNPAID
                                : SELECT_FINISHES("home.node IS NOT NULL") OF_THIS_NODE NEXT_UNPAID;
    return read_finishes(db, statement,
                         SQL_VALUES(sql_integer(INT64_C(2) * SLICE_ROWS),
                                    sql_integer(arguments[0].integer == PAYEES_HERE_OR_HOMELESS)));
}

void storage_finishes_load_unpaid(storage_batch *batch, storage_payees whose,
                                  storage_callback callback) {
    sql_queue_read(batch, load_unpaid, SQL_VALUES(sql_integer(whose)), callback);
}

void storage_finish_set_paid(storage_batch *batch, const storage_finish *finish, bool told) {
    sql_queue_write(batch,
                    "UPDATE standings SET progress = 2 + ?4 "
                    "WHERE player = ?1 AND queue = ?2 AND season = ?3 AND progress + 0 = 1",
                    SQL_VALUES(sql_text(finish->player), sql_text(finish->queue),
                               sql_integer(finish->number), sql_integer(told)));
}

static const void *load_untold(sql *db, const sql_value *player) {
    return read_finishes(
        db, SELECT_FINISHES("1") "WHERE s.player = ?1 AND s.progress = 2 ORDER BY e.ended_at",
        player);
}

static const void *take_untold(sql *db, const sql_value *player) {
    const storage_finishes *untold = load_untold(db, player);
    for (size_t i = 0; i < untold->count; i++) {
        sql_run(
            db,
            "UPDATE standings SET progress = 3 WHERE player = ?1 AND queue = ?2 AND season = ?3",
            SQL_VALUES(*player, sql_text(untold->entries[i].queue),
                       sql_integer(untold->entries[i].number)));
    }
    return untold;
}

void storage_finishes_load_untold(storage_batch *batch, const char *player, bool take,
                                  storage_callback callback) {
    if (take) {
        sql_queue_change(batch, take_untold, SQL_VALUES(sql_text(player)), callback);
    } else {
        sql_queue_read(batch, load_untold, SQL_VALUES(sql_text(player)), callback);
    }
}
