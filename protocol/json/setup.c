#include "protocol/json/setup.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "base/json_write.h"
#include "protocol/json/battle_json.h"

enum {
    BUILDS_MAX = 1000,
    ENTRIES_MAX = 256, // Of a build's skills, gear or stats, and of a bag.
    SEED_DIGITS = 2 * BATTLE_SEED_BYTES,
    HEXADECIMAL = 16,
};

#define STAT_MAX ((double)JSON_INTEGER_MAX / BATTLE_NUMBER_ONE)
#define MAP(key, ...)                                                                              \
    { key, MEMBER_MAP, .optional = true, .maximum = ENTRIES_MAX, MEMBER_EACH(__VA_ARGS__) }

#define STATS MAP("stats", MEMBER_NUMBER, .minimum = -STAT_MAX, .maximum = STAT_MAX)

static const member_rule piece_rules[] = {{.name = "id", .kind = MEMBER_STRING}, STATS, {0}};

const member_rule setup_gear_rules[] = {
    {.name = "item", .kind = MEMBER_STRING},
    {"id", MEMBER_STRING, .optional = true},
    STATS,
    {0},
};

const member_rule setup_build_rules[] = {
    {.name = "unit", .kind = MEMBER_STRING},
    {"level", MEMBER_INTEGER, .optional = true, .minimum = 1, .maximum = INT_MAX},
    {"name", MEMBER_LABEL, .optional = true, .maximum = JSON_INTEGER_MAX},
    {"hp", MEMBER_INTEGER, .optional = true, .minimum = 1, .maximum = JSON_INTEGER_MAX},
    MAP("skills", MEMBER_INTEGER, .minimum = 1, .maximum = INT_MAX),
    MAP("gear", MEMBER_STRING),
    MAP("pieces", MEMBER_OBJECT, .members = piece_rules),
    STATS,
    {"learned", MEMBER_LIST, .optional = true, .maximum = ENTRIES_MAX, MEMBER_EACH(MEMBER_STRING)},
    {"id", MEMBER_STRING, .optional = true},
    {"exp", MEMBER_INTEGER, .optional = true, .maximum = JSON_INTEGER_MAX},
    MEMBER_KNOWN("next_exp"),
    SETUP_VARIABLES,
    {0},
};

const member_rule setup_item_rules[] = {
    {.name = "item", .kind = MEMBER_STRING},
    {"count", MEMBER_INTEGER, .maximum = JSON_INTEGER_MAX},
    {0},
};

static const member_rule seat_rules[] = {
    {"player", MEMBER_STRING, .optional = true},
    {"id", MEMBER_STRING, .optional = true},
    SETUP_SIDE,
    {"level", MEMBER_INTEGER, .optional = true, .maximum = INT_MAX},
    SETUP_BUILDS("units", .optional = true, .maximum = BUILDS_MAX),
    SETUP_ITEMS(ENTRIES_MAX),
    SETUP_VARIABLES,
    {0},
};

const member_rule setup_sides_rules[] = {
    {"seats", MEMBER_LIST, .maximum = BATTLE_SEATS_MAX,
     MEMBER_EACH(MEMBER_OBJECT, .members = seat_rules)},
    SETUP_BUILDS("enemies", .optional = true, .maximum = BUILDS_MAX),
    {0},
};

static const char *copy_text(const cJSON *object, const char *key, const char *fallback,
                             arena *pool) {
    const char *text = json_string_or(object, key, NULL);
    return text != NULL ? arena_string(pool, text) : fallback;
}

// Makes room for the entries of a list or map, and counts them.
static void *room_for(const cJSON *entries, size_t size, size_t *count, arena *pool) {
    *count = (size_t)cJSON_GetArraySize(entries);
    return arena_new(pool, *count, size);
}

battle_amounts setup_variables_of(const cJSON *object, arena *pool) {
    const cJSON *map = json_member(object, "variables");
    if (map == NULL) {
        return (battle_amounts){0};
    }

    battle_amounts values = {0};
    battle_amount *next = room_for(map, sizeof *next, &values.count, pool);
    values.entries = next;
    JSON_EACH (entry, map) {
        *next++ = (battle_amount){arena_string(pool, entry->string), (int64_t)entry->valuedouble};
    }
    return values;
}

static const battle_stat_value *read_stats(const cJSON *object, size_t *count, arena *pool) {
    const cJSON *map = json_member(object, "stats");
    battle_stat_value *stats = room_for(map, sizeof *stats, count, pool);
    battle_stat_value *next = stats;
    JSON_EACH (entry, map) {
        *next++ = (battle_stat_value){arena_string(pool, entry->string),
                                      llround(entry->valuedouble * BATTLE_NUMBER_ONE)};
    }
    return stats;
}

keeping_ids setup_ids(const cJSON *list, arena *pool) {
    keeping_ids ids = {0};
    const char **next = room_for(list, sizeof *next, &ids.count, pool);
    ids.entries = next;
    JSON_EACH (entry, list) {
        *next++ = arena_string(pool, entry->valuestring);
    }
    return ids;
}

static battle_build read_build(const cJSON *object, arena *pool) {
    battle_build build = {
        .unit = copy_text(object, "unit", NULL, pool),
        .id = copy_text(object, "id", NULL, pool),
        .level = (int)json_integer_or(object, "level", 0),
        .name = copy_text(object, "name", NULL, pool),
        .hp = json_integer_or(object, "hp", 0),
        .variables = setup_variables_of(object, pool),
    };

    const cJSON *map = json_member(object, "skills");
    battle_skill_level *skill = room_for(map, sizeof *skill, &build.skill_count, pool);
    build.skills = skill;
    JSON_EACH (entry, map) {
        *skill++ = (battle_skill_level){arena_string(pool, entry->string), (int)entry->valuedouble};
    }

    map = json_member(object, "gear");
    battle_gear *gear = room_for(map, sizeof *gear, &build.gear_count, pool);
    build.gear = gear;
    JSON_EACH (entry, map) {
        const cJSON *piece = json_member(json_member(object, "pieces"), entry->string);
        *gear = (battle_gear){.slot = arena_string(pool, entry->string),
                              .item = arena_string(pool, entry->valuestring),
                              .id = copy_text(piece, "id", NULL, pool)};
        gear->stats = read_stats(piece, &gear->stat_count, pool);
        gear++;
    }

    keeping_ids learned = setup_ids(json_member(object, "learned"), pool);
    build.learned = learned.entries;
    build.learned_count = learned.count;
    build.stats = read_stats(object, &build.stat_count, pool);
    return build;
}

keeping_instance setup_instance(const cJSON *object, bool is_gear, arena *pool) {
    keeping_instance instance = {.id = copy_text(object, "id", NULL, pool)};
    if (is_gear) {
        instance.item = copy_text(object, "item", NULL, pool);
        instance.build.stats = read_stats(object, &instance.build.stat_count, pool);
    } else {
        instance.exp = json_integer_or(object, "exp", 0);
        instance.build = read_build(object, pool);
        instance.build.variables = (battle_amounts){0}; // They are kept apart.
    }
    return instance;
}

bool setup_read_instance(slice text, bool is_gear, arena *pool, keeping_instance *instance,
                         failure *why) {
    const cJSON *object = json_parse_in(pool, text, JSON_DEPTH_MAX, why);
    if (object == NULL ||
        !members_check(is_gear ? setup_gear_rules : setup_build_rules, object, NULL, why)) {
        return false;
    }
    *instance = setup_instance(object, is_gear, pool);
    return true;
}

battle_builds setup_builds(const cJSON *list, arena *pool) {
    battle_builds builds = {0};
    battle_build *next = room_for(list, sizeof *next, &builds.count, pool);
    builds.entries = next;
    JSON_EACH (entry, list) {
        *next++ = read_build(entry, pool);
    }
    return builds;
}

battle_amounts setup_items(const cJSON *list, arena *pool) {
    battle_amounts items = {0};
    battle_amount *next = room_for(list, sizeof *next, &items.count, pool);
    items.entries = next;
    JSON_EACH (entry, list) {
        *next++ = (battle_amount){copy_text(entry, "item", NULL, pool),
                                  json_integer_or(entry, "count", 0)};
    }
    return items;
}

battle_seat setup_seat(const cJSON *entry, battle_seat fallback, arena *pool) {
    const char *id = copy_text(entry, "id", fallback.player, pool);
    return (battle_seat){
        .player = copy_text(entry, "player", id, pool),
        .side = (int)json_integer_or(entry, "side", fallback.side),
        .level = (int)json_integer_or(entry, "level", fallback.level),
        .lineup = setup_builds(json_member(entry, "units"), pool),
        .bag = setup_items(json_member(entry, "items"), pool),
        .variables = setup_variables_of(entry, pool),
    };
}

bool setup_read_sides(const cJSON *object, battle_seat fallback, arena *pool, battle_setup *setup,
                      failure *why) {
    if (!members_check(setup_sides_rules, object, NULL, why)) {
        return false;
    }

    const cJSON *list = json_member(object, "seats");
    battle_seat *seats = room_for(list, sizeof *seats, &setup->seat_count, pool);
    setup->seats = seats;
    setup->enemies = setup_builds(json_member(object, "enemies"), pool);

    size_t index = 0;
    for (const cJSON *entry = list->child; entry != NULL; entry = entry->next, index++) {
        seats[index] = setup_seat(entry, fallback, pool);
        if (seats[index].player == NULL) {
            failure_set_field(why, "id", "A seat needs its player's \"id\".");
            return members_failed_in(why, "seats", index);
        }
    }
    return true;
}

bool setup_read_seed(const cJSON *item, uint8_t seed[BATTLE_SEED_BYTES], failure *why) {
    int64_t number = 0;
    if (json_as_integer(item, &number)) {
        for (size_t i = 0; i < BATTLE_SEED_BYTES; i++) {
            seed[i] = (uint8_t)(i < sizeof number ? (uint64_t)number >> (CHAR_BIT * i) : 0);
        }
        return true;
    }

    const char *text = cJSON_IsString(item) ? item->valuestring : "";
    if (strlen(text) != SEED_DIGITS || strspn(text, "0123456789abcdefABCDEF") != SEED_DIGITS) {
        return failure_set_field(
            why, "seed", "\"seed\" must be a whole number, or %d hexadecimal digits.", SEED_DIGITS);
    }
    for (size_t i = 0; i < BATTLE_SEED_BYTES; i++) {
        char digits[] = {text[2 * i], text[2 * i + 1], '\0'};
        seed[i] = (uint8_t)strtoul(digits, NULL, HEXADECIMAL);
    }
    return true;
}

bool setup_read(const cJSON *object, arena *pool, battle_setup *setup, failure *why) {
    const char *stage = NULL;
    if (!json_get_string(object, "stage", &stage, why)) {
        return false;
    }
    *setup = (battle_setup){.stage = arena_string(pool, stage)};
    return setup_read_seed(json_member(object, "seed"), setup->seed, why) &&
           setup_read_sides(object, (battle_seat){0}, pool, setup, why);
}

void setup_write_variables(buffer *out, const char *key, battle_amounts values) {
    if (values.count == 0) {
        return;
    }
    json_object(out, key);
    for (size_t i = 0; i < values.count; i++) {
        json_key(out, values.entries[i].asset);
        json_integer(out, NULL, values.entries[i].count);
    }
    json_object_end(out);
}

static void write_stats(buffer *out, const battle_stat_value *stats, size_t count) {
    if (count > 0) {
        json_object(out, "stats");
        for (size_t i = 0; i < count; i++) {
            json_key(out, stats[i].stat);
            battle_json_write_number(out, NULL, stats[i].value);
        }
        json_object_end(out);
    }
}

static void write_gear(buffer *out, const battle_build *build) {
    bool has_pieces = false;
    json_object(out, "gear");
    for (size_t i = 0; i < build->gear_count; i++) {
        json_key(out, build->gear[i].slot);
        json_string(out, NULL, build->gear[i].item);
        has_pieces = has_pieces || build->gear[i].id != NULL;
    }
    json_object_end(out);
    if (!has_pieces) {
        return;
    }

    json_object(out, "pieces");
    for (const battle_gear *worn = build->gear; worn < build->gear + build->gear_count; worn++) {
        if (worn->id != NULL) {
            json_key(out, worn->slot);
            json_object(out, NULL);
            json_string(out, "id", worn->id);
            write_stats(out, worn->stats, worn->stat_count);
            json_object_end(out);
        }
    }
    json_object_end(out);
}

static void write_build_members(buffer *out, const battle_build *build) {
    json_string(out, "unit", build->unit);
    if (build->level != 0) {
        json_integer(out, "level", build->level);
    }
    json_optional(out, "name", build->name);
    if (build->hp != 0) {
        json_integer(out, "hp", build->hp);
    }
    setup_write_variables(out, "variables", build->variables);

    json_object(out, "skills");
    for (size_t i = 0; i < build->skill_count; i++) {
        json_key(out, build->skills[i].skill);
        json_integer(out, NULL, build->skills[i].level);
    }
    json_object_end(out);

    if (build->learned_count > 0) {
        json_array(out, "learned");
        for (size_t i = 0; i < build->learned_count; i++) {
            json_string(out, NULL, build->learned[i]);
        }
        json_array_end(out);
    }
    write_gear(out, build);
    write_stats(out, build->stats, build->stat_count);
}

void setup_write_instance_members(buffer *out, const keeping_instance *instance) {
    if (instance->item != NULL) {
        json_string(out, "item", instance->item);
        write_stats(out, instance->build.stats, instance->build.stat_count);
        return;
    }
    write_build_members(out, &instance->build);
    if (instance->exp != 0) {
        json_integer(out, "exp", instance->exp);
    }
}

void setup_write_builds(buffer *out, const char *key, battle_builds builds) {
    json_array(out, key);
    for (size_t i = 0; i < builds.count; i++) {
        json_object(out, NULL);
        json_optional(out, "id", builds.entries[i].id);
        write_build_members(out, &builds.entries[i]);
        json_object_end(out);
    }
    json_array_end(out);
}

static void write_seat(buffer *out, const battle_seat *seat) {
    json_object(out, NULL);
    json_string(out, "player", seat->player);
    json_integer(out, "side", seat->side);
    json_integer(out, "level", seat->level);
    setup_write_builds(out, "units", seat->lineup);
    setup_write_variables(out, "variables", seat->variables);

    json_array(out, "items");
    for (size_t i = 0; i < seat->bag.count; i++) {
        json_object(out, NULL);
        json_string(out, "item", seat->bag.entries[i].asset);
        json_integer(out, "count", seat->bag.entries[i].count);
        json_object_end(out);
    }
    json_array_end(out);
    json_object_end(out);
}

void setup_write_seats(buffer *out, const char *key, const battle_setup *setup) {
    json_array(out, key);
    for (size_t i = 0; i < setup->seat_count; i++) {
        write_seat(out, &setup->seats[i]);
    }
    json_array_end(out);
}

void setup_write_seed(buffer *out, const uint8_t seed[BATTLE_SEED_BYTES]) {
    json_begin_value(out, "seed");
    buffer_append_byte(out, '"');
    buffer_append_hex(out, seed, BATTLE_SEED_BYTES);
    buffer_append_byte(out, '"');
}

void setup_write(buffer *out, const char *key, const battle_setup *setup) {
    json_object(out, key);
    json_string(out, "stage", setup->stage);
    setup_write_seed(out, setup->seed);
    setup_write_seats(out, "seats", setup);
    if (setup->enemies.count > 0) {
        setup_write_builds(out, "enemies", setup->enemies);
    }
    json_object_end(out);
}
