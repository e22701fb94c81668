// What the backend's bodies have in common: units and items, checked against the tables. An error
// names its field by the whole path, such as players[1].units[0].hp.
#pragma once

#include "base/json_read.h"
#include "base/memory.h"
#include "battle/roster.h"

// Puts "list[index]" before the field at fault. Returns false, like failure_set.
bool reading_failed_in(failure *why, const char *list, size_t index);

// Refuses a member that is not among `known`, which ends with NULL: a misspelt option would
// otherwise make a different battle without a word.
MUST_USE bool reading_check_members(const cJSON *object, const char *const *known, failure *why);

// Reads a list of 1 to `count_max` builds.
MUST_USE bool reading_builds(const battle_pack *pack, const cJSON *object, const char *key,
                             size_t count_max, arena *pool, battle_builds *builds, failure *why);

// Reads the object's `items`, a list of {item, count} in which no item comes twice.
MUST_USE bool reading_items(const battle_pack *pack, const cJSON *object, size_t count_max,
                            arena *pool, battle_amounts *items, failure *why);
