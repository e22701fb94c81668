// A growing run of bytes. A zeroed buffer is empty and owns nothing.
#pragma once

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "base/attributes.h"

typedef struct buffer {
    char *data;
    size_t length;
    size_t capacity;
} buffer;

// Bytes that belong to someone else.
typedef struct slice {
    const char *data;
    size_t length;
} slice;

// The slow half of buffer_reserve.
void buffer_grow(buffer *out, size_t extra);

// Makes room for `extra` more bytes and returns where they go. The caller adds to `length`.
static inline char *buffer_reserve(buffer *out, size_t extra) {
    if (out->capacity - out->length <= extra) {
        buffer_grow(out, extra);
    }
    return out->data + out->length;
}

static inline void buffer_append(buffer *out, const void *bytes, size_t length) {
    if (length > 0) {
        memcpy(buffer_reserve(out, length), bytes, length);
        out->length += length;
    }
}

static inline void buffer_append_byte(buffer *out, char byte) {
    *buffer_reserve(out, 1) = byte;
    out->length++;
}

static inline void buffer_append_text(buffer *out, const char *text) {
    buffer_append(out, text, strlen(text));
}

static inline slice buffer_slice(const buffer *source) {
    return (slice){source->data, source->length};
}

static inline slice slice_of(const char *text) {
    return (slice){text, strlen(text)};
}

enum {
    INTEGER_BYTES_MAX = 20,
    DECIMAL_BYTES_MAX = INTEGER_BYTES_MAX + 2,
};

// The slow half of put_integer.
char *put_long_integer(char *next, int64_t value);

// Writes in decimal where there is room for INTEGER_BYTES_MAX, and returns the end.
static inline char *put_integer(char *next, int64_t value) {
    if (value < 0 || value >= 100) {
        return put_long_integer(next, value);
    }
    if (value >= 10) {
        *next++ = (char)('0' + (unsigned)value / 10);
    }
    *next = (char)('0' + (unsigned)value % 10);
    return next + 1;
}

// Writes value / one exactly and without trailing zeros, where `one` is a power of ten and there is
// room for DECIMAL_BYTES_MAX. Returns the end.
static inline char *put_decimal(char *next, int64_t value, int64_t one) {
    if (value < 0 && value > -one) {
        *next++ = '-';
    }
    next = put_integer(next, value / one);

    int64_t fraction = value < 0 ? -(value % one) : value % one;
    if (fraction != 0) {
        *next++ = '.';
    }
    for (; fraction != 0; fraction = fraction * 10 % one) {
        *next++ = (char)('0' + fraction * 10 / one);
    }
    return next;
}

void buffer_append_integer(buffer *out, int64_t value);

// Appends value / 10^decimals, as put_decimal does.
void buffer_append_decimal(buffer *out, int64_t value, int decimals);
void buffer_append_hex(buffer *out, const void *bytes, size_t length);
PRINTF_LIKE(2) void buffer_format(buffer *out, const char *format, ...);
VPRINTF_LIKE(2) void buffer_vformat(buffer *out, const char *format, va_list arguments);

// Returns the bytes with a NUL after them, valid until the buffer changes.
const char *buffer_text(buffer *source);

// Drops the first `length` bytes.
void buffer_consume(buffer *source, size_t length);

// Releases the memory and leaves the buffer empty.
void buffer_free(buffer *source);
