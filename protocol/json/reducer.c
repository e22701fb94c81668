// The reducer of docs/events.md, for clients and tests in C.
#include "base/text.h"
#include "protocol/json/battle_json.h"

static void put(cJSON *into, const char *key, const cJSON *value) {
    cJSON *copy = cJSON_Duplicate(value, true);
    if (cJSON_GetObjectItemCaseSensitive(into, key) != NULL) {
        cJSON_ReplaceItemInObjectCaseSensitive(into, key, copy);
    } else {
        cJSON_AddItemToObject(into, key, copy);
    }
}

static void merge(cJSON *into, const cJSON *patch) {
    JSON_EACH (member, patch) {
        cJSON *held = cJSON_GetObjectItemCaseSensitive(into, member->string);
        if (text_equal(member->string, "values") && cJSON_IsObject(held) &&
            cJSON_IsObject(member)) {
            merge(held, member);
        } else {
            put(into, member->string, member);
        }
    }
}

// The first entry whose id is at least this, or NULL; `index` is where it is, or the list's end.
static cJSON *seek(const cJSON *list, int64_t id, int *index) {
    *index = 0;
    cJSON *entry = NULL;
    cJSON_ArrayForEach (entry, list) {
        if (json_integer_or(entry, "id", INT64_MIN) >= id) {
            return entry;
        }
        ++*index;
    }
    return NULL;
}

static bool apply_hp(cJSON *state, const cJSON *event) {
    const cJSON *hp = json_member(event, "hp");
    if (hp == NULL) {
        return true;
    }

    int index = 0;
    int64_t target = json_integer_or(event, "target", BATTLE_NO_UNIT);
    cJSON *unit = seek(json_member(state, "units"), target, &index);
    if (unit == NULL || json_integer_or(unit, "id", 0) != target) {
        return false;
    }
    put(unit, "hp", hp);
    return true;
}

// Some releases of cJSON refuse to insert in the middle of an array, so the tail is moved instead.
static cJSON *insert(cJSON *list, int index, int64_t id) {
    int behind = cJSON_GetArraySize(list) - index;
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddNumberToObject(entry, "id", (double)id);
    cJSON_AddItemToArray(list, entry);
    for (int i = 0; i < behind; i++) {
        cJSON_AddItemToArray(list, cJSON_DetachItemFromArray(list, index));
    }
    return entry;
}

battle_kind battle_json_event_kind(const cJSON *event) {
    return battle_event_find(json_string_or(event, "kind", ""));
}

bool battle_json_apply_event(cJSON *state, const cJSON *event) {
    const cJSON *patch = json_member(event, "set");
    if (!cJSON_IsObject(state) || (patch != NULL && !cJSON_IsObject(patch)) ||
        !apply_hp(state, event)) {
        return false;
    }

    const char *name = json_string_or(event, "list", NULL);
    if (name == NULL) {
        merge(state, patch);
        return true;
    }

    int64_t id = 0;
    cJSON *list = cJSON_GetObjectItemCaseSensitive(state, name);
    if (!json_as_integer(json_member(event, "id"), &id) || (list != NULL && !cJSON_IsArray(list))) {
        return false;
    }
    if (list == NULL) {
        list = cJSON_AddArrayToObject(state, name);
    }

    int index = 0;
    cJSON *entry = seek(list, id, &index);
    bool found = entry != NULL && json_integer_or(entry, "id", 0) == id;
    if (!json_boolean_or(event, "remove", false)) {
        merge(found ? entry : insert(list, index, id), patch);
    } else if (found) {
        cJSON_DeleteItemFromArray(list, index);
    }
    return true;
}
