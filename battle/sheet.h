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

// Counts its gear, and the modifiers that need no battle. Variables are at their `initial`. A kind
// that the tables no longer have has no stats.
void battle_build_sheet(const battle_pack *pack, const battle_build *build, int owner_level,
                        battle_sheet *shown);
