// Units coming, going and changing places.
#pragma once

#include "battle/state/engine.h"

typedef struct arrival {
    const unit_row *row;
    const battle_build *build; // Or NULL.
    int side;
    int seat;
    int level;
    bool commanded;
    bool summoned;
    const unit *summoner;
    const point *position; // Or NULL for its slot's.
} arrival;

// The level that a formula's result stands for: whole, and at least 1.
int unit_level_of(engine *run, fixed level);

// Makes a unit that nobody has been told of yet. Returns NULL if there is no room.
unit *unit_create(engine *run, const context *cause, const arrival *coming);

// Works out the stats and resources of those units. To admit them is also to give each these
// values, in place of what it would start with, and to tell of them.
void unit_prepare(engine *run);
void unit_admit(engine *run, const context *cause, row_map values);

// As a battle is laid out: gives the players' units this HP. One that gets none starts fallen.
void unit_wound(engine *run, const formula *starting_hp);

// Takes a unit out of the battle with its statuses, whose `on_end` does not run.
void unit_leave(engine *run, const context *cause, unit *who, unit_presence presence);
// The same, for triggers to hear of.
void unit_dismiss(engine *run, const context *cause, unit *who);
// A player's unit takes its whole seat with it.
void unit_flee(engine *run, const context *cause, unit *who);
// These two return whether it came to pass.
bool unit_die(engine *run, const context *cause, unit *who);
bool unit_revive(engine *run, const context *cause, unit *who, fixed hp);
void unit_clear_summons(engine *run);

// Takes away its coming turns and commands.
void unit_stand_down(unit *who);

// Has all that depends on who stands where worked out again.
void unit_disturb(engine *run);

// Raises a trigger event that has happened to a unit, of its own accord.
void unit_notice(engine *run, const context *cause, const unit *who, trigger_event_kind kind);

// An empty slot; else one of the fallen; else BENCH.
int formation_free_slot(const battle *state, int side);
// Puts a unit in a slot, benching whoever holds it.
void formation_place(engine *run, const context *cause, unit *who, int slot);
void formation_swap(engine *run, const context *cause, unit *one, unit *other);
void formation_shift(engine *run, const context *cause, unit *who, int slots);

// Brings on one reserve, if there is a slot for one.
bool formation_fill_from_bench(engine *run);

// Dismisses the target of `cause`, for the player of its owner to keep. Returns false, and does
// nothing, unless that is a hero or pet in its own form which no player has and nobody summoned.
bool unit_capture(engine *run, const context *cause, unit *who);
