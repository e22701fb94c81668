// Running a stored battle again from its journal, checking each step against its hash. Recovery,
// `turnstone replay` and `turnstone doctor` all go through this.
#pragma once

#include "base/memory.h"
#include "battle/battle.h"
#include "storage/operations/battles/battles.h"

// Applies the next step, leaving its events in `work`. BATTLE_FAULT also means that the step is
// damaged.
MUST_USE battle_progress journal_advance(battle *state, const storage_step *step,
                                         battle_workspace *work, failure *why);

// Whether the state after a step is the stored one.
MUST_USE bool journal_matches(const battle *state, const storage_step *step, failure *why);

// Reads a live battle's setup into `pool`, and checks that recovery could read its terms and seats.
// `fighting` gets a bit for each seat whose player is a person and has not left. In terms.c.
MUST_USE bool journal_read_setup(const storage_battle *record, arena *pool, battle_setup *setup,
                                 uint32_t *fighting, failure *why);

// Returns a live battle, to release with free(), from the steps that storage_battles_load_live
// gives; or NULL. If it began under other rules and its steps no longer give their hashes, it is
// the battle that their commands give now.
battle *journal_recover(const battle_pack *pack, const battle_setup *setup,
                        const storage_battle *record, battle_workspace *work, failure *why);
