// What a step dictates in place of the rules: its dice, and the values that it sets.

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "workbench/scenarios/parts.h"

static bool read_rolls(scenario_run *run, const cJSON *rolls, battle_script *script) {
    int64_t *values = arena_new(&run->pool, (size_t)cJSON_GetArraySize(rolls) + 1, sizeof *values);
    script->rolls = values;

    JSON_EACH (roll, rolls) {
        int64_t *value = &values[script->count++];
        if (!json_as_integer(roll, value) || *value < 0) {
            return scenario_fail(run, "\"rolls\" must be whole numbers, from 0");
        }
    }
    return true;
}

static bool read_forced(scenario_run *run, const cJSON *force, battle_script *script) {
    battle_forced_roll *forced =
        arena_new(&run->pool, (size_t)cJSON_GetArraySize(force) + 1, sizeof *forced);
    script->forced = forced;

    JSON_EACH (member, force) {
        battle_forced_roll *roll = &forced[script->forced_count++];
        char *end = NULL;
        roll->number = strtoul(member->string, &end, 10);
        if (isdigit((unsigned char)member->string[0]) == 0 || *end != '\0' || roll->number == 0 ||
            !json_as_integer(member, &roll->value) || roll->value < 0) {
            return scenario_fail(run, "\"force\" gives a roll's number, from 1, and what it shows, "
                                      "from 0, as in {\"2\": 9999}");
        }
    }
    return true;
}

bool scenario_read_script(scenario_run *run, const cJSON *step) {
    return read_rolls(run, json_member(step, "rolls"), &run->script) &&
           read_forced(run, json_member(step, "force"), &run->script);
}

static size_t rolls_made(const battle_script *script) {
    return script->used + script->unscripted;
}

void scenario_note_rolls(scenario_run *run, const battle_script *before, scenario_result *result) {
    const battle_script *script = &run->script;
    result->rolls = script->rolls + before->used;
    result->roll_count = script->used - before->used;
    if (script->forced_count == 0) {
        return;
    }

    battle_forced_roll *met = arena_new(&run->pool, script->forced_count, sizeof *met);
    result->forced = met;
    for (size_t i = 0; i < script->forced_count; i++) {
        battle_forced_roll roll = script->forced[i];
        if (roll.number > rolls_made(before) && roll.number <= rolls_made(script)) {
            roll.number -= rolls_made(before);
            met[result->forced_count++] = roll;
        }
    }
}

void scenario_check_script(scenario_run *run) {
    const battle_script *script = &run->script;
    if (script->misfit > 0) {
        scenario_fail(run, "roll %zu is %" PRId64 ", but its die shows 0 to %" PRId64,
                      script->misfit, script->misfit_value, script->misfit_sides - 1);
    }
    for (size_t i = 0; i < script->forced_count; i++) {
        if (script->forced[i].number > rolls_made(script)) {
            scenario_fail(run, "roll %zu is forced, but the step makes only %zu",
                          script->forced[i].number, rolls_made(script));
        }
    }

    bool seeded = scenario_member(run->source, "seed") != NULL;
    if (script->used < script->count || (script->unscripted > 0 && !seeded)) {
        char *expected = memory_format("%zu", script->count);
        char *actual = memory_format("%zu", script->used + script->unscripted);
        scenario_differs(run, expected, actual, "number of rolls (%s)",
                         script->unscripted > 0 ? "script the rest, or give a \"seed\""
                                                : "a scripted roll went unused");
        free(expected);
        free(actual);
    }
}

// A member of `set` is "UNIT.NAME": a number.
static bool set_one(scenario_run *run, const cJSON *setting, failure *why) {
    char *unit = arena_string(&run->pool, setting->string);
    char *name = strrchr(unit, '.');
    double size = setting->valuedouble < 0 ? -setting->valuedouble : setting->valuedouble;
    if (name == NULL || !cJSON_IsNumber(setting)) {
        return failure_set(why, "write it as \"UNIT.NAME\": NUMBER");
    }
    if (!(size * BATTLE_NUMBER_ONE <= (double)JSON_INTEGER_MAX)) {
        return failure_set(why, "the number is too large");
    }
    *name++ = '\0';

    int64_t value = (int64_t)(size * BATTLE_NUMBER_ONE + 0.5);
    int id = BATTLE_NO_UNIT;
    return scenario_find_named(run, unit, &id, why) &&
           battle_set_value(run->state, id, name, setting->valuedouble < 0 ? -value : value,
                            run->work, why);
}

bool scenario_set(scenario_run *run, const cJSON *settings) {
    JSON_EACH (setting, settings) {
        failure why;
        if (!set_one(run, setting, &why)) {
            return scenario_fail(run, "set %s: %s", setting->string, why.message);
        }
        scenario_report(run, (scenario_result){.setting = setting});
    }
    return true;
}
