// The tags and limits of the compact encoding, which docs/compact.md specifies.
#pragma once

#include <stdbool.h>

#include "base/buffer.h"

// Where a tag begins a range, the next one ends it.
typedef enum compact_tag {
    COMPACT_SMALL = 0,
    COMPACT_SHORT_ENTRY = 96,
    COMPACT_ENTRY = 160,
    COMPACT_MEDIUM = 192,
    COMPACT_SHORT_LIST = 208,
    COMPACT_POSITIVE = 220,
    COMPACT_NEGATIVE = 225,
    COMPACT_NULL = 230,
    COMPACT_FALSE,
    COMPACT_TRUE,
    COMPACT_STRING,
    COMPACT_NUMERAL,
    COMPACT_LIST,
    COMPACT_OBJECT,
    COMPACT_RUN,
    COMPACT_RISING,
    COMPACT_DEFINE,
    COMPACT_HOLE = 240,
    COMPACT_ECHO = 248,
} compact_tag;

enum {
    COMPACT_BYTE = 256,
    COMPACT_SHORT_ENTRIES = COMPACT_ENTRY - COMPACT_SHORT_ENTRY,
    COMPACT_ENTRIES = (COMPACT_MEDIUM - COMPACT_ENTRY) * COMPACT_BYTE,
    COMPACT_REGISTERS = COMPACT_ECHO - COMPACT_HOLE,
    COMPACT_RISING_ONE = 10000,

    COMPACT_FRAME_BYTES_MAX = 16 << 20,
    COMPACT_DEPTH_MAX = 64,
    COMPACT_MESSAGE_VALUES_MAX = 1000000,
    COMPACT_DEFINITION_VALUES_MAX = 1024,
    COMPACT_DEFINITION_BYTES_MAX = 8192, // Of its value.

    COMPACT_VARINT_BASE = 128,
    COMPACT_VARINT_BYTES_MAX = 8,
};

// Varints are below this, and so exact in a double.
#define COMPACT_VARINT_LIMIT (UINT64_C(1) << 53)

static inline void compact_write_byte(buffer *out, uint64_t byte) {
    buffer_append_byte(out, (char)byte);
}

// These two write where there is room, and return the end.
static inline char *compact_put_byte(char *next, uint64_t byte) {
    *next = (char)byte;
    return next + 1;
}

static inline char *compact_put_varint(char *next, uint64_t value) {
    for (; value >= COMPACT_VARINT_BASE; value /= COMPACT_VARINT_BASE) {
        next = compact_put_byte(next, value % COMPACT_VARINT_BASE + COMPACT_VARINT_BASE);
    }
    return compact_put_byte(next, value);
}

// `value` must be below the limit.
static inline void compact_write_varint(buffer *out, uint64_t value) {
    char *end = compact_put_varint(buffer_reserve(out, COMPACT_VARINT_BYTES_MAX), value);
    out->length = (size_t)(end - out->data);
}

// Takes a varint from the front of `input`. Returns false if it is unfinished or too large.
static inline bool compact_read_varint(slice *input, uint64_t *value) {
    uint64_t weight = 1;
    *value = 0;
    for (size_t i = 0; i < input->length && i < COMPACT_VARINT_BYTES_MAX; i++) {
        uint8_t byte = (uint8_t)input->data[i];
        *value += byte % COMPACT_VARINT_BASE * weight;
        weight *= COMPACT_VARINT_BASE;
        if (byte < COMPACT_VARINT_BASE) {
            *input = (slice){input->data + i + 1, input->length - i - 1};
            return *value < COMPACT_VARINT_LIMIT;
        }
    }
    return false;
}
