#include "storage/operations/social/social.h"

#include <stdlib.h>

#include "base/text.h"
#include "storage/operations/common/player_lock.h"

// Of a row `mine` of friends.
#define IS_MUTUAL                                                                                  \
    "EXISTS (SELECT 1 FROM friends theirs"                                                         \
    " WHERE theirs.player = mine.other AND theirs.other = mine.player)"

// `tables` name the listed account `a`.
#define CARD_COLUMNS                                                                               \
    "SELECT a.id, a.name, a.portrait, a.level,"                                                    \
    " (SELECT amount FROM balances WHERE player = a.id AND asset = 'exp')"
#define CLUSTER_CARDS(tables, rest)                                                                \
    CARD_COLUMNS ", online, in_party, watchable, battle FROM " tables                              \
                 " LEFT JOIN residents r ON r.player = a.id WHERE " rest
#define SELECT_CARDS(tables, rest)                                                                 \
    SQL_EITHER(CARD_COLUMNS ", 0, 0, 0, NULL FROM " tables " WHERE " rest,                         \
               CLUSTER_CARDS(tables, rest))

static storage_card read_card(sql_rows *rows) {
    return (storage_card){
        .id = sql_get_text(rows, 0),
        .name = sql_get_text(rows, 1),
        .portrait = sql_get_text(rows, 2),
        .level = (int)sql_get_integer(rows, 3),
        .exp = sql_get_integer(rows, 4),
        .online = sql_get_integer(rows, 5) != 0,
        .in_party = sql_get_integer(rows, 6) != 0,
        .watchable = sql_get_integer(rows, 7) != 0,
        .battle = sql_get_text(rows, 8),
    };
}

// All that is between a player and another.
typedef struct standing {
    bool other_exists;
    bool sent; // The player has added the other.
    bool held;
    bool blocking;
    bool blocked;
} standing;

// The tasks about two players take them as their first two arguments. One query, since on
// PostgreSQL each is a round trip.
static standing read_standing(sql *db, const sql_value *pair) {
    sql_rows *rows = sql_query(db,
                               "SELECT EXISTS (SELECT 1 FROM players WHERE id = ?2),"
                               " EXISTS (SELECT 1 FROM friends WHERE player = ?1 AND other = ?2),"
                               " EXISTS (SELECT 1 FROM friends WHERE player = ?2 AND other = ?1),"
                               " EXISTS (SELECT 1 FROM blocks WHERE player = ?1 AND other = ?2),"
                               " EXISTS (SELECT 1 FROM blocks WHERE player = ?2 AND other = ?1)",
                               pair);
    if (!sql_next(rows)) {
        return (standing){0};
    }
    return (standing){sql_get_integer(rows, 0) != 0, sql_get_integer(rows, 1) != 0,
                      sql_get_integer(rows, 2) != 0, sql_get_integer(rows, 3) != 0,
                      sql_get_integer(rows, 4) != 0};
}

// Two nodes may each be changing one side of a pair, or one may be deleting a side.
static void lock_pair(storage_batch *batch, const char *player, const char *other) {
    player_lock(batch, player);
    player_lock(batch, other);
}

static bool blocks(sql *db, sql_value player, sql_value other) {
    return sql_query_integer(db, "SELECT 1 FROM blocks WHERE player = ?1 AND other = ?2",
                             SQL_VALUES(player, other)) != 0;
}

static storage_social_verdict judge_approach(standing between) {
    if (!between.other_exists) {
        return STORAGE_SOCIAL_UNKNOWN_PLAYER;
    }
    return between.blocking || between.blocked ? STORAGE_SOCIAL_BLOCKED : STORAGE_SOCIAL_OK;
}

static const void *answer(sql *db, storage_relation relation) {
    return arena_copy(sql_pool(db), &relation, sizeof relation);
}

static const void *check_relation(sql *db, const sql_value *pair) {
    storage_relation relation = {.verdict = judge_approach(read_standing(db, pair))};
    sql_rows *rows =
        sql_query(db, SQL_POSTGRES(CLUSTER_CARDS("players a", "a.id = ?1 AND online")), pair + 1);
    if (sql_next(rows)) {
        storage_card card = read_card(rows);
        relation.online_card = arena_copy(sql_pool(db), &card, sizeof card);
    }
    return answer(db, relation);
}

void storage_relation_check(storage_batch *batch, const char *player, const char *other,
                            storage_callback callback) {
    sql_queue_read(batch, check_relation, SQL_VALUES(sql_text(player), sql_text(other)), callback);
}

static storage_social_verdict judge_room(sql *db, const sql_value *pair, bool answers_request) {
    if (sql_query_integer(db, "SELECT count(*) FROM friends WHERE player = ?1", pair) >=
        STORAGE_FRIENDS_MAX) {
        return STORAGE_SOCIAL_FRIENDS_FULL;
    }
    if (answers_request) {
        return STORAGE_SOCIAL_OK;
    }

    int64_t held = sql_query_integer(
        db, "SELECT count(*) FROM friends mine WHERE other = ?1 AND NOT " IS_MUTUAL,
        SQL_VALUES(pair[1]));
    return held < STORAGE_FRIEND_REQUESTS_MAX ? STORAGE_SOCIAL_OK : STORAGE_SOCIAL_REQUESTS_FULL;
}

static const void *add_friend(sql *db, const sql_value *pair) {
    standing between = read_standing(db, pair);
    storage_relation relation = {.verdict = judge_approach(between), .friends = between.held};
    if (relation.verdict != STORAGE_SOCIAL_OK || between.sent) {
        return answer(db, relation);
    }

    bool may_ask = pair[2].integer != 0;
    relation.verdict =
        may_ask || between.held ? judge_room(db, pair, between.held) : STORAGE_SOCIAL_TOO_SOON;
    relation.changed = relation.verdict == STORAGE_SOCIAL_OK;
    if (relation.changed) {
        sql_run(db, "INSERT INTO friends (player, other) VALUES (?1, ?2)", pair);
    }
    return answer(db, relation);
}

void storage_friend_add(storage_batch *batch, const char *player, const char *other, bool may_ask,
                        storage_callback callback) {
    lock_pair(batch, player, other);
    sql_queue_change(batch, add_friend,
                     SQL_VALUES(sql_text(player), sql_text(other), sql_integer(may_ask)), callback);
}

static storage_relation part_ways(sql *db, const sql_value *pair, standing between) {
    sql_run(db,
            "DELETE FROM friends"
            " WHERE (player = ?1 AND other = ?2) OR (player = ?2 AND other = ?1)",
            pair);
    return (storage_relation){.changed = between.sent || between.held,
                              .friends = between.sent && between.held,
                              .withdrawn = between.sent && !between.held,
                              .refused = between.held && !between.sent};
}

static const void *remove_friend(sql *db, const sql_value *pair) {
    storage_relation relation = part_ways(db, pair, read_standing(db, pair));
    relation.verdict = relation.changed ? STORAGE_SOCIAL_OK : STORAGE_SOCIAL_STRANGERS;
    return answer(db, relation);
}

void storage_friend_remove(storage_batch *batch, const char *player, const char *other,
                           storage_callback callback) {
    lock_pair(batch, player, other);
    sql_queue_change(batch, remove_friend, SQL_VALUES(sql_text(player), sql_text(other)), callback);
}

static const void *set_block(sql *db, const sql_value *arguments) {
    bool blocked = arguments[2].integer != 0;
    standing between = read_standing(db, arguments);
    if (!between.other_exists) {
        return answer(db, (storage_relation){.verdict = STORAGE_SOCIAL_UNKNOWN_PLAYER});
    }
    if (between.blocking == blocked) {
        return answer(db, (storage_relation){0});
    }

    if (!blocked) {
        sql_run(db, "DELETE FROM blocks WHERE player = ?1 AND other = ?2", arguments);
        return answer(db, (storage_relation){.changed = true});
    }

    if (sql_query_integer(db, "SELECT count(*) FROM blocks WHERE player = ?1", arguments) >=
        STORAGE_BLOCKS_MAX) {
        return answer(db, (storage_relation){.verdict = STORAGE_SOCIAL_BLOCKS_FULL});
    }
    sql_run(db, "INSERT INTO blocks (player, other) VALUES (?1, ?2)", arguments);
    storage_relation relation = part_ways(db, arguments, between);
    relation.changed = true;
    return answer(db, relation);
}

void storage_block_set(storage_batch *batch, const char *player, const char *other, bool blocked,
                       storage_callback callback) {
    lock_pair(batch, player, other);
    sql_queue_change(batch, set_block,
                     SQL_VALUES(sql_text(player), sql_text(other), sql_integer(blocked)), callback);
}

bool storage_ids_contain(const storage_ids *ids, const char *id) {
    return ids->count > 0 &&
           bsearch(&id, ids->entries, ids->count, sizeof id, text_compare) != NULL;
}

// Sorts here, since a database's collation need not be strcmp's.
static const void *collect_ids(sql *db, sql_rows *rows) {
    sql_list list = {0};
    while (sql_next(rows)) {
        const char **id = sql_list_add(db, &list, sizeof *id);
        *id = sql_get_text(rows, 0);
    }
    if (list.count > 1) {
        qsort(list.entries, list.count, sizeof(const char *), text_compare);
    }

    storage_ids ids = {list.entries, list.count};
    return arena_copy(sql_pool(db), &ids, sizeof ids);
}

#define SELECT_FRIENDS "SELECT other FROM friends mine WHERE player = ?1 AND " IS_MUTUAL

static const void *load_friends(sql *db, const sql_value *arguments) {
    const char *statement =
        SQL_EITHER(SELECT_FRIENDS, SELECT_FRIENDS " AND (this_node() = 0 OR EXISTS (SELECT FROM "
                                                  "residents WHERE player = other AND online))");
    return collect_ids(db, sql_query(db, statement, arguments));
}

void storage_friends_load(storage_batch *batch, const char *player, storage_callback callback) {
    sql_queue_read(batch, load_friends, SQL_VALUES(sql_text(player)), callback);
}

static const void *load_blockers(sql *db, const sql_value *arguments) {
    return collect_ids(db, sql_query(db, "SELECT player FROM blocks WHERE other = ?1", arguments));
}

void storage_blockers_load(storage_batch *batch, const char *player, storage_callback callback) {
    sql_queue_read(batch, load_blockers, SQL_VALUES(sql_text(player)), callback);
}

enum {
    LIST_ZONE = STORAGE_LIST_BLOCKED + 1,
};

// Both databases have `replace`, and no function in common that only looks for text.
#define IS_SOUGHT " AND (?4 = '' OR replace(a.folded_name, ?4, '') <> a.folded_name)"

// Sorts after every id, which is printable ASCII.
#define PAST_ALL_IDS "\x7f"

enum {
    LIST_OWNER,
    LIST_AFTER,
    LIST_ROWS,
    LIST_SEARCH,
    LIST_SCOPE,
};

_Static_assert(STORAGE_BLOCKS_MAX <= STORAGE_SEARCHED_MAX, "only a zone outgrows one search");

static const char *const list_statements[] = {
    [STORAGE_LIST_FRIENDS] =
        SELECT_CARDS("friends mine JOIN players a ON a.id = mine.other",
                     "mine.player = ?1 AND mine.other > ?2 AND " IS_MUTUAL IS_SOUGHT
                     " ORDER BY mine.other LIMIT ?3"),

    [STORAGE_LIST_REQUESTS] =
        SELECT_CARDS("friends mine JOIN players a ON a.id = mine.player",
                     "mine.other = ?1 AND mine.player > ?2 AND NOT " IS_MUTUAL IS_SOUGHT
                     " ORDER BY mine.player LIMIT ?3"),

    [STORAGE_LIST_REQUESTS_SENT] =
        SELECT_CARDS("friends mine JOIN players a ON a.id = mine.other",
                     "mine.player = ?1 AND mine.other > ?2 AND NOT " IS_MUTUAL IS_SOUGHT
                     " ORDER BY mine.other LIMIT ?3"),

    [STORAGE_LIST_BLOCKED] = SELECT_CARDS("blocks mine JOIN players a ON a.id = mine.other",
                                          "mine.player = ?1 AND mine.other > ?2" IS_SOUGHT
                                          " ORDER BY mine.other LIMIT ?3"),

    [LIST_ZONE] =
        CLUSTER_CARDS("players a", "zone = ?1 AND r.player > ?2 AND r.player <= ?5" IS_SOUGHT
                                   " ORDER BY r.player LIMIT ?3"),
};

// The last id that a search of the zone may look at; NULL if it may look at all that are left.
static const char *find_search_end(sql *db, const sql_value *arguments) {
    const sql_value *values = SQL_VALUES(arguments[LIST_OWNER], arguments[LIST_AFTER],
                                         sql_integer(STORAGE_SEARCHED_MAX - 1));
    sql_rows *rows = sql_query(db,
                               SQL_POSTGRES("SELECT player FROM residents WHERE zone = ?1 AND "
                                            "player > ?2 ORDER BY player LIMIT 1 OFFSET ?3"),
                               values);
    return sql_next(rows) ? sql_get_text(rows, 0) : NULL;
}

// Reads one row more than the page holds, to learn whether another page follows.
static const void *load_list(sql *db, const sql_value *arguments) {
    int64_t scope = arguments[LIST_SCOPE].integer;
    bool searches_zone = scope == LIST_ZONE && arguments[LIST_SEARCH].bytes.length > 0;
    const char *end = searches_zone ? find_search_end(db, arguments) : NULL;
    const sql_value *values =
        SQL_VALUES(arguments[LIST_OWNER], arguments[LIST_AFTER], arguments[LIST_ROWS],
                   arguments[LIST_SEARCH], sql_text(end != NULL ? end : PAST_ALL_IDS));

    sql_list list = {0};
    SQL_EACH (rows, db, list_statements[scope], values) {
        *(storage_card *)sql_list_add(db, &list, sizeof(storage_card)) = read_card(rows);
    }

    storage_cards cards = {list.entries, list.count, end};
    if (list.count > 1 && (int64_t)list.count == arguments[LIST_ROWS].integer) {
        cards.count--;
        cards.next = cards.entries[cards.count - 1].id;
    }
    return arena_copy(sql_pool(db), &cards, sizeof cards);
}

void storage_list_load(storage_batch *batch, const char *player, storage_list_scope scope,
                       storage_page page, storage_callback callback) {
    sql_queue_read(batch, load_list,
                   SQL_VALUES(sql_text(player), sql_text(page.after), sql_integer(page.limit + 1),
                              sql_text(page.search), sql_integer(scope)),
                   callback);
}

void storage_zone_load(storage_batch *batch, const char *zone, storage_page page,
                       storage_callback callback) {
    storage_list_load(batch, zone, (storage_list_scope)LIST_ZONE, page, callback);
}

void storage_spectators_allow(storage_batch *batch, const char *player, bool allowed) {
    sql_queue_write(batch,
                    allowed ? "DELETE FROM unwatched_players WHERE player = ?1"
                            : "INSERT INTO unwatched_players (player) VALUES (?1)"
                              " ON CONFLICT DO NOTHING",
                    SQL_VALUES(sql_text(player)));
}

static const void *check_watch(sql *db, const sql_value *arguments) {
    bool allowed = true;
    for (const sql_value *player = arguments + 1; allowed && player->type != SQL_END; player++) {
        allowed = !blocks(db, *player, arguments[0]) &&
                  sql_query_integer(db, "SELECT 1 FROM unwatched_players WHERE player = ?1",
                                    SQL_VALUES(*player)) == 0;
    }
    return arena_copy(sql_pool(db), &allowed, sizeof allowed);
}

void storage_watch_check(storage_batch *batch, const char *watcher, const char *const *players,
                         size_t count, storage_callback callback) {
    sql_value *arguments = memory_new(1 + count + 1, sizeof *arguments);
    arguments[0] = sql_text(watcher);
    for (size_t i = 0; i < count; i++) {
        arguments[1 + i] = sql_text(players[i]);
    }

    sql_queue_read(batch, check_watch, arguments, callback);
    free(arguments);
}
