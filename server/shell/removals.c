#include "server/shell/removals.h"

#include "base/text.h"
#include "battle/import.h"
#include "protocol/json/setup.h"
#include "storage/operations/holdings.h"

// What the served tables lack too was removed earlier, and must not stand in the way of every
// later change.
typedef struct comparison {
    const battle_pack *pack;
    battle_pack *served;
    buffer *report;
    bool fits;
} comparison;

// Many different builds can lack the same thing, which is worth one line.
static void note_misfit(comparison *check, const char *problem) {
    check->fits = false;
    if (strstr(buffer_text(check->report), problem) == NULL) {
        text_append_safe(check->report, problem);
        buffer_append_byte(check->report, '\n');
    }
}

static battle_pack *compile(slice source) {
    buffer ignored = {0};
    battle_pack *pack = source.data != NULL ? import_stored(source, &ignored) : NULL;
    buffer_free(&ignored);
    return pack;
}

static void check_item(comparison *check, const char *asset, const char *claim) {
    if (battle_pack_has_item(check->served, asset) && !battle_pack_has_item(check->pack, asset)) {
        failure why;
        failure_set(&why, "%s the item \"%s\", which is not in the tables", claim, asset);
        note_misfit(check, why.message);
    }
}

static void check_build(comparison *check, const char *json) {
    arena pool = {0};
    keeping_instance owned;
    failure why;
    if (setup_read_instance(slice_of(json), false, &pool, &owned, &why) &&
        battle_check_build(check->served, &owned.build, &why) &&
        !battle_check_build(check->pack, &owned.build, &why)) {
        failure_set(&why, "players own the unit \"%s\", which no longer fits the tables: %s",
                    owned.build.unit, why.message);
        note_misfit(check, why.message);
    }
    arena_free(&pool);
}

static void check_prize(comparison *check, const char *asset) {
    check_item(check, asset, "a live battle may still pay");
    if (!battle_pack_has_item(check->served, asset) &&
        battle_pack_gives_instance(check->served, asset) &&
        !battle_pack_has_unit(check->pack, asset)) {
        failure why;
        failure_set(&why,
                    "a live battle may still give the unit \"%s\", which is not in the tables",
                    asset);
        note_misfit(check, why.message);
    }
}

static void check_live_stages(comparison *check, const storage_pack_in_play *live) {
    battle_pack *pack = compile(live->source);
    for (size_t i = 0; pack != NULL && i < live->stage_count; i++) {
        const char *asset = NULL;
        for (size_t j = 0; (asset = battle_stage_prize(pack, live->stages[i], j)) != NULL; j++) {
            check_prize(check, asset);
        }
    }
    compiler_pack_free(pack);
}

static void on_holdings(void *context, const void *result) {
    comparison *check = context;
    const storage_holdings *holdings = result;
    check->served = compile(holdings->served_source);
    if (check->served == NULL) {
        return;
    }

    for (size_t i = 0; i < holdings->asset_count; i++) {
        check_item(check, holdings->assets[i], "players own");
    }
    for (size_t i = 0; i < holdings->build_count; i++) {
        check_build(check, holdings->builds[i]);
    }
    for (size_t i = 0; i < holdings->pack_count; i++) {
        check_live_stages(check, &holdings->packs[i]);
    }
    compiler_pack_free(check->served);
}

bool removals_check(const game_source *source, const battle_pack *pack, storage *store,
                    buffer *report) {
    if (source->allow_removals) {
        return true;
    }

    comparison check = {.pack = pack, .report = report, .fits = true};
    storage_batch *batch = storage_batch_new();
    storage_holdings_load(batch, battle_pack_hash(pack), (storage_callback){on_holdings, &check});

    failure why;
    if (!storage_run_through(store, batch, &why)) {
        failure_set(&why, "cannot read what players own: %s", why.message);
        note_misfit(&check, why.message);
    }
    return check.fits;
}
