#include "battle/geometry/space.h"

#define HALF_TURN (180 * FIXED_ONE)
#define RADIAN INT64_C(572958)

enum {
    BEARING_TURNS = 3,
    EDGE_SLACK = 2, // Ten-thousandths of a metre that rounding may cost a point on an edge.
};

fixed space_distance(point a, point b) {
    fixed_wide across = b.x - a.x;
    fixed_wide along = b.y - a.y;
    return fixed_integer_root(across * across + along * along);
}

static point within_reach(fixed x, fixed y) {
    return (point){fixed_clamp(x, -SPACE_REACH, SPACE_REACH),
                   fixed_clamp(y, -SPACE_REACH, SPACE_REACH)};
}

point space_toward(point from, point to, fixed distance) {
    fixed length = space_distance(from, to);
    if (length == 0) {
        return within_reach(from.x + distance, from.y);
    }
    return within_reach(from.x + fixed_scale(to.x - from.x, distance, length),
                        from.y + fixed_scale(to.y - from.y, distance, length));
}

point space_at_angle(point from, fixed degrees, fixed distance) {
    return within_reach(from.x + fixed_cosine(distance, degrees),
                        from.y + fixed_sine(distance, degrees));
}

// How far a point lies to the left of a direction from the origin.
static fixed left_of(point spot, fixed degrees) {
    return fixed_cosine(spot.y, degrees) - fixed_sine(spot.x, degrees);
}

fixed space_bearing(point from, point to) {
    // Magnified, so that rounding hardly shows even between points that nearly touch.
    point offset = {(to.x - from.x) * FIXED_ONE,
                    fixed_max(to.y - from.y, from.y - to.y) * FIXED_ONE};
    if (offset.y == 0) {
        return offset.x >= 0 ? 0 : HALF_TURN;
    }

    // Turning by the sine of what is left to turn triples the correct digits each time.
    fixed length = space_distance((point){0}, offset);
    fixed degrees = offset.x >= 0 ? HALF_TURN / 4 : 3 * HALF_TURN / 4;
    for (int i = 0; i < BEARING_TURNS; i++) {
        degrees += fixed_scale(left_of(offset, degrees), RADIAN, length);
    }

    // The answer is the last direction that does not have the point to its right.
    while (left_of(offset, degrees) < 0) {
        degrees--;
    }
    while (left_of(offset, degrees + 1) >= 0) {
        degrees++;
    }
    return to.y < from.y ? -degrees : degrees;
}

point space_project(point from, point to, point spot) {
    point facing = {to.x - from.x, to.y - from.y};
    point offset = {spot.x - from.x, spot.y - from.y};
    fixed length = space_distance(from, to);
    if (length == 0) {
        return (point){offset.x, fixed_max(offset.y, -offset.y)};
    }

    fixed ahead = (facing.x * offset.x + facing.y * offset.y) / length;
    fixed aside = (facing.x * offset.y - facing.y * offset.x) / length;
    return (point){ahead, fixed_max(aside, -aside)};
}

bool space_contains(shape_kind kind, const area *shape, point spot) {
    if (kind == SHAPE_NONE) {
        return true;
    }
    if (kind == SHAPE_RECTANGLE) {
        point seen = space_project(shape->from, shape->to, spot);
        return seen.x >= 0 && seen.x <= shape->length + EDGE_SLACK &&
               seen.y <= shape->width / 2 + EDGE_SLACK;
    }

    fixed distance = space_distance(shape->from, spot);
    if (distance > shape->radius) {
        return false;
    }
    if (kind == SHAPE_CIRCLE || shape->angle >= 360 * FIXED_ONE) {
        return true;
    }
    fixed ahead = space_project(shape->from, shape->to, spot).x;
    return ahead + EDGE_SLACK >= fixed_cosine(distance, shape->angle / 2);
}

point space_on_ground(const stage_row *stage, point spot) {
    return (point){fixed_clamp(spot.x, -stage->width / 2, stage->width / 2),
                   fixed_clamp(spot.y, -stage->height / 2, stage->height / 2)};
}
