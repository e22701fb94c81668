// Tells a tracer why an effect did nothing. The reason is worked out from what the effect left
// behind, so handlers need not give one. Nothing here counts as work or changes the battle.
#pragma once

#include "battle/rules/effects.h"

static inline void reasons_note(engine *run, const context *at, const effect_row *row,
                                const char *reason) {
    ENGINE_NOTE(run, at, .kind = BATTLE_NOTE_IDLE, .row = row->head.id, .detail = reason);
}

// Why a list of effects has stopped short.
static inline const char *reasons_stop(const engine *run) {
    return run->chain.cut ? "a limit has cut the chain" : "its owner is dead";
}

// The rest are to be called only while there is a tracer.

// Calls the handler, and says why if that neither counted a success nor began anything.
void reasons_run_handler(engine *run, effect_call *call);

// Says why a trigger event that is over came to nothing, if it did and an effect raised it.
void reasons_note_event(engine *run, const frame *top);

// Gives a reason for the effect, if any is under way, whose tally this is.
void reasons_note_for(engine *run, const context *at, int16_t tally, const char *reason);
