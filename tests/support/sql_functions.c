#include "tests/support/sql_functions.h"

#include <lz4.h>

#include "base/codec.h"
#include "server/battles/replay.h"

static slice bytes_of(sqlite3_value *value) {
    const char *data = sqlite3_value_blob(value);
    return (slice){data, sqlite3_value_bytes(value)};
}

static void as_released(sqlite3_context *context, int count, sqlite3_value **values) {
    (void)count;
    slice json = bytes_of(values[0]);
    int room = LZ4_compressBound((int)json.length);
    buffer out = {0};
    codec_put_unsigned(&out, json.length);
    char *block = buffer_reserve(&out, (size_t)room);
    out.length += (size_t)LZ4_compress_default(json.data, block, (int)json.length, room);
    sqlite3_result_blob(context, out.data, (int)out.length, SQLITE_TRANSIENT);
    buffer_free(&out);
}

static void events_of(sqlite3_context *context, int count, sqlite3_value **values) {
    (void)count;
    storage_step step = {
        .events = bytes_of(values[0]), .dictionary = 1, .definitions = bytes_of(values[1])};
    replay_reader reader = {0};
    buffer json = {0};
    if (replay_read(&reader, &step, BATTLE_VIEW_FULL, &json, NULL)) {
        sqlite3_result_text(context, json.data, (int)json.length, SQLITE_TRANSIENT);
    }
    buffer_free(&json);
    replay_reader_free(&reader);
}

void sql_functions_add(sqlite3 *connection) {
    sqlite3_stmt *probe = NULL;
    if (sqlite3_prepare_v2(connection, "SELECT as_released('')", -1, &probe, NULL) != SQLITE_OK) {
        sqlite3_create_function(connection, "as_released", 1, SQLITE_UTF8, NULL, as_released, NULL,
                                NULL);
        sqlite3_create_function(connection, "events_of", 2, SQLITE_UTF8, NULL, events_of, NULL,
                                NULL);
    }
    sqlite3_finalize(probe);
}
