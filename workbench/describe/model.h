// A hero at the start of a battle in which nothing else is going on, for the engine to work out
// its numbers.
#pragma once

#include "battle/battle.h"
#include "workbench/describe/book.h"

// Set the first four members, and zero the rest.
typedef struct model {
    const battle_pack *pack; // Compiled with DESCRIBE_ROWS.
    book *tables;
    const book_row *unit;
    int skill_level;
    const battle *state;
    battle_workspace *work;
    arena pool;
} model;

// Lays out the battle. Free the model whether or not this succeeds.
MUST_USE bool model_pose(model *hero, int level, failure *why);
void model_free(model *hero);

// The hero's level in one of its own skills.
int model_skill_level(const model *hero, const book_row *skill);
