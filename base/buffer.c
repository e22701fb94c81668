#include "base/buffer.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"

enum {
    FIRST_CAPACITY = 64,
};

void buffer_grow(buffer *out, size_t extra) {
    size_t needed = out->length + extra + 1;
    size_t capacity = out->capacity > 0 ? out->capacity * 2 : FIRST_CAPACITY;

    out->capacity = capacity > needed ? capacity : needed;
    out->data = memory_resize(out->data, out->capacity, 1);
}

char *put_long_integer(char *next, int64_t value) {
    uint64_t magnitude = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;

    size_t length = value < 0 ? 2 : 1;
    for (uint64_t rest = magnitude; rest >= 10; rest /= 10) {
        length++;
    }

    *next = '-';
    char *digit = next + length;
    do {
        *--digit = (char)('0' + magnitude % 10);
        magnitude /= 10;
    } while (magnitude > 0);
    return next + length;
}

void buffer_append_integer(buffer *out, int64_t value) {
    char *end = put_integer(buffer_reserve(out, INTEGER_BYTES_MAX), value);
    out->length = (size_t)(end - out->data);
}

void buffer_append_decimal(buffer *out, int64_t value, int decimals) {
    int64_t one = 1;
    for (int i = 0; i < decimals; i++) {
        one *= 10;
    }
    char *end = put_decimal(buffer_reserve(out, DECIMAL_BYTES_MAX), value, one);
    out->length = (size_t)(end - out->data);
}

void buffer_append_hex(buffer *out, const void *bytes, size_t length) {
    static const char digits[] = "0123456789abcdef";
    const unsigned char *source = bytes;

    for (size_t i = 0; i < length; i++) {
        buffer_append_byte(out, digits[source[i] / 16]);
        buffer_append_byte(out, digits[source[i] % 16]);
    }
}

// Most text fits in the room that is there, and is then formatted only once.
void buffer_vformat(buffer *out, const char *format, va_list arguments) {
    va_list first_try;
    va_copy(first_try, arguments);
    char *next = buffer_reserve(out, 0);
    size_t room = out->capacity - out->length;
    int length = vsnprintf(next, room, format, first_try);
    va_end(first_try);
    if (length <= 0) {
        return;
    }

    if ((size_t)length >= room) {
        (void)vsnprintf(buffer_reserve(out, (size_t)length), (size_t)length + 1, format, arguments);
    }
    out->length += (size_t)length;
}

void buffer_format(buffer *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(out, format, arguments);
    va_end(arguments);
}

const char *buffer_text(buffer *source) {
    *buffer_reserve(source, 0) = '\0';
    return source->data;
}

void buffer_consume(buffer *source, size_t length) {
    if (length > 0) {
        memmove(source->data, source->data + length, source->length - length);
        source->length -= length;
    }
}

void buffer_free(buffer *source) {
    free(source->data);
    *source = (buffer){0};
}
