// A compiled formula: a tree whose types the compiler has checked.
#pragma once

#include "base/fixed.h"
#include "battle/inspect.h"

typedef enum formula_type {
    FORMULA_NUMBER,
    FORMULA_CONDITION,
    FORMULA_THING,
    FORMULA_GROUP,
    FORMULA_ANY, // Only in what a column or function accepts.
} formula_type;

// What a formula, or anything that it names, depends on.
enum {
    FORMULA_ROLLS = 1 << 0,
    FORMULA_NEEDS_BATTLE = 1 << 1,
    FORMULA_NEEDS_PROFILE = 1 << 2,
    FORMULA_VOLATILE = 1 << 3, // It can change while its status stays the same.
    FORMULA_READS_PARTICIPATION = 1 << 4,
    FORMULA_READS_MATCHUP = 1 << 5,
    FORMULA_READS_LAST_COMMANDS = 1 << 6,
    FORMULA_READS_ALL_SKILLS = 1 << 7,
    FORMULA_RESTLESS = 1 << 8, // It is volatile for more than a status's source and who is alive.
    FORMULA_READS_VARIABLES = 1 << 16,
    FORMULA_READS_ENDING = 1 << 17,
    FORMULA_READS_ROLLED = 1 << 20,
};

typedef enum formula_op {
    OP_CONSTANT,
    OP_NAMED,

    OP_NEGATE,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_EQUAL,
    OP_UNEQUAL,
    OP_LESS,
    OP_AT_MOST,
    OP_GREATER,
    OP_AT_LEAST,
    OP_NOT,
    OP_AND,
    OP_OR,
    OP_IF,
    OP_MIN,
    OP_MAX,
    OP_CLAMP,
    OP_ABS,
    OP_ROUND, // `value` is a fixed_rounding.
    OP_MOD,
    OP_SQRT,
    OP_POW,
    OP_BONUS,
    OP_LOOKUP,

    OP_LEVEL,
    OP_PLAYERS,
    OP_OWNED, // `value` is whether it counts a kind of unit.
    OP_KEPT,  // `row` is a variable_read. It has an argument if it follows a dot.
    OP_WON,
    OP_FLED,
    OP_GAINED,
    OP_ROLLED,
    OP_ROLL,
    OP_CHANCE,

    // Those from here on need a battle.
    OP_ROLE,     // `value` is a formula_role.
    OP_PROPERTY, // `value` is a formula_property.
    OP_STAT,
    OP_RESOURCE,
    OP_PARAM,
    OP_EVENT,  // `value` is a formula_detail.
    OP_RESULT, // Likewise.
    OP_COUNT,  // In these six and OP_FILTER, `value` is whether the candidate has a name.
    OP_ANY,
    OP_ALL,
    OP_SUM,
    OP_LOWEST,
    OP_HIGHEST,
    OP_FIRST,
    OP_HAS_STATUS,
    OP_STACKS,
    OP_STATUS_OF,
    OP_SKILL_OF,
    OP_HAS_TAG, // `value` is the tag.
    OP_IS_UNIT,
    OP_IS_SKILL,
    OP_IS_STATUS,
    OP_RESTRICTED, // `value` is the restriction.
    OP_IS_ALLY,
    OP_BASE,
    OP_DISTANCE,
    OP_MATCHUP,
    OP_SAME_ELEMENT,
    OP_ITEM_COUNT,
    OP_PARTICIPATION,
    OP_CANDIDATE, // `value` is how many named groups lie between this and its own.
    OP_SQUARE,
    OP_PATH_DISTANCE,
    OP_IN_SIGHT,
    OP_LAST_COMMAND,    // `value` is DETAIL_SKILL or DETAIL_TARGET.
    OP_PENDING_COMMAND, // Likewise.
    OP_SAME_SKILL,
    OP_RANDOM_SKILL,

    OP_POOL, // `value` is a formula_pool.
    OP_SELECTOR,
    OP_FILTER,
    OP_STATUSES,
    OP_SKILLS,
    OP_PILE, // `value` is a skill_pile.
    OP_ALL_SKILLS,
    OP_SLOTS,
    OP_SQUARES,
    OP_REACHABLE,
} formula_op;

typedef enum formula_role {
    ROLE_OWNER, // A context holds those before ROLE_POINT, in this order.
    ROLE_SOURCE,
    ROLE_TARGET,
    ROLE_SKILL,
    ROLE_STATUS,
    ROLE_AIM,
    ROLE_OUTER,
    ROLE_POINT,
    ROLE_IT,
    ROLE_SUMMONER,
    ROLE_SIDE,
    ROLE_PLAYER,
    ROLE_BATTLE,
    ROLE_NOTHING,
    ROLE_EVENT,
    ROLE_ACTION,
    ROLE_ROUND,
    ROLE_TIME,
    ROLE_WAVE,
    ROLE_INDEX,
    ROLE_RELEASE,
} formula_role;

typedef enum formula_property {
    PROPERTY_LEVEL,
    PROPERTY_X,
    PROPERTY_Y,
    PROPERTY_EXISTS,
    PROPERTY_SIDE,
    PROPERTY_PLAYER,
    PROPERTY_OPPONENTS,
    PROPERTY_SOURCE,
    PROPERTY_SLOT,
    PROPERTY_RANK,
    PROPERTY_GAUGE,
    PROPERTY_WAIT,
    PROPERTY_TURNS,
    PROPERTY_DAMAGE_DEALT,
    PROPERTY_DAMAGE_TAKEN,
    PROPERTY_HEALING_DONE,
    PROPERTY_ALIVE,
    PROPERTY_CASTING,
    PROPERTY_SUMMONED,
    PROPERTY_ACTING,
    PROPERTY_UNIT,
    PROPERTY_PLACE,
    PROPERTY_SUMMONER,
} formula_property;

// What can be asked of `event` or `result`. Those before DETAIL_TALLIED are an effect's tally.
typedef enum formula_detail {
    DETAIL_AMOUNT,
    DETAIL_ABSORBED,
    DETAIL_DEALT,
    DETAIL_COUNT,
    DETAIL_CRIT,
    DETAIL_MISS,
    DETAIL_KILLED,
    DETAIL_TARGET,
    DETAIL_TALLIED,
    DETAIL_SOURCE,
    DETAIL_SKILL,
    DETAIL_STATUS,
    DETAIL_DURATION,
} formula_detail;

typedef enum formula_pool {
    POOL_ALLIES,
    POOL_ENEMIES,
    POOL_EVERYONE,
    POOL_FALLEN_ALLIES,
    POOL_FALLEN_ENEMIES,
    POOL_BENCH,
    POOL_ALL_UNITS,
    POOL_TARGETS,
} formula_pool;

typedef battle_formula formula;
typedef struct reader reader;
typedef fixed_wide evaluator(const reader *with, const formula *node);

struct battle_formula {
    evaluator *evaluate; // From formula_evaluator.
    formula_op op;
    int64_t value;
    const void *row; // The row that it names; for OP_OWNED, the asset's name.
    const battle_formula *const *arguments;
    size_t count;

    formula_type type;
    unsigned flags;
    int depth;
    int64_t cost; // The most nodes that one evaluation can visit.
};

// The function that works out a node of this kind. A group's is never called.
evaluator *formula_evaluator(const formula *node);
