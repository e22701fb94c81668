// An owned unit's stats, as its player is shown them between battles.
#pragma once

#include "battle/roster.h"

enum {
    BATTLE_SHEET_STATS_MAX = 64,
};

typedef struct battle_sheet {
    int level;
    battle_stat_value stats[BATTLE_SHEET_STATS_MAX]; // Those that its side would see in a battle.
    size_t stat_count;
} battle_sheet;

struct variable_reader;

// Counts its gear, and the modifiers that need no battle. A kind that the tables no longer have has
// no stats. Without `variables`, those are at their `initial`.
void battle_build_sheet(const battle_pack *pack, const battle_build *build, int owner_level,
                        const struct variable_reader *variables, battle_sheet *shown);

// The same for its most HP alone, in whole points.
int64_t battle_build_max_hp(const battle_pack *pack, const battle_build *build, int owner_level,
                            const struct variable_reader *variables);
