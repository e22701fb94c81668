#include "server/core/packs.h"

#include <stdlib.h>
#include <utlist.h>

#include "base/log.h"
#include "base/text.h"
#include "battle/import.h"
#include "server/core/outbox.h"

typedef struct held_pack {
    struct held_pack *next;
    battle_pack *pack;
    int holds;
} held_pack;

struct packs {
    held_pack *held;
    const battle_pack *current;
};

static held_pack *find(const struct core *core, const char *hash) {
    held_pack *entry = core->packs->held;
    while (entry != NULL && !text_equal(battle_pack_hash(entry->pack), hash)) {
        entry = entry->next;
    }
    return entry;
}

static held_pack *entry_of(const struct core *core, const battle_pack *pack) {
    held_pack *entry = core->packs->held;
    while (entry->pack != pack) {
        entry = entry->next;
    }
    return entry;
}

static const battle_pack *adopt(struct core *core, battle_pack *pack) {
    held_pack *entry = memory_new(1, sizeof *entry);
    entry->pack = pack;
    entry->holds = 1;
    LL_PREPEND(core->packs->held, entry);
    return pack;
}

const battle_pack *packs_current(const struct core *core) {
    return core->packs->current;
}

void packs_set_current(struct core *core, battle_pack *pack) {
    storage_pack_save(core_batch(core),
                      &(storage_pack){battle_pack_hash(pack), compiler_pack_source(pack)});
    PARTS_TELL(tables_stored, core);
    packs_follow(core, pack);
}

void packs_follow(struct core *core, battle_pack *pack) {
    const battle_pack *earlier = core->packs->current;
    core->packs->current = adopt(core, pack);
    if (earlier == NULL) {
        return;
    }

    if (core->ready && !core->stopping &&
        !text_equal(battle_pack_hash(earlier), battle_pack_hash(pack))) {
        PARTS_TELL(tables_changed, core, earlier);
    }
    packs_release(core, earlier);
}

const battle_pack *packs_recover(struct core *core, const storage_pack *stored) {
    held_pack *entry = find(core, stored->hash);
    if (entry != NULL) {
        entry->holds++;
        return entry->pack;
    }

    buffer report = {0};
    battle_pack *pack = import_stored(stored->source, &report);
    if (pack == NULL) {
        log_error("the stored tables %s do not compile: %s", stored->hash, buffer_text(&report));
    }
    buffer_free(&report);
    return pack != NULL ? adopt(core, pack) : NULL;
}

void packs_hold(struct core *core, const battle_pack *pack) {
    entry_of(core, pack)->holds++;
}

static void discard(struct core *core, held_pack *entry) {
    LL_DELETE(core->packs->held, entry);
    compiler_pack_free(entry->pack);
    free(entry);
}

void packs_release(struct core *core, const battle_pack *pack) {
    held_pack *entry = entry_of(core, pack);
    if (--entry->holds == 0) {
        discard(core, entry);
        compact_forget_addresses(outbox_encoder(core));
    }
}

void packs_open(struct core *core) {
    core->packs = memory_new(1, sizeof *core->packs);
}

void packs_close(struct core *core) {
    while (core->packs->held != NULL) {
        discard(core, core->packs->held);
    }
    free(core->packs);
}
