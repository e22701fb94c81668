#include "protocol/compact/values.h"

char *compact_put_long_number(char *next, compact_number number) {
    uint64_t size = number.digits < 0 ? 0 - (uint64_t)number.digits : (uint64_t)number.digits;
    if (compact_number_is_below(number,
                                (int64_t)(COMPACT_SHORT_LIST - COMPACT_MEDIUM) * COMPACT_BYTE)) {
        next = compact_put_byte(next, COMPACT_MEDIUM + size / COMPACT_BYTE);
        return compact_put_byte(next, size % COMPACT_BYTE);
    }
    if (size < COMPACT_VARINT_LIMIT) {
        int tag = (number.digits < 0 ? COMPACT_NEGATIVE : COMPACT_POSITIVE) + number.places;
        return compact_put_varint(compact_put_byte(next, (uint64_t)tag), size);
    }

    int64_t one = 1;
    for (int i = 0; i < number.places; i++) {
        one *= 10;
    }
    char *numeral = next + 2; // Past its tag and its length.
    char *end = put_decimal(numeral, number.digits, one);
    compact_put_byte(compact_put_byte(next, COMPACT_NUMERAL), (uint64_t)(end - numeral));
    return end;
}

void compact_write_definition(buffer *out, size_t number) {
    compact_write_byte(out, COMPACT_DEFINE);
    compact_write_varint(out, number);
}

void compact_define_text(buffer *out, size_t number, slice text) {
    compact_write_definition(out, number);
    char *next = buffer_reserve(out, COMPACT_VALUE_BYTES_MAX + text.length);
    out->length = (size_t)(compact_put_text(next, COMPACT_STRING, text) - out->data);
}
