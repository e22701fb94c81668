#include <criterion/criterion.h>

#include "base/fixed.h"
#include "battle/geometry/space.h"

static point at(int64_t x, int64_t y) {
    return (point){fixed_of(x), fixed_of(y)};
}

Test(fixed, drops_what_lies_beyond_four_decimals) {
    cr_expect_eq(fixed_multiply(fixed_of(200), 15000), fixed_of(300));
    cr_expect_eq(fixed_divide(fixed_of(2), fixed_of(3)), 6666);
    cr_expect_eq(fixed_divide(fixed_of(-2), fixed_of(3)), -6666);
    cr_expect_eq(fixed_multiply(1, 9999), 0);
}

Test(fixed, saturates_instead_of_overflowing) {
    cr_expect_eq(fixed_add(FIXED_MAX, FIXED_MAX), FIXED_MAX);
    cr_expect_eq(fixed_subtract(-FIXED_MAX, FIXED_MAX), -FIXED_MAX);
    cr_expect_eq(fixed_multiply(FIXED_MAX, -FIXED_MAX), -FIXED_MAX);
    cr_expect_eq(fixed_divide(FIXED_MAX, 1), FIXED_MAX);
    cr_expect_eq(fixed_of(INT64_MIN), -FIXED_MAX);
    cr_expect(fixed_wide_power(fixed_of(10), FIXED_EXPONENT_MAX) == FIXED_WIDE_MAX);
    cr_expect(fixed_wide_multiply(FIXED_WIDE_MAX, -FIXED_WIDE_MAX) == -FIXED_WIDE_MAX);
    cr_expect(fixed_wide_divide(FIXED_WIDE_MAX, 1) == FIXED_WIDE_MAX);
    cr_expect_eq(fixed_round(FIXED_MAX, FIXED_CEIL), FIXED_MAX - 9999);
}

Test(fixed, is_exact_where_only_the_product_is_large) {
    cr_expect_eq(fixed_multiply(fixed_of(10000000000000), 800), fixed_of(800000000000));
    cr_expect_eq(fixed_scale(FIXED_MAX, FIXED_MAX, FIXED_MAX), FIXED_MAX);
}

Test(fixed, dividing_by_zero_gives_zero) {
    cr_expect_eq(fixed_divide(FIXED_ONE, 0), 0);
    cr_expect_eq(fixed_modulo(FIXED_ONE, 0), 0);
}

Test(fixed, a_remainder_has_the_sign_of_the_divisor) {
    cr_expect_eq(fixed_modulo(fixed_of(-7), fixed_of(3)), fixed_of(2));
    cr_expect_eq(fixed_modulo(fixed_of(7), fixed_of(-3)), fixed_of(-2));
}

Test(fixed, rounds_each_named_way) {
    static const struct {
        fixed_rounding way;
        int64_t of_plus; // 2.5
        int64_t of_minus;
    } cases[] = {
        {FIXED_FLOOR, 2, -3},           {FIXED_CEIL, 3, -2},     {FIXED_ROUND, 3, -2},
        {FIXED_ROUND_HALF_DOWN, 2, -3}, {FIXED_TRUNCATE, 2, -2},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_expect_eq(fixed_round(25000, cases[i].way), fixed_of(cases[i].of_plus), "case %zu", i);
        cr_expect_eq(fixed_round(-25000, cases[i].way), fixed_of(cases[i].of_minus), "case %zu", i);
        cr_expect_eq(fixed_round(fixed_of(4), cases[i].way), fixed_of(4), "case %zu", i);
    }
}

Test(fixed, roots_round_down) {
    cr_expect_eq(fixed_integer_root(-4), 0);
    cr_expect_eq(fixed_integer_root(99), 9);
    cr_expect_eq(fixed_integer_root(100), 10);
    cr_expect_eq(fixed_integer_root((fixed_wide)FIXED_MAX * FIXED_MAX - 1), FIXED_MAX - 1);
}

Test(fixed, angles_agree_with_the_tables) {
    cr_expect_eq(fixed_cosine(FIXED_ONE, fixed_of(60)), 5000);
    cr_expect_eq(fixed_cosine(FIXED_ONE, fixed_of(-180)), -FIXED_ONE);
    cr_expect_eq(fixed_cosine(fixed_of(10000), fixed_of(90)), 0);
    cr_expect_eq(fixed_sine(fixed_of(1000), fixed_of(45)), 7071068);
}

Test(space, a_bearing_undoes_an_angle) {
    for (int degrees = -179; degrees <= 180; degrees++) {
        fixed bearing =
            space_bearing(at(3, -2), space_at_angle(at(3, -2), fixed_of(degrees), fixed_of(100)));
        cr_assert_leq(labs(bearing - fixed_of(degrees)), 2, "%d degrees came back as %ld", degrees,
                      bearing);
    }
    cr_expect_eq(space_bearing(at(1, 1), at(1, 1)), 0);
}

// The bearing by its definition: the last direction that does not have the point to its right.
static fixed bearing_by_halving(point spot) {
    fixed low = 0;
    for (fixed high = fixed_of(180); low < high;) {
        fixed middle = (low + high + 1) / 2;
        bool is_left =
            fixed_cosine(spot.y * FIXED_ONE, middle) >= fixed_sine(spot.x * FIXED_ONE, middle);
        low = is_left ? middle : low;
        high = is_left ? high : middle - 1;
    }
    return low;
}

Test(space, a_bearing_is_exact_at_any_distance) {
    for (fixed x = 0; x <= 2 * SPACE_REACH; x += x / 2 + 1) {
        for (fixed y = 1; y <= 2 * SPACE_REACH; y += y / 2 + 1) {
            point ahead = {x, y};
            point behind = {-x, y};
            cr_assert_eq(space_bearing(at(0, 0), ahead), bearing_by_halving(ahead));
            cr_assert_eq(space_bearing(at(0, 0), behind), bearing_by_halving(behind));
        }
    }
}

Test(space, edges_count_as_inside) {
    area shape = {.to = at(3, 4),
                  .radius = fixed_of(5),
                  .length = fixed_of(5),
                  .width = fixed_of(2),
                  .angle = fixed_of(180)};
    cr_expect(space_contains(SHAPE_CIRCLE, &shape, at(-4, 3)));
    cr_expect_not(space_contains(SHAPE_CIRCLE, &shape, (point){50001, 0}));
    cr_expect(space_contains(SHAPE_SECTOR, &shape, at(-4, 3)));
    cr_expect_not(space_contains(SHAPE_SECTOR, &shape, at(-4, 2)));
    cr_expect(space_contains(SHAPE_RECTANGLE, &shape, (point){22000, 46000}));
    cr_expect_not(space_contains(SHAPE_RECTANGLE, &shape, (point){21900, 46000}));
}
