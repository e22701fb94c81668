// Reads JSON through cJSON, which by itself accepts much that is not JSON and silently changes
// some that is. Nothing outside base/ calls cJSON's parser, and nothing reads `valueint`.
#pragma once

#include <cjson/cJSON.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"
#include "base/failure.h"
#include "base/memory.h"

// Every integer up to this is exact in a double, and so in every client's language.
#define JSON_INTEGER_MAX INT64_C(999999999999999)

enum {
    JSON_DEPTH_MAX = 64,
};

// Parses RFC 8259 JSON of at most `depth_max` (up to JSON_DEPTH_MAX) levels. Also refuses \u0000,
// lone surrogates, numbers too large for a double and repeated keys. Returns NULL with the cause
// and its line and column, or a tree to release with cJSON_Delete. Safe on any thread.
cJSON *json_parse(slice text, int depth_max, failure *why);

// The same, but the tree lives in `pool`, and must not be changed or deleted. It is several times
// quicker.
const cJSON *json_parse_in(arena *pool, slice text, int depth_max, failure *why);

// Returns the tree as one line of JSON that lives in `pool`, or `absent` if `item` is NULL.
const char *json_print_in(arena *pool, const cJSON *item, const char *absent);

// Whether there is an item, of one of these cJSON types. cJSON's own tests are each a library call.
static inline bool json_is(const cJSON *item, int types) {
    return item != NULL && (item->type & types) != 0;
}

// Returns the member with exactly this key; NULL if it is absent or null, or `object` is no object.
const cJSON *json_member(const cJSON *object, const char *key);

// Whether `item` is a whole number within JSON_INTEGER_MAX, which is then stored.
bool json_as_integer(const cJSON *item, int64_t *value);

// For input that is trusted or optional: the member if it has the right type, else `fallback`.
const char *json_string_or(const cJSON *object, const char *key, const char *fallback);
int64_t json_integer_or(const cJSON *object, const char *key, int64_t fallback);
double json_number_or(const cJSON *object, const char *key, double fallback);
bool json_boolean_or(const cJSON *object, const char *key, bool fallback);

// Runs the statement for each entry of a list, or member of an object. NULL has none.
#define JSON_EACH(entry, items)                                                                    \
    for (const cJSON *(entry) = json_first(items); (entry) != NULL; (entry) = (entry)->next)

static inline const cJSON *json_first(const cJSON *items) {
    return items != NULL ? items->child : NULL;
}

// The first entry whose member `key` is this text, or whose `id` is this number; or NULL.
const cJSON *json_find(const cJSON *list, const char *key, const char *text);
const cJSON *json_find_id(const cJSON *list, int64_t id);

bool json_has_number(const cJSON *list, double number);

// Adds to `list` a copy of each of `entries`.
void json_extend(cJSON *list, const cJSON *entries);

// The first entry of a list, or member of an object, that is this text; or NULL.
const cJSON *json_find_text(const cJSON *items, const char *text);

// Checked getters for a single member; protocol/members.h checks whole objects. Each returns false,
// naming the member in `why`, if it is absent, of another type or out of range.
MUST_USE bool json_get_string(const cJSON *object, const char *key, const char **value,
                              failure *why);
MUST_USE bool json_get_integer(const cJSON *object, const char *key, int64_t minimum,
                               int64_t maximum, int64_t *value, failure *why);
