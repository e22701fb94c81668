// Spells out a scenario's short ways of writing its sides, for the reader of setups. What is wrong
// in them is left as it is, for that reader to refuse.

#include "protocol/json/setup.h"
#include "base/text.h"
#include "workbench/scenarios/parts.h"

static const char stage_in_place[] = "scenario";

static const member_rule player_rules[] = {
    {"bag", MEMBER_MAP, .optional = true, .maximum = JSON_INTEGER_MAX,
     MEMBER_EACH(MEMBER_INTEGER, .minimum = 1, .maximum = JSON_INTEGER_MAX)},
    {0},
};

// The members of a scenario's unit that stand for a member of its build in every case.
static const char *const build_keys[][2] = {
    {"unit", "unit"},           {"id", "name"},
    {"level", "level"},         {"hp", "hp"},
    {"gear", "gear"},           {"variables", "variables"},
    {"skill_levels", "skills"}, {0},
};

static void add_copy(cJSON *object, const char *key, const cJSON *value) {
    cJSON_AddItemToObject(object, key, cJSON_Duplicate(value, true));
}

// The object's member, which `make` adds if it is absent.
static cJSON *part_of(cJSON *object, const char *key, cJSON *make(cJSON *, const char *)) {
    cJSON *part = cJSON_GetObjectItemCaseSensitive(object, key);
    return part != NULL ? part : make(object, key);
}

// Without `unit`, the other members are the columns of a new row. With it, numbers are stats.
static bool add_build(cJSON *builds, const cJSON *unit, cJSON *unit_rows, failure *why) {
    const char *id = cJSON_IsString(unit) ? unit->valuestring : json_string_or(unit, "id", NULL);
    bool names_row = json_member(unit, "unit") != NULL;
    if (!names_row && id == NULL) {
        return failure_set(why, "a unit is a row's id, or an object with \"id\" or \"unit\"");
    }

    cJSON *build = cJSON_CreateObject();
    cJSON_AddItemToArray(builds, build);
    if (!names_row) {
        cJSON_AddStringToObject(build, "unit", id);
    }

    cJSON *row = NULL;
    if (!names_row && cJSON_IsObject(unit)) {
        row = cJSON_CreateObject();
        cJSON_AddStringToObject(row, "id", id);
        cJSON_AddItemToArray(unit_rows, row);
    }

    for (const cJSON *member = unit->child; member != NULL; member = member->next) {
        const char *key = member->string;
        if (text_equal(key, "note") || (cJSON_IsNull(member) && row == NULL)) {
            continue;
        }
        bool of_build = text_look_up(build_keys, key, NULL) != NULL;
        if (!of_build && row != NULL) {
            add_copy(row, key, member);
        } else if (!of_build && cJSON_IsNumber(member)) {
            add_copy(part_of(build, "stats", cJSON_AddObjectToObject), key, member);
        } else {
            key = text_look_up(build_keys, key, key);
            if (json_member(build, key) != NULL) {
                return failure_set(why, "a unit gives its \"%s\" in two ways", key);
            }
            add_copy(build, key, member);
        }
    }
    return true;
}

static bool add_builds(cJSON *object, const char *key, const cJSON *units, cJSON *unit_rows,
                       failure *why) {
    if (!cJSON_IsArray(units)) {
        add_copy(object, key, units);
        return true;
    }

    cJSON *builds = cJSON_AddArrayToObject(object, key);
    for (const cJSON *unit = units->child; unit != NULL; unit = unit->next) {
        if (!add_build(builds, unit, unit_rows, why)) {
            return false;
        }
    }
    return true;
}

static bool add_player(cJSON *seats, const cJSON *player, cJSON *unit_rows, failure *why) {
    cJSON *seat = cJSON_Duplicate(player, true);
    cJSON_AddItemToArray(seats, seat);
    if (!cJSON_IsObject(seat)) {
        return failure_set(why, "a player must be an object");
    }
    if (!members_check(player_rules, player, NULL, why)) {
        return false;
    }

    cJSON_DeleteItemFromObjectCaseSensitive(seat, "bag");
    const cJSON *bag = json_member(player, "bag");
    if (bag != NULL && cJSON_HasObjectItem(player, "items")) {
        return failure_set(why, "a player has \"bag\" or \"items\", not both");
    }
    JSON_EACH (count, bag) {
        cJSON *entry = cJSON_CreateObject();
        cJSON_AddStringToObject(entry, "item", count->string);
        add_copy(entry, "count", count);
        cJSON_AddItemToArray(part_of(seat, "items", cJSON_AddArrayToObject), entry);
    }

    cJSON_DeleteItemFromObjectCaseSensitive(seat, "units");
    return add_builds(seat, "units", json_member(player, "units"), unit_rows, why);
}

// `allies` and `enemies` are each a player of that name.
static bool add_side(cJSON *seats, const scenario *source, int side, cJSON *unit_rows,
                     failure *why) {
    const char *key = side == 0 ? "allies" : "enemies";
    const cJSON *units = scenario_member(source, key);
    if (cJSON_GetArraySize(units) == 0) {
        return true;
    }

    cJSON *seat = cJSON_CreateObject();
    cJSON_AddItemToArray(seats, seat);
    cJSON_AddStringToObject(seat, "id", key);
    cJSON_AddNumberToObject(seat, "side", side);
    return add_builds(seat, "units", units, unit_rows, why);
}

static bool spell_out(cJSON *sides, const scenario *source, cJSON *unit_rows, failure *why) {
    cJSON *seats = cJSON_AddArrayToObject(sides, "seats");
    bool good = add_side(seats, source, 0, unit_rows, why);
    JSON_EACH (player, scenario_member(source, "players")) {
        good = good && add_player(seats, player, unit_rows, why);
    }
    return good && add_side(seats, source, 1, unit_rows, why) &&
           add_builds(sides, "enemies", scenario_member(source, "monsters"), unit_rows, why);
}

static const char *read_stage(const cJSON *stage, cJSON *rows) {
    if (cJSON_IsString(stage)) {
        return stage->valuestring;
    }

    cJSON *row = stage != NULL ? cJSON_Duplicate(stage, true) : cJSON_CreateObject();
    if (json_member(row, "id") == NULL) {
        cJSON_AddStringToObject(row, "id", stage_in_place);
    }
    cJSON_AddItemToArray(cJSON_AddArrayToObject(rows, "stages"), row);
    return json_string_or(stage, "id", stage_in_place);
}

bool scenario_read_setup(scenario_run *run, cJSON *rows) {
    const cJSON *seed = scenario_member(run->source, "seed");
    cJSON *unit_rows = cJSON_AddArrayToObject(rows, "units");
    run->setup.stage = read_stage(scenario_member(run->source, "stage"), rows);

    failure why;
    cJSON *sides = cJSON_CreateObject();
    bool good = (seed == NULL || setup_read_seed(seed, run->setup.seed, &why)) &&
                spell_out(sides, run->source, unit_rows, &why) &&
                members_check_strictly(setup_sides_rules, sides, &why) &&
                setup_read_sides(sides, (battle_seat){.level = 1}, &run->pool, &run->setup, &why);
    cJSON_Delete(sides);
    return good || scenario_fail(run, "%s", why.message);
}
