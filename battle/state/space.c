#include "battle/state/space.h"

enum {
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

fixed space_bearing(point from, point to) {
    point offset = {to.x - from.x, fixed_max(to.y - from.y, from.y - to.y)};

    // Halves the range until the direction has the point neither to its left nor to its right.
    fixed low = 0;
    fixed high = offset.y == 0 && offset.x >= 0 ? 0 : 180 * FIXED_ONE;
    while (low < high) {
        fixed middle = (low + high + 1) / 2;
        if (fixed_cosine(offset.y * FIXED_ONE, middle) >=
            fixed_sine(offset.x * FIXED_ONE, middle)) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    return to.y < from.y ? -low : low;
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
