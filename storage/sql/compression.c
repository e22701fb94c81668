#include "storage/sql/compression.h"

#include <lz4.h>
#include <zstd.h>

#include "base/codec.h"
#include "base/memory.h"

enum {
    LEVEL = 1,
    PLAIN_BYTES_MAX = 256 << 20,
    LZ4_EXPANSION_MAX = 255,
};

// Stored frames depend on this, so no byte of it may ever change.
static const char dictionary[] =
    // Zstandard's codes for such JSON, which it would spend more than half of its time working out
    // for each value. ZDICT_finalizeDictionary made them from 300 battles of the sample game.
    "\x37\xa4\x30\xec\x01\x00\x00\x00\x27\x10\xd0\x41\x92\x36\xff\xff\xff\xff\xff\x83\x99\x49\x23"
    "\xa4\xbf\x90\xdd\x88\x48\x40\x5a\x23\x22\xb9\x72\x37\x1e\xf6\xbb\x22\xbb\xbb\x7b\x2b\xab\x2a"
    "\x75\x02\x13\x04\x00\x00\x00\x83\x47\x86\xe0\xc3\x03\x00\x00\x04\xe0\x01\x0f\x16\x80\x07\x96"
    "\x96\x1a\x04\x00\xe0\x00\x34\x00\x00\x02\x00\xf0\x70\x00\x00\x00\xc0\xc0\x01\x00\x00\x00\x00"
    "\x00\x00\x00\x38\x50\x1e\xc4\x0a\xd8\x00\x00\x00\xa4\x2e\xc3\x01\x00\x38\x3c\x1e\x00\x0a\x62"
    "\x8e\x00\x00\x00\x80\x03\x00\x00\xf0\x00\x00\x00\x00\x01\x00\x00\x00\x04\x00\x00\x00\x08\x00"
    "\x00\x00"
    // What most values have in common.
    "{\"stage\":\"\",\"seed\":\"\",\"seats\":[{\"player\":\"guest:\",\"side\":1,\"leve"
    "l\":1,\"units\":[{\"unit\":\"\","
    "\"skills\":{},\"gear\":{}},{\"unit\":\"\",\"skills\":{},\"gear\":{}}],\"items"
    "\":[]},{\"player\":\"bot:\",\"side\":0,"
    "{\"players\":[{\"id\":\"guest:\",\"name\":\"\",\"level\":1,\"portrait\":\"\",\"si"
    "de\":0,\"bot\":false},{\"id\":\""
    "\"bot\":true}],\"cost\":{\"exp\":0,\"gold\":0,\"items\":[]},\"unpaid_bags\":"
    "0,\"friendly\":false,"
    "\"headless\":false,\"watchable\":true,\"views\":true,\"ranked\":false,\"start_within_m"
    "s\":0,\"queue\":\"\",\"metadata\":\""
    "{\"battle\":\"\",\"stage\":\"\",\"content\":\"\",\"outcome\":\"defeat\",\"rounds\""
    ":1,\"steps\":1,\"started_at\":1"
    ",\"ended_at\":1,\"players\":[{\"id\":\"guest:\",\"side\":0,\"bot\":false,\"ou"
    "tcome\":\"victory\",\"fled\":false,"
    "\"took_part\":true,\"participation\":1,\"idle_steps\":0,\"offline_steps"
    "\":0,\"rewards\":{\"exp\":0,\"gold\":"
    "0,\"items\":[{\"item\":\"\",\"count\":1}]},\"items_used\":[]}],\"units\":[{\""
    "id\":1,\"unit\":\"\",\"side\":1,"
    "\"alive\":false,\"fled\":false,\"hp\":0,\"max_hp\":1,\"side\":0,\"owner\":\"g"
    "uest:\",\"alive\":true,\"fled\":false,"
    "\"hp\":1,\"max_hp\":1,\"damage_dealt\":1,\"damage_taken\":0,\"healing_don"
    "e\":0,\"healing_taken\":0},{\"id\":"
    "{\"battle\":\"\",\"resumed\":false,\"step\":0,\"players\":[,\"presence\":\"pl"
    "aying\"},{\"id\":\"guest:";

// With no dictionary, for NULL.
static void pack(compressor *self, const ZSTD_CDict *with, slice plain, buffer *out) {
    if (self->packing == NULL) {
        self->packing = memory_require(ZSTD_createCCtx());
    }

    size_t room = ZSTD_compressBound(plain.length);
    char *next = buffer_reserve(out, room);
    size_t length =
        with != NULL
            ? ZSTD_compress_usingCDict(self->packing, next, room, plain.data, plain.length, with)
            : ZSTD_compressCCtx(self->packing, next, room, plain.data, plain.length, LEVEL);
    memory_require(ZSTD_isError(length) ? NULL : out->data); // Nothing else can fail.
    out->length += length;
}

void compression_pack(compressor *self, slice plain, buffer *out) {
    pack(self, NULL, plain, out);
}

void compression_pack_json(compressor *self, slice json, buffer *out) {
    if (self->packing_dictionary == NULL) {
        self->packing_dictionary =
            memory_require(ZSTD_createCDict(dictionary, sizeof dictionary - 1, LEVEL));
    }
    pack(self, self->packing_dictionary, json, out);
}

// A stream that is reset keeps its table, which a single call would clear all 16 KB of.
void compression_pack_quickly(compressor *self, slice plain, buffer *out) {
    if (self->quick == NULL) {
        self->quick = memory_require(LZ4_createStream());
    }
    LZ4_resetStream_fast(self->quick);

    codec_put_unsigned(out, plain.length);
    int room = LZ4_compressBound((int)plain.length);
    out->length += (size_t)LZ4_compress_fast_continue(
        self->quick, plain.data, buffer_reserve(out, (size_t)room), (int)plain.length, room, 1);
}

// A value that began so with LZ4 would have 40 bytes, of which the first is '/'. None has.
static bool is_lz4(slice packed) {
    static const char magic[] = "\x28\xb5\x2f\xfd";
    return packed.length < strlen(magic) || memcmp(packed.data, magic, strlen(magic)) != 0;
}

static bool unpack_lz4(slice packed, buffer *out) {
    codec_reader reader = {.rest = packed};
    size_t length = codec_get_unsigned(&reader, PLAIN_BYTES_MAX);
    slice block = reader.rest;
    bool whole = !reader.failed && block.length <= LZ4_MAX_INPUT_SIZE &&
                 length <= block.length * LZ4_EXPANSION_MAX &&
                 LZ4_decompress_safe(block.data, buffer_reserve(out, length), (int)block.length,
                                     (int)length) == (int)length;
    out->length += whole ? length : 0;
    return whole;
}

bool compression_unpack(compressor *self, slice packed, buffer *out) {
    if (is_lz4(packed)) {
        return unpack_lz4(packed, out);
    }
    if (self->unpacking == NULL) {
        self->unpacking = memory_require(ZSTD_createDCtx());
        self->unpacking_dictionary =
            memory_require(ZSTD_createDDict(dictionary, sizeof dictionary - 1));
    }

    // The library's answers for an unknown size and for an error are both above the limit.
    unsigned long long length = ZSTD_getFrameContentSize(packed.data, packed.length);
    bool whole = length <= PLAIN_BYTES_MAX &&
                 ZSTD_decompress_usingDDict(self->unpacking, buffer_reserve(out, length), length,
                                            packed.data, packed.length,
                                            self->unpacking_dictionary) == length;
    out->length += whole ? length : 0;
    return whole;
}

void compression_free(compressor *self) {
    ZSTD_freeCCtx(self->packing);
    ZSTD_freeCDict(self->packing_dictionary);
    LZ4_freeStream(self->quick);
    ZSTD_freeDCtx(self->unpacking);
    ZSTD_freeDDict(self->unpacking_dictionary);
    *self = (compressor){0};
}
