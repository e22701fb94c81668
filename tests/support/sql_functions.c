#include "tests/support/sql_functions.h"

#include "storage/sql/compression.h"

static slice bytes_of(sqlite3_value *value) {
    const char *data = sqlite3_value_blob(value);
    return (slice){data, sqlite3_value_bytes(value)};
}

static void packed(sqlite3_context *context, int count, sqlite3_value **values) {
    (void)count;
    buffer out = {0};
    compression_pack(bytes_of(values[0]), &out);
    sqlite3_result_blob(context, out.data, (int)out.length, SQLITE_TRANSIENT);
    buffer_free(&out);
}

static void unpacked(sqlite3_context *context, int count, sqlite3_value **values) {
    (void)count;
    arena pool = {0};
    slice plain = compression_unpack(bytes_of(values[0]), &pool);
    sqlite3_result_text(context, plain.data, (int)plain.length, SQLITE_TRANSIENT);
    arena_free(&pool);
}

void sql_functions_add(sqlite3 *connection) {
    sqlite3_stmt *probe = NULL;
    if (sqlite3_prepare_v2(connection, "SELECT packed('')", -1, &probe, NULL) != SQLITE_OK) {
        sqlite3_create_function(connection, "packed", 1, SQLITE_UTF8, NULL, packed, NULL, NULL);
        sqlite3_create_function(connection, "unpacked", 1, SQLITE_UTF8, NULL, unpacked, NULL, NULL);
    }
    sqlite3_finalize(probe);
}
