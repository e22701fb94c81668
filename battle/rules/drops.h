// Rolls drops, for a stage's winners and for exchanges, and works out the odds of those same rolls.
#pragma once

#include "battle/formula/evaluate.h"

#define DROPS_CERTAIN INT64_C(1000000000000000000) // The odds of what always comes up.

// Whoever rolls keeps this as the first member of a struct of their own.
typedef struct drop_roller {
    const reader *with; // Works out each `chance`.

    // From 0 to `sides` - 1. It is not called for what is certain.
    int64_t (*roll)(struct drop_roller *self, int64_t sides);

    // The row has come up, and gives whatever it names.
    void (*take)(struct drop_roller *self, const drop_row *drop);
} drop_roller;

void drops_roll(drop_roller *roller, const drop_row *drop);

// Gives odds[i] the share of rolls of `drop` in which reached.at[i] comes up, rounded down.
// `reached` has every row that the drop leads to, each before those that it names.
void drops_find_odds(const reader *with, const drop_row *drop, drop_list reached, int64_t *odds);
