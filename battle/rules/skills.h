// Changes which skills a unit has, where they lie, and which of them it is about to use.
#pragma once

#include "battle/rules/effects.h"

// Gives a new unit its skills, and its deck as a shuffled draw pile. `build` may be NULL.
void skills_learn(engine *run, unit *who, const battle_build *build);

// The effect's `skill` as this unit would use it: its own if it has one, and otherwise with no
// level or resources. The offer's `row` is NULL if a formula finds none.
offer skills_offer_of_effect(engine *run, const effect_call *call, const unit *who);

// A skill that has been paid for goes from its pile, if it is in one, to the discard pile.
void skills_spend(engine *run, const context *cause, thing skill);

// The effects of these names.
effect_handler skills_grant;
effect_handler skills_revoke;
effect_handler skills_transform;
effect_handler skills_command;
effect_handler skills_draw;
effect_handler skills_put;
effect_handler skills_shuffle;
