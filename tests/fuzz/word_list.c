// The first lines are words, and the last is a text. Screening leaves it UTF-8, and never longer.
#include "base/word_list.h"

#include "base/text.h"
#include "tests/fuzz/fuzz.h"

enum {
    WORDS_MAX = 16,
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    arena pool = {0};
    char *text = arena_copy(&pool, data, size);
    listed_word words[WORDS_MAX + WORD_FORMS_MAX];
    word_list list = {words, 0};

    if (text_is_utf8(slice_of(text))) {
        for (char *end = strchr(text, '\n'); end != NULL && list.count < WORDS_MAX;
             text = end + 1, end = strchr(text, '\n')) {
            *end = '\0';
            size_t length = strlen(text);
            word_list_add(&list, (listed_word){text, length % 2 == 0, {length % WORD_ACTIONS}},
                          &pool);
        }
        word_list_sort(list);

        const char *screened = word_list_screen(list, WORD_IN_CHAT, text, &pool);
        FUZZ_REQUIRE(screened == NULL ||
                     (text_is_utf8(slice_of(screened)) && strlen(screened) <= strlen(text)));
    }
    arena_free(&pool);
    return 0;
}
