// How bulky values are stored: as one Zstandard frame, which may use the dictionary in
// compression.c, or as their length and an LZ4 block.
#pragma once

#include <stdbool.h>

#include "base/buffer.h"

// Working memory, for one thread at a time. Start from a zeroed one.
typedef struct compressor {
    struct ZSTD_CCtx_s *packing;
    struct ZSTD_CDict_s *packing_dictionary;
    struct ZSTD_DCtx_s *unpacking;
    struct ZSTD_DDict_s *unpacking_dictionary;
    union LZ4_stream_u *quick;
} compressor;

// All append to `out`. Unpacking is safe on any bytes, and appends nothing if they are damaged.
void compression_pack(compressor *self, slice plain, buffer *out);
void compression_pack_json(compressor *self, slice json, buffer *out);     // With the dictionary.
void compression_pack_quickly(compressor *self, slice plain, buffer *out); // With LZ4.
MUST_USE bool compression_unpack(compressor *self, slice packed, buffer *out);

void compression_free(compressor *self);
