#include "tests/battle/import/support.h"

typedef const table_cell *(*splitter)(const table_cell *, arena *, table_problems *);

// An expected text that starts with ! is words of a refusal.
static void compare(const char *text, const char *found, table_problems *problems,
                    const char *expected) {
    if (expected[0] == '!') {
        cr_expect(found == NULL && problems->errors > 0 &&
                      strstr(problems->entries[0].message, expected + 1) != NULL,
                  "%s was not refused as %s", text, expected);
    } else {
        cr_expect(found != NULL && strcmp(found, expected) == 0 && problems->count == 0,
                  "%s gave %s, not %s", text, found != NULL ? found : "a refusal", expected);
    }
    table_problems_free(problems);
}

static void formula_in(table_decimal_mark mark, const char *text, const char *expected) {
    arena pool = {0};
    table_problems problems = {0};
    table_cell cell = {.text = text, .decimal_mark = mark};
    compare(text, table_cell_formula(&cell, &pool, &problems), &problems, expected);
    arena_free(&pool);
}

static void formula(const char *text, const char *expected) {
    formula_in(TABLE_DECIMAL_UNKNOWN, text, expected);
}

static void parted(splitter split, table_decimal_mark mark, const char *text,
                   const char *expected) {
    arena pool = {0};
    table_problems problems = {0};
    buffer shown = {0};
    table_cell cell = {.text = text, .decimal_mark = mark};

    const table_cell *parts = split(&cell, &pool, &problems);
    for (size_t i = 0; parts != NULL && i < parts->count; i++) {
        const table_cell *part = &parts->items[i];
        buffer_format(&shown, "%s<%s>", part->key != NULL ? part->key : "", part->text);
    }
    compare(text, parts != NULL ? buffer_text(&shown) : NULL, &problems, expected);
    buffer_free(&shown);
    arena_free(&pool);
}

Test(cell, a_number_has_one_spelling) {
    formula("+020.50", "20.5");
    formula(".5", "0.5");
    formula("1,5", "1.5");
    formula("0,125", "0.125");
    formula("12,5 %", "12.5%");
    formula("１５０％", "150%");
    formula("−3", "-3");
    formula("1.5E+03", "1500");
    formula("2,5e-2", "0.025");
    formula("1,234,567.5", "1234567.5");
    formula("1.234.567,5", "1234567.5");
    formula("1\u202f200", "1200");
    formula("1'200", "1200");
    formula("0.99999999999999989", "1");
}

Test(cell, what_is_nearly_a_number_is_left_for_the_compiler_to_refuse) {
    formula("1 20", "1 20");
    formula("1.2.3", "1.2.3");
    formula("5-", "5-");
    formula("1e999", "1e999");
    formula("(5)", "!negative number");
}

Test(cell, wide_punctuation_becomes_ascii) {
    formula("ｍａｘ（1，source。atk）×150％ ≥ 2", "max(1, source.atk)*150% >= 2");
    formula("has_status(target，‘1001’)", "has_status(target, '1001')");
}

Test(cell, a_decimal_comma_outside_brackets_is_clear) {
    formula("source.atk * 1,5 + 0,25", "source.atk * 1.5 + 0.25");
    formula("source.atk + 1,500", "!may mark thousands or decimals");
    formula_in(TABLE_DECIMAL_COMMA, "source.atk * 1,125", "source.atk * 1.125");
}

Test(cell, inside_brackets_a_comma_parts_arguments_unless_there_is_doubt) {
    formula("clamp(x,0,100)", "clamp(x,0,100)");
    formula("max(atk2,5, 0.5,1)", "max(atk2,5, 0.5,1)");
    formula("min(atk * 1,5, 100)", "!\"1,5\" may be one number or two");
    formula("min(hp,1,000)", "!\"1,000\" may be one number or two");
    formula_in(TABLE_DECIMAL_COMMA, "max(atk * 1,5)", "!may be one number or two");
}

Test(cell, a_point_before_three_digits_is_refused_where_it_may_mark_thousands) {
    formula("0.125", "0.125");
    formula("1.875", "1.875");
    formula("1234.500", "1234.5");
    formula("1.200E+03", "1200");
    formula("x * 1.875 + 0.500 + f('1.200') + v1.200", "x * 1.875 + 0.500 + f('1.200') + v1.200");
    formula("3.000", "!write 3000 or 3.0");
    formula("-12.500 %", "!write -12500 % or -12.5 %");
    formula("max(x, 2.500)", "!write 2500 or 2.5");
    formula_in(TABLE_DECIMAL_POINT, "2.500", "2.5");
    formula_in(TABLE_DECIMAL_POINT, "2.500 + level", "!may mark thousands");
    formula_in(TABLE_DECIMAL_COMMA, "x * 1.875", "!write 1875 or 1.8750");
    formula_in(TABLE_DECIMAL_COMMA, "x * 1.8750", "x * 1.8750");
}

Test(cell, a_date_is_not_taken_for_arithmetic) {
    static const char *const dates[] = {"2025/3/4", "2025-03-04",      "3/4/2025", "31-12-2025",
                                        "3/4/25",   "03/04",           "2025-03",  "2025/3/4 0:00",
                                        "4-Mar",    "max(1, 2025/3/4)"};
    static const char *const sums[] = {"1/2",        "100/3/2", "2025 / 3 / 4", "2000/50/2",
                                       "x*2000/3/4", "9/2/5",   "2000/3"};
    for (size_t i = 0; i < COUNT_OF(dates); i++) {
        formula(dates[i], "!is a date");
    }
    for (size_t i = 0; i < COUNT_OF(sums); i++) {
        formula(sums[i], sums[i]);
    }
}

Test(cell, one_bar_parts_a_list_and_two_mean_or) {
    table_decimal_mark any = TABLE_DECIMAL_UNKNOWN;
    parted(table_cell_list, any, "201|202 | 203", "<201><202><203>");
    parted(table_cell_numbers, any, "0,5|1,5", "<0,5><1,5>");
    parted(table_cell_map, any, "a:1|b: x || y", "a<1>b<x || y>");
}

Test(cell, a_list_with_only_spaces_is_not_one_number) {
    parted(table_cell_numbers, TABLE_DECIMAL_POINT, "100 200", "!may be one number or several");
    parted(table_cell_numbers, TABLE_DECIMAL_POINT, "1 000; 2 000", "<1 000><2 000>");
}

Test(cell, lists_part_outside_brackets_and_quotes) {
    table_decimal_mark any = TABLE_DECIMAL_COMMA;
    parted(table_cell_list, any, "a, b;c\nd，e、f,", "<a><b><c><d><e><f>");
    parted(table_cell_list, any, "101,102", "<101><102>");
    parted(table_cell_list, any, "[\"a\", \"b,c\"]", "<a><b,c>");
    parted(table_cell_list, any, "f(a, b), c", "<f(a, b)><c>");
    parted(table_cell_list, any, "[]", "");
}

Test(cell, lists_of_numbers_mind_decimal_commas) {
    parted(table_cell_numbers, TABLE_DECIMAL_POINT, "0,40,80", "<0><40><80>");
    parted(table_cell_numbers, TABLE_DECIMAL_COMMA, "0, 40", "<0><40>");
    parted(table_cell_numbers, TABLE_DECIMAL_COMMA, "0,5; 1,5", "<0,5><1,5>");
    parted(table_cell_numbers, TABLE_DECIMAL_COMMA, "0,5", "!may be one number or two");
    parted(table_cell_numbers, TABLE_DECIMAL_POINT, "0,5, 1,5", "!may be one number or two");
}

Test(cell, maps_have_keys_and_formulas) {
    table_decimal_mark any = TABLE_DECIMAL_UNKNOWN;
    parted(table_cell_map, any, "mp：20，hp = max(1, x == 2)", "mp<20>hp<max(1, x == 2)>");
    parted(table_cell_map, any, "fire: 1,5, ice: 0,5", "fire<1,5>ice<0,5>");
    parted(table_cell_map, any, "1001:2,1002:3", "1001<2>1002<3>");
    parted(table_cell_map, any, "{\"mp\": 20}", "mp<20>");
    parted(table_cell_map, any, "mp 20", "!expected \"key: value\"");
    parted(table_cell_map, any, "mp: 1, MP: 2", "!is given twice");
}
