#include "server/api/backend/instances.h"

#include <stdio.h>

#include "base/text.h"
#include "server/api/backend/reading.h"

static bool refuse_entry(keeping_changes *changes, const char *list, size_t index) {
    changes->is_malformed = true;
    return members_failed_in(&changes->why, list, index);
}

// A line-up is stored with spaces between its ids, and a variable's key has a colon before one.
static bool check_id(const char *id, failure *why) {
    bool fits = id == NULL || (*id != '\0' && strlen(id) < KEEPING_ID_SIZE);
    for (const char *next = id; fits && next != NULL && *next != '\0'; next++) {
        fits = (unsigned char)*next > ' ' && *next != ':' && *next != '*';
    }
    return fits || failure_set_field(why, "id",
                                     "An \"id\" has 1 to %d bytes, with no space, colon or star.",
                                     KEEPING_ID_SIZE - 1);
}

static bool check_instance(const battle_pack *pack, const keeping_instance *given, failure *why) {
    for (size_t i = 0; i < given->build.gear_count; i++) {
        if (!check_id(given->build.gear[i].id, why)) {
            return failure_set_field(why, "pieces", "%s", why->message);
        }
    }
    return check_id(given->id, why) &&
           (given->item != NULL ? battle_check_piece(pack, given->item, given->build.stats,
                                                     given->build.stat_count, why)
                                : reading_check_build(pack, &given->build, why));
}

static bool is_among(const keeping_instance *units, size_t count, const char *id) {
    for (size_t i = 0; i < count; i++) {
        if (units[i].id != NULL && text_equal(units[i].id, id)) {
            return true;
        }
    }
    return false;
}

static bool is_gear(const keeping_changes *changes, const char *id) {
    const keeping_entry *entry = keeping_entry_of(&changes->player.collection, id);
    return entry != NULL && entry->is_gear;
}

// The ids follow from the list alone, so that the same roster put again changes nothing.
static const char *name_by_place(const keeping_changes *changes, const keeping_instance *units,
                                 size_t count, size_t index) {
    const char *kind = units[index].build.unit;
    size_t place = 1;
    for (size_t i = 0; i < index; i++) {
        place += text_equal(units[i].build.unit, kind);
    }

    char id[KEEPING_ID_SIZE];
    do {
        (void)snprintf(id, sizeof id, place == 1 ? "%s" : "%s#%zu", kind, place);
        place++;
    } while (is_among(units, count, id) || is_gear(changes, id));
    return arena_string(changes->pool, id);
}

static bool read_units(const cJSON *list, keeping_changes *changes, keeping_instance *units) {
    size_t count = 0;
    JSON_EACH (entry, list) {
        keeping_instance given = setup_instance(entry, false, changes->pool);
        if (!check_instance(changes->pack, &given, &changes->why)) {
            return refuse_entry(changes, "units", count);
        }
        if (given.id != NULL && (is_among(units, count, given.id) || is_gear(changes, given.id))) {
            failure_set_field(&changes->why, "id", "The id \"%s\" is another's.", given.id);
            return refuse_entry(changes, "units", count);
        }
        units[count++] = given;
    }
    for (size_t i = 0; i < count; i++) {
        units[i].id = units[i].id != NULL ? units[i].id : name_by_place(changes, units, count, i);
    }
    return true;
}

// A unit keeps its number, and so its row, unless the list has put it out of order.
static void replace_units(keeping_changes *changes, const keeping_instance *units, size_t count) {
    const keeping_collection *owned = &changes->player.collection;
    for (size_t i = 0; i < owned->count; i++) {
        if (!owned->entries[i].is_gear && !is_among(units, count, owned->entries[i].id)) {
            keeping_remove(changes, owned->entries[i].id);
        }
    }

    int64_t last = 0;
    for (size_t i = 0; i < count; i++) {
        keeping_instance *kept = keeping_edit(changes, units[i].id);
        if (kept != NULL && kept->number > last) {
            last = kept->number;
            *kept = units[i];
            kept->number = last;
        } else {
            last = keeping_add(changes, units[i])->number;
        }
    }
}

static bool read_lineup(const cJSON *body, keeping_changes *changes, const keeping_instance *units,
                        size_t count) {
    const char **ids = arena_new(changes->pool, count, sizeof *ids);
    for (size_t i = 0; i < count; i++) {
        ids[i] = units[i].id;
    }
    const cJSON *list = json_member(body, "lineup");
    return keeping_set_lineup(changes, list != NULL ? setup_ids(list, changes->pool)
                                                    : (keeping_ids){ids, count}) ||
           failure_set_field(&changes->why, "lineup", "%s%s", changes->why.message,
                             list != NULL ? "" : " Without \"lineup\", all the units are in it.");
}

static bool set_variables(const cJSON *entry, keeping_changes *changes, const char *unit) {
    JSON_EACH (value, json_member(entry, "variables")) {
        char key[VARIABLE_KEY_SIZE];
        (void)snprintf(key, sizeof key, "%s:%s", value->string, unit);
        if (!keeping_set_variable(changes, key, (int64_t)value->valuedouble, false)) {
            return false;
        }
    }
    return true;
}

void instances_drop_readings(cJSON *body) {
    cJSON *unit = NULL;
    cJSON_ArrayForEach (unit, json_member(body, "units")) {
        const cJSON *readings = json_member(unit, "variables");
        if (cJSON_IsObject(readings) && cJSON_IsObject(readings->child)) {
            cJSON_DeleteItemFromObjectCaseSensitive(unit, "variables");
        }
    }
}

bool instances_read_roster(const cJSON *body, keeping_changes *changes) {
    const cJSON *list = json_member(body, "units");
    size_t count = (size_t)cJSON_GetArraySize(list);
    keeping_instance *units = arena_new(changes->pool, count, sizeof *units);
    if (!read_units(list, changes, units)) {
        return false;
    }
    replace_units(changes, units, count);
    size_t index = 0;
    JSON_EACH (entry, list) {
        if (!set_variables(entry, changes, units[index].id)) {
            return refuse_entry(changes, "units", index);
        }
        index++;
    }
    return read_lineup(body, changes, units, count) &&
           (keeping_check_room(changes) ||
            failure_set_field(&changes->why, "units", "%s", changes->why.message));
}

static bool check_gift(keeping_changes *changes, const keeping_instance *given) {
    failure *why = &changes->why;
    if (!check_instance(changes->pack, given, why)) {
        return false;
    }
    if (given->item == NULL && !battle_pack_unit_is_ownable(changes->pack, given->build.unit)) {
        return failure_set_field(why, "unit", "The unit \"%s\" is neither a hero nor a pet.",
                                 given->build.unit);
    }
    return given->id == NULL || keeping_find(changes, given->id) == NULL ||
           failure_set_field(why, "id", "The id \"%s\" is another's.", given->id);
}

static bool read_gifts(const cJSON *body, const char *key, bool are_gear,
                       keeping_changes *changes) {
    size_t index = 0;
    JSON_EACH (entry, json_member(body, key)) {
        keeping_instance given = setup_instance(entry, are_gear, changes->pool);
        if (!check_gift(changes, &given)) {
            return refuse_entry(changes, key, index);
        }
        if (!set_variables(entry, changes, keeping_adopt(changes, given)->id)) {
            return refuse_entry(changes, key, index);
        }
        index++;
    }
    return true;
}

bool instances_read_grant(const cJSON *body, keeping_changes *changes) {
    return read_gifts(body, "units", false, changes) && read_gifts(body, "pieces", true, changes);
}

// Only a unit's own row says what it wears, so this may read them all.
static bool take_off_piece(keeping_changes *changes, const char *id) {
    const keeping_collection *owned = &changes->player.collection;
    for (size_t i = 0; i < owned->count; i++) {
        bool may_wear =
            !owned->entries[i].is_gear && strstr(owned->entries[i].stored, "pieces") != NULL;
        const keeping_instance *unit =
            may_wear ? keeping_find(changes, owned->entries[i].id) : NULL;
        for (size_t j = 0; unit != NULL && j < unit->build.gear_count; j++) {
            const battle_gear *worn = &unit->build.gear[j];
            if (worn->id != NULL && text_equal(worn->id, id)) {
                return keeping_equip(changes, keeping_edit(changes, unit->id), NULL, worn->slot);
            }
        }
    }
    return true;
}

bool instances_read_deduction(const cJSON *body, keeping_changes *changes) {
    keeping_ids ids = setup_ids(json_member(body, "instances"), changes->pool);
    for (size_t i = 0; i < ids.count; i++) {
        const char *id = ids.entries[i];
        if ((keeping_find(changes, id) == NULL && !take_off_piece(changes, id)) ||
            !keeping_release(changes, id)) {
            return members_failed_in(&changes->why, "instances", i);
        }
    }
    return true;
}
