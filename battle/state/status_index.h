// What is derived from the list of statuses: where in it each kind is, and what they need watched.
#pragma once

#include "battle/state/engine.h"

// Adds what a status needs to `needs`; or works that out afresh.
void status_needs_add(engine *run, const status *held);
void status_needs_rebuild(engine *run);

// Must follow the adding of a status at this place.
void status_index_add(battle *state, size_t place);
void status_index_rebuild(battle *state);

// Clears away those that have ended.
void status_index_compact(battle *state);

// Whether the status's modifiers and restrictions apply to the unit.
bool status_reaches(const battle *state, const status *held, const unit *who);
