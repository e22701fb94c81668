#include "party/rating.h"

#include <stdint.h>

#define ONE INT64_C(100000000)

// 10^(1/400): a lead of 400 points makes the odds ten to one.
#define ODDS_PER_POINT INT64_C(100577306)

enum {
    LEAD_MAX = 800, // A greater lead changes no rounded result.
};

static int favourite_change(int64_t lead, rating_result result) {
    int64_t odds = ONE;
    for (int64_t point = 0; point < lead && point < LEAD_MAX; point++) {
        odds = odds * ODDS_PER_POINT / ONE;
    }

    int64_t expected = odds * ONE / (odds + ONE);
    int64_t change = RATING_CHANGE_MAX * (ONE * (int64_t)result / RATING_WIN - expected);
    int rounded = (int)((change + (change < 0 ? -ONE : ONE) / 2) / ONE);
    return result == RATING_WIN && rounded < 1 ? 1 : rounded;
}

int rating_change(int own, int opponent, rating_result result) {
    int64_t lead = (int64_t)own - opponent;
    if (lead >= 0) {
        return favourite_change(lead, result);
    }
    return -favourite_change(-lead, (rating_result)(RATING_WIN - result));
}

int rating_draw_back(int rating, int keep) {
    return RATING_INITIAL + (int)((int64_t)(rating - RATING_INITIAL) * keep / RATING_KEEP_ALL);
}
