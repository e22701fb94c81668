// Units moving over the ground. On a grid a move goes square by square, and each step is a trigger
// event of its own, so that terrain and enemies can answer it and stop the rest.
#pragma once

#include "battle/rules/effects.h"

// Begins a `move` effect on a living unit.
void movement_start(engine *run, effect_call *call, const unit *who, point goal);

// Takes the top frame on by one square.
void movement_step(engine *run, frame *top);

// Carries out the trigger event of a move. Returns whether the unit went anywhere.
bool movement_apply(engine *run, frame *top, unit *who);
