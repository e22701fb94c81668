// Any bytes are either refused with a readable cause, or give a tree that keeps json_parse's
// promises and whose strings survive being written and read again.
#include <math.h>

#include "base/json_read.h"
#include "base/json_write.h"
#include "base/text.h"
#include "tests/fuzz/fuzz.h"

enum {
    DEPTH_MAX = 16,
};

static void check_string(const char *text) {
    FUZZ_REQUIRE(text_is_utf8(slice_of(text)));

    buffer written = {0};
    failure why = {0};
    json_string(&written, NULL, text);
    cJSON *again = json_parse(buffer_slice(&written), DEPTH_MAX, &why);
    FUZZ_REQUIRE(again != NULL && text_equal(again->valuestring, text));

    cJSON_Delete(again);
    buffer_free(&written);
}

static void check_number(const cJSON *number) {
    FUZZ_REQUIRE(isfinite(number->valuedouble));

    int64_t value = 0;
    if (json_as_integer(number, &value)) {
        FUZZ_REQUIRE((double)value == number->valuedouble && llabs(value) <= JSON_INTEGER_MAX);
    }
}

static void check_value(const cJSON *value, int depth) {
    if (cJSON_IsString(value)) {
        check_string(value->valuestring);
    } else if (cJSON_IsNumber(value)) {
        check_number(value);
    }

    const cJSON *child = NULL;
    cJSON_ArrayForEach (child, value) {
        FUZZ_REQUIRE(depth < DEPTH_MAX);
        if (cJSON_IsObject(value)) {
            check_string(child->string);
            FUZZ_REQUIRE(cJSON_GetObjectItemCaseSensitive(value, child->string) == child);
        }
        check_value(child, depth + 1);
    }
}

// cJSON_Compare is exponential in depth, and forgives small differences in numbers.
static void check_same(const cJSON *left, const cJSON *right) {
    for (; left != NULL && right != NULL; left = left->next, right = right->next) {
        FUZZ_REQUIRE(left->type == right->type && left->valuedouble == right->valuedouble);
        FUZZ_REQUIRE(left->string == NULL || text_equal(left->string, right->string));
        FUZZ_REQUIRE(left->valuestring == NULL ||
                     text_equal(left->valuestring, right->valuestring));
        check_same(left->child, right->child);
    }
    FUZZ_REQUIRE(left == NULL && right == NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    slice text = {(const char *)data, size};
    failure why = {0};
    cJSON *tree = json_parse(text, DEPTH_MAX, &why);

    arena pool = {0};
    check_same(tree, json_parse_in(&pool, text, DEPTH_MAX, &why));
    arena_free(&pool);
    if (tree == NULL) {
        FUZZ_REQUIRE(why.message[0] != '\0' && text_is_utf8(slice_of(why.message)));
        return 0;
    }

    FUZZ_REQUIRE(text_is_utf8(text));
    check_value(tree, 0);
    cJSON_Delete(tree);
    return 0;
}
