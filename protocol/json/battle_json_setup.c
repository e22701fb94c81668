// Builds and setups, as they are stored and as backends write them.
#include <limits.h>
#include <stdlib.h>

#include "base/json_write.h"
#include "base/text.h"
#include "protocol/json/battle_json.h"

enum {
    BUILDS_MAX = 1000,
    ENTRIES_MAX = 256, // Of a build's skills, gear or stats, and of a bag.
    NAME_LENGTH_MAX = 64,
    HEXADECIMAL = 16,
};

void battle_json_write_outfit(buffer *out, const char *skills_key, const battle_build *build) {
    json_object(out, skills_key);
    for (size_t i = 0; i < build->skill_count; i++) {
        json_key(out, build->skills[i].skill);
        json_integer(out, NULL, build->skills[i].level);
    }
    json_object_end(out);

    json_object(out, "gear");
    for (size_t i = 0; i < build->gear_count; i++) {
        json_key(out, build->gear[i].slot);
        json_string(out, NULL, build->gear[i].item);
    }
    json_object_end(out);
}

void battle_json_write_stats(buffer *out, const battle_build *build) {
    for (size_t i = 0; i < build->stat_count; i++) {
        json_key(out, build->stats[i].stat);
        battle_json_write_number(out, NULL, build->stats[i].value);
    }
}

void battle_json_write_builds(buffer *out, const char *key, battle_builds builds) {
    json_array(out, key);
    for (size_t i = 0; i < builds.count; i++) {
        const battle_build *build = &builds.entries[i];
        json_object(out, NULL);
        json_string(out, "unit", build->unit);
        if (build->level != 0) {
            json_integer(out, "level", build->level);
        }
        if (build->name != NULL) {
            json_string(out, "name", build->name);
        }
        if (build->hp != 0) {
            json_integer(out, "hp", build->hp);
        }
        battle_json_write_outfit(out, "skills", build);
        if (build->stat_count > 0) {
            json_object(out, "stats");
            battle_json_write_stats(out, build);
            json_object_end(out);
        }
        json_object_end(out);
    }
    json_array_end(out);
}

static bool read_text(const cJSON *object, const char *key, arena *pool, const char **text,
                      failure *why) {
    if (!json_get_string(object, key, text, why)) {
        return false;
    }
    *text = arena_string(pool, *text);
    return true;
}

static bool read_int(const cJSON *object, const char *key, int minimum, int maximum, int *value,
                     failure *why) {
    int64_t wide = 0;
    if (!json_get_integer(object, key, minimum, maximum, &wide, why)) {
        return false;
    }
    *value = (int)wide;
    return true;
}

// An optional object of ids and values. Takes `[]` for an empty one, as some encoders write it.
static bool read_map(const cJSON *object, const char *key, const cJSON **map, size_t *count,
                     failure *why) {
    *map = json_member(object, key);
    *count = (size_t)cJSON_GetArraySize(*map);
    if (*map == NULL || (cJSON_IsArray(*map) && *count == 0)) {
        return true;
    }
    return json_get_object(object, key, map, why) &&
           (*count <= ENTRIES_MAX ||
            failure_set_field(why, key, "\"%s\" may have at most %d entries.", key, ENTRIES_MAX));
}

static bool read_skills(const cJSON *object, arena *pool, battle_build *build, failure *why) {
    const cJSON *map = NULL;
    if (!read_map(object, "skills", &map, &build->skill_count, why)) {
        return false;
    }

    battle_skill_level *next = arena_new(pool, build->skill_count, sizeof *next);
    build->skills = next;
    const cJSON *entry = NULL;
    cJSON_ArrayForEach (entry, map) {
        next->skill = arena_string(pool, entry->string);
        if (!read_int(map, entry->string, 1, INT_MAX, &next->level, why)) {
            return failure_set_field(why, "skills", "The level of \"%s\" must be 1 or more.",
                                     entry->string);
        }
        next++;
    }
    return true;
}

static bool read_gear(const cJSON *object, arena *pool, battle_build *build, failure *why) {
    const cJSON *map = NULL;
    if (!read_map(object, "gear", &map, &build->gear_count, why)) {
        return false;
    }

    battle_gear *next = arena_new(pool, build->gear_count, sizeof *next);
    build->gear = next;
    const cJSON *entry = NULL;
    cJSON_ArrayForEach (entry, map) {
        next->slot = arena_string(pool, entry->string);
        if (!read_text(map, entry->string, pool, &next->item, why)) {
            return failure_set_field(why, "gear", "The gear in \"%s\" must be an item's id.",
                                     entry->string);
        }
        next++;
    }
    return true;
}

static bool read_stats(const cJSON *object, arena *pool, battle_build *build, failure *why) {
    const cJSON *map = NULL;
    if (!read_map(object, "stats", &map, &build->stat_count, why)) {
        return false;
    }

    battle_stat_value *next = arena_new(pool, build->stat_count, sizeof *next);
    build->stats = next;
    const cJSON *entry = NULL;
    cJSON_ArrayForEach (entry, map) {
        next->stat = arena_string(pool, entry->string);
        if (!battle_json_read_number(entry, entry->string, &next->value, why)) {
            return false;
        }
        next++;
    }
    return true;
}

static bool read_name(const cJSON *object, arena *pool, battle_build *build, failure *why) {
    if (!read_text(object, "name", pool, &build->name, why)) {
        return false;
    }
    return (text_length(build->name) <= NAME_LENGTH_MAX && text_is_visible(build->name) &&
            !text_has_controls(build->name)) ||
           failure_set_field(why, "name", "A unit's \"name\" must be 1 to %d printable characters.",
                             NAME_LENGTH_MAX);
}

bool battle_json_read_build(const cJSON *object, arena *pool, battle_build *build, failure *why) {
    return read_text(object, "unit", pool, &build->unit, why) &&
           (json_member(object, "level") == NULL ||
            read_int(object, "level", 1, INT_MAX, &build->level, why)) &&
           (json_member(object, "name") == NULL || read_name(object, pool, build, why)) &&
           (json_member(object, "hp") == NULL ||
            json_get_integer(object, "hp", 1, JSON_INTEGER_MAX, &build->hp, why)) &&
           read_skills(object, pool, build, why) && read_gear(object, pool, build, why) &&
           read_stats(object, pool, build, why);
}

bool battle_json_read_builds(const cJSON *object, const char *key, arena *pool,
                             battle_builds *builds, failure *why) {
    const cJSON *list = NULL;
    if (!json_get_list(object, key, BUILDS_MAX, &list, why)) {
        return false;
    }

    size_t count = (size_t)cJSON_GetArraySize(list);
    battle_build *next = arena_new(pool, count, sizeof *next);
    *builds = (battle_builds){next, count};
    const cJSON *entry = NULL;
    cJSON_ArrayForEach (entry, list) {
        if (!cJSON_IsObject(entry)) {
            return failure_set_field(why, key, "Each of \"%s\" must be an object with a \"unit\".",
                                     key);
        }
        if (!battle_json_read_build(entry, pool, next++, why)) {
            return false;
        }
    }
    return true;
}

static void write_seat(buffer *out, const battle_seat *seat) {
    json_object(out, NULL);
    json_string(out, "player", seat->player);
    json_integer(out, "side", seat->side);
    json_integer(out, "level", seat->level);
    battle_json_write_builds(out, "units", seat->lineup);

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

void battle_json_write_seed(buffer *out, const uint8_t seed[BATTLE_SEED_BYTES]) {
    json_begin_value(out, "seed");
    buffer_append_byte(out, '"');
    buffer_append_hex(out, seed, BATTLE_SEED_BYTES);
    buffer_append_byte(out, '"');
}

void battle_json_write_setup(buffer *out, const char *key, const battle_setup *setup) {
    json_object(out, key);
    json_string(out, "stage", setup->stage);
    battle_json_write_seed(out, setup->seed);

    json_array(out, "seats");
    for (size_t i = 0; i < setup->seat_count; i++) {
        write_seat(out, &setup->seats[i]);
    }
    json_array_end(out);

    if (setup->enemies.count > 0) {
        battle_json_write_builds(out, "enemies", setup->enemies);
    }
    json_object_end(out);
}

bool battle_json_read_seed(const cJSON *item, uint8_t seed[BATTLE_SEED_BYTES], failure *why) {
    const char *text = cJSON_IsString(item) ? item->valuestring : "";
    size_t length = strlen(text);
    if (length != (size_t)BATTLE_SEED_BYTES * 2 ||
        strspn(text, "0123456789abcdefABCDEF") != length) {
        return failure_set_field(why, "seed", "\"seed\" must be %d hexadecimal digits.",
                                 BATTLE_SEED_BYTES * 2);
    }

    for (size_t i = 0; i < BATTLE_SEED_BYTES; i++) {
        char digits[] = {text[2 * i], text[2 * i + 1], '\0'};
        seed[i] = (uint8_t)strtoul(digits, NULL, HEXADECIMAL);
    }
    return true;
}

static bool read_bag(const cJSON *object, arena *pool, battle_amounts *bag, failure *why) {
    const cJSON *list = NULL;
    if (!json_get_list(object, "items", ENTRIES_MAX, &list, why)) {
        return false;
    }

    size_t count = (size_t)cJSON_GetArraySize(list);
    battle_amount *next = arena_new(pool, count, sizeof *next);
    *bag = (battle_amounts){next, count};
    const cJSON *entry = NULL;
    cJSON_ArrayForEach (entry, list) {
        if (!read_text(entry, "item", pool, &next->asset, why) ||
            !json_get_integer(entry, "count", 0, JSON_INTEGER_MAX, &next->count, why)) {
            return false;
        }
        next++;
    }
    return true;
}

static bool read_seat(const cJSON *object, arena *pool, battle_seat *seat, failure *why) {
    return read_text(object, "player", pool, &seat->player, why) &&
           read_int(object, "side", 0, BATTLE_SIDES - 1, &seat->side, why) &&
           read_int(object, "level", 0, INT_MAX, &seat->level, why) &&
           battle_json_read_builds(object, "units", pool, &seat->lineup, why) &&
           read_bag(object, pool, &seat->bag, why);
}

bool battle_json_read_setup(const cJSON *object, arena *pool, battle_setup *setup, failure *why) {
    *setup = (battle_setup){0};
    const cJSON *seats = NULL;
    if (!read_text(object, "stage", pool, &setup->stage, why) ||
        !battle_json_read_seed(json_member(object, "seed"), setup->seed, why) ||
        !json_get_list(object, "seats", BATTLE_SEATS_MAX, &seats, why)) {
        return false;
    }

    setup->seat_count = (size_t)cJSON_GetArraySize(seats);
    battle_seat *next = arena_new(pool, setup->seat_count, sizeof *next);
    setup->seats = next;
    const cJSON *entry = NULL;
    cJSON_ArrayForEach (entry, seats) {
        if (!read_seat(entry, pool, next++, why)) {
            return false;
        }
    }
    return json_member(object, "enemies") == NULL ||
           battle_json_read_builds(object, "enemies", pool, &setup->enemies, why);
}
