// UTF-8 text: checking it, measuring it and showing it safely.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#include "base/buffer.h"

bool text_is_utf8(slice text);
bool text_equal(const char *left, const char *right);

// For qsort and bsearch, over an array of pointers to text.
int text_compare(const void *left, const void *right);

// Whether the word is among those that spaces part. NULL has none.
bool text_has_word(const char *words, const char *word);

// The second text of the pair whose first is `key`, or else `fallback`. A pair of NULLs ends them.
const char *text_look_up(const char *const pairs[][2], const char *key, const char *fallback);

// Cuts the white space off the end, and returns what follows that at the start.
char *text_trim(char *text);

// Counts code points.
size_t text_length(const char *text);

// Counts terminal columns.
size_t text_width(const char *text);

// Whether a byte of UTF-8 is other than its character's first.
static inline bool text_is_continuation(char byte) {
    return ((unsigned char)byte & 0xc0) == 0x80;
}

// Copies as many whole characters as fit in `size` bytes with their NUL. It is in line so that the
// engine can use it without linking the rest, which allocates.
static inline void text_copy(char *target, size_t size, const char *text) {
    size_t length = strnlen(text, size - 1);
    while (length > 0 && text_is_continuation(text[length])) {
        length--;
    }
    memmove(target, text, length);
    target[length] = '\0';
}

// Returns the form in which names are compared, for the caller to free: without differences of
// case or width, or of how an accent is encoded (Unicode's NFKC_Casefold).
char *text_fold(const char *text);

// Whether the text holds a control character, a line separator or a bidirectional override.
bool text_has_controls(const char *text);

// Whether any character leaves a mark: not only spaces, fillers and zero-width characters.
bool text_is_visible(const char *text);

// Appends the text for a terminal or a log, with invalid bytes and all that text_has_controls
// finds written as visible escapes.
void text_append_safe(buffer *out, const char *text);
VPRINTF_LIKE(2) void text_vformat_safe(buffer *out, const char *format, va_list arguments);

// Appends the text for HTML or XML, between tags or in an attribute.
void text_append_markup(buffer *out, const char *text);

// Finds the likeliest meaning of a misspelt word. Set `word`, offer each known name, then read
// `best`, which is NULL if none is close.
typedef struct text_suggestion {
    const char *word;
    const char *best;
    size_t distance;
} text_suggestion;

void text_suggest(text_suggestion *suggestion, const char *candidate);
