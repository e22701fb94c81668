// The part of formulas that needs no battle: arithmetic, logic and a profile's names.
#include "battle/engine.h"

static inline int64_t argument(const reader *with, const formula *node, size_t index) {
    const formula *inner = node->arguments[index];
    return inner->op == OP_CONSTANT ? inner->value : evaluate(with, inner);
}

static int64_t combine(const reader *with, const formula *node) {
    // In two statements, since either side may roll dice.
    int64_t left = argument(with, node, 0);
    int64_t right = argument(with, node, 1);
    switch (node->op) {
    case OP_ADD:
        return fixed_add(left, right);
    case OP_SUBTRACT:
        return fixed_subtract(left, right);
    case OP_MULTIPLY:
        return fixed_multiply(left, right);
    case OP_DIVIDE:
        return fixed_divide(left, right);
    case OP_MOD:
        return fixed_modulo(left, right);
    case OP_POW:
        return fixed_power(left, right);
    case OP_EQUAL:
        return left == right;
    case OP_UNEQUAL:
        return left != right;
    case OP_LESS:
        return left < right;
    case OP_AT_MOST:
        return left <= right;
    case OP_GREATER:
        return left > right;
    default:
        return left >= right;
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

static fixed look_up(const lookup_row *row, fixed key) {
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

int64_t evaluate(const reader *with, const formula *node) {
    switch (node->op) {
    case OP_CONSTANT:
        return node->value;
    case OP_NAMED:
        return read_named(with, node);
    case OP_NEGATE:
        return -argument(with, node, 0);
    case OP_ADD:
    case OP_SUBTRACT:
    case OP_MULTIPLY:
    case OP_DIVIDE:
    case OP_MOD:
    case OP_POW:
    case OP_EQUAL:
    case OP_UNEQUAL:
    case OP_LESS:
    case OP_AT_MOST:
    case OP_GREATER:
    case OP_AT_LEAST:
        return combine(with, node);
    case OP_NOT:
        return argument(with, node, 0) == 0;
    case OP_AND:
        return argument(with, node, 0) != 0 && argument(with, node, 1) != 0;
    case OP_OR:
        return argument(with, node, 0) != 0 || argument(with, node, 1) != 0;
    case OP_IF:
        return argument(with, node, argument(with, node, 0) != 0 ? 1 : 2);
    case OP_MIN:
    case OP_MAX:
    case OP_BONUS:
        return fold(with, node);
    case OP_CLAMP:
        return clamp(with, node);
    case OP_ABS: {
        fixed value = argument(with, node, 0);
        return fixed_max(value, -value);
    }
    case OP_ROUND:
        return fixed_round(argument(with, node, 0), (fixed_rounding)node->value);
    case OP_SQRT:
        return fixed_integer_root((fixed_wide)argument(with, node, 0) * FIXED_ONE);
    case OP_LOOKUP:
        return look_up(node->row, argument(with, node, 0));
    case OP_LEVEL:
    case OP_PLAYERS:
    case OP_OWNED:
        return read_profile(with, node);
    default:
        return with->run != NULL ? query_evaluate(with, node) : 0;
    }
}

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
