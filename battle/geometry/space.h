// Geometry on the ground, in metres.
#pragma once

#include "battle/rows.h"

// No coordinate, length or radius goes beyond this.
#define SPACE_REACH (FIXED_ONE * PACK_GROUND_MAX * 4)

typedef struct point {
    fixed x;
    fixed y;
} point;

// A shape that lies at `from` and faces `to`.
typedef struct area {
    point from;
    point to;
    fixed radius;
    fixed length;
    fixed width;
    fixed angle;
} area;

static inline bool space_is_same(point a, point b) {
    return a.x == b.x && a.y == b.y;
}

fixed space_distance(point a, point b);

// The point that far from `from` in the direction of `to`, or behind it if `distance` is negative.
// Where the two are one point, the direction is +x.
point space_toward(point from, point to, fixed distance);

point space_at_angle(point from, fixed degrees, fixed distance);

// In degrees, from -180 to 180.
fixed space_bearing(point from, point to);

// Where `spot` lies, seen from `from` facing `to`: `x` is how far ahead, and `y` how far aside.
point space_project(point from, point to, point spot);

bool space_contains(shape_kind kind, const area *shape, point spot);

// The nearest point of the stage's ground.
point space_on_ground(const stage_row *stage, point spot);
