#include "tests/server/accounts/fixture.h"

#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "storage/sql/compression.h"

enum {
    TEXT_SIZE = 256,
    POLL_US = 20000,
    POLLS_MAX = 6000,
    BUSY_MS = 30000,
};

void start_operated(void) {
    start_game(ARGUMENTS("--guests", "on", "--deletion", "on", "--admin-token-file",
                         server_write(&game, "admins", ADMIN_TOKEN "\n")));
}

void crash_operated(void) {
    server_stop(&game, SIGKILL);
    start_operated();
}

const char *ticket_for(const char *id) {
    char claims[TEXT_SIZE];
    (void)snprintf(claims, sizeof claims, "{'sub':'%s'," IN_FORCE "}", id);
    return sign(KEY, HS256, claims);
}

client *log_in_with(const char *format, ...) {
    buffer members = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&members, format, arguments);
    va_end(arguments);

    client *player = server_connect(&game);
    const cJSON *reply = ask_ok(player, "login", "%s", buffer_text(&members));
    text_copy(player->id, sizeof player->id, text_at(reply, "player.id"));
    text_copy(player->token, sizeof player->token, text_at(reply, "token"));
    buffer_free(&members);
    return player;
}

client *log_in_as(const char *id) {
    return log_in_with("'protocol':1,'ticket':'%s'", ticket_for(id));
}

const char *reason_for_refusing(const client *earlier) {
    return json_string_or(ask_refused(server_connect(&game), "bad_credentials", "login",
                                      "'protocol':1,'token':'%s'", earlier->token),
                          "reason", "");
}

sqlite3 *open_database(void) {
    char path[TEXT_SIZE];
    (void)snprintf(path, sizeof path, "%s/turnstone.db", game.data);
    sqlite3 *database = NULL;
    cr_assert_eq(sqlite3_open_v2(path, &database, SQLITE_OPEN_READWRITE, NULL), SQLITE_OK);
    sqlite3_db_config(database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    sqlite3_busy_timeout(database, BUSY_MS);
    return database;
}

static int keep_first(void *number, int count, char **values, char **names) {
    (void)count;
    (void)names;
    *(int64_t *)number = values[0] != NULL ? strtoll(values[0], NULL, 10) : 0;
    return 0;
}

int64_t query_database(const char *statements) {
    sqlite3 *database = open_database();
    int64_t number = 0;
    cr_assert_eq(sqlite3_exec(database, statements, keep_first, &number, NULL), SQLITE_OK, "%s",
                 sqlite3_errmsg(database));
    sqlite3_close(database);
    return number;
}

void await_erasure(void) {
    for (int polls = 0; query_database("SELECT count(*) FROM deletions") > 0; polls++) {
        cr_assert_lt(polls, POLLS_MAX, "the deletion does not end");
        usleep(POLL_US);
    }
}

static bool holds(slice bytes, const char *text) {
    return bytes.length > 0 && memmem(bytes.data, bytes.length, text, strlen(text)) != NULL;
}

static bool table_holds(sqlite3 *database, const char *table, const char *text) {
    char query[TEXT_SIZE];
    (void)snprintf(query, sizeof query, "SELECT * FROM %s", table);
    sqlite3_stmt *rows = NULL;
    cr_assert_eq(sqlite3_prepare_v2(database, query, -1, &rows, NULL), SQLITE_OK);

    compressor unpacker = {0};
    buffer plain = {0};
    bool found = false;
    while (!found && sqlite3_step(rows) == SQLITE_ROW) {
        for (int i = 0; i < sqlite3_column_count(rows); i++) {
            bool is_blob = sqlite3_column_type(rows, i) == SQLITE_BLOB;
            slice value = {sqlite3_column_blob(rows, i), 0};
            value.length = (size_t)sqlite3_column_bytes(rows, i);
            plain.length = 0;
            found |= holds(value, text) ||
                     (is_blob && value.length > 0 && compression_unpack(&unpacker, value, &plain) &&
                      holds(buffer_slice(&plain), text));
        }
    }
    buffer_free(&plain);
    compression_free(&unpacker);
    sqlite3_finalize(rows);
    return found;
}

const char *tables_holding(const char *text) {
    sqlite3 *database = open_database();
    sqlite3_stmt *tables = NULL;
    sqlite3_prepare_v2(database,
                       "SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY name", -1,
                       &tables, NULL);

    buffer names = {0};
    while (sqlite3_step(tables) == SQLITE_ROW) {
        const char *table = (const char *)sqlite3_column_text(tables, 0);
        if (table_holds(database, table, text)) {
            buffer_format(&names, "%s ", table);
        }
    }
    cr_assert_eq(sqlite3_finalize(tables), SQLITE_OK);
    sqlite3_close(database);

    const char *kept = arena_string(&game.pool, buffer_text(&names));
    buffer_free(&names);
    return kept;
}

bool files_hold(const char *text) {
    bool found = false;
    for (int i = 0; i < 2; i++) {
        char path[TEXT_SIZE];
        (void)snprintf(path, sizeof path, "%s/turnstone.db%s", game.data, i == 0 ? "" : "-wal");
        buffer bytes = {0};
        failure why;
        cr_assert(file_read(path, SIZE_MAX / 2, &bytes, &why), "%s", why.message);
        found |= holds(buffer_slice(&bytes), text);
        buffer_free(&bytes);
    }
    return found;
}

static void expect_success(const char *const *arguments) {
    program_result result = program_run(arguments, NULL);
    cr_expect_eq(result.status, 0, "%s%s", result.output.data, result.errors.data);
    program_result_free(&result);
}

void expect_sound(void) {
    expect_success(ARGUMENTS("doctor", "--data", game.data));
}

void expect_verified(const char *battle) {
    expect_success(ARGUMENTS("replay", "verify", "--data", game.data, battle));
}
