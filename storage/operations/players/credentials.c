#include "storage/operations/players/credentials.h"

#include "storage/operations/players/shared.h"

// With the values of CODE_VALUES.
#define CODE_MATCHES " (digest = ?1 AND used_at IS NULL) OR (digest = ?2 AND used_at > ?3) "
#define CODE_VALUES(code)                                                                          \
    SQL_VALUES(digest_value((code)->digest), digest_value((code)->used_digest),                    \
               sql_integer((code)->unix_ms - STORAGE_TRANSFER_REPEAT_MS),                          \
               sql_integer((code)->unix_ms))

static sql_value digest_value(const uint8_t *digest) {
    return sql_blob((slice){(const char *)digest, STORAGE_DIGEST_BYTES});
}

static const char *query_text(sql *db, const char *statement, const sql_value *values) {
    const char *text = NULL;
    SQL_EACH (row, db, statement, values) {
        text = sql_get_text(row, 0);
    }
    return text;
}

void credentials_retire_tokens(sql *db, const char *player, const char *reason, int64_t unix_ms) {
    const sql_value *values = SQL_VALUES(sql_text(player), sql_text(reason), sql_integer(unix_ms));
    sql_run(db,
            "INSERT INTO retired_tokens (selector, reason, retired_at) "
            "SELECT selector, ?2, ?3 FROM tokens WHERE player = ?1 ON CONFLICT DO NOTHING",
            values);
    sql_run(db, "DELETE FROM tokens WHERE player = ?1", values);
}

static const void *find_retired_token(sql *db, const sql_value *selector) {
    return query_text(db, "SELECT reason FROM retired_tokens WHERE selector = ?1", selector);
}

void storage_retired_token_find(storage_batch *batch, const uint8_t digest[STORAGE_DIGEST_BYTES],
                                storage_callback callback) {
    sql_queue_read(batch, find_retired_token,
                   SQL_VALUES(sql_blob((slice){(const char *)digest, TOKEN_SELECTOR_BYTES})),
                   callback);
}

void storage_transfer_code_set(storage_batch *batch, const char *player,
                               const storage_transfer_code *code) {
    sql_queue_write(
        batch,
        "INSERT INTO transfer_codes (player, digest, made_at) VALUES (?1, ?2, ?3) ON CONFLICT "
        "(player) DO UPDATE SET digest = excluded.digest, made_at = excluded.made_at, used_at = "
        "NULL",
        SQL_VALUES(sql_text(player), digest_value(code->digest), sql_integer(code->unix_ms)));
}

void storage_transfer_code_revoke(storage_batch *batch, const char *player) {
    sql_queue_write(batch, "DELETE FROM transfer_codes WHERE player = ?1",
                    SQL_VALUES(sql_text(player)));
}

static const void *find_code(sql *db, const sql_value *code) {
    const char *player =
        query_text(db, "SELECT player FROM transfer_codes WHERE" CODE_MATCHES, code);
    return player != NULL ? accounts_read_one(db, SQL_VALUES(sql_text(player))) : NULL;
}

void storage_transfer_code_find(storage_batch *batch, const storage_transfer_code *code,
                                storage_callback callback) {
    sql_queue_read(batch, find_code, CODE_VALUES(code), callback);
}

static const void *use_code(sql *db, const sql_value *code) {
    const char *player =
        query_text(db,
                   "UPDATE transfer_codes SET digest = ?2, used_at = coalesce(used_at, ?4) "
                   "WHERE" CODE_MATCHES "RETURNING player",
                   code);
    if (player == NULL) {
        return NULL;
    }
    credentials_retire_tokens(db, player, "transferred", code[3].integer);
    return accounts_read_one(db, SQL_VALUES(sql_text(player)));
}

void storage_transfer_code_use(storage_batch *batch, const storage_transfer_code *code,
                               storage_callback callback) {
    sql_queue_change(batch, use_code, CODE_VALUES(code), callback);
}

static const void *find_link(sql *db, const sql_value *subject) {
    return query_text(db, "SELECT player FROM links WHERE subject = ?1", subject);
}

void storage_link_find(storage_batch *batch, const char *subject, storage_callback callback) {
    sql_queue_read(batch, find_link, SQL_VALUES(sql_text(subject)), callback);
}

static const void *find_subject(sql *db, const sql_value *player) {
    return query_text(db, "SELECT subject FROM links WHERE player = ?1", player);
}

void storage_link_find_subject(storage_batch *batch, const char *player,
                               storage_callback callback) {
    sql_queue_read(batch, find_subject, SQL_VALUES(sql_text(player)), callback);
}

// Arguments: the subject and the player.
static const void *add_link(sql *db, const sql_value *arguments) {
    sql_run(db,
            "INSERT INTO links (subject, player) SELECT ?1, id FROM players WHERE id = ?2 "
            "AND NOT EXISTS (SELECT 1 FROM players WHERE id = ?1) ON CONFLICT DO NOTHING",
            arguments);

    const char *subject = find_subject(db, &arguments[1]);
    storage_link_verdict verdict = STORAGE_LINK_SUBJECT_TAKEN;
    if (subject != NULL) {
        verdict = strcmp(subject, arguments[0].bytes.data) == 0 ? STORAGE_LINKED
                                                                : STORAGE_LINK_PLAYER_TAKEN;
    }
    return arena_copy(sql_pool(db), &verdict, sizeof verdict);
}

void storage_link_add(storage_batch *batch, const char *subject, const char *player,
                      storage_callback callback) {
    sql_queue_lock(batch, "links", subject);
    sql_queue_change(batch, add_link, SQL_VALUES(sql_text(subject), sql_text(player)), callback);
}

static const void *load_by_subject(sql *db, const sql_value *subject) {
    const char *linked = find_link(db, subject);
    return accounts_read_one(db, linked != NULL ? SQL_VALUES(sql_text(linked)) : subject);
}

void storage_account_load_by_subject(storage_batch *batch, const char *subject,
                                     storage_callback callback) {
    sql_queue_read(batch, load_by_subject, SQL_VALUES(sql_text(subject)), callback);
}
