// For designers' tools and tests: scripted dice, a tracer, and reading and setting a battle's
// values.
#pragma once

#include "battle/battle.h"

// A roll that shows `value`. The script or the dice still make it, so later rolls are as they were.
typedef struct battle_forced_roll {
    size_t number; // From 1, among all rolls since the script began.
    int64_t value;
} battle_forced_roll;

// Rolls that are used, in order, before the battle's own dice.
typedef struct battle_script {
    const int64_t *rolls;
    size_t count;
    const battle_forced_roll *forced;
    size_t forced_count;

    size_t used;
    size_t unscripted; // How many rolls came after the script ran out.
    size_t misfit;     // From 1, the first roll that its die cannot show; else 0.
    int64_t misfit_value;
    int64_t misfit_sides;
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
    BATTLE_NOTE_IDLE, // An effect that did nothing, why, nothing. `subject` is any skill it names.

    // An action that no trigger began is about to be told of. The skill; nothing; a bit for each
    // view that will see it. The tracer may take a battle_copy, whose stats can be explained.
    BATTLE_NOTE_ACTION,

    // One choice of the AI's, in this order. `source` chooses, and `subject` and `target` are the
    // skill and its aim, or what may be picked. A pick's row is its `choose` effect.
    BATTLE_NOTE_THINKS,    // The AI or the effect; "chooses", "picks" or "would pick"; nothing.
    BATTLE_NOTE_REJECTED,  // The rule, if any; why it fell out; nothing.
    BATTLE_NOTE_CANDIDATE, // The rule; nothing; its weight, or a pick's worth.
    BATTLE_NOTE_ODDS,      // The rule; nothing; its weight in the draw, with its priority counted.
    BATTLE_NOTE_CHOSEN,    // The rule, if any; how it was arrived at; nothing.
} battle_note_kind;

typedef struct battle_note {
    battle_note_kind kind;
    const char *row;
    const char *detail; // Why a skill cannot be used is in a prompt's word for it, such as "cost".
    const char *subject;
    int64_t value; // In ten-thousandths.
    int64_t sides;
    int source; // Units, or BATTLE_NO_UNIT.
    int target;
    int place;     // Of a pick, among what is offered.
    bool aside;    // It was made outside an advance, as by battle_choose, and not with the battle's
                   // dice.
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

// Gives a living unit this much of a resource (its own, or its player's, side's or battle's), or
// this base for a stat, in ten-thousandths. Stats follow, but no trigger or effect answers, and the
// open decision stays open. The events are left in `work`. A value out of bounds changes nothing.
MUST_USE bool battle_set_value(battle *state, int id, const char *name, int64_t value,
                               battle_workspace *work, failure *why);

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
