// A small game whose battles are short, and which has all that recovery must handle: entry costs,
// items, drops, every mode, a choice in mid-resolution, and queues.
#pragma once

#include "base/buffer.h"
#include "battle/pack.h"

#define GAME_GIFT "gift" // An item that only a grant gives.

enum {
    GAME_EDITIONS = 3, // They differ in how hard a strike hits.
    GAME_VICTORY_GOLD = 10,
    GAME_GLADE_GOLD = 3, // What it costs to enter.
    GAME_STARTER_GOLD = 40,
    GAME_STARTER_POTIONS = 6,
};

// Returns the tables as JSON, to release with free().
char *game_tables(int edition);
battle_pack *game_pack(int edition);
