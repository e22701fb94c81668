#include "server/api/backend/reading.h"

#include "base/text.h"
#include "protocol/json/battle_json.h"
#include "server/players/wallet.h"

static const char *const build_members[] = {"unit",  "level",  "name", "hp",
                                            "stats", "skills", "gear", NULL};

bool reading_failed_in(failure *why, const char *list, size_t index) {
    buffer path = {0};
    buffer_format(&path, "%s[%zu]%s%s", list, index, why->field[0] != '\0' ? "." : "", why->field);
    text_copy(why->field, sizeof why->field, buffer_text(&path));
    buffer_free(&path);
    return false;
}

static bool check_member(const char *name, const char *const *known, failure *why) {
    text_suggestion suggestion = {.word = name};
    for (; *known != NULL; known++) {
        if (text_equal(name, *known)) {
            return true;
        }
        text_suggest(&suggestion, *known);
    }

    if (suggestion.best == NULL) {
        return failure_set_field(why, name, "There is no field \"%s\" here.", name);
    }
    return failure_set_field(why, name, "There is no field \"%s\" here (did you mean \"%s\"?).",
                             name, suggestion.best);
}

bool reading_check_members(const cJSON *object, const char *const *known, failure *why) {
    if (!cJSON_IsObject(object)) {
        return failure_set(why, "Each entry must be an object.");
    }

    const cJSON *member = NULL;
    cJSON_ArrayForEach (member, object) {
        if (!cJSON_IsNull(member) && !check_member(member->string, known, why)) {
            return false;
        }
    }
    return true;
}

static bool read_build(const battle_pack *pack, const cJSON *entry, arena *pool,
                       battle_build *build, failure *why) {
    if (!reading_check_members(entry, build_members, why) ||
        !battle_json_read_build(entry, pool, build, why)) {
        return false;
    }
    if (!battle_pack_has_unit(pack, build->unit)) {
        return failure_set_field(why, "unit", "There is no unit \"%s\".", build->unit);
    }
    return battle_check_build(pack, build, why);
}

bool reading_builds(const battle_pack *pack, const cJSON *object, const char *key, size_t count_max,
                    arena *pool, battle_builds *builds, failure *why) {
    const cJSON *list = NULL;
    if (!json_get_list(object, key, count_max, &list, why)) {
        return false;
    }

    battle_build *entries = arena_new(pool, (size_t)cJSON_GetArraySize(list), sizeof *entries);
    size_t count = 0;
    const cJSON *entry = NULL;
    cJSON_ArrayForEach (entry, list) {
        if (!read_build(pack, entry, pool, &entries[count], why)) {
            return reading_failed_in(why, key, count);
        }
        count++;
    }

    *builds = (battle_builds){entries, count};
    return count > 0 || failure_set_field(why, key, "\"%s\" must have at least one unit.", key);
}

static bool read_item(const battle_pack *pack, const cJSON *entry, battle_amounts earlier,
                      battle_amount *item, failure *why) {
    static const char *const members[] = {"item", "count", NULL};

    if (!reading_check_members(entry, members, why) ||
        !json_get_string(entry, "item", &item->asset, why) ||
        !json_get_integer(entry, "count", 1, JSON_INTEGER_MAX, &item->count, why)) {
        return false;
    }
    if (!battle_pack_has_item(pack, item->asset)) {
        return failure_set_field(why, "item", "There is no item \"%s\".", item->asset);
    }
    return wallet_amount(earlier, item->asset) == 0 ||
           failure_set_field(why, "item", "\"%s\" is listed twice.", item->asset);
}

bool reading_items(const battle_pack *pack, const cJSON *object, size_t count_max, arena *pool,
                   battle_amounts *items, failure *why) {
    const cJSON *list = NULL;
    if (!json_get_list(object, "items", count_max, &list, why)) {
        return false;
    }

    battle_amount *entries = arena_new(pool, (size_t)cJSON_GetArraySize(list), sizeof *entries);
    *items = (battle_amounts){entries, 0};
    const cJSON *entry = NULL;
    cJSON_ArrayForEach (entry, list) {
        if (!read_item(pack, entry, *items, &entries[items->count], why)) {
            return reading_failed_in(why, "items", items->count);
        }
        items->count++;
    }
    return true;
}
