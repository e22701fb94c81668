// Numbers are handled as decimal digits, so that neither binary rounding nor the locale has a say.
#include "battle/cells/spelling.h"

enum {
    NUMBER_BYTES_MAX = 64,
    EXPONENT_MAX = 40,
    GROUP_DIGITS = 3,
    EXACT_DECIMALS = 4, // What the engine keeps.
    DOUBLE_DIGITS = 15, // What a spreadsheet shows.
    PERCENT_PLACES = 2,
};

// The value is 0.DIGITS times ten to the `point`.
typedef struct decimal {
    char digits[NUMBER_BYTES_MAX];
    int count;
    int point;
    bool negative;
    bool percent;
} decimal;

static bool is_mark(char character) {
    return character == '.' || character == ',' || character == ' ' || character == '\'';
}

static bool take_first(slice *text, char expected) {
    if (text->length == 0 || text->data[0] != expected) {
        return false;
    }
    text->data++;
    text->length--;
    return true;
}

static bool take_last(slice *text, char expected) {
    if (text->length == 0 || text->data[text->length - 1] != expected) {
        return false;
    }
    text->length--;
    return true;
}

static bool read_exponent(slice text, int *exponent) {
    if (!take_first(&text, 'e') && !take_first(&text, 'E')) {
        return text.length == 0;
    }

    bool negative = !take_first(&text, '+') && take_first(&text, '-');
    for (size_t i = 0; i < text.length; i++) {
        if (!spelling_is_digit(text.data[i]) || *exponent > EXPONENT_MAX) {
            return false;
        }
        *exponent = *exponent * 10 + (text.data[i] - '0');
    }

    bool valid = text.length > 0 && *exponent <= EXPONENT_MAX;
    *exponent = negative ? -*exponent : *exponent;
    return valid;
}

// Whether these are plain digits, or groups of three with one kind of mark between them.
static bool is_whole_part(slice text, char decimal_mark) {
    size_t first = 0;
    while (first < text.length && spelling_is_digit(text.data[first])) {
        first++;
    }
    if (first == text.length) {
        return true;
    }

    char mark = text.data[first];
    if (first == 0 || first > GROUP_DIGITS || text.data[0] == '0' || mark == decimal_mark ||
        (text.length - first) % (GROUP_DIGITS + 1) != 0) {
        return false;
    }
    for (size_t i = first; i < text.length; i++) {
        bool wants_mark = (i - first) % (GROUP_DIGITS + 1) == 0;
        if (wants_mark ? text.data[i] != mark : !spelling_is_digit(text.data[i])) {
            return false;
        }
    }
    return true;
}

static bool read_digits(slice text, char decimal_mark, decimal *number) {
    const char *mark = memchr(text.data, decimal_mark, text.length);
    size_t whole = mark != NULL ? (size_t)(mark - text.data) : text.length;
    if (!is_whole_part((slice){text.data, whole}, decimal_mark)) {
        return false;
    }

    for (size_t i = 0; i < text.length; i++) {
        if (spelling_is_digit(text.data[i])) {
            number->digits[number->count++] = text.data[i];
            number->point += i < whole ? 1 : 0;
        } else if (i > whole) {
            return false;
        }
    }
    return number->count > 0;
}

static void drop_needless_zeros(decimal *number) {
    int zeros = 0;
    while (zeros < number->count && number->digits[zeros] == '0') {
        zeros++;
    }
    number->count -= zeros;
    number->point -= zeros;
    memmove(number->digits, number->digits + zeros, (size_t)number->count);

    while (number->count > 0 && number->digits[number->count - 1] == '0') {
        number->count--;
    }
}

// A double holds 1.1 as 1.1000000000000001, and that is how workbooks store it.
static void drop_binary_noise(decimal *number) {
    if (number->count <= DOUBLE_DIGITS || number->count - number->point <= EXACT_DECIMALS) {
        return;
    }

    number->count = DOUBLE_DIGITS;
    if (number->digits[DOUBLE_DIGITS] >= '5') {
        while (number->count > 0 && number->digits[number->count - 1] == '9') {
            number->count--;
        }
        if (number->count == 0) {
            number->digits[number->count++] = '0';
            number->point++;
        }
        number->digits[number->count - 1]++;
    }
    drop_needless_zeros(number);
}

static bool read_number(slice text, char decimal_mark, decimal *number) {
    *number = (decimal){.percent = take_last(&text, '%')};
    number->negative = !take_first(&text, '+') && take_first(&text, '-');
    if (number->percent) {
        take_last(&text, ' ');
    }
    if (text.length == 0 || text.length > NUMBER_BYTES_MAX) {
        return false;
    }

    size_t length = 0;
    while (length < text.length &&
           (spelling_is_digit(text.data[length]) || is_mark(text.data[length]))) {
        length++;
    }

    // Nobody groups the thousands in front of an exponent.
    if (length < text.length &&
        memchr(text.data, decimal_mark == '.' ? ',' : '.', length) != NULL) {
        return false;
    }

    int exponent = 0;
    if (!read_exponent((slice){text.data + length, text.length - length}, &exponent) ||
        !read_digits((slice){text.data, length}, decimal_mark, number)) {
        return false;
    }

    number->point += exponent;
    drop_needless_zeros(number);
    drop_binary_noise(number);
    return true;
}

static void append_decimal(buffer *out, const decimal *number) {
    if (number->count == 0) {
        buffer_append_text(out, number->percent ? "0%" : "0");
        return;
    }

    buffer_append_text(out, number->negative ? "-" : "");
    int first = number->point > 0 ? 0 : number->point - 1;
    int end = number->count > number->point ? number->count : number->point;
    for (int i = first; i < end; i++) {
        buffer_append_text(out, i == number->point ? "." : "");
        buffer_append_byte(out, (char)(i >= 0 && i < number->count ? number->digits[i] : '0'));
    }
    buffer_append_text(out, number->percent ? "%" : "");
}

static bool contains(slice text, char character) {
    return text.length > 0 && memchr(text.data, character, text.length) != NULL;
}

spelling_result spelling_append_number(buffer *out, slice text, table_decimal_mark mark) {
    decimal by_point;
    decimal by_comma;
    bool point_fits = read_number(text, '.', &by_point);
    bool comma_fits = read_number(text, ',', &by_comma);
    if (!point_fits && !comma_fits) {
        return SPELLING_NO_NUMBER;
    }

    if (point_fits && comma_fits && contains(text, ',')) {
        point_fits = mark == TABLE_DECIMAL_POINT;
        comma_fits = mark == TABLE_DECIMAL_COMMA;
    } else if (point_fits && comma_fits && contains(text, '.')) {
        // People type 1.875 for a fraction, but 1.200 mostly for a round number of thousands.
        bool is_padded = by_point.count - by_point.point < GROUP_DIGITS;
        point_fits = mark == TABLE_DECIMAL_POINT || (mark == TABLE_DECIMAL_UNKNOWN && !is_padded);
        comma_fits = false;
    }
    if (!point_fits && !comma_fits) {
        return SPELLING_AMBIGUOUS;
    }

    append_decimal(out, point_fits ? &by_point : &by_comma);
    return SPELLING_NUMBER;
}

bool spelling_append_stored_number(buffer *out, slice text, bool as_percent) {
    decimal number;
    if (!read_number(text, '.', &number)) {
        return false;
    }

    if (as_percent) {
        number.percent = true;
        number.point += PERCENT_PLACES;
    }
    append_decimal(out, &number);
    return true;
}

table_decimal_mark spelling_decimal_mark(slice text) {
    decimal number;
    bool point_fits = contains(text, '.') && read_number(text, '.', &number);
    bool comma_fits = contains(text, ',') && read_number(text, ',', &number);

    if (point_fits && !read_number(text, ',', &number)) {
        return TABLE_DECIMAL_POINT;
    }
    if (comma_fits && !read_number(text, '.', &number)) {
        return TABLE_DECIMAL_COMMA;
    }
    return TABLE_DECIMAL_UNKNOWN;
}

bool spelling_groups_with_points(slice text) {
    decimal number;
    return contains(text, '.') && !read_number(text, '.', &number) &&
           read_number(text, ',', &number);
}

bool spelling_is_padded_fraction(slice text) {
    take_last(&text, '%');
    return text.length > GROUP_DIGITS && text.data[text.length - GROUP_DIGITS - 1] == '.' &&
           text.data[text.length - 1] == '0' && spelling_decimal_mark(text) == TABLE_DECIMAL_POINT;
}
