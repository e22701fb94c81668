// The effect `choose`, which stops resolution to ask for a skill to use, or for picks from a group.
#pragma once

#include "battle/rules/effects.h"

// Each of these stops the battle, or has the AI answer at once. `who` may be NULL.
void choice_ask_skill(engine *run, const effect_call *call, const unit *who);
void choice_ask_picks(engine *run, const effect_call *call);

// Takes up the parked stack, with the legal commands that answer what was `asked`.
void choice_resume(engine *run, const effect_row *asked, battle_commands given);
