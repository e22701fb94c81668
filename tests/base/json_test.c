#include <criterion/criterion.h>

#include "base/json_read.h"
#include "base/json_write.h"

static void expect_refused(const char *text, const char *cause) {
    failure why = {0};
    cr_expect_null(json_parse(slice_of(text), 4, &why), "accepted %s", text);
    cr_expect_not_null(strstr(why.message, cause), "%s gave: %s", text, why.message);

    arena pool = {0};
    failure pooled = {0};
    cr_expect_null(json_parse_in(&pool, slice_of(text), 4, &pooled), "accepted %s", text);
    cr_expect_str_eq(pooled.message, why.message);
    arena_free(&pool);
}

static cJSON *parse(const char *text) {
    failure why = {0};
    cJSON *root = json_parse(slice_of(text), 4, &why);
    cr_assert_not_null(root, "%s: %s", text, why.message);
    return root;
}

Test(json, refuses_what_cjson_would_let_through) {
    expect_refused("\"\xff\"", "UTF-8");
    expect_refused("\"\xed\xa0\x80\"", "UTF-8");
    expect_refused("\"a\tb\"", "control character");
    expect_refused("[01]", "comma");
    expect_refused("[1.]", "digit");
    expect_refused("\xef\xbb\xbf{}", "expected a value");
    expect_refused("{} x", "more after");
    expect_refused("\"a\\u0000b\"", "u0000");
    expect_refused("\"\\uZZZZ\"", "escape");
    expect_refused("\"\\ud800x\"", "surrogate");
    expect_refused("[1e999]", "too large");
    expect_refused("{\"a\":1,\"a\":2}", "twice");
    expect_refused("[[[[[]]]]]", "too deeply");
    expect_refused("{\"a\":", "ends too soon");
    expect_refused("{\n  \"a\": 1,\n}", "line 3, column 1");
}

Test(json, a_pooled_tree_is_the_one_that_cjson_builds) {
    static const char *const texts[] = {
        "0",
        "\"\"",
        " { } ",
        "[[],{},[null,true,false]]",
        "[7,-7,-0,999999999,1000000000,2147483648,999999999999999,1.5,2e3,1E-2]",
        "{\"a\":\"plain\",\"\":\"雪\",\"c\":{\"d\":[1]}}",
        "{\"\\u0062\\n\":\"\\\"\\\\\\/\\ud83d\\ude80\",\"after\":\"it\"}",
    };

    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        arena pool = {0};
        failure why = {0};
        cJSON *expected = parse(texts[i]);
        const cJSON *pooled = json_parse_in(&pool, slice_of(texts[i]), 4, &why);
        char *printed[] = {cJSON_Print(expected), cJSON_Print(pooled)};

        cr_expect(cJSON_Compare(expected, pooled, true), "%s: %s", texts[i], why.message);
        cr_expect_str_eq(printed[1], printed[0]);
        cJSON_free(printed[0]);
        cJSON_free(printed[1]);
        cJSON_Delete(expected);
        arena_free(&pool);
    }
}

Test(json, finds_a_repeated_key_in_a_large_object) {
    buffer text = {0};
    for (int i = 0; i < 100; i++) {
        buffer_format(&text, "%c\"k%d\":0", i == 0 ? '{' : ',', i);
    }
    buffer_append_text(&text, ",\"k7\":0}");
    expect_refused(buffer_text(&text), "\"k7\" is given twice");
    buffer_free(&text);
}

Test(json, getters_are_exact_about_case_and_type) {
    cJSON *root =
        parse("{\"Id\":1,\"half\":1.9,\"text\":\"7\",\"big\":5000000000000001,\"n\":1e3}");
    failure why = {0};
    int64_t value = 0;

    const char *wrong[] = {"id", "half", "text", "big"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        cr_expect_not(json_get_integer(root, wrong[i], 0, INT64_MAX, &value, &why));
        cr_expect_str_eq(why.field, wrong[i]);
    }
    cr_expect_not(json_get_integer(root, "n", 0, 999, &value, &why));
    cr_expect(json_get_integer(root, "n", 0, 1000, &value, &why));
    cr_expect_eq(value, 1000);
    cJSON_Delete(root);
}

Test(json, writes_commas_escapes_and_exact_numbers) {
    buffer out = {0};
    json_object(&out, NULL);
    json_string(&out, "text", "\"\\\n\x1b雪:");
    json_array(&out, "numbers");
    json_integer(&out, NULL, INT64_MIN);
    json_integer(&out, NULL, 0);
    json_decimal(&out, NULL, -500, 4);
    json_decimal(&out, NULL, 20000, 4);
    json_array_end(&out);
    json_key(&out, "a\"b");
    json_boolean(&out, NULL, true);
    json_object_end(&out);

    cr_expect_str_eq(buffer_text(&out), "{\"text\":\"\\\"\\\\\\n\\u001b雪:\",\"numbers\":"
                                        "[-9223372036854775808,0,-0.05,2],\"a\\\"b\":true}");
    buffer_free(&out);
}

Test(json, writes_integers_of_every_length_as_printf_does) {
    buffer ours = {0};
    buffer expected = {0};
    for (int64_t value = INT64_MAX; value > 0; value /= 3) {
        int64_t round = 1;
        while (round <= value / 10) {
            round *= 10;
        }
        const int64_t cases[] = {value, -value - 1, round, -round, round - 1};
        for (size_t i = 0; i < COUNT_OF(cases); i++) {
            json_integer(&ours, NULL, cases[i]);
            buffer_format(&expected, "%s%lld", expected.length > 0 ? "," : "", (long long)cases[i]);
        }
    }
    cr_expect_str_eq(buffer_text(&ours), buffer_text(&expected));
    buffer_free(&ours);
    buffer_free(&expected);
}
