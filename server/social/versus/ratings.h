// Changes ratings when a ranked battle ends, in the commit that ends it, and tells the players.
#pragma once

#include "server/core/parts.h"
#include "storage/operations/ladders/ratings.h"

extern const core_part ratings_part;

// How much longer the leaver must wait before a ranked battle: 0 if not at all.
int64_t ratings_wait_ms(const struct core *core, const storage_leaver *leaver);
