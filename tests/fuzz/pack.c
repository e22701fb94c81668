// Any tables are either refused with a reason, or give a pack that its source gives again and whose
// battles run without a fault.
#include "base/json_read.h"
#include "base/text.h"
#include "battle/import.h"
#include "battle/rows.h"
#include "tests/fuzz/fuzz.h"

enum {
    STAGES_MAX = 4,
    ADVANCES_MAX = 30,
    LINEUP_MAX = 4,
};

static void fight(const battle_pack *pack, const battle_setup *setup, battle_workspace *work) {
    failure why;
    size_t size = battle_size(pack, setup, &why);
    if (size == 0) {
        return;
    }

    void *memory = memory_new(1, size);
    battle *state = battle_start(memory, pack, setup, work);
    battle_progress status = battle_advance(state, NULL, 0, work, &why);
    for (int i = 0; status == BATTLE_DECIDING && i < ADVANCES_MAX; i++) {
        battle_decision decision;
        battle_command commands[BATTLE_UNITS_MAX];
        battle_get_decision(state, &decision);
        for (size_t j = 0; j < decision.count; j++) {
            commands[j] = battle_choose(state, (battle_commands){0}, decision.deciders[j].unit,
                                        BATTLE_BY_AI, work);
        }
        status = battle_advance(state, commands, decision.count, work, &why);
    }

    if (status == BATTLE_FAULT) {
        (void)fprintf(stderr, "%s\n", why.message);
    }
    FUZZ_REQUIRE(status != BATTLE_FAULT);
    free(memory);
}

// The units take turns to stand on both sides.
static void fight_stages(const battle_pack *pack) {
    static battle_workspace *work;
    row_list units = pack->tables[TABLE_UNITS];
    work = work != NULL ? work : memory_new(1, battle_workspace_size());

    for (size_t i = 0; units.count > 0 && i < battle_stage_count(pack) && i < STAGES_MAX; i++) {
        battle_build builds[LINEUP_MAX] = {0};
        for (size_t j = 0; j < LINEUP_MAX; j++) {
            builds[j].unit = units.at[(i * LINEUP_MAX + j) % units.count]->id;
        }

        const battle_stage *stage = battle_stage_at(pack, i);
        battle_seat seat = {.player = "p", .level = 1, .lineup = {builds, LINEUP_MAX}};
        battle_builds enemies = {builds, stage->versus ? LINEUP_MAX : 0};
        fight(pack, &(battle_setup){stage->id, {1}, &seat, 1, enemies}, work);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    failure why;
    cJSON *object = json_parse((slice){(const char *)data, size}, JSON_DEPTH_MAX, &why);
    if (object == NULL) {
        return 0;
    }

    table_set set = {0};
    table_problems problems = {0};
    tables_load_object(&set, object, "tables", &problems);
    battle_pack *pack = import_tables(&set, 1, (compiler_options){0}, &problems);
    FUZZ_REQUIRE((pack == NULL) == (problems.errors > 0));
    table_problems_free(&problems);
    tables_free(&set);
    cJSON_Delete(object);

    if (pack != NULL) {
        buffer report = {0};
        battle_pack *again = import_stored(compiler_pack_source(pack), &report);
        FUZZ_REQUIRE(again != NULL && text_equal(again->hash, pack->hash));
        fight_stages(again);
        compiler_pack_free(again);
    }
    compiler_pack_free(pack);
    return 0;
}
