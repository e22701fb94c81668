// A backend's order for a battle: its body, read and checked against the tables. Accounts are the
// caller's to find.
#pragma once

#include "server/battles/battles.h"

enum {
    ORDER_METADATA_BYTES_MAX = 4096,
    ORDER_SEED_LENGTH_MAX = 256,
    ORDER_START_WITHIN_DEFAULT_MS = 60 * 1000,
    ORDER_START_WITHIN_MAX_MS = 24 * 60 * 60 * 1000,
};

typedef struct order_seat {
    const cJSON *entry;
    const char *id; // NULL for one of the tables' companions.
    bool stand_in;  // The AI plays this player's units, and the player is left alone.
    battle_amounts bag;
} order_seat;

// It points into itself, the body, the pack and the pool.
typedef struct order {
    battle_plan plan;
    battle_entrant entrants[BATTLE_SEATS_MAX];
    order_seat seats[BATTLE_SEATS_MAX];
    uint8_t seed[BATTLE_SEED_BYTES];
} order;

// Fills in a zeroed order: all but the entrants' `player`, and a stand-in's `companion`.
MUST_USE bool order_read(const battle_pack *pack, const cJSON *body, bool headless, arena *pool,
                         order *wanted, failure *why);
