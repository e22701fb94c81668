#include "battle/rules/movement.h"
#include "battle/report/tell.h"
#include "battle/rules/reasons.h"
#include "battle/rules/trigger_event.h"
#include "battle/rules/unit.h"
#include "battle/state/paths.h"

// The event keeps the square that is left, so that it lapses if a trigger moves the unit first.
static void raise_step(engine *run, const context *at, int from, int to, int16_t tally) {
    const stage_row *stage = run->state->stage;
    frame *step = trigger_event_raise(run, at, ON_MOVE, tally);
    step->context.point = grid_centre(grid_spot_of(stage, to));
    step->raised.value = from;
    step->raised.amount =
        fixed_of(grid_steps(stage, grid_spot_of(stage, from), grid_spot_of(stage, to)));
}

static void start_on_grid(engine *run, effect_call *call, const unit *who, point goal, fixed gap) {
    const stage_row *stage = run->state->stage;
    const context *at = &call->context;
    int from = unit_stands(who) ? grid_square_near(stage, who->position) : GRID_GAP;
    bool has_goal = !space_is_same(goal, (point){0}); // That is where `nothing` lies.
    if (from < 0 || !has_goal) {
        return;
    }
    if (call->row->jump) {
        int to = grid_square_near(stage, paths_landing(run, who, goal));
        if (to != from) {
            raise_step(run, at, from, to, call->tally);
        }
        return;
    }

    int distance = fixed_to_int(evaluate_or(run, at, call->row->distance, FIXED_MAX), -PATHS_NO_WAY,
                                PATHS_NO_WAY);
    stack_push(run, FRAME_MOVE, at)->move = (move_frame){
        .origin = who->position,
        .goal = goal,
        .left = distance < 0 ? -distance : distance,
        .gap = fixed_to_int(gap, 0, PATHS_NO_WAY),
        .square = (int16_t)from,
        .tally = call->tally,
        .goes_away = distance < 0,
    };
}

void movement_start(engine *run, effect_call *call, const unit *who, point goal) {
    const context *at = &call->context;
    fixed gap = fixed_max(0, evaluate_or(run, at, call->row->gap, 0));
    if (run->state->stage->grid != GRID_NONE) {
        start_on_grid(run, call, who, goal, gap);
        return;
    }

    fixed whole_way = fixed_max(0, space_distance(who->position, goal) - gap);
    fixed distance =
        fixed_clamp(evaluate_or(run, at, call->row->distance, whole_way), -SPACE_REACH, whole_way);
    frame *move = trigger_event_raise(run, at, ON_MOVE, call->tally);
    move->raised.amount = fixed_max(distance, -distance);
    move->context.point = space_toward(who->position, goal, distance);
}

// These two give the next square, or a negative number, and take its price from what is left.

static int next_of_walk(engine *run, const unit *who, move_frame *move) {
    grid_spot goal = grid_snap(run->state->stage, move->goal);
    survey ground;
    routes found;
    paths_survey(run, paths_blockers_of(run->state, who), &ground);
    paths_search(run, &ground, move->square, &goal, PATHS_NO_WAY, &found);
    if (found.nearest == move->square) {
        return GRID_WALL;
    }

    int next = found.nearest;
    while (found.before[next] != move->square) {
        next = found.before[next];
    }
    move->left -= ground.cost[next];
    return move->left >= 0 ? next : GRID_WALL;
}

static int next_in_line(engine *run, move_frame *move) {
    const stage_row *stage = run->state->stage;
    grid_spot origin = grid_snap(stage, move->origin);
    grid_spot goal = grid_snap(stage, move->goal);
    int way = move->goes_away ? -1 : 1;
    grid_spot heading = {way * (goal.halves - origin.halves), way * (goal.row - origin.row)};
    heading.halves = heading.halves == 0 && heading.row == 0 ? way : heading.halves;

    survey ground;
    paths_survey(run, UINT64_MAX, &ground);
    int next = grid_follow(stage, move->square, origin, heading);
    if (next < 0 || ground.cost[next] == 0) {
        run->cells[move->tally + DETAIL_MISS] = true;
        return GRID_WALL;
    }
    move->left--;
    return next;
}

static void count_step(engine *run, frame *top) {
    int64_t *tally = &run->cells[top->move.tally];
    tally[DETAIL_AMOUNT] = engine_add(run, tally[DETAIL_AMOUNT], FIXED_ONE);
    tally[DETAIL_DEALT] = engine_add(run, tally[DETAIL_DEALT], FIXED_ONE);
    if (top->move.steps == 1) {
        effects_count(run, top->move.tally, top->context.target);
    }
}

static bool is_over(const stage_row *stage, const move_frame *move) {
    if (move->left == 0 || move->goes_away) {
        return move->left == 0;
    }
    grid_spot goal = grid_snap(stage, move->goal);
    return grid_steps(stage, grid_spot_of(stage, move->square), goal) <= move->gap;
}

void movement_step(engine *run, frame *top) {
    const stage_row *stage = run->state->stage;
    move_frame *move = &top->move;
    const unit *who = thing_as_unit(run->state, top->context.target);
    bool is_on_course = who != NULL && grid_square_near(stage, who->position) == move->square;
    if (is_on_course && move->steps > 0) {
        count_step(run, top);
    }

    bool is_own = top->context.target == top->context.source;
    int from = move->square;
    int next = GRID_WALL;
    if (is_on_course && unit_stands(who) && !(is_own && unit_is(who, NO_MOVE)) &&
        !is_over(stage, move) && chain_spend(run, &top->context)) {
        next = is_own && !move->goes_away ? next_of_walk(run, who, move) : next_in_line(run, move);
    }
    if (next < 0) {
        if (run->tracer != NULL && move->steps <= (is_on_course ? 0 : 1)) {
            reasons_note_for(run, &top->context, move->tally, "its target could take no step");
        }
        stack_pop(run);
        return;
    }
    move->square = (int16_t)next;
    move->steps++;
    raise_step(run, &top->context, from, next, NO_CELL);
}

// These two give where the unit ends up, which may be where it is.

static point end_of_step(engine *run, const frame *top, const unit *who) {
    const battle *state = run->state;
    int to = grid_square_near(state->stage, top->context.point);
    bool goes = to >= 0 && top->raised.amount > 0 && unit_stands(who) &&
                grid_square_near(state->stage, who->position) == top->raised.value &&
                unit_on_square(state, thing_of_square(to)) == NULL;
    return goes ? top->context.point : who->position;
}

static point end_of_stride(const engine *run, const frame *top, const unit *who) {
    point goal = top->context.point;
    if (top->raised.amount + 1 < space_distance(who->position, goal)) {
        goal = space_toward(who->position, goal, fixed_clamp(top->raised.amount, 0, SPACE_REACH));
    }
    return space_on_ground(run->state->stage, goal);
}

bool movement_apply(engine *run, frame *top, unit *who) {
    const stage_row *stage = run->state->stage;
    point goal =
        stage->grid != GRID_NONE ? end_of_step(run, top, who) : end_of_stride(run, top, who);
    if (space_is_same(goal, who->position)) {
        return false;
    }
    top->raised.dealt = ground_distance(stage, who->position, goal);
    who->position = goal;
    if (stage->grid != GRID_NONE) {
        unit_disturb(run); // Other terrain reaches it now.
    }

    battle_member *event = tell_event_on(run, &top->context, BATTLE_EVENT_MOVE);
    battle_member *set = tell_set(run, BATTLE_KEY_UNITS, who->id);
    tell_point(run, goal);
    tell_end(run, set);
    tell_event_end(run, event);
    return true;
}
