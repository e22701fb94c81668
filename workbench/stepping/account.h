// Gathers a tape's notes into accounts of why things went as they did. They are JSON, with names
// for units, for any front end to show. The caller deletes each.
#pragma once

#include "workbench/stepping/tape.h"

// A unit's stat in the battle that the tape last visited: {stat, value, base, modifiers: [{status,
// kind, value}]}. NULL if there is no such unit or stat.
cJSON *account_of_stat(tape *self, int unit, const char *stat);

// A list of those for all of a unit's stats, which is empty if it is not in the battle.
cJSON *account_of_stats(tape *self, int unit);

// For a note of kind BATTLE_NOTE_HIT, which is one stage of a hit: {row, does, value, source,
// target, formulas: {column: formula}, rolls}.
cJSON *account_of_stage(const tape *self, const battle_note *note);

// For a note of kind BATTLE_NOTE_TRIGGER: {trigger, holder, when, on, fired, reason, formula,
// rolls}.
cJSON *account_of_trigger(const tape *self, const battle_note *note);

// Whether that trigger was passed over as none of its business, which is seldom worth telling.
bool account_is_elsewhere(const battle_note *note);

// For a note of kind BATTLE_NOTE_IDLE: {effect, kind, source, target, skill, reason, formula,
// rolls}. What does not apply is left out, here and below. A roll is {value, sides}.
cJSON *account_of_idle_effect(const tape *self, const battle_note *note);

// For a note of kind BATTLE_NOTE_THINKS: {unit, does, by, considered, odds, chosen}. Each entry of
// those lists is {rule, priority, subject, target, place, value, reason, formula, rolls}, where
// `value` is a weight or a pick's worth. The first of `chosen` has the roll of the draw.
cJSON *account_of_choice(const tape *self, const battle_note *thinks);

// The rolls of the battle's dice in a result, in order: [{value, sides, forced, event, before}].
// `event` is the number of the latest event, and `before` the row that was heard of next.
cJSON *account_of_rolls(const tape *self, size_t result);
