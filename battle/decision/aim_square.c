#include "battle/decision/aim_square.h"
#include "battle/formula/evaluate.h"
#include "battle/state/paths.h"

void aim_square_list(engine *run, const offer *use, group *found) {
    const battle *state = run->state;
    const stage_row *stage = state->stage;
    context at;
    context_of_offer(use, &at);

    bool named[PACK_SQUARES_MAX] = {0};
    if (use->row->squares != NULL) {
        select_or(run, &at, use->row->squares, POOL_TARGETS, found);
        unit_set hidden = unit_set_hidden_from(state, use->who);
        for (size_t i = 0; i < found->count; i++) {
            int square = grid_square_near(stage, context_locate(run, &at, found->at[i]));
            if (square >= 0 && (hidden & unit_set_of(thing_as_unit(state, found->at[i]))) == 0) {
                named[square] = true;
            }
        }
    }

    fixed range = legal_range(run, use);
    grid_spot from = grid_snap(stage, use->who->position);
    run->work += stage->layout.square_count;
    found->count = 0;
    for (int i = 0; i < stage->layout.square_count; i++) {
        if ((named[i] || use->row->squares == NULL) &&
            fixed_of(grid_steps(stage, from, grid_spot_of(stage, i))) <= range) {
            found->at[found->count++] = thing_of_square(i);
        }
    }
}

bool aim_square_is_among(const battle *state, const group *squares, point spot) {
    for (size_t i = 0; i < squares->count; i++) {
        if (space_is_same(thing_square_centre(state, squares->at[i]), spot)) {
            return true;
        }
    }
    return false;
}

bool aim_square_is_legal(engine *run, const offer *use, point spot) {
    group legal;
    aim_square_list(run, use, &legal);
    return aim_square_is_among(run->state, &legal, spot);
}

bool aim_square_settle(engine *run, const offer *use, intent *plan) {
    const stage_row *stage = run->state->stage;
    group legal;
    aim_square_list(run, use, &legal);
    if (legal.count == 0 || aim_square_is_among(run->state, &legal, plan->point)) {
        return legal.count > 0;
    }

    grid_spot goal = grid_snap(stage, plan->point);
    bool walks = use->row->slot == SLOT_MOVE && grid_square_at(stage, goal) >= 0;
    routes back;
    if (walks) {
        survey ground;
        paths_survey(run, 0, &ground);
        paths_search(run, &ground, grid_square_at(stage, goal), NULL, PATHS_NO_WAY, &back);
    }

    // Among equals, the one that is nearest the user wins.
    grid_spot user = grid_snap(stage, use->who->position);
    int64_t least = INT64_MAX;
    for (size_t i = 0; i < legal.count; i++) {
        int square = (uint8_t)thing_index(legal.at[i]);
        grid_spot spot = grid_spot_of(stage, square);
        int64_t rank = (int64_t)(walks ? back.cost[square] : 0) << 40 |
                       (int64_t)grid_steps(stage, spot, goal) << 20 | grid_steps(stage, spot, user);
        if (rank < least) {
            least = rank;
            plan->point = grid_centre(spot);
        }
    }
    return true;
}

thing aim_square_default(const battle *state, const unit *who) {
    point goal = who->position;
    fixed least = FIXED_MAX;
    unit_set enemies = unit_set_of_pool(state, who->side, POOL_ENEMIES);
    for (unit_set left = enemies & ~unit_set_hidden_from(state, who); left != 0;) {
        point spot = unit_set_take(state, &left)->position;
        fixed distance = ground_distance(state->stage, who->position, spot);
        goal = distance < least ? spot : goal;
        least = fixed_min(least, distance);
    }
    return thing_of_square(grid_square_near(state->stage, goal));
}
