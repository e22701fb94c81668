// The packs in use: the current one, and older ones that running battles pin.
#pragma once

#include "server/core/parts.h"
#include "storage/operations/battles/battles.h"

// A reload has replaced `earlier`, which is good for this call, with different tables.
DECLARE_HOOK(void, tables_changed, struct core *core, const battle_pack *earlier);

// Good until the present input ends, or for as long as it is held.
const battle_pack *packs_current(const struct core *core);

// Takes over the pack and stores it.
void packs_set_current(struct core *core, battle_pack *pack);

// The same without storing it, or telling other nodes.
void packs_follow(struct core *core, battle_pack *pack);

// Returns the stored pack, held, compiling it if it is not in use. NULL if that fails.
const battle_pack *packs_recover(struct core *core, const storage_pack *stored);

void packs_hold(struct core *core, const battle_pack *pack);
void packs_release(struct core *core, const battle_pack *pack);

// For core.c.
void packs_open(struct core *core);
void packs_close(struct core *core);

// This node has stored the tables that it is about to serve.
DECLARE_HOOK(void, tables_stored, struct core *core);
