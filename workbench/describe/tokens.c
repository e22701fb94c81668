#include "workbench/describe/tokens.h"

#include "base/text.h"

enum {
    ASCII_END = 0x80,
};

bool token_is_among(const char *word, const char *const *words) {
    while (*words != NULL && !text_equal(*words, word)) {
        words++;
    }
    return *words != NULL;
}

static size_t name_length(const char *text) {
    size_t length = 0;
    while (text[length] == '_' || (unsigned char)text[length] >= ASCII_END ||
           ((text[length] | ' ') >= 'a' && (text[length] | ' ') <= 'z') ||
           (length > 0 && text[length] >= '0' && text[length] <= '9')) {
        length++;
    }
    return length;
}

static void copy_word(char word[WORD_SIZE], const char *text, size_t length) {
    text_copy(word, length < WORD_SIZE ? length + 1 : WORD_SIZE, text);
}

bool token_next(const char **rest, token *next) {
    const char *text = *rest + strspn(*rest, " \n");
    size_t length = name_length(text);
    *next = (token){.is_name = length > 0};

    if (*text == '\'' || *text == '"') {
        length = strcspn(text + 1, (char[]){*text, '\0'});
        copy_word(next->word, text + 1, length);
        length += text[length + 1] != '\0' ? 2 : 1;
        next->is_name = true;
    } else {
        if (*text >= '0' && *text <= '9') {
            length = strspn(text, "0123456789.%");
        } else if (length == 0 && *text != '\0') {
            length = strchr("<>=!", *text) != NULL && text[1] == '=' ? 2 : 1;
        }
        copy_word(next->word, text, length);
    }

    if (next->is_name && text[length] == '.') {
        size_t property = name_length(text + length + 1);
        copy_word(next->property, text + length + 1, property);
        length += 1 + property;
    }
    next->is_call = next->is_name && text[length] == '(';
    next->text = (slice){text, length};
    *rest = text + length;
    return length > 0;
}
