// Changes resources, and takes the price of a skill.
#pragma once

#include "battle/state/engine.h"

// Gives a new holder the `initial` value of each of the designers' resources.
void resource_initialize(engine *run, resource_scope scope, thing holder);

// The nearest to this value that the holder can have.
fixed resource_bound(engine *run, const resource_row *row, thing holder, fixed value);

// Adds to it within its bounds, with all that follows from that. Returns the change.
fixed resource_change(engine *run, const context *at, const resource_row *row, thing holder,
                      fixed amount);

// Takes the skill's item and cost, gives its gain, and starts its cooldown.
void cost_pay(engine *run, const offer *use, const context *cause);
// Counts down the unit's cooldowns, but for those that began in this turn.
void cost_end_turn(engine *run, unit *who);
