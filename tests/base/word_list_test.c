#include <criterion/criterion.h>

#include "base/word_list.h"

static arena pool;
static listed_word words[8];
static word_list list = {words, 0};

static void free_pool(void) {
    arena_free(&pool);
}

TestSuite(word_list, .fini = free_pool);

static void add(const char *text, bool anywhere, word_action in_chat) {
    cr_assert(word_list_add(&list, (listed_word){text, anywhere, {in_chat, WORD_REFUSE}}, &pool));
    word_list_sort(list);
}

static void expect_chat(const char *text, const char *wanted) {
    const char *screened = word_list_screen(list, WORD_IN_CHAT, text, &pool);
    cr_expect_str_eq(screened != NULL ? screened : "refused", wanted, "for %s: %s", text, screened);
}

Test(word_list, case_width_and_invisible_characters_hide_nothing) {
    add("Darn", false, WORD_MASK);
    add("дурак", false, WORD_MASK);
    add("straße", false, WORD_MASK);
    add("ばか ガキ", false, WORD_MASK);
    add("café", false, WORD_MASK);

    expect_chat("Oh DARN, ｄＡrn!", "Oh ****, ****!");
    expect_chat("d\u200bar\u00adn 𝐝𝐚𝐫𝐧 d\u0336a\u0336r\u0336n\u0336", "**** **** ****");
    expect_chat("ДУРАК STRASSE", "***** *******");
    expect_chat("おいばか\u3000 ｶﾞｷ", "おい*****");
    expect_chat("CAFE\u0301 cafe", "**** cafe");
}

Test(word_list, capitals_that_lose_an_accent_or_a_dot_hide_nothing) {
    add("βλάκας", false, WORD_MASK);
    add("kaçık", false, WORD_MASK);
    add("sinir", false, WORD_MASK);

    expect_chat("Βλάκας ΒΛΑΚΑΣ", "****** ******");
    expect_chat("kaçık KAÇIK", "***** *****");
    expect_chat("SİNİR sınır", "***** sınır");
}

Test(word_list, stretched_pointed_and_framed_letters_hide_nothing) {
    add("غبي", false, WORD_MASK);
    add("טיפש", false, WORD_MASK);
    add("darn", false, WORD_MASK);

    expect_chat("غ\u0640\u0640ب\u0640ي غ\u064eب\u0650ي", "*** ***");
    expect_chat("ט\u05b4יפ\u05bc\u05b5ש\u05c1", "****");
    expect_chat("d\u0489a\u20ddr\u1dc0n\u20d2", "****");
}

Test(word_list, a_word_is_whole_where_the_script_has_spaces) {
    add("darn", false, WORD_MASK);
    add("笨蛋", false, WORD_MASK);
    add("โง่", false, WORD_MASK);
    add("바보", false, WORD_MASK);

    expect_chat("darning undarn darné", "darning undarn darné");
    expect_chat("x_darn_99 darn9 你darn吗", "x_****_99 ****9 你****吗");
    expect_chat("你是笨蛋吗 a笨蛋b", "你是**吗 a**b");
    expect_chat("คนโง่มาก", "คน**มาก");
    expect_chat("바보야 바복", "**야 바복");
}

Test(word_list, nothing_counts_inside_an_allowed_word) {
    add("ass", true, WORD_MASK);
    add("assassin", true, WORD_ALLOW);
    add("pass", false, WORD_ALLOW);
    add("sass", true, WORD_REFUSE);

    expect_chat("assassins pass jackass", "assassins pass jack***");
    expect_chat("assassinass passes", "assassin*** p***es");
    expect_chat("sassy", "refused");
}

Test(word_list, overlapping_words_are_all_masked) {
    add("abc", true, WORD_MASK);
    add("ab", true, WORD_MASK);
    add("ABC", false, WORD_MASK);
    add("cde", true, WORD_MASK);

    expect_chat(" abcdef abx", " *****f **x");
    expect_chat("", "");
    cr_expect_null(word_list_screen(list, WORD_IN_NAMES, "xxabxx", &pool));
}
