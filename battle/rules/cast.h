// Skills in progress.
#pragma once

#include "battle/state/engine.h"

void cast_start(engine *run, const context *cause, const offer *use, const intent *plan, bool pay);
void cast_resume(engine *run, unit *who);
void cast_step(engine *run, frame *top);
void cast_interrupt(engine *run, const context *cause, unit *who);

// Interrupts what the unit is busy with if its restrictions forbid it.
void cast_enforce(engine *run, unit *who);
