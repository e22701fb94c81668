#include "base/json_scan.h"

#include <ctype.h>

#include "base/text.h"

enum {
    END = -1,
    NUMBER_BYTES_MAX = 63, // cJSON reads no further.
    PLAIN_DIGITS_MAX = 9,  // These always fit cJSON's `valueint`.
    HIGH_SURROGATE = 0xd800,
    LOW_SURROGATE = 0xdc00,
    PAST_SURROGATES = 0xe000,
};

typedef struct scanner {
    const char *next;
    const char *end;
    const char *problem;

    // While building a tree. Its strings are ended in place, in a copy of the text.
    arena *pool;
    const char *start;
    char *copy;
} scanner;

// Wherever a function takes `item`, it is the node to fill in, or NULL if no tree is wanted.
static bool scan_value(scanner *scan, int depth_left, cJSON *item);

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

// cJSON reads the tokens that are not plain: strings with escapes, and all but small integers.
static cJSON *decode(const scanner *scan, const char *token) {
    return memory_require(cJSON_ParseWithLength(token, (size_t)(scan->next - token)));
}

static void keep_number(const scanner *scan, const char *token, cJSON *item) {
    const char *digit = token;
    int value = 0;
    for (; digit < scan->next && digit - token < PLAIN_DIGITS_MAX && *digit >= '0' && *digit <= '9';
         digit++) {
        value = value * 10 + (*digit - '0');
    }

    item->valueint = value;
    item->valuedouble = value;
    if (digit < scan->next) {
        cJSON *decoded = decode(scan, token);
        cJSON_SetNumberHelper(item, decoded->valuedouble);
        cJSON_Delete(decoded);
    }
}

static bool scan_number(scanner *scan, cJSON *item) {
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
    if (item != NULL) {
        keep_number(scan, start, item);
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

static char *keep_string(const scanner *scan, const char *token, bool plain) {
    char *kept = scan->copy + (token - scan->start) + 1;
    if (plain) {
        kept[scan->next - token - 2] = '\0';
        return kept;
    }

    // Decoding never lengthens a string.
    cJSON *decoded = decode(scan, token);
    memcpy(kept, decoded->valuestring, strlen(decoded->valuestring) + 1);
    cJSON_Delete(decoded);
    return kept;
}

static bool scan_rest_of_string(scanner *scan, const char *start) {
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

static bool scan_string(scanner *scan, char **kept) {
    const char *start = scan->next;
    if (!take(scan, '"')) {
        return refuse(scan, "expected a key in double quotes");
    }

    skip_plain(scan);
    bool plain = take(scan, '"');
    if (!plain && !scan_rest_of_string(scan, start)) {
        return false;
    }
    if (kept != NULL) {
        *kept = keep_string(scan, start, plain);
    }
    return true;
}

static bool scan_key(scanner *scan, cJSON *item) {
    skip_space(scan);
    if (!scan_string(scan, item != NULL ? &item->string : NULL)) {
        return false;
    }
    skip_space(scan);
    return take(scan, ':') || refuse(scan, "expected a colon");
}

// As in cJSON's own trees, the first child's `prev` is the last.
static cJSON *add_child(scanner *scan, cJSON *parent) {
    cJSON *child = arena_new(scan->pool, 1, sizeof *child);
    if (parent->child == NULL) {
        parent->child = child;
    } else {
        child->prev = parent->child->prev;
        child->prev->next = child;
    }
    parent->child->prev = child;
    return child;
}

static bool scan_container(scanner *scan, int depth_left, char closer, cJSON *item) {
    if (depth_left == 0) {
        return refuse(scan, "it is nested too deeply");
    }
    scan->next++;
    skip_space(scan);
    if (take(scan, closer)) {
        return true;
    }

    do {
        cJSON *child = item != NULL ? add_child(scan, item) : NULL;
        if ((closer == '}' && !scan_key(scan, child)) || !scan_value(scan, depth_left - 1, child)) {
            return false;
        }
    } while (take(scan, ','));

    return take(scan, closer) ||
           refuse(scan, closer == '}' ? "expected a comma or }" : "expected a comma or ]");
}

// Returns the value's cJSON type, or cJSON_Invalid.
static int scan_bare_value(scanner *scan, int depth_left, cJSON *item) {
    switch (peek(scan)) {
    case '{':
        return scan_container(scan, depth_left, '}', item) ? cJSON_Object : cJSON_Invalid;
    case '[':
        return scan_container(scan, depth_left, ']', item) ? cJSON_Array : cJSON_Invalid;
    case '"':
        return scan_string(scan, item != NULL ? &item->valuestring : NULL) ? cJSON_String
                                                                           : cJSON_Invalid;
    default:
        if (take_word(scan, "true")) {
            return cJSON_True;
        }
        if (take_word(scan, "false")) {
            return cJSON_False;
        }
        if (take_word(scan, "null")) {
            return cJSON_NULL;
        }
        return scan_number(scan, item) ? cJSON_Number : cJSON_Invalid;
    }
}

static bool scan_value(scanner *scan, int depth_left, cJSON *item) {
    skip_space(scan);
    int type = scan_bare_value(scan, depth_left, item);
    if (type == cJSON_Invalid) {
        return false;
    }

    if (item != NULL) {
        item->type = type;
    }
    skip_space(scan);
    return true;
}

static bool scan_text(scanner scan, slice text, int depth_max, cJSON *root, failure *why) {
    if (text.length == 0) {
        return failure_set(why, "there is no text");
    }

    scan.start = scan.next = text.data;
    scan.end = text.data + text.length;
    if (scan_value(&scan, depth_max, root) &&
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

bool json_scan(slice text, int depth_max, failure *why) {
    return scan_text((scanner){0}, text, depth_max, NULL, why);
}

cJSON *json_scan_into(arena *pool, slice text, int depth_max, failure *why) {
    scanner scan = {.pool = pool, .copy = arena_copy(pool, text.data, text.length)};
    cJSON *root = arena_new(pool, 1, sizeof *root);
    return scan_text(scan, text, depth_max, root, why) ? root : NULL;
}
