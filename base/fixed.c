#include "base/fixed.h"

// Angles are worked out in this finer scale.
#define FINE INT64_C(1000000000000)
#define FINE_ROOT UINT64_C(1000000)
#define FINE_PI INT64_C(3141592653590)
#define RIGHT_ANGLE (90 * FIXED_ONE)

enum {
    COSINE_TERMS = 10,
    WORD_BITS = 64,
};

fixed fixed_scale_wide(fixed a, fixed b, fixed divisor) {
    return fixed_saturate((fixed_wide)a * b / divisor);
}

fixed fixed_modulo(fixed value, fixed divisor) {
    if (divisor == 0) {
        return 0;
    }
    fixed rest = value % divisor;
    return rest != 0 && (rest < 0) != (divisor < 0) ? rest + divisor : rest;
}

static fixed floor_of(fixed value) {
    fixed whole = value - fixed_modulo(value, FIXED_ONE);
    fixed greatest = FIXED_MAX - FIXED_MAX % FIXED_ONE;
    return fixed_clamp(whole, -greatest, greatest);
}

fixed fixed_round(fixed value, fixed_rounding rounding) {
    switch (rounding) {
    case FIXED_FLOOR:
        return floor_of(value);
    case FIXED_CEIL:
        return floor_of(value + FIXED_ONE - 1);
    case FIXED_ROUND:
        return floor_of(value + FIXED_ONE / 2);
    case FIXED_ROUND_HALF_DOWN:
        return floor_of(value + FIXED_ONE / 2 - 1);
    case FIXED_TRUNCATE:
        return value - value % FIXED_ONE;
    default:
        return value;
    }
}

static fixed_wide saturate_wide(fixed_wide value) {
    if (value > FIXED_WIDE_MAX) {
        return FIXED_WIDE_MAX;
    }
    return value < -FIXED_WIDE_MAX ? -FIXED_WIDE_MAX : value;
}

fixed_wide fixed_wide_multiply_large(fixed_wide a, fixed_wide b) {
    fixed_wide a_size = a < 0 ? -a : a;
    fixed_wide b_size = b < 0 ? -b : b;
    if (b_size != 0 && a_size > FIXED_WIDE_MAX * FIXED_ONE / b_size) {
        return (a < 0) == (b < 0) ? FIXED_WIDE_MAX : -FIXED_WIDE_MAX;
    }
    return a * b / FIXED_ONE;
}

fixed_wide fixed_wide_divide_large(fixed_wide a, fixed_wide b) {
    return b != 0 ? saturate_wide(a * FIXED_ONE / b) : 0;
}

fixed_wide fixed_wide_power(fixed_wide base, int exponent) {
    fixed_wide power = FIXED_ONE;
    for (; exponent > 0; exponent--) {
        power = fixed_wide_multiply(power, base);
    }
    return power;
}

// As fixed_integer_root, without its slow wide division.
static int64_t narrow_root(uint64_t value, int bits) {
    uint64_t root = UINT64_C(1) << ((bits + 1) / 2);
    for (uint64_t next = (root + value / root) / 2; next < root; next = (root + value / root) / 2) {
        root = next;
    }
    return (int64_t)root;
}

int64_t fixed_integer_root(fixed_wide value) {
    if (value <= 0) {
        return 0;
    }

    uint64_t high = (uint64_t)(value >> WORD_BITS);
    int bits = high != 0 ? 2 * WORD_BITS - __builtin_clzll(high)
                         : WORD_BITS - __builtin_clzll((uint64_t)value);

    if (bits < WORD_BITS) {
        return narrow_root((uint64_t)value, bits);
    }

    // Newton's method falls from any guess that is too high, and stops at the answer.
    fixed_wide root = (fixed_wide)1 << ((bits + 1) / 2);
    for (;;) {
        fixed_wide next = (root + value / root) / 2;
        if (next >= root) {
            return (int64_t)root;
        }
        root = next;
    }
}

// a * b / FINE, exactly, for those up to 3 * FINE, in two steps that need no wide division.
static uint64_t multiply_fine(uint64_t a, uint64_t b) {
    return (a * (b / FINE_ROOT) + a * (b % FINE_ROOT) / FINE_ROOT) / FINE_ROOT;
}

fixed fixed_cosine(fixed length, fixed degrees) {
    fixed angle = fixed_modulo(degrees, 4 * RIGHT_ANGLE);
    angle = fixed_min(angle, 4 * RIGHT_ANGLE - angle);
    bool behind = angle > RIGHT_ANGLE;
    angle = behind ? 2 * RIGHT_ANGLE - angle : angle;

    uint64_t radians = (uint64_t)angle * FINE_PI / (2 * RIGHT_ANGLE);
    uint64_t square = multiply_fine(radians, radians);
    uint64_t term = FINE;
    int64_t cosine = FINE;
    for (uint64_t n = 1; n <= COSINE_TERMS && term > 0; n++) {
        term = multiply_fine(term, square) / ((2 * n - 1) * 2 * n);
        cosine += n % 2 == 0 ? (int64_t)term : -(int64_t)term;
    }

    fixed_wide product = (fixed_wide)length * (behind ? -cosine : cosine);
    return fixed_saturate((product + (product < 0 ? -FINE : FINE) / 2) / FINE);
}

fixed fixed_sine(fixed length, fixed degrees) {
    return fixed_cosine(length, degrees - RIGHT_ANGLE);
}
