// Lasting variables: whole numbers that a player keeps between battles, as plain data. The rules
// for them are in keeping.h.
//
// Each value has a key: the variable's id, such as "stamina"; or if there is one for each stage,
// exchange or unit, that id, a colon and the id of its *holder*, such as "stars:forest".
#pragma once

#include "battle/pack.h"

enum {
    VARIABLE_KEY_SIZE = 2 * BATTLE_ID_SIZE + 20, // With its NUL. An owned unit's id may be longer.
    VARIABLE_NEEDS_MAX = 8,
    VARIABLE_MARKS_MAX = 4,
    VARIABLE_SETUP_MAX = 512, // Of one seat or unit of a setup.
};

#define VARIABLE_VALUE_MAX INT64_C(99999999999999)
#define VARIABLE_TOTAL "*" // In place of a holder: the sum over all of them.

// A value as it was last written. What time has done to it since is worked out by whoever reads it.
typedef struct variable_value {
    const char *key;
    int64_t value;
    int64_t since_unix_ms; // Refills and resets up to this time have been counted.

    // What that time was on each occasion that the clock went back, latest first; and then 0.
    int64_t marks_unix_ms[VARIABLE_MARKS_MAX];
} variable_value;

typedef struct variable_values {
    const variable_value *entries; // In the order of their keys.
    size_t count;
} variable_values;

// One thing that a player lacks for a condition or a cost. The texts are a pack's.
typedef struct variable_need {
    const char *kind;   // "level", "asset" or "variable".
    const char *id;     // NULL for a level.
    const char *holder; // If the formula names one.
    const char *must;   // How `has` must compare with `value`, such as ">=".
    int64_t value;      // These two are in ten-thousandths.
    int64_t has;
} variable_need;

typedef struct variable_needs {
    variable_need entries[VARIABLE_NEEDS_MAX];
    size_t count;
} variable_needs;
