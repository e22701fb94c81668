#include "storage/operations/ladders/ratings.h"

#include <stdlib.h>

#include "base/json_write.h"
#include "storage/operations/common/fragments.h"
#include "storage/operations/ladders/standings.h"
#include "storage/sql/sql.h"

// A row for each end of a season that a stored rating has yet to be taken through, or else one.
#define SELECT_RATINGS                                                                             \
    "SELECT r.queue, r.rating, coalesce(e.keep, 10000) FROM ratings r LEFT JOIN ended_seasons e "  \
    "ON e.queue = r.queue AND e.number >= r.season WHERE r.player = ?1 "

#define THEIR_SEASON PRESENT_SEASON("?2")

// These two take the player, the queue, the rating, how many battles to add, and the time.
#define STORE_RATING                                                                               \
    "INSERT INTO ratings (player, queue, rating, battles, season) "                                \
    "VALUES (?1, ?2, ?3, ?4, " THEIR_SEASON ") ON CONFLICT (player, queue) DO UPDATE SET "         \
    "rating = ?3, battles = ratings.battles + ?4, season = excluded.season"

// One who has left a battle may be deleted by its end.
#define STORE_STANDING                                                                             \
    "INSERT INTO standings (player, queue, rating, battles, season, hidden_until) "                \
    "SELECT ?1, ?2, ?3, ?4, " THEIR_SEASON ", coalesce((SELECT ends_at FROM sanctions "            \
    "WHERE kind = 1 AND player = ?1 AND ends_at > ?5), 0) FROM players WHERE id = ?1 "             \
    "ON CONFLICT (player, queue, season) DO UPDATE SET rating = ?3, "                              \
    "battles = standings.battles + ?4"

const char *const storage_rating_excuse_names[] = {
    [RATING_EXCUSE_REMATCH] = "rematch",
    [RATING_EXCUSE_ABSENCE] = "absence",
};

// A settlement's arguments are these...
enum {
    RATED_QUEUE,
    RATED_BATTLE,
    RATED_AT,
    RATED_PER_DAY,
    RATED_VALUES,
};

// ...and then these for each seat.
enum {
    SEAT_PLAYER,
    SEAT_SIDE,
    SEAT_RESULT,
    SEAT_MAY_GAIN,
    SEAT_MAY_LOSE,
    SEAT_REPORT, // The bytes of a pointer.
    SEAT_VALUES,
};

static storage_ratings *answer(sql *db, const sql_list *list) {
    storage_ratings ratings = {.entries = list->entries, .count = list->count};
    return arena_copy(sql_pool(db), &ratings, sizeof ratings);
}

// `players` ends with SQL_END.
static const storage_ratings *add_leaver(sql *db, storage_ratings *ratings,
                                         const sql_value *players) {
    storage_leaver *last = &ratings->leaver;
    for (const sql_value *player = players; player->type != SQL_END; player++) {
        SQL_EACH (rows, db, "SELECT left_at, wait_ms FROM leavers WHERE player = ?1", player) {
            storage_leaver found = {player->bytes.data, sql_get_integer(rows, 0),
                                    sql_get_integer(rows, 1)};
            if (found.left_unix_ms + found.wait_ms > last->left_unix_ms + last->wait_ms) {
                *last = found;
            }
        }
    }
    return ratings;
}

void storage_ratings_note_leaver(storage_batch *batch, const char *player, int64_t unix_ms,
                                 int64_t first_ms, int64_t longest_ms) {
    sql_queue_write(batch,
                    "INSERT INTO leavers (player, left_at, wait_ms) VALUES (?1, ?2, ?3) "
                    "ON CONFLICT (player) DO UPDATE SET left_at = excluded.left_at, wait_ms = CASE "
                    "WHEN leavers.left_at <= ?4 OR 2 * leavers.wait_ms < excluded.wait_ms THEN "
                    "excluded.wait_ms "
                    "WHEN 2 * leavers.wait_ms > ?5 THEN ?5 ELSE 2 * leavers.wait_ms END",
                    SQL_VALUES(sql_text(player), sql_integer(unix_ms),
                               sql_integer(first_ms < longest_ms ? first_ms : longest_ms),
                               sql_integer(unix_ms - STORAGE_RATING_DAY_MS),
                               sql_integer(longest_ms)));
}

// A queue's rows must be together, and in the order of its seasons.
static sql_list read_ratings(sql *db, const char *statement, const sql_value *values) {
    sql_list list = {0};
    storage_rating *entry = NULL;
    SQL_EACH (rows, db, statement, values) {
        const char *queue = sql_get_text(rows, 0);
        if (entry == NULL || strcmp(entry->queue, queue) != 0) {
            entry = sql_list_add(db, &list, sizeof *entry);
            entry->player = values[0].bytes.data;
            entry->queue = queue;
            entry->rating = (int)sql_get_integer(rows, 1);
        }
        entry->rating = rating_draw_back(entry->rating, (int)sql_get_integer(rows, 2));
    }
    return list;
}

static sql_list read_all_ratings(sql *db, const sql_value *player) {
    return read_ratings(db, SELECT_RATINGS "ORDER BY r.queue, e.number", player);
}

static const void *load_of_player(sql *db, const sql_value *arguments) {
    sql_list list = read_all_ratings(db, arguments);
    return add_leaver(db, answer(db, &list), arguments);
}

static const void *load_with_ranks(sql *db, const sql_value *player) {
    sql_list list = read_all_ratings(db, player);
    for (size_t i = 0; i < list.count; i++) {
        storage_rating *entry = (storage_rating *)list.entries + i;
        sql_value queue = sql_text(entry->queue);
        int64_t season = sql_query_integer(db, "SELECT " PRESENT_SEASON("?1"), SQL_VALUES(queue));
        const storage_standing *own = standings_find(db, queue, sql_integer(season), *player);
        entry->rank = own != NULL ? own->rank : 0;
        entry->battles = own != NULL ? own->battles : 0;
    }
    return answer(db, &list);
}

void storage_ratings_with_ranks(storage_batch *batch, const char *player,
                                storage_callback callback) {
    sql_queue_read(batch, load_with_ranks, SQL_VALUES(sql_text(player)), callback);
}

void storage_ratings_of_player(storage_batch *batch, const char *player,
                               storage_callback callback) {
    sql_queue_read(batch, load_of_player, SQL_VALUES(sql_text(player)), callback);
}

static int load_into(sql *db, sql_list *list, sql_value player, sql_value queue) {
    storage_rating *entry = sql_list_add(db, list, sizeof *entry);
    entry->player = player.bytes.data;
    entry->queue = queue.bytes.data;

    const storage_rating *stored =
        read_ratings(db, SELECT_RATINGS "AND r.queue = ?2 ORDER BY e.number",
                     SQL_VALUES(player, queue))
            .entries;
    entry->rating = stored != NULL ? stored->rating : RATING_INITIAL;
    return entry->rating;
}

static const void *load_in_queue(sql *db, const sql_value *arguments) {
    sql_list list = {0};
    for (const sql_value *player = arguments + 1; player->type != SQL_END; player++) {
        load_into(db, &list, *player, arguments[0]);
    }
    return add_leaver(db, answer(db, &list), arguments + 1);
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

static bool are_opponents(const sql_value *seat, const sql_value *other) {
    return seat[SEAT_SIDE].integer != other[SEAT_SIDE].integer;
}

static bool sorts_before(const sql_value *seat, const sql_value *other) {
    return strcmp(seat[SEAT_PLAYER].bytes.data, other[SEAT_PLAYER].bytes.data) < 0;
}

static int64_t count_meetings(sql *db, const sql_value *arguments, const sql_value *seat,
                              const sql_value *other) {
    bool in_order = sorts_before(seat, other);
    return sql_query_integer(
        db,
        "SELECT count(*) FROM meetings "
        "WHERE player = ?1 AND other = ?2 AND queue = ?3 AND rated_at > ?4",
        SQL_VALUES((in_order ? seat : other)[SEAT_PLAYER], (in_order ? other : seat)[SEAT_PLAYER],
                   arguments[RATED_QUEUE],
                   sql_integer(arguments[RATED_AT].integer - STORAGE_RATING_DAY_MS)));
}

// Whether the seat has some opponent against whom it may still be rated today.
static bool has_new_opponent(sql *db, const sql_value *arguments, const sql_value *seat) {
    int64_t limit = arguments[RATED_PER_DAY].integer;
    for (const sql_value *other = arguments + RATED_VALUES; other->type != SQL_END;
         other += SEAT_VALUES) {
        if (are_opponents(seat, other) &&
            (limit == 0 || count_meetings(db, arguments, seat, other) < limit)) {
            return true;
        }
    }
    return false;
}

static void record_meetings(sql *db, const sql_value *arguments, const storage_rating *entries,
                            size_t count) {
    for (size_t i = 0; arguments[RATED_PER_DAY].integer > 0 && i < count; i++) {
        const sql_value *seat = arguments + RATED_VALUES + i * SEAT_VALUES;
        for (size_t j = 0; j < count; j++) {
            const sql_value *other = arguments + RATED_VALUES + j * SEAT_VALUES;
            bool was_rated =
                entries[i].excuse == RATING_NO_EXCUSE || entries[j].excuse == RATING_NO_EXCUSE;
            if (was_rated && are_opponents(seat, other) && sorts_before(seat, other)) {
                sql_run(db,
                        "INSERT INTO meetings (player, other, queue, battle, rated_at) "
                        "VALUES (?1, ?2, ?3, ?4, ?5)",
                        SQL_VALUES(seat[SEAT_PLAYER], other[SEAT_PLAYER], arguments[RATED_QUEUE],
                                   arguments[RATED_BATTLE], arguments[RATED_AT]));
            }
        }
    }
}

static void rate_seat(sql *db, const sql_value *arguments, const sql_value *seat, int change,
                      storage_rating *entry) {
    if (!has_new_opponent(db, arguments, seat)) {
        entry->excuse = RATING_EXCUSE_REMATCH;
    } else if (seat[change > 0 ? SEAT_MAY_GAIN : SEAT_MAY_LOSE].integer == 0) {
        entry->excuse = RATING_EXCUSE_ABSENCE;
    } else {
        entry->change = change;
        entry->rating += change;
    }

    const sql_value *values =
        SQL_VALUES(seat[SEAT_PLAYER], arguments[RATED_QUEUE], sql_integer(entry->rating),
                   sql_integer(1), arguments[RATED_AT]);
    sql_run(db, STORE_RATING, values);
    if (entry->excuse == RATING_NO_EXCUSE) {
        sql_run(db, STORE_STANDING, values);
    }
}

static void write_change(buffer *out, const char *key, const char *subject,
                         const storage_rating *entry) {
    json_object(out, NULL);
    json_string(out, key, subject);
    json_integer(out, "rating", entry->rating);
    json_integer(out, "change", entry->change);
    json_optional(out, "reason", storage_rating_excuse_names[entry->excuse]);
    json_object_end(out);
}

static void report_to_seat(sql *db, const sql_value *arguments, const sql_value *seat,
                           storage_rating *entry) {
    buffer text = {0};
    write_change(&text, "queue", entry->queue, entry);
    entry->report = arena_string(sql_pool(db), buffer_text(&text));
    buffer_free(&text);

    const char **place = NULL;
    memcpy(&place, seat[SEAT_REPORT].bytes.data, sizeof place);
    *place = entry->report;
    sql_run(db, "UPDATE history SET rating = ?3 WHERE battle = ?1 AND player = ?2",
            SQL_VALUES(arguments[RATED_BATTLE], seat[SEAT_PLAYER], sql_text(entry->report)));
}

// The list takes the place of the brace that closes the result.
static void add_to_result(sql *db, sql_value battle, const storage_rating *entries, size_t count) {
    buffer list = {0};
    json_array(&list, NULL);
    for (size_t i = 0; i < count; i++) {
        write_change(&list, "player", entries[i].player, &entries[i]);
    }
    json_array_end(&list);

#define WITH_RATINGS(body)                                                                         \
    "substr(" body ", 1, length(" body ") - 1) || ',\"ratings\":' || ?2 || '}'"
    sql_run(db,
            SQL_EITHER("UPDATE results SET packed_body = packed(" WITH_RATINGS(
                           PACKED("body")) ") WHERE battle = ?1",
                       "UPDATE results SET body = " WITH_RATINGS("body") " WHERE battle = ?1"),
            SQL_VALUES(battle, sql_slice(buffer_slice(&list))));
    buffer_free(&list);
}

static const void *settle(sql *db, const sql_value *arguments) {
    const sql_value *seats = arguments + RATED_VALUES;
    sql_list list = {0};
    int sums[2] = {0};
    int counts[2] = {0};
    sql_run(db, SHARE_STANDINGS_LOCK, NULL);
    for (const sql_value *seat = seats; seat->type != SQL_END; seat += SEAT_VALUES) {
        sums[seat[SEAT_SIDE].integer] +=
            load_into(db, &list, seat[SEAT_PLAYER], arguments[RATED_QUEUE]);
        counts[seat[SEAT_SIDE].integer]++;
    }
    if (counts[0] == 0 || counts[1] == 0) {
        return answer(db, &(sql_list){0});
    }

    int means[2] = {sums[0] / counts[0], sums[1] / counts[1]};
    storage_rating *entries = list.entries;
    for (size_t i = 0; i < list.count; i++) {
        const sql_value *seat = seats + i * SEAT_VALUES;
        int64_t side = seat[SEAT_SIDE].integer;
        int change =
            rating_change(means[side], means[1 - side], (rating_result)seat[SEAT_RESULT].integer);
        rate_seat(db, arguments, seat, change, &entries[i]);
        report_to_seat(db, arguments, seat, &entries[i]);
    }
    record_meetings(db, arguments, entries, list.count);
    add_to_result(db, arguments[RATED_BATTLE], entries, list.count);
    return answer(db, &list);
}

void storage_ratings_settle(storage_batch *batch, const storage_rated_battle *battle,
                            storage_callback callback) {
    sql_value *arguments =
        memory_new(RATED_VALUES + battle->seat_count * SEAT_VALUES + 1, sizeof *arguments);
    arguments[RATED_QUEUE] = sql_text(battle->queue);
    arguments[RATED_BATTLE] = sql_text(battle->id);
    arguments[RATED_AT] = sql_integer(battle->unix_ms);
    arguments[RATED_PER_DAY] = sql_integer(battle->rated_per_day);
    for (size_t i = 0; i < battle->seat_count; i++) {
        const storage_rated_seat *given = &battle->seats[i];
        sql_value *seat = arguments + RATED_VALUES + i * SEAT_VALUES;
        seat[SEAT_PLAYER] = sql_text(given->player);
        seat[SEAT_SIDE] = sql_integer(given->side);
        seat[SEAT_RESULT] = sql_integer(given->result);
        seat[SEAT_MAY_GAIN] = sql_integer(given->may_gain);
        seat[SEAT_MAY_LOSE] = sql_integer(given->may_lose);
        seat[SEAT_REPORT] = sql_blob((slice){(const char *)&given->report, sizeof given->report});
    }

    sql_queue_change(batch, settle, arguments, callback);
    free(arguments);
}

void storage_rating_set(storage_batch *batch, const char *player, const char *queue, int rating,
                        int64_t unix_ms) {
    const sql_value *values = SQL_VALUES(sql_text(player), sql_text(queue), sql_integer(rating),
                                         sql_integer(0), sql_integer(unix_ms));
    sql_queue_write(batch, SHARE_STANDINGS_LOCK, NULL);
    sql_queue_write(batch, STORE_RATING, values);
    sql_queue_write(batch, STORE_STANDING, values);
}
