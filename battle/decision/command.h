// Where a unit's intent comes from: its player's command, or the AI.
#pragma once

#include "battle/state/engine.h"

battle_verdict command_judge(engine *run, const battle_command *command, intent *plan,
                             failure *why);

// Whether a queued command could be carried out now.
bool command_is_ready(engine *run, const intent *plan);

// Chooses as the tables' AI would. An intent with no skill passes.
intent ai_choose(engine *run, const unit *who, const effect_row *asked, battle_by by);
