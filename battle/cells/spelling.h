// The many ways in which people type the same text or number.
#pragma once

#include "battle/tables.h"

// Drops spaces of every kind, and zero-width characters, from both ends of UTF-8 text.
slice spelling_trim(slice text);

// Returns the text, or a copy in which accents are composed with their letters, as NFC has them.
const char *spelling_compose(arena *pool, const char *text);

// Appends the text with full-width and typographic characters as their ASCII twins.
void spelling_append_ascii(buffer *out, slice text);

// Appends a heading as a name: in lower case, with `_` for each run of spaces or dashes.
void spelling_append_name(buffer *out, slice text);

// Returns the same as a text, which is `key` itself if that is a name already.
const char *spelling_name(arena *pool, const char *key);

typedef enum spelling_result {
    SPELLING_NO_NUMBER,
    SPELLING_NUMBER,
    SPELLING_AMBIGUOUS,
} spelling_result;

// If the ASCII text is one number, appends it as -?DIGITS[.DIGITS][%] without needless zeros.
spelling_result spelling_append_number(buffer *out, slice text, table_decimal_mark mark);

// The same for a number as programs write it. `as_percent` turns 1.5 into 150%.
bool spelling_append_stored_number(buffer *out, slice text, bool as_percent);

// TABLE_DECIMAL_POINT or TABLE_DECIMAL_COMMA for a number that shows which it uses.
table_decimal_mark spelling_decimal_mark(slice text);

// Whether the text is a number whose points can only mark thousands, as in 1.200.000.
bool spelling_groups_with_points(slice text);

// Whether the text is clearly a fraction, padded with zeros to three decimals, as 0.750 is.
bool spelling_is_padded_fraction(slice text);

static inline bool spelling_is_digit(char character) {
    return character >= '0' && character <= '9';
}

static inline bool spelling_is_letter(char character) {
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z');
}
