// What the first side's players were given, summed over battles.
#pragma once

#include "battle/battle.h"
#include "battle/rows.h"

// Of one asset, over the wins that gave any.
typedef struct reward_line {
    int64_t wins;
    int64_t least;
    int64_t most;
    fixed_wide total;
} reward_line;

// A zeroed one is empty. It counts each player of a battle apart.
typedef struct reward_tally {
    const stage_row *stage;
    reward_line *lines; // For each of the stage's assets.
    int64_t battles;
    int64_t wins;
} reward_tally;

typedef struct reward_figures {
    double rate; // The share of wins that give any.
    double per_win;
    double per_battle;
} reward_figures;

void rewards_add_battle(reward_tally *self, const battle_pack *pack, const battle_setup *setup,
                        const battle *ended);
void rewards_merge(reward_tally *self, const reward_tally *more);
reward_figures rewards_figures(const reward_tally *self, size_t index);
void rewards_free(reward_tally *self);
