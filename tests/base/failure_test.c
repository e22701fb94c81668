#include "base/failure.h"

#include <criterion/criterion.h>
#include <string.h>

Test(failure, a_long_message_is_cut_between_characters) {
    failure why;
    failure_set(&why, "%*s\xc3\xa9", FAILURE_MESSAGE_SIZE - 3, "");
    cr_assert_eq(strlen(why.message), FAILURE_MESSAGE_SIZE - 1);
    failure_set(&why, "%*s\xc3\xa9 and more", FAILURE_MESSAGE_SIZE - 2, "");
    cr_assert_eq(strlen(why.message), FAILURE_MESSAGE_SIZE - 2);
}

Test(failure, a_message_can_quote_the_one_that_it_replaces) {
    failure why;
    failure_set(&why, "it is too long");
    failure_set_field(&why, "name", "The name is refused: %s.", why.message);
    cr_assert_str_eq(why.message, "The name is refused: it is too long.");
    cr_assert_str_eq(why.field, "name");
}
