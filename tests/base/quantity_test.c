#include "base/quantity.h"

#include <criterion/criterion.h>

static void expect_value(quantity_kind kind, const char *text, int64_t expected) {
    int64_t value = -1;
    cr_expect(quantity_parse(text, kind, &value), "%s is refused", text);
    cr_expect_eq(value, expected, "%s", text);
}

static void expect_refused(quantity_kind kind, const char *const *texts) {
    for (int64_t value = 0; *texts != NULL; texts++) {
        cr_expect_not(quantity_parse(*texts, kind, &value), "\"%s\" is taken", *texts);
    }
}

Test(quantity, a_plain_number_is_decimal_digits_and_nothing_else) {
    expect_value(QUANTITY_PLAIN, "010", 10);
    expect_value(QUANTITY_PLAIN, "-7", -7);
    expect_refused(QUANTITY_PLAIN,
                   (const char *[]){"", "-", "+1", " 1", "1 ", "1.5", "1e3", "0x10", "1s", NULL});
}

Test(quantity, a_duration_needs_its_unit_unless_it_is_zero) {
    expect_value(QUANTITY_MILLISECONDS, "0", 0);
    expect_value(QUANTITY_MILLISECONDS, "250ms", 250);
    expect_value(QUANTITY_MILLISECONDS, "30s", 30000);
    expect_value(QUANTITY_MILLISECONDS, "2m", 120000);
    expect_value(QUANTITY_MILLISECONDS, "24h", 86400000);
    expect_value(QUANTITY_MILLISECONDS, "30d", 2592000000);
    expect_refused(QUANTITY_MILLISECONDS, (const char *[]){"5", "s", "5S", "1h30m", "1KiB", NULL});
}

Test(quantity, sizes_count_in_powers_of_two) {
    expect_value(QUANTITY_BYTES, "512", 512);
    expect_value(QUANTITY_BYTES, "2KiB", 2048);
    expect_value(QUANTITY_BYTES, "3MiB", 3145728);
    expect_value(QUANTITY_BYTES, "4GiB", 4294967296);
    expect_refused(QUANTITY_BYTES, (const char *[]){"1KB", "1kib", "1s", NULL});
}

Test(quantity, what_does_not_fit_is_refused) {
    expect_value(QUANTITY_PLAIN, "9223372036854775807", INT64_MAX);
    expect_refused(QUANTITY_BYTES, (const char *[]){"9223372036854775808", "-9223372036854775809",
                                                    "8589934592GiB", NULL});
}
