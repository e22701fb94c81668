// Points on a battle's ground, in metres, for aiming skills.
#pragma once

#include "base/json_read.h"

typedef struct ground_point {
    double x;
    double y;
} ground_point;

// Reads the `x` and `y` of a unit, or of a prompt's `position`. What is absent is 0.
ground_point ground_point_of(const cJSON *object);

// The point nearest to `goal` that a prompt's `position` has in range, even once it is rounded to
// centimetres. On a grid, the nearest of its `squares`.
ground_point ground_within_range(const cJSON *position, ground_point goal);

// The direction in degrees: 0 is along x, and 90 along y.
double ground_direction(ground_point from, ground_point to);
