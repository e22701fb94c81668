#include "battle/rules/drops.h"

static fixed chance_of(const reader *with, const drop_row *drop) {
    return drop->chance != NULL ? fixed_clamp(evaluate(with, drop->chance), 0, FIXED_ONE)
                                : FIXED_ONE;
}

static int64_t total_weight(const drop_row *drop) {
    int64_t total = 0;
    for (size_t i = 0; i < drop->one_of.count; i++) {
        total += drop->one_of.at[i]->weight;
    }
    return total;
}

static bool comes_up(drop_roller *roller, const drop_row *drop) {
    fixed chance = chance_of(roller->with, drop);
    return chance == FIXED_ONE || (chance > 0 && roller->roll(roller, FIXED_ONE) < chance);
}

static const drop_row *draw_one(drop_roller *roller, const drop_row *drop) {
    size_t candidates = 0;
    for (size_t i = 0; i < drop->one_of.count; i++) {
        candidates += drop->one_of.at[i]->weight > 0;
    }

    int64_t roll = candidates > 1 ? roller->roll(roller, total_weight(drop)) : 0;
    for (size_t i = 0; i < drop->one_of.count; i++) {
        roll -= drop->one_of.at[i]->weight;
        if (roll < 0) {
            return drop->one_of.at[i];
        }
    }
    return NULL;
}

void drops_roll(drop_roller *roller, const drop_row *drop) {
    while (drop != NULL) {
        if (comes_up(roller, drop)) {
            roller->take(roller, drop);
            drop = draw_one(roller, drop);
        } else {
            drop = drop->otherwise;
        }
    }
}

static int64_t share_of(int64_t odds, int64_t part, int64_t whole) {
    return (int64_t)((fixed_wide)odds * part / whole);
}

static void lead_to(const drop_row *drop, int64_t share, drop_list reached, int64_t *odds) {
    for (size_t i = 0; i < reached.count; i++) {
        if (reached.at[i] == drop) {
            odds[i] += share;
            return;
        }
    }
}

// Until a row's turn, its place holds the odds of its being tried at all.
void drops_find_odds(const reader *with, const drop_row *drop, drop_list reached, int64_t *odds) {
    memset(odds, 0, reached.count * sizeof *odds);
    lead_to(drop, DROPS_CERTAIN, reached, odds);

    for (size_t i = 0; i < reached.count; i++) {
        const drop_row *row = reached.at[i];
        int64_t tried = odds[i];
        if (tried == 0) {
            continue;
        }

        odds[i] = share_of(tried, chance_of(with, row), FIXED_ONE);
        lead_to(row->otherwise, tried - odds[i], reached, odds);
        int64_t total = total_weight(row);
        for (size_t j = 0; total > 0 && j < row->one_of.count; j++) {
            const drop_row *drawn = row->one_of.at[j];
            lead_to(drawn, share_of(odds[i], drawn->weight, total), reached, odds);
        }
    }
}
