// Skills in progress.
#pragma once

#include "battle/state/engine.h"

// Tells of the action, pays for it if `pay`, and pushes the frame that carries it out. The caller
// has checked that it is legal. `cause` is NULL for a unit's own turn.
void cast_start(engine *run, const context *cause, const offer *use, const intent *plan, bool pay);
// Takes up the skill that a unit is busy with, whose wait is over.
void cast_resume(engine *run, unit *who);
// Takes the top frame on, until it has pushed more, must wait or is over.
void cast_step(engine *run, frame *top);
// Ends the skill that a unit is busy with, if any, and runs its `on_interrupt`.
void cast_interrupt(engine *run, const context *cause, unit *who);

// Interrupts what the unit is busy with if its restrictions forbid it.
void cast_enforce(engine *run, unit *who);
