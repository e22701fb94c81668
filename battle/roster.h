// Units as players bring them to a battle, and what the tables allow of them. keeping.h has the
// rules for changing what a player owns.
#pragma once

#include "base/failure.h"
#include "battle/pack.h"

typedef struct battle_skill_level {
    const char *skill;
    int level;
} battle_skill_level;

typedef struct battle_stat_value {
    const char *stat;
    int64_t value; // In ten-thousandths.
} battle_stat_value;

typedef struct battle_gear {
    const char *slot;
    const char *item;

    // Of a piece that is an instance. Its rolled values add to its wearer's stats.
    const char *id; // Or NULL.
    const battle_stat_value *stats;
    size_t stat_count;
} battle_gear;

// A unit as its owner has built it.
typedef struct battle_build {
    const char *unit; // Its row in the tables.
    int level;        // 0 for its owner's level.
    const battle_skill_level *skills;
    size_t skill_count;
    const battle_gear *gear;
    size_t gear_count;
    battle_amounts variables;   // In a setup: by their ids. See variables.h.
    const char *const *learned; // Skills beyond those of its row.
    size_t learned_count;
    const char *id; // Of the instance that a battle's end may change; or NULL.

    // In place of the tables' own: a nickname and rolled values, or a backend's.
    const char *name; // Or NULL.
    int64_t hp;       // Whole points; 0 for full.
    const battle_stat_value *stats;
    size_t stat_count;
} battle_build;

typedef struct battle_builds {
    const battle_build *entries;
    size_t count;
} battle_builds;

// An AI teammate.
typedef struct battle_companion {
    const char *id;
    const char *name;
    const char *portrait;
    battle_builds lineup;
} battle_companion;

int battle_level_for_exp(const battle_pack *pack, int64_t exp);

// What a new player has. All of the units are in the line-up.
battle_builds battle_starter_units(const battle_pack *pack);
battle_amounts battle_starter_assets(const battle_pack *pack);

size_t battle_companion_count(const battle_pack *pack);
const battle_companion *battle_companion_at(const battle_pack *pack, size_t index);

// The most of this item that a player takes into one battle; 0 if it is of no use there.
int64_t battle_item_bag_limit(const battle_pack *pack, const char *item);

// Whether all that the build names exists and fits together.
MUST_USE bool battle_check_build(const battle_pack *pack, const battle_build *build, failure *why);

// Whether these units may be fielded together, in this order.
MUST_USE bool battle_check_lineup(const battle_pack *pack, battle_builds lineup, failure *why);

// Whether the unit can wear the item, and in which slot.
MUST_USE bool battle_check_gear(const battle_pack *pack, const battle_build *build,
                                const char *item, const char **slot, failure *why);

// Whether the item is gear, and these can be the rolled values of a piece of it.
MUST_USE bool battle_check_piece(const battle_pack *pack, const char *item,
                                 const battle_stat_value *stats, size_t count, failure *why);
