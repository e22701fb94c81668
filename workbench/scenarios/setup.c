// Turns a scenario's stage, seed and line-ups into a battle's setup.

#include <limits.h>

#include "protocol/json/battle_json.h"
#include "workbench/scenarios/parts.h"

static const char stage_in_place[] = "scenario";

// A unit's other members are columns of its row, or with `unit`, its own stats.
static const scenario_rule build_rules[] = {
    {"id", cJSON_String},           {"unit", cJSON_String},
    {"level", cJSON_Number},        {"hp", cJSON_Number},
    {"gear", cJSON_Object},         {"note", cJSON_String},
    {"skill_levels", cJSON_Object}, {0},
};

static const scenario_rule player_rules[] = {
    {"id", cJSON_String},  {"side", cJSON_Number}, {"level", cJSON_Number},
    {"bag", cJSON_Object}, {"units", cJSON_Array}, {0},
};

typedef struct reader {
    arena *pool;
    cJSON *unit_rows;
    battle_seat *seats;
    size_t seat_count;
    failure why;
} reader;

static void *room_for(reader *self, const cJSON *items, size_t size) {
    return arena_new(self->pool, (size_t)cJSON_GetArraySize(items) + 1, size);
}

// Leaves `value` alone if the member is absent.
static bool read_optional(reader *self, const cJSON *object, const char *key, int64_t minimum,
                          int64_t maximum, int64_t *value) {
    return json_member(object, key) == NULL ||
           json_get_integer(object, key, minimum, maximum, value, &self->why);
}

static bool read_skill_levels(reader *self, const cJSON *levels, battle_build *build) {
    battle_skill_level *skills = room_for(self, levels, sizeof *skills);
    build->skills = skills;

    const cJSON *entry = NULL;
    cJSON_ArrayForEach (entry, levels) {
        int64_t level = 0;
        if (!json_get_integer(levels, entry->string, 1, INT_MAX, &level, &self->why)) {
            return false;
        }
        skills[build->skill_count++] = (battle_skill_level){entry->string, (int)level};
    }
    return true;
}

static bool read_gear(reader *self, const cJSON *worn, battle_build *build) {
    battle_gear *gear = room_for(self, worn, sizeof *gear);
    build->gear = gear;

    const cJSON *entry = NULL;
    cJSON_ArrayForEach (entry, worn) {
        battle_gear *piece = &gear[build->gear_count++];
        piece->slot = entry->string;
        if (!json_get_string(worn, entry->string, &piece->item, &self->why)) {
            return false;
        }
    }
    return true;
}

static bool read_stats(reader *self, const cJSON *columns, battle_build *build) {
    battle_stat_value *stats = room_for(self, columns, sizeof *stats);
    build->stats = stats;

    const cJSON *entry = NULL;
    cJSON_ArrayForEach (entry, columns) {
        battle_stat_value *stat = &stats[build->stat_count++];
        stat->stat = arena_string(self->pool, entry->string);
        if (!battle_json_read_number(entry, entry->string, &stat->value, &self->why)) {
            return failure_set(&self->why,
                               "\"%s\" must be a stat with a number up to 10^11, as this unit's "
                               "other columns come from the row \"%s\"",
                               entry->string, build->unit);
        }
    }
    return true;
}

// Moves the members that belong to the build out of `columns`, and checks their types.
static bool take_build_members(reader *self, cJSON *columns) {
    cJSON *taken = cJSON_CreateObject();
    for (const scenario_rule *rule = build_rules; rule->key != NULL; rule++) {
        cJSON_AddItemToObject(taken, rule->key,
                              cJSON_DetachItemFromObjectCaseSensitive(columns, rule->key));
    }

    bool good = scenario_check_members(taken, build_rules, "a unit", &self->why);
    cJSON_Delete(taken);
    return good;
}

static bool read_build(reader *self, const cJSON *unit, battle_build *build) {
    if (cJSON_IsString(unit)) {
        build->unit = unit->valuestring;
        return true;
    }

    build->name = json_string_or(unit, "id", NULL);
    build->unit = json_string_or(unit, "unit", build->name);
    if (build->unit == NULL) {
        return failure_set(&self->why,
                           "a unit is a row's id, or an object with \"id\" or \"unit\"");
    }

    int64_t level = 0;
    cJSON *columns = cJSON_Duplicate(unit, true);
    bool good = take_build_members(self, columns) &&
                read_optional(self, unit, "level", 1, INT_MAX, &level) &&
                read_optional(self, unit, "hp", 1, JSON_INTEGER_MAX, &build->hp) &&
                read_skill_levels(self, json_member(unit, "skill_levels"), build) &&
                read_gear(self, json_member(unit, "gear"), build);
    build->level = (int)level;

    if (json_member(unit, "unit") == NULL) {
        cJSON_AddStringToObject(columns, "id", build->unit);
        cJSON_AddItemToArray(self->unit_rows, columns);
    } else {
        good = good && read_stats(self, columns, build);
        cJSON_Delete(columns);
    }
    return good;
}

static bool read_builds(reader *self, const cJSON *units, battle_builds *builds) {
    battle_build *entries = room_for(self, units, sizeof *entries);
    builds->entries = entries;

    const cJSON *unit = NULL;
    cJSON_ArrayForEach (unit, units) {
        if (!read_build(self, unit, &entries[builds->count++])) {
            return false;
        }
    }
    return true;
}

static bool read_bag(reader *self, const cJSON *items, battle_amounts *bag) {
    battle_amount *entries = room_for(self, items, sizeof *entries);
    bag->entries = entries;

    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, items) {
        battle_amount *entry = &entries[bag->count++];
        entry->asset = item->string;
        if (!json_get_integer(items, item->string, 1, INT_MAX, &entry->count, &self->why)) {
            return false;
        }
    }
    return true;
}

static bool read_player(reader *self, const cJSON *player) {
    battle_seat *seat = &self->seats[self->seat_count++];
    int64_t side = 0;
    int64_t level = 1;

    bool good = scenario_check_members(player, player_rules, "a player", &self->why) &&
                json_get_string(player, "id", &seat->player, &self->why) &&
                read_optional(self, player, "side", 0, BATTLE_SIDES - 1, &side) &&
                read_optional(self, player, "level", 1, INT_MAX, &level) &&
                read_bag(self, json_member(player, "bag"), &seat->bag) &&
                read_builds(self, json_member(player, "units"), &seat->lineup);
    seat->side = (int)side;
    seat->level = (int)level;
    return good;
}

// `allies` and `enemies` are each a player of that name.
static bool read_side(reader *self, const scenario *source, const char *key, int side) {
    const cJSON *units = scenario_member(source, key);
    if (cJSON_GetArraySize(units) == 0) {
        return true;
    }

    battle_seat *seat = &self->seats[self->seat_count++];
    *seat = (battle_seat){.player = key, .side = side, .level = 1};
    return read_builds(self, units, &seat->lineup);
}

static bool read_seats(reader *self, const scenario *source) {
    const cJSON *players = scenario_member(source, "players");
    size_t count = (size_t)cJSON_GetArraySize(players) + BATTLE_SIDES;
    self->seats = arena_new(self->pool, count, sizeof *self->seats);
    if (!read_side(self, source, "allies", 0)) {
        return false;
    }

    const cJSON *player = NULL;
    cJSON_ArrayForEach (player, players) {
        if (!read_player(self, player)) {
            return false;
        }
    }
    return read_side(self, source, "enemies", 1);
}

static bool read_seed(const scenario *source, uint8_t seed[BATTLE_SEED_BYTES], failure *why) {
    const cJSON *item = scenario_member(source, "seed");
    int64_t number = 0;
    if (item != NULL && !json_as_integer(item, &number)) {
        return battle_json_read_seed(item, seed, why) ||
               failure_set(why, "\"seed\" must be a whole number, or 64 hexadecimal digits");
    }

    for (size_t i = 0; i < sizeof number; i++) {
        seed[i] = (uint8_t)((uint64_t)number >> (CHAR_BIT * i));
    }
    return true;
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
    const scenario *source = run->source;
    battle_setup *setup = &run->setup;
    reader self = {.pool = &run->pool, .unit_rows = cJSON_AddArrayToObject(rows, "units")};

    setup->stage = read_stage(scenario_member(source, "stage"), rows);
    if (!read_seed(source, setup->seed, &self.why) || !read_seats(&self, source) ||
        !read_builds(&self, scenario_member(source, "monsters"), &setup->enemies)) {
        return scenario_fail(run, "%s", self.why.message);
    }

    setup->seats = self.seats;
    setup->seat_count = self.seat_count;
    return true;
}
