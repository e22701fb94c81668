// How formulas read lasting variables.
#pragma once

#include "battle/formula/evaluate.h"

// Where a profile formula's variables come from. Whoever has them puts this first in a struct.
struct variable_reader {
    // `holder` is NULL for the stage, exchange or unit at hand.
    int64_t (*read)(const variable_reader *self, const variable_row *row, const char *holder);
};

// Those that a setup has fixed. What it does not list is at its starting value.
typedef struct setup_variables {
    variable_reader reader;
    const char *stage;
    const battle_seat *seat;   // Or NULL.
    const battle_build *build; // Likewise.
} setup_variables;

// With BATTLE_NO_SEAT they are the first side's first player's, as for a monster or a wave.
setup_variables variables_of_setup(const battle *state, int seat_index, const battle_build *build);

// What the setup says of a unit; NULL for one of a wave, or a summon.
const battle_build *variables_find_build(const battle *state, const unit *who);

// The variable that a key is of, or NULL. `holder` gets what follows the colon, or NULL.
const variable_row *variables_find(const battle_pack *pack, const char *key, const char **holder);

// Whether the keys of a setup's unit, or else those of its seat, are ones that formulas could read.
MUST_USE bool variables_check(const battle_pack *pack, battle_amounts values, bool of_unit,
                              failure *why);

// For OP_KEPT; and for OP_WON, OP_FLED and OP_GAINED.
evaluator variables_read;
evaluator variables_read_ending;
