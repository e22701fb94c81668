// Running a stored battle again from its journal, checking each step against its hash. Recovery,
// `turnstone replay` and `turnstone doctor` all go through this.
#pragma once

#include "battle/battle.h"
#include "storage/battles.h"

// Brings a battle in `memory` to the state after `first`: from its snapshot, or if it has none and
// is step 0, from the setup. Returns NULL on failure.
battle *journal_begin(void *memory, const battle_pack *pack, const battle_setup *setup,
                      const storage_step *first, battle_workspace *work, failure *why);

// Applies the next step, leaving its events in `work`. BATTLE_FAULT also means that the step is
// damaged or that the state after it differs from the stored one.
MUST_USE battle_status journal_apply(battle *state, const storage_step *step,
                                     battle_workspace *work, failure *why);

// Returns a live battle, to release with free(), from the steps that storage_battles_load_live
// gives; or NULL.
battle *journal_recover(const battle_pack *pack, const battle_setup *setup,
                        const storage_battle *record, battle_workspace *work, failure *why);
