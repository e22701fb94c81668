// The tables' formulas about a player, outside battle: conditions, `spends` and `sets`.
#pragma once

#include "battle/formula/variables.h"
#include "battle/keeping.h"

// Whose variables a formula reads, as the changes so far leave them, and what is at hand.
typedef struct keeping_scene {
    variable_reader reader;
    keeping_changes *changes;
    const char *stage; // These three are ids, or NULL.
    const char *exchange;
    const char *unit;
} keeping_scene;

keeping_scene scene_of(keeping_changes *changes, const char *stage, const char *exchange,
                       const char *unit);

// What a profile formula knows of the player. It points to the scene.
profile scene_profile(const keeping_scene *scene);

// The stage, exchange or unit at hand, as the variable's scope asks; or NULL.
const char *scene_holder(const keeping_scene *scene, const variable_row *row);

// Refuses with the reason "condition", and lists the `needs` that can be told from the formula.
// `what` completes "The condition for ...". An empty condition holds.
MUST_USE bool scene_require(const keeping_scene *scene, const profile *known,
                            const formula *condition, const char *field, const char *what);

// Takes what a `spends` asks; or refuses with the reason "variable", and lists the `needs`.
MUST_USE bool scene_spend(const keeping_scene *scene, const profile *known, row_map spends);

// Works out all of a `sets`, and then writes each.
void scene_set(const keeping_scene *scene, const profile *known, row_map sets);

// variables.c

// The sum of a variable over all stages or exchanges.
int64_t keeping_total(keeping_changes *changes, const variable_row *row);
