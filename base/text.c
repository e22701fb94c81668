#include "base/text.h"

#include <ctype.h>
#include <sys/param.h>
#include <utf8proc.h>

#include "base/memory.h"

enum {
    ASCII_END = 0x80,
    INVALID_CHARACTER = -1,
    SUGGESTION_BYTES_MAX = 64,
    BRAILLE_BLANK = 0x2800,
};

// Takes one character, or one invalid byte, off the front of text that is not empty.
static int32_t next_character(slice *text) {
    int32_t character = INVALID_CHARACTER;
    utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)text->data,
                                               (utf8proc_ssize_t)text->length, &character);
    size_t taken = length > 0 ? (size_t)length : 1;

    text->data += taken;
    text->length -= taken;
    return length > 0 ? character : INVALID_CHARACTER;
}

static bool is_control(int32_t character) {
    if (character == INVALID_CHARACTER) {
        return true;
    }

    const utf8proc_property_t *property = utf8proc_get_property(character);
    switch (property->bidi_class) {
    case UTF8PROC_BIDI_CLASS_LRE:
    case UTF8PROC_BIDI_CLASS_LRO:
    case UTF8PROC_BIDI_CLASS_RLE:
    case UTF8PROC_BIDI_CLASS_RLO:
    case UTF8PROC_BIDI_CLASS_PDF:
    case UTF8PROC_BIDI_CLASS_LRI:
    case UTF8PROC_BIDI_CLASS_RLI:
    case UTF8PROC_BIDI_CLASS_FSI:
    case UTF8PROC_BIDI_CLASS_PDI:
        return true;
    default:
        return property->category == UTF8PROC_CATEGORY_CC ||
               property->category == UTF8PROC_CATEGORY_ZL ||
               property->category == UTF8PROC_CATEGORY_ZP;
    }
}

static bool leaves_a_mark(int32_t character) {
    if (is_control(character) || character == BRAILLE_BLANK) {
        return false;
    }

    const utf8proc_property_t *property = utf8proc_get_property(character);
    return !property->ignorable && property->category != UTF8PROC_CATEGORY_ZS &&
           property->category != UTF8PROC_CATEGORY_CF &&
           property->category != UTF8PROC_CATEGORY_MN && property->category != UTF8PROC_CATEGORY_ME;
}

static bool any_character(const char *text, bool (*test)(int32_t)) {
    for (slice rest = slice_of(text); rest.length > 0;) {
        if (test(next_character(&rest))) {
            return true;
        }
    }
    return false;
}

bool text_is_utf8(slice text) {
    while (text.length > 0) {
        if ((unsigned char)*text.data < ASCII_END) {
            text.data++;
            text.length--;
        } else if (next_character(&text) == INVALID_CHARACTER) {
            return false;
        }
    }
    return true;
}

bool text_equal(const char *left, const char *right) {
    return left[0] == right[0] && strcmp(left, right) == 0;
}

int text_compare(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

bool text_has_word(const char *words, const char *word) {
    while (words != NULL && *words != '\0') {
        size_t length = strcspn(words, " ");
        if (length == strlen(word) && memcmp(words, word, length) == 0) {
            return true;
        }
        words += length + strspn(words + length, " ");
    }
    return false;
}

const char *text_look_up(const char *const pairs[][2], const char *key, const char *fallback) {
    for (size_t i = 0; pairs[i][0] != NULL; i++) {
        if (text_equal(pairs[i][0], key)) {
            return pairs[i][1];
        }
    }
    return fallback;
}

char *text_trim(char *text) {
    static const char spaces[] = " \t\r\n";
    text += strspn(text, spaces);
    size_t length = strlen(text);
    while (length > 0 && strchr(spaces, text[length - 1]) != NULL) {
        text[--length] = '\0';
    }
    return text;
}

size_t text_length(const char *text) {
    size_t length = 0;
    for (; *text != '\0'; text++) {
        length += text_is_continuation(*text) ? 0 : 1;
    }
    return length;
}

size_t text_width(const char *text) {
    size_t width = 0;
    for (slice rest = slice_of(text); rest.length > 0;) {
        int32_t character = next_character(&rest);
        width += character == INVALID_CHARACTER ? 1 : (size_t)utf8proc_charwidth(character);
    }
    return width;
}

char *text_fold(const char *text) {
    char *folded = (char *)utf8proc_NFKC_Casefold((const utf8proc_uint8_t *)text);
    return folded != NULL ? folded : memory_string(text);
}

bool text_has_controls(const char *text) {
    return any_character(text, is_control);
}

bool text_is_visible(const char *text) {
    return any_character(text, leaves_a_mark);
}

void text_append_safe(buffer *out, const char *text) {
    size_t plain = 0;
    while (text[plain] >= ' ' && text[plain] <= '~') {
        plain++;
    }
    buffer_append(out, text, plain);

    for (slice rest = slice_of(text + plain); rest.length > 0;) {
        const char *start = rest.data;
        int32_t character = next_character(&rest);

        if (character == INVALID_CHARACTER) {
            buffer_format(out, "\\x%02x", (unsigned char)*start);
        } else if (is_control(character)) {
            buffer_format(out, "\\u%04x", (unsigned)character);
        } else {
            buffer_append(out, start, (size_t)(rest.data - start));
        }
    }
}

void text_vformat_safe(buffer *out, const char *format, va_list arguments) {
    buffer text = {0};
    buffer_vformat(&text, format, arguments);
    text_append_safe(out, buffer_text(&text));
    buffer_free(&text);
}

static bool same_letter(char left, char right) {
    return tolower((unsigned char)left) == tolower((unsigned char)right);
}

// Insertions, deletions, changes and swaps of neighbours each count one. Case counts nothing.
static size_t edit_distance(slice left, slice right) {
    size_t rows[3][SUGGESTION_BYTES_MAX + 1] = {0};
    for (size_t j = 0; j <= right.length; j++) {
        rows[0][j] = j;
    }

    for (size_t i = 1; i <= left.length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        const size_t *two_above = rows[(i + 1) % 3];

        row[0] = i;
        for (size_t j = 1; j <= right.length; j++) {
            size_t change = same_letter(left.data[i - 1], right.data[j - 1]) ? 0 : 1;
            row[j] = MIN(MIN(above[j], row[j - 1]) + 1, above[j - 1] + change);
            if (i > 1 && j > 1 && same_letter(left.data[i - 1], right.data[j - 2]) &&
                same_letter(left.data[i - 2], right.data[j - 1])) {
                row[j] = MIN(row[j], two_above[j - 2] + 1);
            }
        }
    }
    return rows[left.length % 3][right.length];
}

void text_suggest(text_suggestion *suggestion, const char *candidate) {
    slice word = slice_of(suggestion->word);
    slice known = slice_of(candidate);
    size_t allowed = 1 + word.length / 4;
    if (word.length > SUGGESTION_BYTES_MAX || known.length > SUGGESTION_BYTES_MAX ||
        word.length > known.length + allowed || known.length > word.length + allowed) {
        return;
    }

    size_t distance = edit_distance(word, known);
    if (distance <= allowed && distance < word.length &&
        (suggestion->best == NULL || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

void text_append_markup(buffer *out, const char *text) {
    for (; *text != '\0'; text++) {
        if (strchr("&<>\"'", *text) != NULL) {
            buffer_format(out, "&#%d;", *text);
        } else {
            buffer_append_byte(out, *text);
        }
    }
}
