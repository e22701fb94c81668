// Finding listed words in players' text, whatever the case or width of the letters, how their
// accents are encoded, or what invisible characters lie between them.
#pragma once

#include "base/memory.h"
#include <stdbool.h>

enum {
    WORD_FORMS_MAX = 2,
};

typedef enum word_action {
    WORD_ALLOW, // No other word counts inside this one.
    WORD_MASK,
    WORD_REFUSE,
    WORD_ACTIONS,
} word_action;

typedef enum word_use {
    WORD_IN_CHAT,
    WORD_IN_NAMES,
    WORD_USES,
} word_use;

typedef struct listed_word {
    const char *text;
    bool anywhere; // It also counts as a part of a longer word.
    word_action actions[WORD_USES];
} listed_word;

typedef struct word_list {
    listed_word *words;
    size_t count;
} word_list;

// Adds the forms in which the word is looked for: the list must have room for WORD_FORMS_MAX more.
// Returns false if its text has nothing to find.
bool word_list_add(word_list *list, listed_word word, arena *pool);

// A list must be sorted before it is used.
void word_list_sort(word_list list);

// Returns the text with a star for each character of a masked word; or NULL if it holds a refused
// one. The text must be UTF-8. The result is the text itself or is in the pool.
const char *word_list_screen(word_list list, word_use use, const char *text, arena *pool);
