// Writes single values of the compact encoding, each in its shortest form. Private to this folder.
#pragma once

#include "base/fixed.h"
#include "protocol/compact/format.h"

// The number digits / 10^places, with as few places as will do.
typedef struct compact_number {
    int64_t digits;
    int places;
} compact_number;

static inline compact_number compact_number_of_fixed(fixed value) {
    if (value % FIXED_ONE == 0) {
        return (compact_number){value / FIXED_ONE, 0};
    }
    compact_number number = {value, FIXED_DECIMALS};
    while (number.digits % 10 == 0) {
        number = (compact_number){number.digits / 10, number.places - 1};
    }
    return number;
}

// Whether it is one of 0, 1 and so on below `limit`.
static inline bool compact_number_is_below(compact_number number, int64_t limit) {
    return number.places == 0 && number.digits >= 0 && number.digits < limit;
}

// `tag` is COMPACT_STRING or COMPACT_NUMERAL.
static inline void compact_write_text(buffer *out, compact_tag tag, slice text) {
    compact_write_byte(out, tag);
    compact_write_varint(out, text.length);
    buffer_append(out, text.data, text.length);
}

static inline void compact_write_number(buffer *out, compact_number number) {
    uint64_t size = number.digits < 0 ? 0 - (uint64_t)number.digits : (uint64_t)number.digits;
    if (compact_number_is_below(number, COMPACT_SHORT_ENTRY)) {
        compact_write_byte(out, size);
    } else if (compact_number_is_below(number, (int64_t)(COMPACT_SHORT_LIST - COMPACT_MEDIUM) *
                                                   COMPACT_BYTE)) {
        compact_write_byte(out, COMPACT_MEDIUM + size / COMPACT_BYTE);
        compact_write_byte(out, size % COMPACT_BYTE);
    } else if (size < COMPACT_VARINT_LIMIT) {
        int tag = (number.digits < 0 ? COMPACT_NEGATIVE : COMPACT_POSITIVE) + number.places;
        compact_write_byte(out, (uint64_t)tag);
        compact_write_varint(out, size);
    } else {
        buffer numeral = {0};
        buffer_append_decimal(&numeral, number.digits, number.places);
        compact_write_text(out, COMPACT_NUMERAL, buffer_slice(&numeral));
        buffer_free(&numeral);
    }
}

// The entries follow.
static inline void compact_write_list(buffer *out, size_t count) {
    if (count < COMPACT_POSITIVE - COMPACT_SHORT_LIST) {
        compact_write_byte(out, COMPACT_SHORT_LIST + count);
    } else {
        compact_write_byte(out, COMPACT_LIST);
        compact_write_varint(out, count);
    }
}

static inline void compact_write_entry(buffer *out, size_t number) {
    if (number < COMPACT_SHORT_ENTRIES) {
        compact_write_byte(out, COMPACT_SHORT_ENTRY + number);
    } else {
        compact_write_byte(out, COMPACT_ENTRY + number / COMPACT_BYTE);
        compact_write_byte(out, number % COMPACT_BYTE);
    }
}

// The value follows.
static inline void compact_write_definition(buffer *out, size_t number) {
    compact_write_byte(out, COMPACT_DEFINE);
    compact_write_varint(out, number);
}
