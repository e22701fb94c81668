// The engine's numbers: 64-bit fixed point with four decimals. Every operation saturates, so that
// no table can overflow one, and drops what lies beyond the fourth decimal. The parts of a formula
// are `fixed_wide`, on the same scale, so that only its result has to fit.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef int64_t fixed;
__extension__ typedef __int128 fixed_wide;

#define FIXED_ONE INT64_C(10000)
#define FIXED_MAX INT64_C(999999999999999999)
#define FIXED_WIDE_MAX ((fixed_wide)1 << 112)

enum {
    FIXED_DECIMALS = 4,
    FIXED_EXPONENT_MAX = 64,
};

typedef enum fixed_rounding {
    FIXED_EXACT,
    FIXED_FLOOR,
    FIXED_CEIL,
    FIXED_ROUND, // A half goes up.
    FIXED_ROUND_HALF_DOWN,
    FIXED_TRUNCATE,
} fixed_rounding;

static inline fixed fixed_min(fixed a, fixed b) {
    return a < b ? a : b;
}

static inline fixed fixed_max(fixed a, fixed b) {
    return a > b ? a : b;
}

// `low` wins if the bounds cross.
static inline fixed fixed_clamp(fixed value, fixed low, fixed high) {
    return fixed_max(low, fixed_min(value, high));
}

static inline bool fixed_fits(fixed_wide value) {
    return value >= -FIXED_MAX && value <= FIXED_MAX;
}

static inline fixed fixed_saturate(fixed_wide value) {
    if (value > FIXED_MAX) {
        return FIXED_MAX;
    }
    return value < -FIXED_MAX ? -FIXED_MAX : (fixed)value;
}

static inline fixed fixed_of(int64_t whole) {
    return fixed_saturate((fixed_wide)whole * FIXED_ONE);
}

// The whole part, within these bounds.
static inline int fixed_to_int(fixed value, int low, int high) {
    return (int)fixed_clamp(value / FIXED_ONE, low, high);
}

static inline fixed fixed_add(fixed a, fixed b) {
    return fixed_clamp(a + b, -FIXED_MAX, FIXED_MAX);
}

static inline fixed fixed_subtract(fixed a, fixed b) {
    return fixed_add(a, -b);
}

// As fixed_scale, with 128 bits in between.
fixed fixed_scale_wide(fixed a, fixed b, fixed divisor);

// a * b / divisor, exact in between. A divisor of 0 gives 0.
static inline fixed fixed_scale(fixed a, fixed b, fixed divisor) {
    int64_t product = 0;
    if (divisor == 0) {
        return 0;
    }
    if (__builtin_mul_overflow(a, b, &product) || product < -FIXED_MAX || product > FIXED_MAX) {
        return fixed_scale_wide(a, b, divisor);
    }
    return product / divisor;
}

static inline fixed fixed_multiply(fixed a, fixed b) {
    int64_t product = 0;
    return __builtin_mul_overflow(a, b, &product) ? fixed_scale_wide(a, b, FIXED_ONE)
                                                  : product / FIXED_ONE;
}

static inline fixed fixed_divide(fixed a, fixed b) {
    return fixed_scale(a, FIXED_ONE, b);
}

fixed fixed_round(fixed value, fixed_rounding rounding);

// Has the sign of `divisor`; 0 if that is 0.
fixed fixed_modulo(fixed value, fixed divisor);

// These take numbers within FIXED_WIDE_MAX, and saturate there. Dividing 128 bits is slow, so the
// `_large` ones are called only for what does not fit in 64.
fixed_wide fixed_wide_multiply_large(fixed_wide a, fixed_wide b);
fixed_wide fixed_wide_divide_large(fixed_wide a, fixed_wide b);

static inline fixed_wide fixed_wide_multiply(fixed_wide a, fixed_wide b) {
    int64_t product = 0;
    if (a != (int64_t)a || b != (int64_t)b ||
        __builtin_mul_overflow((int64_t)a, (int64_t)b, &product)) {
        return fixed_wide_multiply_large(a, b);
    }
    return product / FIXED_ONE;
}

// A divisor of 0 gives 0.
static inline fixed_wide fixed_wide_divide(fixed_wide a, fixed_wide b) {
    if (a < -FIXED_MAX / FIXED_ONE || a > FIXED_MAX / FIXED_ONE || b != (int64_t)b || b == 0) {
        return fixed_wide_divide_large(a, b);
    }
    return (int64_t)a * FIXED_ONE / (int64_t)b;
}

static inline fixed_wide fixed_wide_round(fixed_wide value, fixed_rounding rounding) {
    if (value > -FIXED_MAX + FIXED_ONE && value < FIXED_MAX - FIXED_ONE) {
        return fixed_round((fixed)value, rounding);
    }
    fixed fraction = (fixed)(value % FIXED_ONE);
    return value - fraction + fixed_round(fraction, rounding);
}

fixed_wide fixed_wide_power(fixed_wide base, int exponent);

// The greatest integer whose square is at most `value`; 0 for a negative one.
int64_t fixed_integer_root(fixed_wide value);

// `length` times the cosine or sine of an angle in degrees, to the nearest ten-thousandth.
fixed fixed_cosine(fixed length, fixed degrees);
fixed fixed_sine(fixed length, fixed degrees);
