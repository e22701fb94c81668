// The part of formulas that needs no battle: arithmetic, logic and a profile's names.
#include "battle/formula/evaluate.h"
#include "battle/formula/variables.h"
#include "battle/keeping.h"

void evaluate_out_of_range(const reader *with) {
    engine *run = with->profile != NULL ? with->profile->hearer : with->run;
    if (run != NULL) {
        engine_limit(run, LIMIT_NUMBER);
    }
}

static inline fixed_wide argument(const reader *with, const formula *node, size_t index) {
    const formula *inner = node->arguments[index];
    return inner->op == OP_CONSTANT ? inner->value : inner->evaluate(with, inner);
}

static fixed_wide constant(const reader *with, const formula *node) {
    (void)with;
    return node->value;
}

static inline fixed_wide least(fixed_wide a, fixed_wide b) {
    return a < b ? a : b;
}

static inline fixed_wide greatest(fixed_wide a, fixed_wide b) {
    return a > b ? a : b;
}

static inline fixed_wide quotient_of(const reader *with, fixed_wide value, fixed_wide divisor) {
    if (divisor == 0) {
        evaluate_out_of_range(with);
    }
    return evaluate_bound(with, fixed_wide_divide(value, divisor));
}

// Has the sign of `divisor`; 0 if that is 0.
static fixed_wide remainder_of(const reader *with, fixed_wide value, fixed_wide divisor) {
    if (divisor == 0) {
        evaluate_out_of_range(with);
        return 0;
    }
    fixed_wide rest = value % divisor;
    return rest != 0 && (rest < 0) != (divisor < 0) ? rest + divisor : rest;
}

static fixed_wide raise_to(const reader *with, fixed_wide base, fixed_wide exponent) {
    int whole = fixed_to_int(fixed_saturate(exponent), 0, FIXED_EXPONENT_MAX);
    if (fixed_of(whole) != exponent) {
        evaluate_out_of_range(with);
    }
    return evaluate_bound(with, fixed_wide_power(base, whole));
}

// In two statements, since either side may roll dice and C leaves the order of operands open.
#define BINARY(name, result)                                                                       \
    static fixed_wide name(const reader *with, const formula *node) {                              \
        fixed_wide left = argument(with, node, 0);                                                 \
        fixed_wide right = argument(with, node, 1);                                                \
        return result;                                                                             \
    }

BINARY(add, evaluate_bound(with, left + right))
BINARY(subtract, evaluate_bound(with, left - right))
BINARY(multiply, evaluate_bound(with, fixed_wide_multiply(left, right)))
BINARY(divide, quotient_of(with, left, right))
BINARY(modulo, remainder_of(with, left, right))
BINARY(power, raise_to(with, left, right))
BINARY(is_equal, left == right)
BINARY(is_unequal, left != right)
BINARY(is_less, left < right)
BINARY(is_at_most, left <= right)
BINARY(is_greater, left > right)
BINARY(is_at_least, left >= right)

static fixed_wide is_false(const reader *with, const formula *node) {
    return argument(with, node, 0) == 0;
}

static fixed_wide both(const reader *with, const formula *node) {
    return argument(with, node, 0) != 0 && argument(with, node, 1) != 0;
}

static fixed_wide either(const reader *with, const formula *node) {
    return argument(with, node, 0) != 0 || argument(with, node, 1) != 0;
}

static fixed_wide choose(const reader *with, const formula *node) {
    return argument(with, node, argument(with, node, 0) != 0 ? 1 : 2);
}

static fixed_wide round_off(const reader *with, const formula *node) {
    return evaluate_bound(with,
                          fixed_wide_round(argument(with, node, 0), (fixed_rounding)node->value));
}

static fixed_wide transform(const reader *with, const formula *node) {
    fixed_wide value = argument(with, node, 0);
    switch (node->op) {
    case OP_NEGATE:
        return -value;
    case OP_ABS:
        return greatest(value, -value);
    default:
        if (value < 0) {
            evaluate_out_of_range(with);
        }
        return fixed_integer_root(value * FIXED_ONE);
    }
}

static fixed_wide extreme(const reader *with, const formula *node) {
    fixed_wide found = argument(with, node, 0);
    for (size_t i = 1; i < node->count; i++) {
        fixed_wide next = argument(with, node, i);
        found = node->op == OP_MIN ? least(found, next) : greatest(found, next);
    }
    return found;
}

static fixed_wide bonus(const reader *with, const formula *node) {
    fixed_wide factor = FIXED_ONE + argument(with, node, 0);
    for (size_t i = 1; i < node->count; i++) {
        factor += argument(with, node, i);
    }
    return factor > 0 ? evaluate_bound(with, factor) : 0;
}

// The low bound wins if the two cross.
static fixed_wide clamp(const reader *with, const formula *node) {
    fixed_wide value = argument(with, node, 0);
    fixed_wide low = argument(with, node, 1);
    return greatest(low, least(value, argument(with, node, 2)));
}

static fixed_wide look_up(const reader *with, const formula *node) {
    const lookup_row *row = node->row;
    fixed_wide key = argument(with, node, 0);
    size_t found = 0;
    while (found + 1 < row->keys.count && row->keys.at[found + 1] <= key) {
        found++;
    }
    return row->values.at[found];
}

static fixed_wide read_profile(const reader *with, const formula *node) {
    const profile *known = with->profile;
    if (known == NULL) {
        return node->op == OP_PLAYERS ? fixed_of(with->run->state->players) : 0;
    }
    if (node->op != OP_OWNED) {
        return fixed_of(node->op == OP_LEVEL ? known->level : known->players);
    }

    int64_t count = 0;
    for (size_t i = 0; i < known->owned.count && node->value == 0; i++) {
        if (strcmp(known->owned.entries[i].asset, node->row) == 0) {
            count = known->owned.entries[i].count;
        }
    }
    for (size_t i = 0; known->collection != NULL && i < known->collection->count; i++) {
        const keeping_entry *entry = &known->collection->entries[i];
        count += entry->is_gear == (node->value == 0) && strcmp(entry->kind, node->row) == 0;
    }
    return fixed_of(count);
}

static fixed_wide read_rolled(const reader *with, const formula *node) {
    const stat_row *stat = node->row;
    const battle_build *build = with->profile != NULL ? with->profile->build : NULL;
    for (size_t i = 0; build != NULL && i < build->stat_count; i++) {
        if (strcmp(build->stats[i].stat, stat->head.id) == 0) {
            return fixed_clamp(build->stats[i].value, -FIXED_MAX, FIXED_MAX);
        }
    }
    return stat->fallback;
}

static int64_t throw_dice(const reader *with, int64_t sides) {
    const profile *known = with->profile;
    if (known == NULL || known->hearer != NULL) {
        return engine_roll(known == NULL ? with->run : known->hearer, sides);
    }
    return known->dice != NULL ? dice_roll(known->dice, (uint32_t)fixed_clamp(sides, 1, UINT32_MAX))
                               : 0;
}

static fixed_wide roll(const reader *with, const formula *node) {
    return fixed_of(throw_dice(with, evaluate(with, node->arguments[0]) / FIXED_ONE));
}

// What is certain either way rolls no dice.
static fixed_wide chance(const reader *with, const formula *node) {
    fixed rate = evaluate(with, node->arguments[0]);
    return rate >= FIXED_ONE || (rate > 0 && throw_dice(with, FIXED_ONE) < rate);
}

static fixed_wide read_named(const reader *with, const formula *node) {
    if (with->run != NULL) {
        if (with->run->work > WORK_MAX) {
            return 0;
        }
        with->run->work += node->arguments[0]->depth;
    }
    return argument(with, node, 0);
}

static evaluator *const by_op[OP_ROLE] = {
    [OP_CONSTANT] = constant,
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
    [OP_MOD] = modulo,
    [OP_POW] = power,
    [OP_NOT] = is_false,
    [OP_AND] = both,
    [OP_OR] = either,
    [OP_IF] = choose,
    [OP_MIN] = extreme,
    [OP_MAX] = extreme,
    [OP_CLAMP] = clamp,
    [OP_ABS] = transform,
    [OP_ROUND] = round_off,
    [OP_SQRT] = transform,
    [OP_BONUS] = bonus,
    [OP_LOOKUP] = look_up,
    [OP_LEVEL] = read_profile,
    [OP_PLAYERS] = read_profile,
    [OP_OWNED] = read_profile,
    [OP_KEPT] = variables_read,
    [OP_WON] = variables_read_ending,
    [OP_FLED] = variables_read_ending,
    [OP_GAINED] = variables_read_ending,
    [OP_ROLLED] = read_rolled,
    [OP_ROLL] = roll,
    [OP_CHANCE] = chance,
};

evaluator *formula_evaluator(const formula *node) {
    return node->op < OP_ROLE ? by_op[node->op] : query_evaluator(node);
}

int64_t battle_evaluate_profile(const battle_formula *node, int level, int players,
                                battle_amounts owned) {
    profile known = {.level = level, .players = players, .owned = owned};
    return evaluate(&(reader){.profile = &known}, node);
}

int64_t battle_evaluate(const battle *state, const battle_formula *node, int owner, int target,
                        battle_workspace *work) {
    engine *run = engine_visit(work, state, 0);
    context at;
    context_of(run, thing_of_unit(unit_by_id(state, owner)), &at);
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

fixed evaluate_for(engine *run, thing holder, const formula *node, fixed fallback) {
    if (node == NULL || node->op == OP_CONSTANT) {
        return node != NULL ? node->value : fallback;
    }

    const status *held = thing_as_status(run->state, holder);
    context at;
    if (held != NULL) {
        context_of_status(run, held, &at);
    } else if (thing_kind_of(holder) == THING_SKILL) {
        context_of_skill(run, holder, &at);
    } else {
        context_of(run, holder, &at);
    }
    return evaluate_or(run, &at, node, fallback);
}

fixed evaluate_floor(engine *run, const resource_row *row, thing holder) {
    if (resource_is_hp(row)) {
        const unit *who = thing_as_unit(run->state, holder);
        return who != NULL && unit_is(who, CANNOT_DIE) ? fixed_min(FIXED_ONE, who->values[UNIT_HP])
                                                       : 0;
    }
    return evaluate_for(run, holder, row->min, 0);
}
