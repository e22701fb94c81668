// For designers' tools and tests: scripted dice, a tracer, and formulas asked of a live battle.
#pragma once

#include "battle/battle.h"

// Rolls that are used, in order, before the battle's own dice.
typedef struct battle_script {
    const int64_t *rolls;
    size_t count;

    size_t used;
    size_t unscripted;    // How many rolls came after the script ran out.
    size_t misfit;        // From 1, the first roll that its die cannot show; else 0.
    int64_t misfit_sides; // That die's.
} battle_script;

// Holds for every battle run in this workspace, until it is set to NULL.
void battle_use_script(battle_workspace *work, battle_script *script);

// Each kind's comment says what the note's `row`, `detail` and `value` are.
typedef enum battle_note_kind {
    BATTLE_NOTE_PHASE,    // Nothing, the scheduler's phase, nothing.
    BATTLE_NOTE_EFFECT,   // The effect, its kind, nothing.
    BATTLE_NOTE_SELECTOR, // The selector, its order, how many it found.
    BATTLE_NOTE_EVENT,    // Nothing, the event as triggers name it, its amount.
    BATTLE_NOTE_HIT,      // The pipeline, step or effect; what it did; the amount after that.
    BATTLE_NOTE_TRIGGER,  // The trigger; "fired" or why not; nothing. `target` is the holder.
    BATTLE_NOTE_ROLL,     // Nothing, nothing, the roll; `sides` is set.
    BATTLE_NOTE_MODIFIER, // The status, the modifier's kind, its value. See battle_explain_stat.
} battle_note_kind;

typedef struct battle_note {
    battle_note_kind kind;
    const char *row;
    const char *detail;
    int64_t value; // In ten-thousandths.
    int64_t sides;
    int source; // Units, or BATTLE_NO_UNIT.
    int target;
    int depth;     // Of triggers.
    int64_t hit;   // The number of the hit that it belongs to, or 0.
    size_t events; // How many events the advance had emitted.
} battle_note;

typedef void battle_tracer(void *user, const battle_note *note);

// Has `tracer` told of all that this workspace does, until it is set to NULL. Battles go the same.
void battle_use_tracer(battle_workspace *work, battle_tracer *tracer, void *user);

// Tells the tracer the stat's base (a note with no row), each live modifier, and the stat itself
// (no row, and the detail "total"). Returns false if there is no such unit or stat.
bool battle_explain_stat(battle *state, int id, const char *stat, battle_workspace *work);

typedef struct battle_formula battle_formula;

// Evaluates a formula with these units, or BATTLE_NO_UNIT, as `owner` (and `source`) and `target`.
// The result is in ten-thousandths: a condition is 0 or 1, a thing its unit's id, a group its size.
// The battle's dice are left alone.
int64_t battle_evaluate(const battle *state, const battle_formula *node, int owner, int target,
                        battle_workspace *work);

// Evaluates a profile formula, from a row of the pack, outside any battle.
int64_t battle_evaluate_profile(const battle_formula *node, int level, int players,
                                battle_amounts owned);

// Every command that is legal for a deciding unit, up to `count_max`; for a position or a
// direction, one example, and for picks, a few. Returns how many were written.
size_t battle_legal_commands(const battle *state, int unit, battle_command *commands,
                             size_t count_max, battle_workspace *work);
