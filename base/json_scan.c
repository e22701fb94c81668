#include "base/json_scan.h"

#include <ctype.h>

#include "base/text.h"

enum {
    END = -1,
    NUMBER_BYTES_MAX = 63, // cJSON reads no further.
    HIGH_SURROGATE = 0xd800,
    LOW_SURROGATE = 0xdc00,
    PAST_SURROGATES = 0xe000,
};

typedef struct scanner {
    const char *next;
    const char *end;
    const char *problem;
} scanner;

static bool scan_value(scanner *scan, int depth_left);

static bool refuse(scanner *scan, const char *problem) {
    scan->problem = scan->next == scan->end ? "the text ends too soon" : problem;
    return false;
}

static int peek(const scanner *scan) {
    return scan->next < scan->end ? (unsigned char)*scan->next : END;
}

static bool take(scanner *scan, char expected) {
    if (peek(scan) != expected) {
        return false;
    }
    scan->next++;
    return true;
}

static bool take_word(scanner *scan, const char *word) {
    size_t length = strlen(word);
    if ((size_t)(scan->end - scan->next) < length || memcmp(scan->next, word, length) != 0) {
        return false;
    }
    scan->next += length;
    return true;
}

static bool take_digits(scanner *scan) {
    const char *start = scan->next;
    while (peek(scan) >= '0' && peek(scan) <= '9') {
        scan->next++;
    }
    return scan->next > start;
}

static inline void skip_space(scanner *scan) {
    while (peek(scan) == ' ' || peek(scan) == '\n' || peek(scan) == '\r' || peek(scan) == '\t') {
        scan->next++;
    }
}

static bool scan_number(scanner *scan) {
    const char *start = scan->next;
    take(scan, '-');
    if (!take(scan, '0') && !take_digits(scan)) {
        return refuse(scan, "expected a value");
    }
    if (take(scan, '.') && !take_digits(scan)) {
        return refuse(scan, "expected a digit after the decimal point");
    }
    if (take(scan, 'e') || take(scan, 'E')) {
        (void)(take(scan, '+') || take(scan, '-'));
        if (!take_digits(scan)) {
            return refuse(scan, "expected a digit in the exponent");
        }
    }

    if (scan->next - start > NUMBER_BYTES_MAX) {
        scan->next = start;
        return refuse(scan, "the number is too long");
    }
    return true;
}

// Returns the four hexadecimal digits' value, or END.
static int take_code_unit(scanner *scan) {
    int unit = 0;
    for (int i = 0; i < 4; i++) {
        int digit = peek(scan);
        if (digit == END || !isxdigit(digit)) {
            return END;
        }
        unit = unit * 16 + (isdigit(digit) ? digit - '0' : tolower(digit) - 'a' + 10);
        scan->next++;
    }
    return unit;
}

static bool scan_escape(scanner *scan) {
    if (peek(scan) > 0 && strchr("\"\\/bfnrt", peek(scan)) != NULL) {
        scan->next++;
        return true;
    }

    int unit = take(scan, 'u') ? take_code_unit(scan) : END;
    if (unit == END) {
        return refuse(scan, "a string has a malformed escape");
    }
    if (unit == 0) {
        return refuse(scan, "a string holds \\u0000");
    }
    if (unit < HIGH_SURROGATE || unit >= PAST_SURROGATES) {
        return true;
    }

    int low = unit < LOW_SURROGATE && take_word(scan, "\\u") ? take_code_unit(scan) : END;
    return (low >= LOW_SURROGATE && low < PAST_SURROGATES) ||
           refuse(scan, "a string holds half of a surrogate pair");
}

// Printable ASCII, which most strings are whole, needs no further check.
static void skip_plain(scanner *scan) {
    const char *next = scan->next;
    while (next < scan->end && (signed char)*next >= ' ' && *next != '"' && *next != '\\') {
        next++;
    }
    scan->next = next;
}

static bool scan_string(scanner *scan) {
    const char *start = scan->next;
    if (!take(scan, '"')) {
        return refuse(scan, "expected a key in double quotes");
    }

    skip_plain(scan);
    if (take(scan, '"')) {
        return true;
    }

    while (!take(scan, '"')) {
        if (peek(scan) < ' ') {
            return refuse(scan, "a string holds a raw control character");
        }
        if (*scan->next++ == '\\' && !scan_escape(scan)) {
            return false;
        }
    }

    if (!text_is_utf8((slice){start, (size_t)(scan->next - start)})) {
        scan->next = start;
        return refuse(scan, "a string is not valid UTF-8");
    }
    return true;
}

static bool scan_key(scanner *scan) {
    skip_space(scan);
    if (!scan_string(scan)) {
        return false;
    }
    skip_space(scan);
    return take(scan, ':') || refuse(scan, "expected a colon");
}

static bool scan_container(scanner *scan, int depth_left, char closer) {
    if (depth_left == 0) {
        return refuse(scan, "it is nested too deeply");
    }
    scan->next++;
    skip_space(scan);
    if (take(scan, closer)) {
        return true;
    }

    do {
        if ((closer == '}' && !scan_key(scan)) || !scan_value(scan, depth_left - 1)) {
            return false;
        }
    } while (take(scan, ','));

    return take(scan, closer) ||
           refuse(scan, closer == '}' ? "expected a comma or }" : "expected a comma or ]");
}

static bool scan_value(scanner *scan, int depth_left) {
    skip_space(scan);

    bool valid = false;
    switch (peek(scan)) {
    case '{':
        valid = scan_container(scan, depth_left, '}');
        break;
    case '[':
        valid = scan_container(scan, depth_left, ']');
        break;
    case '"':
        valid = scan_string(scan);
        break;
    default:
        valid = take_word(scan, "true") || take_word(scan, "false") || take_word(scan, "null") ||
                scan_number(scan);
    }

    if (valid) {
        skip_space(scan);
    }
    return valid;
}

bool json_scan(slice text, int depth_max, failure *why) {
    if (text.length == 0) {
        return failure_set(why, "there is no text");
    }

    scanner scan = {.next = text.data, .end = text.data + text.length};
    if (scan_value(&scan, depth_max) &&
        (scan.next == scan.end || refuse(&scan, "there is more after the value"))) {
        return true;
    }

    size_t line = 1;
    const char *line_start = text.data;
    for (const char *byte = text.data; byte < scan.next; byte++) {
        if (*byte == '\n') {
            line++;
            line_start = byte + 1;
        }
    }
    return failure_set(why, "line %zu, column %td: %s", line, scan.next - line_start + 1,
                       scan.problem);
}
