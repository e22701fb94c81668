// Elo ratings, in integers so that every machine agrees.
#pragma once

enum {
    RATING_INITIAL = 1000,
    RATING_CHANGE_MAX = 32,
    RATING_SET_MAX = 10000, // That a backend may give. Battles can take a rating beyond it.
    RATING_KEEP_ALL = 10000,
};

// The values are half points.
typedef enum rating_result {
    RATING_LOSS,
    RATING_DRAW,
    RATING_WIN,
} rating_result;

// What a side rated `own` gains from one rated `opponent`, which loses the same. A win gains at
// least 1.
int rating_change(int own, int opponent, rating_result result);

// The rating after a season's end, which keeps so many ten-thousandths of its distance from
// RATING_INITIAL, rounded toward that.
int rating_draw_back(int rating, int keep);
