// Walking and seeing on a grid, with its terrain and units as they are now. Each square and status
// that is looked at is a step of work, and a search looks at no square twice.
#pragma once

#include "battle/state/engine.h"

enum {
    PATHS_NO_WAY = 100000, // More than any walk can cost.
};

// What is on each square.
typedef struct survey {
    uint8_t cost[PACK_SQUARES_MAX]; // Of stepping onto it; 0 if it is closed.
    bool opaque[PACK_SQUARES_MAX];
} survey;

// The cheapest walks from one square.
typedef struct routes {
    int cost[PACK_SQUARES_MAX];       // PATHS_NO_WAY for a square that was not reached.
    uint8_t before[PACK_SQUARES_MAX]; // The square that the last step to it comes from.
    int nearest;                      // To the goal, among those reached; then the cheapest.
} routes;

// The squares of those units that stand are closed, as well as what terrain closes.
void paths_survey(engine *run, unit_set blockers, survey *ground);

// The units that one knows to be in its way.
static inline unit_set paths_blockers_of(const battle *state, const unit *who) {
    return ~unit_set_hidden_from(state, who) & ~unit_set_of(who);
}

// Finds the walks that cost at most `most`. With a goal, it stops once it has found one to that.
void paths_search(engine *run, const survey *ground, int from, const grid_spot *goal, int most,
                  routes *found);

// What the cheapest walk costs, through units but round terrain; or PATHS_NO_WAY.
int paths_distance(engine *run, point from, point to);

// Whether no wall or opaque terrain lies between. It is the same both ways, and true off a grid.
bool paths_in_sight(engine *run, point from, point to);

// Where a unit can be put that is wanted at a point: on a grid, the nearest square that no other
// stands on, and an open one if there is any.
point paths_landing(engine *run, const unit *who, point wanted);
