// Changes ratings when a ranked battle ends, in the commit that ends it, and tells the players.
#pragma once

#include "server/core/parts.h"

extern const core_part ratings_part;
