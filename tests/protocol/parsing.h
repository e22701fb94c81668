// JSON for these tests, in which ' stands for ".
#pragma once

#include <criterion/criterion.h>

#include "base/json_read.h"

static inline const char *quoted_in(arena *pool, const char *text) {
    char *copy = arena_string(pool, text);
    for (char *mark = strchr(copy, '\''); mark != NULL; mark = strchr(mark, '\'')) {
        *mark = '"';
    }
    return copy;
}

static inline const cJSON *parse_in(arena *pool, const char *text) {
    failure why;
    const cJSON *json = json_parse_in(pool, slice_of(quoted_in(pool, text)), JSON_DEPTH_MAX, &why);
    cr_assert_not_null(json, "%s: %s", text, why.message);
    return json;
}
