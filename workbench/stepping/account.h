// Gathers a tape's notes into accounts of why things went as they did. They are JSON, with names
// for units, for any front end to show. The caller deletes each.
#pragma once

#include "workbench/stepping/tape.h"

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
