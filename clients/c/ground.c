#include "clients/c/ground.h"

#include <math.h>

enum {
    HALF_TURN_DEGREES = 180,
};

// Keeps a rounded position inside its range.
static const double margin_metres = 0.02;

ground_point ground_point_of(const cJSON *object) {
    return (ground_point){json_number_or(object, "x", 0), json_number_or(object, "y", 0)};
}

static ground_point nearest_square(const cJSON *squares, ground_point goal) {
    ground_point nearest = goal;
    double least = INFINITY;
    JSON_EACH (square, squares) {
        ground_point centre = ground_point_of(square);
        double distance = hypot(goal.x - centre.x, goal.y - centre.y);
        nearest = distance < least ? centre : nearest;
        least = fmin(least, distance);
    }
    return nearest;
}

ground_point ground_within_range(const cJSON *position, ground_point goal) {
    if (json_member(position, "squares") != NULL) {
        return nearest_square(json_member(position, "squares"), goal);
    }

    ground_point from = ground_point_of(position);
    double distance = hypot(goal.x - from.x, goal.y - from.y);
    double reach = fmax(0, json_number_or(position, "range", INFINITY) - margin_metres);
    double share = distance > reach ? reach / distance : 1;
    return (ground_point){from.x + (goal.x - from.x) * share, from.y + (goal.y - from.y) * share};
}

double ground_direction(ground_point from, ground_point to) {
    return atan2(to.y - from.y, to.x - from.x) * HALF_TURN_DEGREES / M_PI;
}
