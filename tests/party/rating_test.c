#include <criterion/criterion.h>
#include <limits.h>
#include <math.h>

#include "party/rating.h"

Test(rating, equals_trade_half_the_most) {
    cr_assert_eq(rating_change(1000, 1000, RATING_WIN), 16);
    cr_assert_eq(rating_change(1000, 1000, RATING_DRAW), 0);
    cr_assert_eq(rating_change(1000, 1000, RATING_LOSS), -16);
}

Test(rating, agrees_with_the_elo_formula_and_sums_to_zero) {
    for (int lead = -700; lead <= 700; lead += 7) {
        double expected = 1 / (1 + pow(10, -lead / 400.0));
        for (rating_result result = RATING_LOSS; result <= RATING_WIN; result++) {
            int change = rating_change(1000 + lead, 1000, result);
            cr_assert_eq(change, lround(32 * (result / 2.0 - expected)), "lead %d", lead);
            cr_assert_eq(rating_change(1000, 1000 + lead, RATING_WIN - result), -change);
        }
    }
}

Test(rating, a_win_always_counts) {
    cr_assert_eq(rating_change(INT_MAX, INT_MIN, RATING_WIN), 1);
    cr_assert_eq(rating_change(INT_MIN, INT_MAX, RATING_LOSS), -1);
    cr_assert_eq(rating_change(INT_MIN, INT_MAX, RATING_WIN), 32);
}

Test(rating, a_season_draws_it_toward_the_start) {
    cr_expect_eq(rating_draw_back(1401, RATING_KEEP_ALL / 2), 1200);
    cr_expect_eq(rating_draw_back(599, RATING_KEEP_ALL / 2), 800);
    cr_expect_eq(rating_draw_back(1401, RATING_KEEP_ALL), 1401);
    cr_expect_eq(rating_draw_back(-50, 0), RATING_INITIAL);
}
