// The part of formulas that asks about a grid. Off one there are no squares.
#include "battle/formula/evaluate.h"
#include "battle/state/paths.h"

static point place_of(const reader *with, const formula *node, size_t index) {
    with->run->work++;
    return context_locate(with->run, with->at, (thing)evaluate(with, node->arguments[index]));
}

// Neither `nothing` nor a unit on the bench is.
static bool is_on_stage(const stage_row *stage, point spot) {
    return stage->grid == GRID_NONE || grid_is_on_map(stage, grid_snap(stage, spot));
}

fixed_wide squares_ask(const reader *with, const formula *node) {
    engine *run = with->run;
    const stage_row *stage = run->state->stage;
    point from = place_of(with, node, 0);
    if (node->op == OP_SQUARE) {
        return thing_of_square(grid_square_near(stage, from));
    }

    point to = place_of(with, node, 1);
    if (node->op == OP_IN_SIGHT) {
        return is_on_stage(stage, from) && is_on_stage(stage, to) && paths_in_sight(run, from, to);
    }
    return stage->grid != GRID_NONE ? fixed_of(paths_distance(run, from, to))
                                    : space_distance(from, to);
}

static int reach_of(const reader *with, const formula *node) {
    return fixed_to_int(evaluate(with, node->arguments[1]), 0, PATHS_NO_WAY - 1);
}

static void select_reachable(const reader *with, const formula *node, group *found) {
    engine *run = with->run;
    const stage_row *stage = run->state->stage;
    const unit *who = thing_unit(run->state, (thing)evaluate(with, node->arguments[0]));
    int most = reach_of(with, node);
    int from = unit_stands(who) ? grid_square_near(stage, who->position) : GRID_GAP;
    if (from < 0) {
        return;
    }

    survey ground;
    routes walks;
    paths_survey(run, paths_blockers_of(run->state, who), &ground);
    paths_search(run, &ground, from, NULL, most, &walks);
    for (int i = 0; i < stage->layout.square_count; i++) {
        if (i != from && walks.cost[i] != PATHS_NO_WAY) {
            found->at[found->count++] = thing_of_square(i);
        }
    }
}

void squares_select(const reader *with, const formula *node, group *found) {
    const stage_row *stage = with->run->state->stage;
    with->run->work += stage->layout.square_count;
    if (node->op == OP_REACHABLE) {
        select_reachable(with, node, found);
        return;
    }

    bool takes_all = node->count == 0;
    grid_spot centre = takes_all ? (grid_spot){0} : grid_snap(stage, place_of(with, node, 0));
    int most = takes_all ? 0 : reach_of(with, node);
    if (!takes_all && !grid_is_on_map(stage, centre)) {
        return;
    }
    for (int i = 0; i < stage->layout.square_count; i++) {
        if (takes_all || grid_steps(stage, centre, grid_spot_of(stage, i)) <= most) {
            found->at[found->count++] = thing_of_square(i);
        }
    }
}
