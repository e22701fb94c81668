#include "base/json_read.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/json_scan.h"
#include "base/text.h"

enum {
    PAIRWISE_KEYS_MAX = 16,
    TREE_BYTES_PER_BYTE = 8, // About what a request's tree takes.
};

static bool same_key(const char *left, const char *right) {
    return left[0] == right[0] && strcmp(left, right) == 0;
}

static const char *repeated_among_few(const cJSON *object) {
    for (const cJSON *first = object->child; first != NULL; first = first->next) {
        for (const cJSON *second = first->next; second != NULL; second = second->next) {
            if (same_key(first->string, second->string)) {
                return first->string;
            }
        }
    }
    return NULL;
}

static const char *repeated_key(const cJSON *object) {
    size_t count = (size_t)cJSON_GetArraySize(object);
    if (count <= PAIRWISE_KEYS_MAX) {
        return repeated_among_few(object);
    }

    const char **keys = memory_new(count, sizeof *keys);
    size_t filled = 0;
    for (const cJSON *member = object->child; member != NULL; member = member->next) {
        keys[filled++] = member->string;
    }
    qsort(keys, count, sizeof *keys, text_compare);

    const char *repeated = NULL;
    for (size_t i = 1; i < count && repeated == NULL; i++) {
        repeated = text_equal(keys[i - 1], keys[i]) ? keys[i] : NULL;
    }
    free(keys);
    return repeated;
}

static bool check_tree(const cJSON *item, failure *why) {
    if (json_is(item, cJSON_Number) && !isfinite(item->valuedouble)) {
        return failure_set(why, "a number is too large");
    }

    const char *repeated = json_is(item, cJSON_Object) ? repeated_key(item) : NULL;
    if (repeated != NULL) {
        return failure_set(why, "the key \"%s\" is given twice", repeated);
    }

    for (const cJSON *child = item->child; child != NULL; child = child->next) {
        if (!check_tree(child, why)) {
            return false;
        }
    }
    return true;
}

static int bounded(int depth_max) {
    return depth_max < JSON_DEPTH_MAX ? depth_max : JSON_DEPTH_MAX;
}

cJSON *json_parse(slice text, int depth_max, failure *why) {
    if (!json_scan(text, bounded(depth_max), why)) {
        return NULL;
    }

    // Every parse resets cJSON's global error position, which we never read.
    cJSON *root = cJSON_ParseWithLength(text.data, text.length);
    if (root == NULL) {
        failure_set(why, "there is not enough memory to read it");
        return NULL;
    }
    if (!check_tree(root, why)) {
        cJSON_Delete(root);
        return NULL;
    }
    return root;
}

const cJSON *json_parse_in(arena *pool, slice text, int depth_max, failure *why) {
    arena_reserve(pool, text.length * TREE_BYTES_PER_BYTE);
    const cJSON *root = json_scan_into(pool, text, bounded(depth_max), why);
    return root != NULL && check_tree(root, why) ? root : NULL;
}

const char *json_print_in(arena *pool, const cJSON *item, const char *absent) {
    if (item == NULL) {
        return absent;
    }
    char *text = memory_require(cJSON_PrintUnformatted(item));
    const char *kept = arena_string(pool, text);
    cJSON_free(text);
    return kept;
}

const cJSON *json_member(const cJSON *object, const char *key) {
    const cJSON *member = key != NULL && json_is(object, cJSON_Object) ? object->child : NULL;
    while (member != NULL && !same_key(member->string, key)) {
        member = member->next;
    }
    return json_is(member, cJSON_NULL) ? NULL : member;
}

bool json_as_integer(const cJSON *item, int64_t *value) {
    if (!json_is(item, cJSON_Number) || item->valuedouble != trunc(item->valuedouble) ||
        fabs(item->valuedouble) > (double)JSON_INTEGER_MAX) {
        return false;
    }
    *value = (int64_t)item->valuedouble;
    return true;
}

const char *json_string_or(const cJSON *object, const char *key, const char *fallback) {
    const cJSON *member = json_member(object, key);
    return json_is(member, cJSON_String) ? member->valuestring : fallback;
}

int64_t json_integer_or(const cJSON *object, const char *key, int64_t fallback) {
    int64_t value = 0;
    return json_as_integer(json_member(object, key), &value) ? value : fallback;
}

double json_number_or(const cJSON *object, const char *key, double fallback) {
    const cJSON *member = json_member(object, key);
    return member != NULL && cJSON_IsNumber(member) ? member->valuedouble : fallback;
}

bool json_boolean_or(const cJSON *object, const char *key, bool fallback) {
    const cJSON *member = json_member(object, key);
    return cJSON_IsBool(member) ? cJSON_IsTrue(member) : fallback;
}

const cJSON *json_find(const cJSON *list, const char *key, const char *text) {
    JSON_EACH (entry, list) {
        const char *value = json_string_or(entry, key, NULL);
        if (value != NULL && text_equal(value, text)) {
            return entry;
        }
    }
    return NULL;
}

const cJSON *json_find_id(const cJSON *list, int64_t id) {
    JSON_EACH (entry, list) {
        if (json_integer_or(entry, "id", -1) == id) {
            return entry;
        }
    }
    return NULL;
}

bool json_has_number(const cJSON *list, double number) {
    JSON_EACH (entry, list) {
        if (entry->valuedouble == number) {
            return true;
        }
    }
    return false;
}

void json_extend(cJSON *list, const cJSON *entries) {
    JSON_EACH (entry, entries) {
        cJSON_AddItemToArray(list, cJSON_Duplicate(entry, true));
    }
}

const cJSON *json_find_text(const cJSON *items, const char *text) {
    JSON_EACH (entry, items) {
        if (cJSON_IsString(entry) && text_equal(entry->valuestring, text)) {
            return entry;
        }
    }
    return NULL;
}

static bool refuse(const cJSON *member, const char *key, const char *expected, failure *why) {
    return failure_set_field(why, key, "\"%s\" %s %s.", key,
                             member == NULL ? "is missing; it must be" : "must be", expected);
}

bool json_get_string(const cJSON *object, const char *key, const char **value, failure *why) {
    *value = json_string_or(object, key, NULL);
    return *value != NULL || refuse(json_member(object, key), key, "a string", why);
}

bool json_get_integer(const cJSON *object, const char *key, int64_t minimum, int64_t maximum,
                      int64_t *value, failure *why) {
    const cJSON *member = json_member(object, key);
    if (!json_as_integer(member, value)) {
        return refuse(member, key, "an integer", why);
    }
    if (*value < minimum || *value > maximum) {
        return failure_set_field(why, key, "\"%s\" must be from %" PRId64 " to %" PRId64 ".", key,
                                 minimum, maximum);
    }
    return true;
}
