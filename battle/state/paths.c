#include "battle/state/paths.h"

// A line of sight is tried on each side of its true course, by this much, so that one which runs
// along an edge is stopped only if both sides are.
static const point sight_nudge = {20, 4};

void paths_survey(engine *run, unit_set blockers, survey *ground) {
    const battle *state = run->state;
    memset(ground->cost, 1, sizeof ground->cost);
    memset(ground->opaque, 0, sizeof ground->opaque);
    run->work += (int64_t)(state->status_count + state->unit_count);

    FOR_EACH_STATUS (i, state, state->index.shared) {
        const status *held = &state->statuses[i];
        int square = thing_as_square(state, held->holder);
        if (square >= 0 && held->active && !held->ended) {
            uint8_t *cost = &ground->cost[square];
            bool is_closed = *cost == 0 || (held->row->blocks >> BLOCKS_MOVEMENT & 1) != 0;
            *cost = is_closed ? 0 : (uint8_t)fixed_max(*cost, held->row->move_cost);
            ground->opaque[square] |= (held->row->blocks >> BLOCKS_SIGHT & 1) != 0;
        }
    }
    for (unit_set left = blockers & state->line.standing; left != 0;) {
        int square = grid_square_near(state->stage, unit_set_take(state, &left)->position);
        if (square >= 0) {
            ground->cost[square] = 0;
        }
    }
}

// The squares that have been reached and are yet to be gone on from.
typedef struct frontier {
    size_t count;
    uint8_t squares[PACK_SQUARES_MAX];
    int steps_left[PACK_SQUARES_MAX]; // By square: to the goal, if nothing were in the way.
} frontier;

static void reach(const stage_row *stage, frontier *open, int square, const grid_spot *goal) {
    open->squares[open->count++] = (uint8_t)square;
    open->steps_left[square] =
        goal != NULL ? grid_steps(stage, grid_spot_of(stage, square), *goal) : 0;
}

static int take_most_promising(frontier *open, const routes *found) {
    size_t best = 0;
    int64_t least = INT64_MAX;
    for (size_t i = 0; i < open->count; i++) {
        int64_t left = open->steps_left[open->squares[i]];
        int64_t rank = (found->cost[open->squares[i]] + left) << 32 | left;
        best = rank < least ? i : best;
        least = fixed_min(least, rank);
    }
    int square = open->squares[best];
    memmove(&open->squares[best], &open->squares[best + 1], --open->count - best);
    return square;
}

// A*. No step costs less than it gains, so a square that has left the frontier never comes back.
void paths_search(engine *run, const survey *ground, int from, const grid_spot *goal, int most,
                  routes *found) {
    const stage_row *stage = run->state->stage;
    for (size_t i = 0; i < PACK_SQUARES_MAX; i++) {
        found->cost[i] = PATHS_NO_WAY;
    }
    frontier open = {0};
    found->cost[from] = 0;
    found->nearest = from;
    reach(stage, &open, from, goal);

    while (open.count > 0 && run->work <= WORK_MAX) {
        run->work += (int64_t)open.count + GRID_DIRECTIONS_MAX;
        int square = take_most_promising(&open, found);
        if (open.steps_left[square] < open.steps_left[found->nearest]) {
            found->nearest = square;
        }
        if (goal != NULL && open.steps_left[square] == 0) {
            return;
        }

        int next[GRID_DIRECTIONS_MAX];
        for (size_t i = 0, count = grid_neighbours(stage, square, next); i < count; i++) {
            int cost = found->cost[square] + ground->cost[next[i]];
            if (ground->cost[next[i]] == 0 || cost > most || cost >= found->cost[next[i]]) {
                continue;
            }
            if (found->cost[next[i]] == PATHS_NO_WAY) {
                reach(stage, &open, next[i], goal);
            }
            found->cost[next[i]] = cost;
            found->before[next[i]] = (uint8_t)square;
        }
    }
}

int paths_distance(engine *run, point from, point to) {
    const stage_row *stage = run->state->stage;
    grid_spot goal = grid_snap(stage, to);
    int first = grid_square_near(stage, from);
    int last = grid_square_at(stage, goal);
    if (first < 0 || last < 0 || run->work > WORK_MAX) {
        return PATHS_NO_WAY;
    }

    survey ground;
    routes found;
    paths_survey(run, 0, &ground);
    ground.cost[last] = (uint8_t)fixed_max(1, ground.cost[last]);
    paths_search(run, &ground, first, &goal, PATHS_NO_WAY, &found);
    return found.cost[last];
}

static bool is_clear(const stage_row *stage, const survey *ground, point from, point to, int steps,
                     int side) {
    for (int i = 1; i < steps; i++) {
        point passed = {(from.x * (steps - i) + to.x * i) / steps + side * sight_nudge.x,
                        (from.y * (steps - i) + to.y * i) / steps + side * sight_nudge.y};
        int square = grid_square_near(stage, passed);
        if (square == GRID_WALL || (square >= 0 && ground->opaque[square])) {
            return false;
        }
    }
    return true;
}

bool paths_in_sight(engine *run, point from, point to) {
    const stage_row *stage = run->state->stage;
    if (stage->grid == GRID_NONE) {
        return true;
    }
    grid_spot first = grid_snap(stage, from);
    grid_spot last = grid_snap(stage, to);
    int steps = grid_steps(stage, first, last);
    if (stage->grid == GRID_SQUARE) {
        // Sight passes diagonally even where a step does not.
        steps -=
            (int)fixed_min(fixed_max(first.row - last.row, last.row - first.row),
                           fixed_max(first.halves - last.halves, last.halves - first.halves) / 2);
    }
    if (steps > 2 * PACK_MAP_SIDE_MAX || run->work > WORK_MAX) {
        return false;
    }

    survey ground;
    paths_survey(run, 0, &ground);
    run->work += 2 * (int64_t)steps;
    return is_clear(stage, &ground, grid_centre(first), grid_centre(last), steps, 1) ||
           is_clear(stage, &ground, grid_centre(first), grid_centre(last), steps, -1);
}

point paths_landing(engine *run, const unit *who, point wanted) {
    const battle *state = run->state;
    const stage_row *stage = state->stage;
    if (stage->grid == GRID_NONE || !unit_stands(who)) {
        return wanted;
    }

    survey ground;
    paths_survey(run, 0, &ground);
    bool taken[PACK_SQUARES_MAX] = {0};
    for (unit_set left = state->line.standing & ~unit_set_of(who); left != 0;) {
        int square = grid_square_near(stage, unit_set_take(state, &left)->position);
        if (square >= 0) {
            taken[square] = true;
        }
    }

    // Every slot has a square of its own on the map, so one is free.
    grid_spot goal = grid_snap(stage, wanted);
    int best = 0;
    int64_t least = INT64_MAX;
    run->work += stage->layout.square_count;
    for (int i = 0; i < stage->layout.square_count; i++) {
        grid_spot spot = grid_spot_of(stage, i);
        int64_t rank = (int64_t)(ground.cost[i] == 0) << 48 |
                       (int64_t)grid_steps(stage, spot, goal) << 24 |
                       grid_steps(stage, spot, grid_snap(stage, who->position));
        if (!taken[i] && rank < least) {
            best = i;
            least = rank;
        }
    }
    return grid_centre(grid_spot_of(stage, best));
}
