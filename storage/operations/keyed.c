#include "storage/operations/keyed.h"

#include <stdlib.h>

#include "storage/operations/spans.h"

#define INSERT_KEY                                                                                 \
    "INSERT INTO idempotency_keys (name, digest, subject, made_at) "                               \
    "VALUES (?1, ?2, ?3, " SPANS_AT_LEAST("?4") ")"

// The arguments of a grant. Each asset and its count follow them.
enum {
    GRANT_NAME,
    GRANT_DIGEST,
    GRANT_SUBJECT,
    GRANT_TIME,
    GRANT_PLAYER,
    GRANT_BALANCE_MAX,
    GRANT_AMOUNTS,
};

static const void *load_key(sql *db, const sql_value *name) {
    sql_rows *rows = sql_query(
        db, "SELECT name, digest, subject, made_at FROM idempotency_keys WHERE name = ?1", name);
    if (!sql_next(rows)) {
        return NULL;
    }

    storage_key *key = arena_new(sql_pool(db), 1, sizeof *key);
    *key = (storage_key){sql_get_text(rows, 0), sql_get_bytes(rows, 1), sql_get_text(rows, 2),
                         sql_get_integer(rows, 3)};
    return key;
}

void storage_key_load(storage_batch *batch, const char *name, storage_callback callback) {
    sql_queue_read(batch, load_key, SQL_VALUES(sql_text(name)), callback);
}

void storage_key_add(storage_batch *batch, const storage_key *key) {
    sql_queue_write(batch, INSERT_KEY,
                    SQL_VALUES(sql_text(key->name), sql_blob(key->digest), sql_text(key->subject),
                               sql_integer(key->unix_ms)));
}

static const char *find_overflow(sql *db, const sql_value *arguments) {
    for (const sql_value *pair = &arguments[GRANT_AMOUNTS]; pair->type != SQL_END; pair += 2) {
        int64_t balance =
            sql_query_integer(db, "SELECT amount FROM balances WHERE player = ?1 AND asset = ?2",
                              SQL_VALUES(arguments[GRANT_PLAYER], pair[0]));
        if (pair[1].integer > arguments[GRANT_BALANCE_MAX].integer - balance) {
            return pair[0].bytes.data;
        }
    }
    return NULL;
}

static storage_grant judge_and_pay(sql *db, const sql_value *arguments) {
    const storage_key *earlier = load_key(db, arguments);
    if (earlier != NULL) {
        return (storage_grant){STORAGE_GRANT_KEY_USED, .earlier = earlier};
    }
    if (sql_query_integer(db, "SELECT 1 FROM players WHERE id = ?1", &arguments[GRANT_PLAYER]) ==
        0) {
        return (storage_grant){.verdict = STORAGE_GRANT_NO_PLAYER};
    }

    const char *overflowing = find_overflow(db, arguments);
    if (overflowing != NULL) {
        return (storage_grant){STORAGE_GRANT_OVERFLOWS, .asset = overflowing};
    }

    // Another server on the same database may have used the key since it was read.
    if (sql_query_integer(db, INSERT_KEY " ON CONFLICT DO NOTHING RETURNING 1", arguments) == 0) {
        return (storage_grant){STORAGE_GRANT_KEY_USED, .earlier = load_key(db, arguments)};
    }
    for (const sql_value *pair = &arguments[GRANT_AMOUNTS]; pair->type != SQL_END; pair += 2) {
        sql_run(db,
                "INSERT INTO ledger (reference, player, reason, asset, amount, made_at) "
                "VALUES (?1, ?2, 'grant', ?3, ?4, ?5)",
                SQL_VALUES(arguments[GRANT_SUBJECT], arguments[GRANT_PLAYER], pair[0], pair[1],
                           arguments[GRANT_TIME]));
    }
    return (storage_grant){.verdict = STORAGE_GRANT_PAID};
}

static const void *pay_grant(sql *db, const sql_value *arguments) {
    storage_grant *grant = arena_new(sql_pool(db), 1, sizeof *grant);
    *grant = judge_and_pay(db, arguments);
    return grant;
}

void storage_grant_pay(storage_batch *batch, const storage_key *key, const char *player,
                       battle_amounts amounts, int64_t balance_max, storage_callback callback) {
    sql_value *arguments = memory_new(GRANT_AMOUNTS + 2 * amounts.count + 1, sizeof *arguments);
    arguments[GRANT_NAME] = sql_text(key->name);
    arguments[GRANT_DIGEST] = sql_blob(key->digest);
    arguments[GRANT_SUBJECT] = sql_text(key->subject);
    arguments[GRANT_TIME] = sql_integer(key->unix_ms);
    arguments[GRANT_PLAYER] = sql_text(player);
    arguments[GRANT_BALANCE_MAX] = sql_integer(balance_max);
    for (size_t i = 0; i < amounts.count; i++) {
        arguments[GRANT_AMOUNTS + 2 * i] = sql_text(amounts.entries[i].asset);
        arguments[GRANT_AMOUNTS + 2 * i + 1] = sql_integer(amounts.entries[i].count);
    }

    sql_queue_change(batch, pay_grant, arguments, callback);
    free(arguments);
}
