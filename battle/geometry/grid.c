#include "battle/geometry/grid.h"

#include <stdlib.h>

enum {
    HEXAGON_PITCH = 8660, // How far apart rows of hexagons are, in ten-thousandths of their width.
    WIDTH_SLACK = 100,    // What the rounding of that may cost a square on the edge of a rectangle.
};

typedef struct compass {
    size_t count;
    grid_spot steps[GRID_DIRECTIONS_MAX];
} compass;

static const compass compasses[] = {
    [GRID_SQUARE] = {4, {{2, 0}, {0, 1}, {-2, 0}, {0, -1}}},
    [GRID_DIAGONAL] = {8, {{2, 0}, {0, 1}, {-2, 0}, {0, -1}, {2, 1}, {-2, 1}, {-2, -1}, {2, -1}}},
    [GRID_HEXAGONAL] = {6, {{2, 0}, {1, 1}, {-1, 1}, {-2, 0}, {-1, -1}, {1, -1}}},
};

static int whole(fixed value, fixed_rounding rounding) {
    return (int)(fixed_round(value, rounding) / FIXED_ONE);
}

static grid_spot nearest_in_row(const stage_row *stage, int row, fixed x) {
    int shift = stage->grid == GRID_HEXAGONAL && row % 2 == 0;
    return (grid_spot){2 * whole(x - shift * (FIXED_ONE / 2), FIXED_ROUND) + shift, row};
}

// Four times the square of the distance, where rows are as far apart as those of hexagons.
static int64_t miss_of(grid_spot spot, point near) {
    point centre = grid_centre(spot);
    return 4 * (centre.x - near.x) * (centre.x - near.x) +
           3 * (centre.y - near.y) * (centre.y - near.y);
}

grid_spot grid_snap(const stage_row *stage, point near) {
    if (stage->grid != GRID_HEXAGONAL) {
        return nearest_in_row(stage, whole(near.y, FIXED_ROUND), near.x);
    }
    grid_spot above = nearest_in_row(stage, whole(near.y, FIXED_FLOOR), near.x);
    grid_spot below = nearest_in_row(stage, above.row + 1, near.x);
    return miss_of(above, near) <= miss_of(below, near) ? above : below;
}

bool grid_is_on_map(const stage_row *stage, grid_spot spot) {
    int column = spot.halves / 2;
    return column >= 1 && column <= stage->layout.width && spot.row >= 1 &&
           (size_t)spot.row <= stage->layout.rows.count;
}

int grid_square_at(const stage_row *stage, grid_spot spot) {
    const grid_layout *layout = &stage->layout;
    return grid_is_on_map(stage, spot)
               ? layout->numbers[(spot.row - 1) * layout->width + spot.halves / 2 - 1]
               : GRID_GAP;
}

int grid_steps(const stage_row *stage, grid_spot from, grid_spot to) {
    int halves = abs(to.halves - from.halves);
    int rows = abs(to.row - from.row);
    if (stage->grid == GRID_SQUARE) {
        return halves / 2 + rows;
    }
    return (int)fixed_max(rows, stage->grid == GRID_DIAGONAL ? halves / 2 : (halves + rows) / 2);
}

static grid_spot moved(grid_spot spot, grid_spot step) {
    return (grid_spot){spot.halves + step.halves, spot.row + step.row};
}

static int square_after(const stage_row *stage, grid_spot from, grid_spot step) {
    bool cuts_corner = stage->grid == GRID_DIAGONAL &&
                       (grid_square_at(stage, moved(from, (grid_spot){step.halves, 0})) < 0 ||
                        grid_square_at(stage, moved(from, (grid_spot){0, step.row})) < 0);
    return cuts_corner ? GRID_WALL : grid_square_at(stage, moved(from, step));
}

size_t grid_neighbours(const stage_row *stage, int square, int *found) {
    const compass *ways = &compasses[stage->grid];
    size_t count = 0;
    for (size_t i = 0; i < ways->count; i++) {
        found[count] = square_after(stage, grid_spot_of(stage, square), ways->steps[i]);
        count += found[count] >= 0;
    }
    return count;
}

// Of the steps that go forward, it takes the one that ends nearest the line; then the longest.
int grid_follow(const stage_row *stage, int square, grid_spot origin, grid_spot heading) {
    const compass *ways = &compasses[stage->grid];
    grid_spot from = grid_spot_of(stage, square);
    int64_t row_weight = stage->grid == GRID_HEXAGONAL ? 3 : 4;
    size_t best = 0;
    int64_t least_aside = INT64_MAX;
    int64_t most_ahead = 0;
    for (size_t i = 0; i < ways->count; i++) {
        grid_spot step = ways->steps[i];
        grid_spot to = moved(from, step);
        int64_t ahead = (int64_t)step.halves * heading.halves + row_weight * step.row * heading.row;
        int64_t aside = llabs((int64_t)(to.halves - origin.halves) * heading.row -
                              (int64_t)(to.row - origin.row) * heading.halves);
        if (ahead > 0 && (aside < least_aside || (aside == least_aside && ahead > most_ahead))) {
            best = i;
            least_aside = aside;
            most_ahead = ahead;
        }
    }
    return square_after(stage, from, ways->steps[best]);
}

// Where a point is once hexagons are regular, so that angles and widths are true.
static point in_plane(const stage_row *stage, point spot) {
    return (point){spot.x,
                   stage->grid == GRID_HEXAGONAL ? spot.y * HEXAGON_PITCH / FIXED_ONE : spot.y};
}

bool grid_contains(const stage_row *stage, shape_kind kind, const area *shape, point spot) {
    fixed reach = kind == SHAPE_RECTANGLE ? shape->length : shape->radius;
    if (kind != SHAPE_NONE && ground_distance(stage, shape->from, spot) > reach) {
        return false;
    }
    area endless = {.from = in_plane(stage, shape->from),
                    .to = in_plane(stage, shape->to),
                    .radius = SPACE_REACH,
                    .length = SPACE_REACH,
                    .width = shape->width + WIDTH_SLACK,
                    .angle = shape->angle + FIXED_ONE / 2};
    return space_contains(kind, &endless, in_plane(stage, spot));
}
