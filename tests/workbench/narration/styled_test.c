#include <criterion/criterion.h>

#include "workbench/narration/styled.h"

Test(styled, wraps_between_words_by_what_is_seen) {
    buffer out = {0};
    styled_wrap(&out, "\033[31m勇者\033[0m hits the wolf\n  short\n", 13);

    cr_expect_str_eq(buffer_text(&out), "\033[31m勇者\033[0m hits the\n     wolf\n  short\n");
    buffer_free(&out);
}
