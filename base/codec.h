// Fields of stored binary formats: LEB128 integers (zigzag when signed) and counted bytes.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"

enum {
    CODEC_GROUP_BITS = 7,
    CODEC_GROUP_MASK = 0x7f,
    CODEC_MORE_FOLLOWS = 0x80,
    CODEC_VALUE_BYTES_MAX = 10,
};

static inline void codec_put_unsigned(buffer *out, uint64_t value) {
    char *next = buffer_reserve(out, CODEC_VALUE_BYTES_MAX);
    size_t length = out->length;
    for (; value > CODEC_GROUP_MASK; value >>= CODEC_GROUP_BITS, length++) {
        *next++ = (char)(value | CODEC_MORE_FOLLOWS);
    }
    *next = (char)value;
    out->length = length + 1;
}

static inline void codec_put_signed(buffer *out, int64_t value) {
    uint64_t doubled = (uint64_t)value << 1;
    codec_put_unsigned(out, value < 0 ? ~doubled : doubled);
}

void codec_put_bytes(buffer *out, slice bytes);

// After a truncated or out-of-range value, `failed` stays set and every read gives 0 or nothing.
// So a decoder reads all its values and checks once.
typedef struct codec_reader {
    slice rest;
    bool failed;
} codec_reader;

uint64_t codec_get_unsigned(codec_reader *reader, uint64_t maximum);
int64_t codec_get_signed(codec_reader *reader);

// The result points into the reader's bytes.
slice codec_get_bytes(codec_reader *reader);

// Copies counted bytes to `text` with a NUL. Fails if they hold a NUL or do not fit.
void codec_get_text(codec_reader *reader, char *text, size_t size);
