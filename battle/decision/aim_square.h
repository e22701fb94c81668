// Aiming on a grid, where a skill that takes a position takes one of a list of squares.
#pragma once

#include "battle/decision/legal.h"

static inline bool aim_square_applies(const battle *state, const skill_row *row) {
    return row->aim == AIM_POSITION && state->stage->grid != GRID_NONE;
}

// The squares that can be chosen, each once.
void aim_square_list(engine *run, const offer *use, group *found);

// Whether the point is the centre of one of these squares.
bool aim_square_is_among(const battle *state, const group *squares, point spot);
bool aim_square_is_legal(engine *run, const offer *use, point spot);

// Moves an intent's point to the legal square that is nearest it: for a `move` skill, by the
// shortest walk. Returns false if there is none.
bool aim_square_settle(engine *run, const offer *use, intent *plan);

// The square of the nearest enemy in sight, or else the unit's own.
thing aim_square_default(const battle *state, const unit *who);
