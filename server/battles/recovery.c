// Bringing live battles back at the start, each at the last step that was committed.
#include <stdlib.h>

#include "base/log.h"
#include "base/text.h"
#include "server/battles/host.h"
#include "server/battles/journal.h"
#include "server/battles/presence.h"
#include "server/core/nodes.h"
#include "server/core/packs.h"
#include "server/players/wallet.h"

static bool restore(struct core *core, struct battle_host *host, const storage_battle *record,
                    failure *why) {
    if (!terms_recover(core, host, record, why)) {
        return false;
    }

    const char *quarantined = core->settings.quarantined;
    if (quarantined != NULL && strstr(quarantined, host->id) != NULL) {
        return failure_set(why, "it is quarantined, since the process died while running it");
    }
    if (host->pack == NULL) {
        return failure_set(why, "its tables %s are missing or do not compile", record->content);
    }

    host->stage = battle_stage_find(host->pack, host->setup.stage);
    host_enter(core, host);
    battle *recovered =
        journal_recover(host->pack, &host->setup, record, battles_state(core)->work, why);
    if (recovered != NULL) {
        steps_rest(host, recovered);
        free(recovered);
    }
    host_exit(core);
    if (host->state == NULL && record->rules != BATTLE_RULES_VERSION) {
        return failure_set(why, "the rules changed since it was last saved, and %s", why->message);
    }
    return host->state != NULL;
}

static void recover_battle(struct core *core, const storage_battle *record,
                           const battle_pack *pack) {
    struct battle_host *host = host_new(record->id);
    host->step = record->last_step > 0 ? record->last_step : 0;
    host->pack = pack;
    if (pack != NULL) {
        packs_hold(core, pack);
    }
    host_list(core, host);

    failure why = {0};
    if (!restore(core, host, record, &why)) {
        host->fault = memory_format("it cannot be recovered: %s", why.message);
    }
}

static void load(struct core *core, const storage_live_battles *live) {
    arena pool = {0};
    const battle_pack **packs = arena_new(&pool, live->pack_count, sizeof(const battle_pack *));
    for (size_t i = 0; i < live->pack_count; i++) {
        packs[i] = packs_recover(core, &live->packs[i]);
    }

    for (size_t i = 0; i < live->battle_count; i++) {
        size_t pinned = 0;
        while (pinned < live->pack_count &&
               !text_equal(live->packs[pinned].hash, live->battles[i].content)) {
            pinned++;
        }
        recover_battle(core, &live->battles[i], pinned < live->pack_count ? packs[pinned] : NULL);
    }

    for (size_t i = 0; i < live->pack_count; i++) {
        if (packs[i] != NULL) {
            packs_release(core, packs[i]);
        }
    }
    arena_free(&pool);
}

static void on_loaded(void *core, const void *live) {
    load(core, live);
}

void recovery_begin(struct core *core) {
    if (!nodes_share_world(core)) {
        storage_battles_load_live(core_batch(core), (storage_callback){on_loaded, core});
    }
}

static void resume(struct core *core, struct battle_host *host) {
    for (size_t i = 0; i < host->setup.seat_count; i++) {
        if (host_is_unsettled(host, i)) {
            wallet_reserve(host_account(host, i), host_own_bag(host, i));
        }
    }

    presence_begin(core, host);
    if (host->fault != NULL) {
        battles_abort(core, host, host->fault);
    } else {
        turns_start_clock(core, host, 0);
        turns_schedule(core, host);
    }
}

void battles_adopt(struct core *core, const storage_live_battles *live) {
    load(core, live);
    for (size_t i = 0; i < live->battle_count; i++) {
        resume(core, battles_find(core, live->battles[i].id));
    }
}

// Leaves each battle as a restart would, but with the commands that it has taken.
void recovery_await_everyone(struct core *core) {
    for (struct battle_host *host = battles_next(core, NULL); host != NULL;
         host = battles_next(core, host)) {
        for (size_t i = 0; i < host->setup.seat_count; i++) {
            host->seats[i].awaited = host->seats[i].player != NULL;
        }
        presence_begin(core, host);
        turns_start_clock(core, host, 0);
        turns_schedule(core, host);
    }
}

void recovery_finish(struct core *core) {
    struct battle_host *next = NULL;
    for (struct battle_host *host = battles_next(core, NULL); host != NULL; host = next) {
        next = battles_next(core, host);
        resume(core, host);
    }

    if (battles_count(core) > 0) {
        log_info("recovered %zu live battles", battles_count(core));
    }
}
