#include "storage/operations/players/accounts.h"

#include <openssl/crypto.h>

#include "base/text.h"
#include "storage/operations/common/fragments.h"
#include "storage/operations/players/shared.h"
#include "storage/operations/players/variables.h"

#define HISTORY_COLUMNS                                                                            \
    "history.battle, stage, outcome, rewards, spent, rounds, ended_at, history.rating"

// It would be a sixth of most rows of history, so '' stands for it. It may never change.
#define NOTHING_SPENT "{\"exp\":0,\"gold\":0,\"items\":[]}"

// Any failure rolls the whole batch back. OR FAIL tells SQLite so, which otherwise copies each page
// that the entry and its trigger touch, to be able to undo that statement alone.
#define INTO_LEDGER                                                                                \
    "INTO ledger (reference, player, reason, asset, amount, made_at) "                             \
    "VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO NOTHING"

// A row for each asset of each account. The history is that of its unacknowledged battle.
#define SELECT_ACCOUNTS                                                                            \
    "SELECT " HISTORY_COLUMNS                                                                      \
    ", id, name, portrait, level, lineup, instances_made, name_fixed, asset, amount, "             \
    "(SELECT ends_at FROM sanctions WHERE kind = 0 AND player = id), "                             \
    "(SELECT ends_at FROM sanctions WHERE kind = 1 AND player = id) FROM players "                 \
    "LEFT JOIN last_battles ON last_battles.player = id AND acknowledged = 0 "                     \
    "LEFT JOIN history ON history.battle = last_battles.battle AND history.player = id "           \
    "LEFT JOIN balances ON balances.player = id AND amount <> 0 "

enum {
    HISTORY_COLUMN_COUNT = 8,
};

enum {
    ACCOUNT_ID = HISTORY_COLUMN_COUNT,
    ACCOUNT_NAME,
    ACCOUNT_PORTRAIT,
    ACCOUNT_LEVEL,
    ACCOUNT_LINEUP,
    ACCOUNT_INSTANCES_MADE,
    ACCOUNT_NAME_FIXED,
    ACCOUNT_ASSET,
    ACCOUNT_AMOUNT,
    ACCOUNT_SANCTIONS,
};

static sql_value digest_value(const uint8_t *digest, size_t length) {
    return sql_blob((slice){(const char *)digest, length});
}

static storage_history_entry read_history_entry(sql_rows *rows) {
    const char *spent = sql_get_text(rows, 4);
    return (storage_history_entry){
        .battle = sql_get_text(rows, 0),
        .stage = sql_get_text(rows, 1),
        .outcome = sql_get_text(rows, 2),
        .rewards = sql_get_text(rows, 3),
        .spent = spent != NULL && spent[0] == '\0' ? NOTHING_SPENT : spent,
        .rounds = sql_get_integer(rows, 5),
        .ended_unix_ms = sql_get_integer(rows, 6),
        .rating = sql_get_text(rows, 7),
    };
}

static void read_account(sql *db, sql_rows *rows, storage_account *account) {
    account->name = sql_get_text(rows, ACCOUNT_NAME);
    account->name_fixed = sql_get_integer(rows, ACCOUNT_NAME_FIXED) != 0;
    account->portrait = sql_get_text(rows, ACCOUNT_PORTRAIT);
    account->level = (int)sql_get_integer(rows, ACCOUNT_LEVEL);
    account->lineup = sql_get_text(rows, ACCOUNT_LINEUP);
    account->instances_made = sql_get_integer(rows, ACCOUNT_INSTANCES_MADE);
    for (int kind = 0; kind < SANCTION_KINDS; kind++) {
        account->sanction_ends_unix_ms[kind] = sql_get_integer(rows, ACCOUNT_SANCTIONS + kind);
    }

    storage_history_entry last = read_history_entry(rows);
    if (last.battle != NULL) {
        account->unacknowledged = arena_copy(sql_pool(db), &last, sizeof last);
    }
}

// An account's rows must be together.
static sql_list read_accounts(sql *db, sql_rows *rows) {
    sql_list accounts = {0};
    sql_list assets = {0};
    storage_account *account = NULL;

    while (sql_next(rows)) {
        const char *id = sql_get_text(rows, ACCOUNT_ID);
        if (account == NULL || strcmp(account->id, id) != 0) {
            account = sql_list_add(db, &accounts, sizeof *account);
            account->id = id;
            read_account(db, rows, account);
            assets = (sql_list){0};
        }

        const char *asset = sql_get_text(rows, ACCOUNT_ASSET);
        if (asset != NULL) {
            *(battle_amount *)sql_list_add(db, &assets, sizeof(battle_amount)) =
                (battle_amount){asset, sql_get_integer(rows, ACCOUNT_AMOUNT)};
            account->assets = (battle_amounts){assets.entries, assets.count};
        }
    }

    for (size_t i = 0; i < accounts.count; i++) {
        account = (storage_account *)accounts.entries + i;
        sql_list instances = instances_read(db, account->id);
        account->instances = instances.entries;
        account->instance_count = instances.count;
        account->variables = variables_read_of_player(db, account->id);
    }
    return accounts;
}

sql_list accounts_read_transfer(sql *db, const sql_value *transfer) {
    return read_accounts(db, sql_query(db,
                                       SELECT_ACCOUNTS "WHERE id IN (SELECT player FROM residents "
                                                       "WHERE" IN_TRANSFER ") ORDER BY id, asset",
                                       transfer));
}

const void *accounts_read_one(sql *db, const sql_value *id) {
    return read_accounts(db, sql_query(db, SELECT_ACCOUNTS "WHERE id = ?1 ORDER BY asset", id))
        .entries;
}

// Arguments: the selector, the time and the digest.
static const void *load_account_by_token(sql *db, const sql_value *arguments) {
    sql_rows *rows = sql_query(db,
                               "SELECT digest, player FROM tokens WHERE selector = ?1 "
                               "AND (expires_at IS NULL OR expires_at > ?2)",
                               arguments);
    if (!sql_next(rows)) {
        return NULL;
    }

    slice digest = sql_get_bytes(rows, 0);
    if (digest.length != STORAGE_DIGEST_BYTES ||
        CRYPTO_memcmp(digest.data, arguments[2].bytes.data, STORAGE_DIGEST_BYTES) != 0) {
        return NULL;
    }
    return accounts_read_one(db, SQL_VALUES(sql_text(sql_get_text(rows, 1))));
}

void storage_account_create(storage_batch *batch, const storage_account *account, int64_t unix_ms) {
    sql_queue_write(
        batch,
        "INSERT INTO players (id, name, portrait, level, lineup, created_at, "
        "folded_name, instances_made, roster) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, '')",
        SQL_VALUES(sql_text(account->id), sql_text(account->name), sql_text(account->portrait),
                   sql_integer(account->level), sql_text(account->lineup), sql_integer(unix_ms),
                   sql_text(account->folded_name), sql_integer(account->instances_made)));
}

void storage_account_set_identity(storage_batch *batch, const storage_account *account) {
    sql_queue_write(batch,
                    "UPDATE players SET name = ?2, folded_name = ?3, name_fixed = ?4, "
                    "portrait = ?5, level = ?6 WHERE id = ?1",
                    SQL_VALUES(sql_text(account->id), sql_text(account->name),
                               sql_text(account->folded_name), sql_integer(account->name_fixed),
                               sql_text(account->portrait), sql_integer(account->level)));
}

void storage_account_load(storage_batch *batch, const char *id, storage_callback callback) {
    sql_queue_read(batch, accounts_read_one, SQL_VALUES(sql_text(id)), callback);
}

void storage_account_load_by_token(storage_batch *batch, const uint8_t digest[STORAGE_DIGEST_BYTES],
                                   int64_t unix_ms, storage_callback callback) {
    sql_queue_read(batch, load_account_by_token,
                   SQL_VALUES(digest_value(digest, TOKEN_SELECTOR_BYTES), sql_integer(unix_ms),
                              digest_value(digest, STORAGE_DIGEST_BYTES)),
                   callback);
}

void storage_token_add(storage_batch *batch, const storage_token *token) {
    if (token->expires_unix_ms != 0) {
        sql_queue_write(batch,
                        "DELETE FROM tokens WHERE selector IN (SELECT selector FROM tokens "
                        "WHERE player = ?1 AND expires_at IS NOT NULL "
                        "ORDER BY expires_at DESC LIMIT ?2 OFFSET ?3)",
                        SQL_VALUES(sql_text(token->player), sql_integer(INT32_MAX),
                                   sql_integer(STORAGE_TOKENS_MAX - 1)));
    }
    sql_queue_write(batch,
                    "INSERT INTO tokens (selector, digest, player, expires_at) "
                    "VALUES (?1, ?2, ?3, ?4)",
                    SQL_VALUES(digest_value(token->digest, TOKEN_SELECTOR_BYTES),
                               digest_value(token->digest, STORAGE_DIGEST_BYTES),
                               sql_text(token->player),
                               token->expires_unix_ms != 0 ? sql_integer(token->expires_unix_ms)
                                                           : sql_text(NULL)));
}

void storage_token_revoke(storage_batch *batch, const uint8_t digest[STORAGE_DIGEST_BYTES]) {
    sql_queue_write(batch, "DELETE FROM tokens WHERE selector = ?1",
                    SQL_VALUES(digest_value(digest, TOKEN_SELECTOR_BYTES)));
}

void storage_tokens_revoke_all(storage_batch *batch, const char *player) {
    sql_queue_write(batch, "DELETE FROM tokens WHERE player = ?1", SQL_VALUES(sql_text(player)));
}

void storage_pay(storage_batch *batch, const storage_payment *payment) {
    for (size_t i = 0; i < payment->amounts.count; i++) {
        const battle_amount *amount = &payment->amounts.entries[i];
        sql_queue_write(batch, SQL_EITHER("INSERT OR FAIL " INTO_LEDGER, "INSERT " INTO_LEDGER),
                        SQL_VALUES(sql_text(payment->reference), sql_text(payment->player),
                                   sql_text(payment->reason), sql_text(amount->asset),
                                   sql_integer(amount->count), sql_integer(payment->unix_ms)));
    }
}

void storage_history_add(storage_batch *batch, const char *player,
                         const storage_history_entry *entry) {
    sql_queue_write(
        batch,
        "INSERT INTO history (battle, player, previous, stage, outcome, rewards, spent, rounds, "
        "ended_at) VALUES (?1, ?2, (SELECT battle FROM last_battles WHERE player = ?2), "
        "?3, ?4, ?5, ?6, ?7, ?8)",
        SQL_VALUES(sql_text(entry->battle), sql_text(player), sql_text(entry->stage),
                   sql_text(entry->outcome), sql_text(entry->rewards),
                   sql_text(text_equal(entry->spent, NOTHING_SPENT) ? "" : entry->spent),
                   sql_integer(entry->rounds), sql_integer(entry->ended_unix_ms)));
    sql_queue_write(batch,
                    "INSERT INTO last_battles (player, battle, acknowledged) VALUES (?1, ?2, 0) "
                    "ON CONFLICT (player) DO UPDATE SET battle = excluded.battle, acknowledged = 0",
                    SQL_VALUES(sql_text(player), sql_text(entry->battle)));
}

void storage_history_acknowledge(storage_batch *batch, const char *player) {
    sql_queue_write(batch, "UPDATE last_battles SET acknowledged = 1 WHERE player = ?1",
                    SQL_VALUES(sql_text(player)));
}

// Arguments: the player, the battle to read after, and the limit.
static const void *load_history(sql *db, const sql_value *arguments) {
    bool from_newest = arguments[1].type == SQL_NULL;
    sql_rows *start =
        sql_query(db,
                  from_newest ? "SELECT battle FROM last_battles WHERE player = ?1"
                              : "SELECT previous FROM history WHERE player = ?1 AND battle = ?2",
                  arguments);
    bool found = sql_next(start);
    if (!found && !from_newest) {
        return NULL;
    }

    sql_list entries = {0};
    const char *next = found ? sql_get_text(start, 0) : NULL;
    while (next != NULL && (int64_t)entries.count < arguments[2].integer) {
        const sql_value *key = SQL_VALUES(arguments[0], sql_text(next));
        sql_rows *rows = sql_query(db,
                                   "SELECT " HISTORY_COLUMNS
                                   ", previous FROM history WHERE player = ?1 AND battle = ?2",
                                   key);

        next = NULL;
        if (sql_next(rows)) {
            storage_history_entry *entry = sql_list_add(db, &entries, sizeof *entry);
            *entry = read_history_entry(rows);
            next = sql_get_text(rows, HISTORY_COLUMN_COUNT);
        }
    }

    storage_history *history = arena_new(sql_pool(db), 1, sizeof *history);
    *history = (storage_history){entries.entries, entries.count, next != NULL};
    return history;
}

void storage_history_load(storage_batch *batch, const char *player, const char *after,
                          int64_t limit, storage_callback callback) {
    sql_queue_read(batch, load_history,
                   SQL_VALUES(sql_text(player), sql_text(after), sql_integer(limit)), callback);
}
