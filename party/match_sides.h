// The arithmetic of making two sides from tickets of several sizes. Private to matchmaking.
#pragma once

#include "party/match.h"

enum {
    // Of each size s, a match can use no more than MATCH_TICKETS_MAX / s; this covers their sum.
    MATCH_CANDIDATES_MAX = 3 * MATCH_TICKETS_MAX,
};

// Chooses tickets to join an anchor, preferring those earlier in `sizes`. They fill every seat or,
// if `partial`, as many as can be. Sets `chosen` for each, or returns false if there is no way.
MUST_USE bool match_choose(int seats, int anchor_size, const int *sizes, size_t count, bool partial,
                           bool *chosen);

// Sets the sides and empty seats of a match whose entrants came from match_choose: as even as can
// be in number, and then in rating.
void match_balance(int seats, match *made);
