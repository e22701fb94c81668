#include <criterion/criterion.h>

#include "base/text.h"

#define RIGHT_TO_LEFT_OVERRIDE ((char[]){'\xe2', '\x80', '\xae', '\0'})

Test(text, invisible_names_are_noticed) {
    cr_expect_not(text_is_visible("\u3164"));
    cr_expect_not(text_is_visible(" \u200b\u2800\u3000"));
    cr_expect(text_is_visible("雪"));
    cr_expect(text_has_controls(RIGHT_TO_LEFT_OVERRIDE));
    cr_expect_not(text_has_controls("👩\u200d🚀"));
}

Test(text, escapes_cannot_reach_a_terminal) {
    buffer out = {0};
    text_append_safe(&out, "a\x1b[2J\n\xc2\x9b\xff雪");
    cr_expect_str_eq(buffer_text(&out), "a\\u001b[2J\\u000a\\u009b\\xff雪");
    buffer_free(&out);
}

Test(text, is_cut_between_characters) {
    char target[6];
    text_copy(target, sizeof target, "雪山");
    cr_expect_str_eq(target, "雪");
    cr_expect_eq(text_length("雪山a"), 3);
    cr_expect_eq(text_width("雪山a"), 5);
}

Test(text, suggests_only_what_is_close) {
    const char *known[] = {"defence", "attach", "attack", "speed"};
    text_suggestion near = {.word = "atack"};
    text_suggestion far = {.word = "mana"};
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        text_suggest(&near, known[i]);
        text_suggest(&far, known[i]);
    }
    cr_expect_str_eq(near.best, "attack");
    cr_expect_null(far.best);
}
