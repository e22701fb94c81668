// Writes single values of the compact encoding, each in its shortest form. Private to this folder.
//
// Each `put` writes where there is room for COMPACT_VALUE_BYTES_MAX and any text, and returns the
// end.
#pragma once

#include "base/fixed.h"
#include "protocol/compact/format.h"

enum {
    COMPACT_VALUE_BYTES_MAX = 2 + DECIMAL_BYTES_MAX, // A numeral's.
};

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
static inline char *compact_put_text(char *next, compact_tag tag, slice text) {
    next = compact_put_varint(compact_put_byte(next, tag), text.length);
    return mempcpy(next, text.data, text.length);
}

// The slow half of compact_put_number.
char *compact_put_long_number(char *next, compact_number number);

static inline char *compact_put_number(char *next, compact_number number) {
    return compact_number_is_below(number, COMPACT_SHORT_ENTRY)
               ? compact_put_byte(next, (uint64_t)number.digits)
               : compact_put_long_number(next, number);
}

// The entries follow.
static inline char *compact_put_list(char *next, size_t count) {
    return count < COMPACT_POSITIVE - COMPACT_SHORT_LIST
               ? compact_put_byte(next, COMPACT_SHORT_LIST + count)
               : compact_put_varint(compact_put_byte(next, COMPACT_LIST), count);
}

static inline char *compact_put_entry(char *next, size_t number) {
    if (number < COMPACT_SHORT_ENTRIES) {
        return compact_put_byte(next, COMPACT_SHORT_ENTRY + number);
    }
    next = compact_put_byte(next, COMPACT_ENTRY + number / COMPACT_BYTE);
    return compact_put_byte(next, number % COMPACT_BYTE);
}

// Appends the start of a definition, which its value follows.
void compact_write_definition(buffer *out, size_t number);

// Appends a whole definition of a string.
void compact_define_text(buffer *out, size_t number, slice text);
