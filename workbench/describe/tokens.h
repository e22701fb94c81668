// Takes a formula of a pack's source apart. Such a formula is known to be right.
#pragma once

#include <stdbool.h>

#include "base/buffer.h"

enum {
    WORD_SIZE = 160,
    EXPANDED_BYTES_MAX = 1500, // Under the compiler's limit for a formula.
};

// A name with the property after it, if any, as in `source.atk`; or a number, a quoted id or a
// sign.
typedef struct token {
    char word[WORD_SIZE];
    char property[WORD_SIZE];
    bool is_name;
    bool is_call;
    slice text;
} token;

// Reads a token and moves `rest` past it. Returns false at the end.
bool token_next(const char **rest, token *next);

// `words` ends with NULL.
bool token_is_among(const char *word, const char *const *words);
