// Groups: the built-in pools, and selectors over them.
#include "battle/formula/evaluate.h"

static void add(const reader *with, group *found, thing what) {
    if (found->count < GROUP_MAX) {
        found->at[found->count++] = what;
    } else {
        engine_limit(with->run, LIMIT_GROUP);
    }
}

void select_pool(const reader *with, formula_pool pool, group *found) {
    const battle *state = with->run->state;
    const context *at = with->at;
    found->count = 0;

    if (pool != POOL_TARGETS) {
        unit_set_list(state, unit_set_of_pool(state, thing_side(state, at->owner), pool), found);
    } else if (at->targets.first != NO_CELL) {
        const int64_t *cells = &with->run->cells[at->targets.first];
        size_t count = (size_t)fixed_min(at->targets.count, GROUP_MAX);
        for (size_t i = 0; i < count; i++) {
            found->at[i] = (thing)cells[i];
        }
        found->count = count;
    } else if (at->target != NOTHING) {
        add(with, found, at->target);
    }
}

static void select_parts(const reader *with, const formula *node, group *found) {
    const battle *state = with->run->state;
    thing whole = (thing)evaluate(with, node->arguments[0]);
    int side = thing_side(state, whole);

    if (node->op == OP_STATUSES) {
        with->run->work += (int64_t)state->status_count;
        for (size_t i = 0; i < state->status_count; i++) {
            if (state->statuses[i].holder == whole && !state->statuses[i].ended) {
                add(with, found, thing_make(THING_STATUS, i));
            }
        }
    } else if (node->op == OP_SLOTS && side != NO_SIDE) {
        for (int slot = 1; slot <= lineup_slot_count(state, side); slot++) {
            add(with, found, thing_of_slot(side, slot));
        }
    }
}

static void keep_where(const reader *with, const formula *condition, bool is_named, group *found) {
    reader each;
    named_candidate named;
    thing *candidate = evaluate_each(with, is_named, &each, &named);
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++) {
        *candidate = found->at[i];
        if (evaluate(&each, condition) != 0) {
            found->at[kept++] = *candidate;
        }
    }
    found->count = kept;
}

static fixed measure(const reader *with, const formula *node) {
    return node != NULL ? fixed_clamp(evaluate(with, node), 0, SPACE_REACH) : 0;
}

area select_area(const reader *with, const shape_columns *shape) {
    area measured = {0};
    measured.radius = measure(with, shape->radius);
    measured.length = measure(with, shape->length);
    measured.width = measure(with, shape->width);
    measured.angle = measure(with, shape->angle);
    return measured;
}

static point locate_or(const reader *with, const formula *node, thing fallback) {
    return context_locate(with->run, with->at,
                          node != NULL ? (thing)evaluate(with, node) : fallback);
}

// Drops the candidates that are excluded or outside the selector's shape. Returns its origin.
static point narrow(const reader *with, const selector_row *row, unit_set excluded, group *found) {
    const battle *state = with->run->state;
    thing here = thing_make(THING_POINT, 0);

    area shape = select_area(with, &row->shape);
    shape.from =
        locate_or(with, row->origin, row->shape.kind == SHAPE_CIRCLE ? here : with->at->owner);
    shape.to = locate_or(with, row->toward, here);

    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++) {
        thing candidate = found->at[i];
        const unit *who = thing_as_unit(state, candidate);
        if ((excluded & unit_set_of(who)) == 0 &&
            (row->shape.kind == SHAPE_NONE ||
             ground_contains(state->stage, row->shape.kind, &shape,
                             context_locate(with->run, with->at, candidate)))) {
            found->at[kept++] = candidate;
        }
    }
    found->count = kept;
    return shape.from;
}

// Lower keys come first.
static int64_t key_of(const reader *each, const selector_row *row, point origin, size_t place) {
    switch (row->order) {
    case ORDER_LAST:
        return -(int64_t)place;
    case ORDER_NEAREST:
    case ORDER_FARTHEST: {
        point spot = context_locate(each->run, each->at, each->it);
        const stage_row *stage = each->run->state->stage;
        int64_t remoteness = stage->grid != GRID_NONE
                                 ? ground_distance(stage, origin, spot)
                                 : (spot.x - origin.x) * (spot.x - origin.x) +
                                       (spot.y - origin.y) * (spot.y - origin.y);
        return row->order == ORDER_NEAREST ? remoteness : -remoteness;
    }
    case ORDER_LOWEST:
        return evaluate(each, row->by);
    default:
        return -evaluate(each, row->by);
    }
}

// Only the first `wanted` are sure to end in their places.
static void sort(const reader *with, const selector_row *row, point origin, size_t wanted,
                 group *found) {
    int64_t keys[GROUP_MAX];
    reader each = *with;
    with->run->work += (int64_t)(found->count * found->count / 8);

    for (size_t i = 0; i < found->count; i++) {
        each.it = found->at[i];
        int64_t key = key_of(&each, row, origin, i);
        size_t place = i < wanted ? i : wanted;
        for (; place > 0 && keys[place - 1] > key; place--) {
            keys[place] = keys[place - 1];
            found->at[place] = found->at[place - 1];
        }
        keys[place] = key;
        found->at[place] = each.it;
    }
}

static void draw(const reader *with, const selector_row *row, size_t wanted, group *found) {
    int64_t weights[GROUP_MAX];
    thing candidates[GROUP_MAX];
    size_t count = found->count;
    reader each = *with;
    for (size_t i = 0; i < count; i++) {
        each.it = candidates[i] = found->at[i];
        weights[i] = row->by != NULL ? fixed_max(0, evaluate(&each, row->by) / FIXED_ONE) : 1;
    }

    for (found->count = 0; found->count < wanted; found->count++) {
        with->run->work += (int64_t)count;
        size_t drawn = engine_draw(with->run, weights, count);
        if (drawn >= count) {
            return;
        }
        found->at[found->count] = candidates[drawn];
        weights[drawn] = row->repeats ? weights[drawn] : 0;
    }
}

static void run_selector(const reader *with, const selector_row *row, group *found) {
    select_group(with, row->pool, found);
    const unit *owner = thing_unit(with->run->state, with->at->owner);
    unit_set excluded = row->self ? 0 : unit_set_of(owner);
    excluded |=
        row->count != NULL && owner != NULL ? unit_set_hidden_from(with->run->state, owner) : 0;
    point origin =
        excluded != 0 || row->is_spatial ? narrow(with, row, excluded, found) : (point){0};
    if (row->filter != NULL) {
        keep_where(with, row->filter, false, found);
    }

    int64_t count =
        row->count != NULL ? evaluate(with, row->count) / FIXED_ONE : (int64_t)found->count;
    if (count > GROUP_MAX && row->repeats) {
        engine_limit(with->run, LIMIT_GROUP);
    }
    size_t wanted = (size_t)fixed_clamp(count, 0, GROUP_MAX);
    if (row->order == ORDER_RANDOM) {
        draw(with, row, wanted, found);
    } else if (row->order != ORDER_FIRST) {
        sort(with, row, origin, wanted, found);
    }
    found->count = found->count < wanted ? found->count : wanted;

    ENGINE_NOTE(with->run, with->at, .kind = BATTLE_NOTE_SELECTOR, .row = row->head.id,
                .detail = pack_order_names[row->order], .value = fixed_of((int64_t)found->count));
}

static void select_derived(const reader *with, const formula *node, group *found) {
    switch (node->op) {
    case OP_FILTER:
        select_group(with, node->arguments[0], found);
        keep_where(with, node->arguments[1], node->value != 0, found);
        break;
    case OP_IF:
        select_group(with, node->arguments[evaluate(with, node->arguments[0]) != 0 ? 1 : 2], found);
        break;
    case OP_SQUARES:
    case OP_REACHABLE:
        squares_select(with, node, found);
        break;
    case OP_SKILLS:
    case OP_PILE:
    case OP_ALL_SKILLS:
        select_skills(with, node, found);
        break;
    case OP_NAMED:
        select_group(with, node->arguments[0], found);
        break;
    default:
        select_parts(with, node, found);
        break;
    }
}

void select_group(const reader *with, const formula *node, group *found) {
    found->count = 0;
    if (with->run->work > WORK_MAX) {
        return;
    }

    if (node->type == FORMULA_THING) {
        found->at[0] = (thing)evaluate(with, node);
        found->count = found->at[0] != NOTHING;
        return;
    }
    if (node->op == OP_POOL) {
        select_pool(with, (formula_pool)node->value, found);
    } else if (node->op == OP_SELECTOR) {
        run_selector(with, node->row, found);
    } else {
        select_derived(with, node, found);
    }
    with->run->work += (int64_t)found->count + 1;
}
