// Checksums would stop nearly every change to a zip at its door. So an input that is not a zip is
// taken as the parts of a workbook with a NUL between them, and zipped here.
#include <zip.h>

#include "tests/fuzz/tables.h"

enum {
    READ_BYTES = 4096,
};

static const char *const parts[] = {"_rels/.rels", "book",    "_rels/book.rels",
                                    "styles",      "strings", "sheet"};

static void zip_parts(slice rest, buffer *out) {
    zip_source_t *whole = zip_source_buffer_create(NULL, 0, 0, NULL);
    zip_source_keep(whole);
    zip_t *archive = zip_open_from_source(whole, ZIP_TRUNCATE, NULL);

    for (size_t i = 0; i < COUNT_OF(parts) && rest.length > 0; i++) {
        size_t length = strnlen(rest.data, rest.length);
        zip_source_t *part = zip_source_buffer(archive, rest.data, length, 0);
        FUZZ_REQUIRE(zip_file_add(archive, parts[i], part, 0) >= 0);
        zip_set_file_compression(archive, i, ZIP_CM_STORE, 0);

        length += length < rest.length ? 1 : 0;
        rest = (slice){rest.data + length, rest.length - length};
    }
    FUZZ_REQUIRE(zip_close(archive) == 0 && zip_source_open(whole) == 0);

    for (zip_int64_t count = 1; count > 0; out->length += (size_t)count) {
        count = zip_source_read(whole, buffer_reserve(out, READ_BYTES), READ_BYTES);
        FUZZ_REQUIRE(count >= 0);
    }
    zip_source_close(whole);
    zip_source_free(whole);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0 || data[0] == 'P') {
        fuzz_table_file("game.xlsx", data, size);
        return 0;
    }

    buffer zipped = {0};
    zip_parts((slice){(const char *)data, size}, &zipped);
    fuzz_table_file("game.xlsx", zipped.data, zipped.length);
    buffer_free(&zipped);
    return 0;
}
