// The part of formulas that needs no battle: arithmetic, logic and a profile's names.
#include "battle/engine.h"

static inline int64_t argument(const reader *with, const formula *node, size_t index) {
    return evaluate(with, node->arguments[index]);
}

// In two statements, since either side may roll dice.
#define BINARY(name, result)                                                                       \
    static int64_t name(const reader *with, const formula *node) {                                 \
        int64_t left = argument(with, node, 0);                                                    \
        int64_t right = argument(with, node, 1);                                                   \
        return result;                                                                             \
    }

BINARY(add, fixed_add(left, right))
BINARY(subtract, fixed_subtract(left, right))
BINARY(multiply, fixed_multiply(left, right))
BINARY(divide, fixed_divide(left, right))
BINARY(modulo, fixed_modulo(left, right))
BINARY(power, fixed_power(left, right))
BINARY(is_equal, left == right)
BINARY(is_unequal, left != right)
BINARY(is_less, left < right)
BINARY(is_at_most, left <= right)
BINARY(is_greater, left > right)
BINARY(is_at_least, left >= right)

static int64_t reason(const reader *with, const formula *node) {
    bool first = argument(with, node, 0) != 0;
    switch (node->op) {
    case OP_NOT:
        return !first;
    case OP_AND:
        return first && argument(with, node, 1) != 0;
    case OP_OR:
        return first || argument(with, node, 1) != 0;
    default:
        return argument(with, node, first ? 1 : 2);
    }
}

static fixed transform(const reader *with, const formula *node) {
    fixed value = argument(with, node, 0);
    switch (node->op) {
    case OP_ROUND:
        return fixed_round(value, (fixed_rounding)node->value);
    case OP_NEGATE:
        return -value;
    case OP_ABS:
        return fixed_max(value, -value);
    default:
        return fixed_integer_root((fixed_wide)value * FIXED_ONE);
    }
}

static fixed fold(const reader *with, const formula *node) {
    fixed folded = argument(with, node, 0);
    for (size_t i = 1; i < node->count; i++) {
        fixed next = argument(with, node, i);
        if (node->op == OP_BONUS) {
            folded = fixed_add(folded, next);
        } else {
            folded = node->op == OP_MIN ? fixed_min(folded, next) : fixed_max(folded, next);
        }
    }
    return node->op == OP_BONUS ? fixed_max(0, fixed_add(FIXED_ONE, folded)) : folded;
}

static fixed clamp(const reader *with, const formula *node) {
    fixed value = argument(with, node, 0);
    fixed low = argument(with, node, 1);
    return fixed_clamp(value, low, argument(with, node, 2));
}

static fixed look_up(const reader *with, const formula *node) {
    const lookup_row *row = node->row;
    fixed key = argument(with, node, 0);
    size_t found = 0;
    while (found + 1 < row->keys.count && row->keys.at[found + 1] <= key) {
        found++;
    }
    return row->values.at[found];
}

static fixed read_profile(const reader *with, const formula *node) {
    const profile *known = with->profile;
    if (known == NULL) {
        return node->op == OP_PLAYERS ? fixed_of(with->run->state->players) : 0;
    }
    if (node->op != OP_OWNED) {
        return fixed_of(node->op == OP_LEVEL ? known->level : known->players);
    }

    for (size_t i = 0; i < known->owned.count; i++) {
        if (strcmp(known->owned.entries[i].asset, node->row) == 0) {
            return fixed_of(known->owned.entries[i].count);
        }
    }
    return 0;
}

static int64_t read_named(const reader *with, const formula *node) {
    if (with->run != NULL) {
        if (with->run->work > WORK_MAX) {
            return 0;
        }
        with->run->work += node->arguments[0]->depth;
    }
    return argument(with, node, 0);
}

evaluator *const evaluate_plain[] = {
    [OP_NAMED] = read_named,
    [OP_NEGATE] = transform,
    [OP_ADD] = add,
    [OP_SUBTRACT] = subtract,
    [OP_MULTIPLY] = multiply,
    [OP_DIVIDE] = divide,
    [OP_EQUAL] = is_equal,
    [OP_UNEQUAL] = is_unequal,
    [OP_LESS] = is_less,
    [OP_AT_MOST] = is_at_most,
    [OP_GREATER] = is_greater,
    [OP_AT_LEAST] = is_at_least,
    [OP_NOT] = reason,
    [OP_AND] = reason,
    [OP_OR] = reason,
    [OP_IF] = reason,
    [OP_MIN] = fold,
    [OP_MAX] = fold,
    [OP_CLAMP] = clamp,
    [OP_ABS] = transform,
    [OP_ROUND] = transform,
    [OP_MOD] = modulo,
    [OP_SQRT] = transform,
    [OP_POW] = power,
    [OP_BONUS] = fold,
    [OP_LOOKUP] = look_up,
    [OP_LEVEL] = read_profile,
    [OP_PLAYERS] = read_profile,
    [OP_OWNED] = read_profile,
};

int64_t battle_evaluate_profile(const battle_formula *node, int level, int players,
                                battle_amounts owned) {
    profile known = {.level = level, .players = players, .owned = owned};
    return evaluate(&(reader){.profile = &known}, node);
}

int64_t battle_evaluate(const battle *state, const battle_formula *node, int owner, int target,
                        battle_workspace *work) {
    engine *run = engine_visit(work, state, 0);
    context at = context_of(run, thing_of_unit(unit_by_id(state, owner)));
    at.target = thing_of_unit(unit_by_id(state, target));
    reader with = {.run = run, .at = &at};

    if (node->type == FORMULA_GROUP) {
        group found;
        select_group(&with, node, &found);
        return fixed_of((int64_t)found.count);
    }

    int64_t value = evaluate(&with, node);
    if (node->type == FORMULA_THING) {
        const unit *who = thing_unit(state, (thing)value);
        return who != NULL ? fixed_of(who->id) : 0;
    }
    return node->type == FORMULA_CONDITION ? fixed_of(value) : value;
}
