#include "base/language.h"

#include <ctype.h>
#include <string.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyz"

enum {
    FIRST_PART_MAX = 3,
    PART_MAX = 8,
};

static bool is_well_formed(const char *tag) {
    size_t length = strspn(tag, LETTERS);
    bool fits = length >= 2 && length <= FIRST_PART_MAX;
    for (tag += length; fits && *tag == '-'; tag += length) {
        length = strspn(++tag, LETTERS "0123456789");
        fits = length >= 1 && length <= PART_MAX;
    }
    return fits && *tag == '\0';
}

bool language_read(const char *text, language_tag *tag, failure *why) {
    *tag = (language_tag){0};
    size_t length = strlen(text);
    for (size_t i = 0; length < LANGUAGE_TAG_SIZE && i < length; i++) {
        tag->text[i] = (char)(text[i] == '_' ? '-' : tolower((unsigned char)text[i]));
    }
    return is_well_formed(tag->text) ||
           failure_set(why,
                       "a language is named by a tag of at most %d characters, such as zh, de "
                       "or pt-BR",
                       LANGUAGE_TAG_SIZE - 1);
}

bool language_covers(const char *offered, const language_tag *wanted) {
    size_t length = strlen(offered);
    return strncmp(offered, wanted->text, length) == 0 &&
           (wanted->text[length] == '\0' || wanted->text[length] == '-');
}
