#include "storage/sqlite/functions.h"

#include <stdlib.h>

#include "base/memory.h"
#include "storage/sql/compression.h"

static slice bytes_of(sqlite3_value *value) {
    const char *data = sqlite3_value_blob(value);
    return (slice){data, (size_t)sqlite3_value_bytes(value)};
}

static void packed(sqlite3_context *context, int count, sqlite3_value **values) {
    (void)count;
    slice plain = bytes_of(values[0]);
    if (plain.data != NULL) {
        buffer out = {0};
        compression_pack_json(sqlite3_user_data(context), plain, &out);
        sqlite3_result_blob(context, out.data, (int)out.length, SQLITE_TRANSIENT);
        buffer_free(&out);
    }
}

static void unpacked(sqlite3_context *context, int count, sqlite3_value **values) {
    (void)count;
    slice bytes = bytes_of(values[0]);
    buffer out = {0};
    if (bytes.data != NULL && compression_unpack(sqlite3_user_data(context), bytes, &out)) {
        sqlite3_result_text(context, out.data, (int)out.length, SQLITE_TRANSIENT);
    }
    buffer_free(&out);
}

static void free_compressor(void *self) {
    compression_free(self);
    free(self);
}

void sqlite_add_functions(sqlite3 *connection) {
    int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC;
    sqlite3_create_function_v2(connection, "packed", 1, flags, memory_new(1, sizeof(compressor)),
                               packed, NULL, NULL, free_compressor);
    sqlite3_create_function_v2(connection, "unpacked", 1, flags, memory_new(1, sizeof(compressor)),
                               unpacked, NULL, NULL, free_compressor);
}
