// Works out formulas: numbers, conditions, things and groups.
#pragma once

#include "battle/state/engine.h"

typedef struct variable_reader variable_reader;

typedef struct profile {
    int level;
    int players;
    battle_amounts owned;
    const struct keeping_collection *collection; // Or NULL.
    engine *hearer;                   // The battle that is to hear of any limit, or NULL.
    const variable_reader *variables; // Or NULL, for their starting values.
    const battle_build *build;        // Whose rolled values are read, or NULL.
    dice *dice; // For a formula that rolls, if there is no `hearer` to roll for it.

    // For `sets`.
    bool has_won;
    bool has_fled;
    battle_amounts gained;
} profile;

// The candidate of a group that names it, within those of the groups around.
typedef struct named_candidate {
    thing what;
    const struct named_candidate *outer;
} named_candidate;

// One evaluation's surroundings. A profile formula has no `run` or `at`.
struct reader {
    engine *run;
    const context *at;
    thing it;
    const profile *profile;
    const named_candidate *named;
};

// Sets up `each` for going through a group, and returns where each candidate is to be put: in `it`,
// or if the group names it, in `named`.
static inline thing *evaluate_each(const reader *with, bool is_named, reader *each,
                                   named_candidate *named) {
    *each = *with;
    if (!is_named) {
        return &each->it;
    }
    named->outer = with->named;
    each->named = named;
    return &named->what;
}

// For a node that asks about a battle, which the compiler keeps out of profile formulas.
evaluator *query_evaluator(const formula *node);

// Those of them that are about skills as values.
evaluator query_last_command;
evaluator query_pending_command;
evaluator query_same_skill;
evaluator query_random_skill;

// Notes that a number is out of range, if there is a battle to hear of it.
void evaluate_out_of_range(const reader *with);

// Of any formula but a group. Only this result has to fit a `fixed`; its parts may be wider.
static inline int64_t evaluate(const reader *with, const formula *node) {
    fixed_wide value = node->evaluate(with, node);
    if (fixed_fits(value)) {
        return (int64_t)value;
    }
    evaluate_out_of_range(with);
    return fixed_saturate(value);
}

// Holds a part of a formula within FIXED_WIDE_MAX.
static inline fixed_wide evaluate_bound(const reader *with, fixed_wide value) {
    if (value == (int64_t)value || (value > -FIXED_WIDE_MAX && value < FIXED_WIDE_MAX)) {
        return value;
    }
    evaluate_out_of_range(with);
    return value < 0 ? -FIXED_WIDE_MAX : FIXED_WIDE_MAX;
}

// Of a formula that gives a group, or one thing.
void select_group(const reader *with, const formula *node, group *found);
void select_pool(const reader *with, formula_pool pool, group *found);

// squares.c: the functions that ask about a grid, and those that give groups of its squares.
evaluator squares_ask;
void squares_select(const reader *with, const formula *node, group *found);

// Fills an empty group, for OP_SKILLS, OP_PILE and OP_ALL_SKILLS.
void select_skills(const reader *with, const formula *node, group *found);

// Works out a shape's measures, but not where it lies.
area select_area(const reader *with, const shape_columns *shape);

static inline fixed evaluate_or(engine *run, const context *at, const formula *node,
                                fixed fallback) {
    if (node == NULL) {
        return fallback;
    }
    return node->op == OP_CONSTANT ? node->value : evaluate(&(reader){.run = run, .at = at}, node);
}

// An empty condition holds.
static inline bool evaluate_holds(engine *run, const context *at, const formula *node) {
    return evaluate_or(run, at, node, true) != 0;
}

static inline thing evaluate_thing(engine *run, const context *at, const formula *node,
                                   thing fallback) {
    return (thing)evaluate_or(run, at, node, fallback);
}

// An empty formula gives `fallback`.
static inline void select_or(engine *run, const context *at, const formula *node,
                             formula_pool fallback, group *found) {
    reader with = {.run = run, .at = at};
    if (node != NULL) {
        select_group(&with, node, found);
    } else {
        select_pool(&with, fallback, found);
    }
}

// A formula of a resource's row, as its holder sees it.
fixed evaluate_for(engine *run, thing holder, const formula *node, fixed fallback);

// The least that a holder can have of a resource.
fixed evaluate_floor(engine *run, const resource_row *row, thing holder);

// The factor of the top hit's elements on its target. It is for telling, so it counts as no work.
fixed_wide evaluate_matchup(engine *run, const context *hit);
