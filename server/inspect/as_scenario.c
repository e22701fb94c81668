#include "server/inspect/as_scenario.h"

#include "base/json_write.h"
#include "protocol/json/battle_json.h"
#include "protocol/json/setup.h"
#include "server/inspect/rerun.h"

// A scenario has other words for two of a setup's lists.
static void write_setup(buffer *out, const battle_setup *setup) {
    json_string(out, "stage", setup->stage);
    setup_write_seed(out, setup->seed);
    setup_write_seats(out, "players", setup);
    if (setup->enemies.count > 0) {
        setup_write_builds(out, "monsters", setup->enemies);
    }
}

// The first step that has commands is the opening, which a scenario plays unasked.
static bool write_steps(buffer *out, const storage_battle *stored, const battle_pack *pack,
                        failure *why) {
    json_array(out, "steps");
    json_raw(out, NULL, slice_of("{}"));
    bool opened_in_step_0 = stored->step_count > 0 && stored->steps[0].commands.data != NULL;
    for (size_t i = opened_in_step_0 ? 1 : 2; i < stored->step_count; i++) {
        battle_command commands[BATTLE_COMMANDS_MAX];
        size_t count = 0;
        if (!battle_commands_load(stored->steps[i].commands, commands, BATTLE_COMMANDS_MAX,
                                  &count)) {
            return failure_set(why, "the commands of step %zu are damaged", i);
        }

        json_object(out, NULL);
        json_array(out, "do");
        for (size_t j = 0; j < count; j++) {
            battle_json_write_command(out, NULL, pack, &commands[j]);
        }
        json_array_end(out);
        json_object_end(out);
    }
    json_array_end(out);
    return true;
}

// A scenario takes a unit's `id` for its name, and two players' instances can share one.
static void drop_instance_ids(const cJSON *scenario) {
    JSON_EACH (seat, json_member(scenario, "players")) {
        JSON_EACH (unit, json_member(seat, "units")) {
            cJSON_DeleteItemFromObjectCaseSensitive((cJSON *)unit, "id");
        }
    }
    JSON_EACH (unit, json_member(scenario, "monsters")) {
        cJSON_DeleteItemFromObjectCaseSensitive((cJSON *)unit, "id");
    }
}

cJSON *recording_as_scenario(const recording *record, bool with_tables, failure *why) {
    rerun again = {0};
    buffer json = {0};
    bool good = rerun_begin(&again, record, why);
    if (good) {
        json_object(&json, NULL);
        write_setup(&json, &again.setup);
        if (with_tables) {
            json_boolean(&json, "content", false);
            json_raw(&json, "tables", record->tables);
        }
        good = write_steps(&json, &record->battle, again.pack, why);
        json_object_end(&json);
    }

    cJSON *parsed = good ? json_parse(buffer_slice(&json), JSON_DEPTH_MAX, why) : NULL;
    drop_instance_ids(parsed);
    buffer_free(&json);
    rerun_free(&again);
    return parsed;
}
