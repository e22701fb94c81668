// The geometry of a stage that is a grid, which needs nothing but its map. A square's centre is at
// its column and row, counted from 1; on a hexagonal grid the even rows lie half a square further
// right. So positions are points on every stage, and a straight line is straight on both.
#pragma once

#include "battle/geometry/space.h"

enum {
    GRID_DIRECTIONS_MAX = 8,
};

static inline grid_spot grid_spot_of(const stage_row *stage, int square) {
    return stage->layout.squares[square].spot;
}

static inline point grid_centre(grid_spot spot) {
    return (point){spot.halves * (FIXED_ONE / 2), fixed_of(spot.row)};
}

// The nearest spot, which may be off the map.
grid_spot grid_snap(const stage_row *stage, point near);

bool grid_is_on_map(const stage_row *stage, grid_spot spot);

// The number of the square there; or GRID_WALL, or GRID_GAP, as all beyond the map is.
int grid_square_at(const stage_row *stage, grid_spot spot);

static inline int grid_square_near(const stage_row *stage, point near) {
    return grid_square_at(stage, grid_snap(stage, near));
}

// How many steps part two spots, if nothing is in the way.
int grid_steps(const stage_row *stage, grid_spot from, grid_spot to);

// Lists the squares that one step leads to, and returns how many. No step cuts a corner of the map.
size_t grid_neighbours(const stage_row *stage, int square, int *found);

// The square after `square` on the line from `origin` along `heading`; negative if there is none.
int grid_follow(const stage_row *stage, int square, grid_spot origin, grid_spot heading);

bool grid_contains(const stage_row *stage, shape_kind kind, const area *shape, point spot);

// These two serve on any stage: they measure in steps on a grid, and otherwise in metres.

static inline fixed ground_distance(const stage_row *stage, point a, point b) {
    return stage->grid == GRID_NONE
               ? space_distance(a, b)
               : fixed_of(grid_steps(stage, grid_snap(stage, a), grid_snap(stage, b)));
}

static inline bool ground_contains(const stage_row *stage, shape_kind kind, const area *shape,
                                   point spot) {
    return stage->grid == GRID_NONE ? space_contains(kind, shape, spot)
                                    : grid_contains(stage, kind, shape, spot);
}
