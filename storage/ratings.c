#include "storage/ratings.h"

#include <stdlib.h>

#include "storage/sql.h"

// A settlement's arguments are the queue, and then these for each seat.
enum {
    SEAT_PLAYER,
    SEAT_SIDE,
    SEAT_RESULT,
    SEAT_VALUES,
};

static const void *answer(sql *db, const sql_list *list) {
    storage_ratings ratings = {list->entries, list->count};
    return arena_copy(sql_pool(db), &ratings, sizeof ratings);
}

static const void *load_of_player(sql *db, const sql_value *arguments) {
    sql_list list = {0};
    sql_rows *rows =
        sql_query(db, "SELECT queue, rating FROM ratings WHERE player = ?1", arguments);
    while (sql_next(rows)) {
        storage_rating *entry = sql_list_add(db, &list, sizeof *entry);
        entry->player = arguments[0].bytes.data;
        entry->queue = sql_get_text(rows, 0);
        entry->rating = (int)sql_get_integer(rows, 1);
    }
    return answer(db, &list);
}

void storage_ratings_of_player(storage_batch *batch, const char *player,
                               storage_callback callback) {
    sql_queue_read(batch, load_of_player, SQL_VALUES(sql_text(player)), callback);
}

static int load_into(sql *db, sql_list *list, sql_value player, sql_value queue) {
    storage_rating *entry = sql_list_add(db, list, sizeof *entry);
    entry->player = player.bytes.data;
    entry->queue = queue.bytes.data;
    entry->rating = (int)sql_query_integer(
        db, "SELECT coalesce((SELECT rating FROM ratings WHERE player = ?1 AND queue = ?2), ?3)",
        SQL_VALUES(player, queue, sql_integer(RATING_INITIAL)));
    return entry->rating;
}

static const void *load_in_queue(sql *db, const sql_value *arguments) {
    sql_list list = {0};
    for (const sql_value *player = arguments + 1; player->type != SQL_END; player++) {
        load_into(db, &list, *player, arguments[0]);
    }
    return answer(db, &list);
}

void storage_ratings_in_queue(storage_batch *batch, const char *queue, const char *const *players,
                              size_t count, storage_callback callback) {
    sql_value *arguments = memory_new(1 + count + 1, sizeof *arguments);
    arguments[0] = sql_text(queue);
    for (size_t i = 0; i < count; i++) {
        arguments[1 + i] = sql_text(players[i]);
    }

    sql_queue_read(batch, load_in_queue, arguments, callback);
    free(arguments);
}

static const void *settle(sql *db, const sql_value *arguments) {
    sql_list list = {0};
    int sums[2] = {0};
    int counts[2] = {0};
    for (const sql_value *seat = arguments + 1; seat->type != SQL_END; seat += SEAT_VALUES) {
        sums[seat[SEAT_SIDE].integer] += load_into(db, &list, seat[SEAT_PLAYER], arguments[0]);
        counts[seat[SEAT_SIDE].integer]++;
    }
    if (counts[0] == 0 || counts[1] == 0) {
        return answer(db, &(sql_list){0});
    }

    int means[2] = {sums[0] / counts[0], sums[1] / counts[1]};
    storage_rating *entries = list.entries;
    for (size_t i = 0; i < list.count; i++) {
        const sql_value *seat = arguments + 1 + i * SEAT_VALUES;
        int64_t side = seat[SEAT_SIDE].integer;
        entries[i].change =
            rating_change(means[side], means[1 - side], (rating_result)seat[SEAT_RESULT].integer);
        entries[i].rating += entries[i].change;

        sql_run(db,
                "INSERT INTO ratings (player, queue, rating, battles) VALUES (?1, ?2, ?3, 1)"
                " ON CONFLICT (player, queue)"
                " DO UPDATE SET rating = excluded.rating, battles = ratings.battles + 1",
                SQL_VALUES(seat[SEAT_PLAYER], arguments[0], sql_integer(entries[i].rating)));
    }
    return answer(db, &list);
}

void storage_ratings_settle(storage_batch *batch, const char *queue,
                            const storage_rated_seat *seats, size_t count,
                            storage_callback callback) {
    sql_value *arguments = memory_new(1 + count * SEAT_VALUES + 1, sizeof *arguments);
    arguments[0] = sql_text(queue);
    for (size_t i = 0; i < count; i++) {
        sql_value *seat = arguments + 1 + i * SEAT_VALUES;
        seat[SEAT_PLAYER] = sql_text(seats[i].player);
        seat[SEAT_SIDE] = sql_integer(seats[i].side);
        seat[SEAT_RESULT] = sql_integer(seats[i].result);
    }

    sql_queue_change(batch, settle, arguments, callback);
    free(arguments);
}
