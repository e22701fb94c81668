#include "storage/sql/compression.h"

#include <assert.h>
#include <lz4.h>

#include "base/codec.h"

enum {
    EXPANSION_MAX = 255, // Of any LZ4 block.
};

void compression_pack(slice plain, buffer *out) {
    assert(plain.length <= LZ4_MAX_INPUT_SIZE);
    int room = LZ4_compressBound((int)plain.length);

    codec_put_unsigned(out, plain.length);
    char *block = buffer_reserve(out, (size_t)room);
    out->length += (size_t)LZ4_compress_default(plain.data, block, (int)plain.length, room);
}

slice compression_unpack(slice packed, arena *pool) {
    codec_reader reader = {.rest = packed};
    size_t length = codec_get_unsigned(&reader, LZ4_MAX_INPUT_SIZE);
    slice block = reader.rest;
    if (reader.failed || block.length > LZ4_MAX_INPUT_SIZE ||
        length > block.length * EXPANSION_MAX) {
        return (slice){0};
    }

    char *plain = arena_new(pool, length + 1, 1);
    int written = LZ4_decompress_safe(block.data, plain, (int)block.length, (int)length);
    return written == (int)length ? (slice){plain, length} : (slice){0};
}
