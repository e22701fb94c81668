// Changes resources, and takes the price of a skill.
#pragma once

#include "battle/state/engine.h"

void resource_initialize(engine *run, resource_scope scope, thing holder);

// Adds to it within its bounds, with all that follows from that. Returns the change.
fixed resource_change(engine *run, const context *at, const resource_row *row, thing holder,
                      fixed amount);

void cost_pay(engine *run, const offer *use, const context *cause);
void cost_end_turn(engine *run, unit *who);
