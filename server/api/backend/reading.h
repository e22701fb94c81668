// Holds the units and items of the backend's bodies to the tables.
#pragma once

#include "protocol/json/setup.h"

MUST_USE bool reading_check_build(const battle_pack *pack, const battle_build *build, failure *why);

// `key` is the name of the list, for the path of an error.
MUST_USE bool reading_check_builds(const battle_pack *pack, const char *key, battle_builds builds,
                                   failure *why);

// No item may come twice, or with a count of 0.
MUST_USE bool reading_check_items(const battle_pack *pack, battle_amounts items, failure *why);
