// The short forms in which columns are declared, and the limits of their numbers.
#pragma once

#include "battle/compiler/schema/schema.h"

enum {
    PRIORITY_MAX = 1000000,
    USES_MAX = 10000,
    RATING_MAX = 1000000,
    RANK_MAX = 1000000000,
    TIME_MAX = 1000000,
    WAIT_SECONDS_MAX = 86400,
    REFILL_SECONDS_MAX = 366 * WAIT_SECONDS_MAX,
    STAGE_STATUSES_MAX = 1000,
    MOVE_COST_MAX = 100,
    SIDE_UNITS_MAX = BATTLE_UNITS_MAX - 1,
};

// A column is one of these, and then whatever sets it apart. ROW is the struct that it fills.
#define AS(title, member, kind) .name = (title), .offset = offsetof(ROW, member), .type = (kind)
#define COLUMN(member, kind) AS(#member, member, kind)
#define WITHIN(low, high) .min = FIXED_ONE * (low), .max = FIXED_ONE * (high)
#define ANY_SIZE .min = -FIXED_MAX, .max = FIXED_MAX
#define ABOVE_ZERO(high) .min = 1, .max = FIXED_ONE * (high)
#define ONE_OF(each)                                                                               \
    .choices = (const char *const[]) {                                                             \
        each(CHOICE_NAME), NULL                                                                    \
    }

#define NAME AS("name", head.name, COLUMN_TEXT)
#define CUE AS("cue", head.cue, COLUMN_TEXT)
#define DESCRIPTION                                                                                \
    AS("description", head.description, COLUMN_TEXT), .length_max = SCHEMA_DESCRIPTION_BYTES_MAX
#define FLAG(member, value) COLUMN(member, COLUMN_FLAG), .fallback = #value
#define INTEGER(member, low, high) COLUMN(member, COLUMN_INTEGER), WITHIN(low, high)
#define CHOICE(member, value) COLUMN(member, COLUMN_CHOICE), .fallback = (value)
#define VISIBLE(value) CHOICE(visible, value), ONE_OF(EACH_VISIBILITY)
#define TAGS(member) COLUMN(member, COLUMN_TAGS)
#define TESTED_TAGS(member) TAGS(member), .flags = COLUMN_TESTS
#define REFERENCE(member, target) COLUMN(member, COLUMN_ROW), .table = (target)
#define LIST(member, target) COLUMN(member, COLUMN_ROWS), .table = (target)
#define EFFECTS(member) LIST(member, TABLE_EFFECTS)
#define MAP(member, target) COLUMN(member, COLUMN_ROW_MAP), .table = (target)
#define EVENT_VALUES MAP(values, TABLE_RESOURCES), .flags = COLUMN_ORDERED
#define ROLLS                                                                                      \
    MAP(rolls, TABLE_STATS), .flags = COLUMN_PROFILE | COLUMN_DICE | COLUMN_YIELDS,                \
                             .length_max = PACK_ROLLS_MAX
#define FORMULA(member) COLUMN(member, COLUMN_FORMULA), .gives = FORMULA_NUMBER
#define CONDITION(member) COLUMN(member, COLUMN_FORMULA), .gives = FORMULA_CONDITION
#define GUARD(member) CONDITION(member), .fallback = "true"
#define THING(member) COLUMN(member, COLUMN_FORMULA), .gives = FORMULA_THING
#define GROUP(member) COLUMN(member, COLUMN_FORMULA), .gives = FORMULA_GROUP
#define SHAPE(value)                                                                               \
    AS("shape", shape.kind, COLUMN_CHOICE), .choices = pack_shape_names, .fallback = (value)
#define MEASURE(member) AS(#member, shape.member, COLUMN_FORMULA), .gives = FORMULA_NUMBER

// These two offer the first constants of enums that have others too.
#define EACH_ROUNDING(X)                                                                           \
    X(FIXED_EXACT, "none"), X(FIXED_FLOOR, "floor"), X(FIXED_CEIL, "ceil"), X(FIXED_ROUND, "round")
#define EACH_OUTCOME(X)                                                                            \
    X(BATTLE_VICTORY, "victory"), X(BATTLE_DEFEAT, "defeat"), X(BATTLE_DRAW, "draw")
