// New tables must not take away what players own, or what a live battle may yet pay them.
#pragma once

#include "server/shell/game.h"

// Whether the pack removes none of that from the tables that were served last. It blocks, is safe
// on any thread, and appends what is wrong to `report`, one problem a line.
MUST_USE bool removals_check(const game_source *source, const battle_pack *pack, storage *store,
                             buffer *report);
