#include "base/json_read.h"
#include "tests/battle/import/support.h"

static loaded json(const char *text) {
    return load_text("skills.json", text);
}

Test(json, rows_come_as_an_array_under_rows_or_alone) {
    const char *rows = "skills: {id=a}";
    expect_rows(json("[{\"id\": \"a\"}]"), rows);
    expect_rows(json("{\"$schema\": {\"rows\": [1]}, \"rows\": [{\"id\": \"a\"}]}"), rows);
    expect_rows(json("{\"id\": \"a\"}"), rows);
    expect_refusal(json("{\"a\": {}}"), "expected an array of rows");
    expect_refusal(json("[\n[\"id\"]]"), "skills.json:2: a row must be an object");
}

Test(json, editors_habits_are_accepted) {
    expect_rows(json("\xef\xbb\xbf// Skills\r\n[{\" ID\": \" a \", /* ] */ \"url\": \"//,]\",},]"),
                "skills: {id=a url=//,]}");
    expect_rows(load_bytes("Skills.JSON", BYTES("\xff\xfe[\0]\0")), "skills:");
}

Test(json, nested_rows_and_lists_are_kept_and_empty_values_are_not) {
    expect_rows(json("[{\"id\": 7, \"#old\": [1, {\"a\": 2}], \"name\": \"\", \"cue\": null, "
                     "\"free\": true, \"effects\": [\"x\", {\"cost\": {\"mp\": 2}}]}, null, {}]"),
                "skills: {id=7 free=true effects=[x {cost={mp=2}}]}");
}

Test(json, numbers_keep_their_digits_and_lose_binary_noise) {
    expect_rows(json("[{\"id\": 1001.0, \"a\": 1.5e3, \"b\": 0.30000000000000004, "
                     "\"c\": 99999999999999.9999, \"d\": -0.0}]"),
                "skills: {id=1001 a=1500 b=0.3 c=99999999999999.9999 d=0}");
}

Test(json, a_string_is_read_as_a_cell_is_and_a_number_as_json_says) {
    expect_rows(json("[{\"power\": 2.500}, {\"power\": \"1.875\"}]"),
                "skills: {power=2.5} {power=1.875}");
    expect_refusal(json("[{\"power\": \"2.500\"}]"), "may mark thousands");
    expect_refusal(json("[{\"power\": \"2.345\"}, {\"power\": \"2.345.000\"}]"),
                   "may mark thousands");
    expect_refusal(json("[{\"power\": \"2025/3/4\"}]"), "is a date");
    expect_refusal(json("[{\"name\": \"#WERT!\"}]"), "spreadsheet error #WERT!");
}

Test(json, a_cell_knows_its_line) {
    expect_refusal(
        json("[\n{\"id\": \"a\\\"]\", \"#x\": [\n1]},\n{\"effects\": [{\n\"power\": []}]}]"),
        "skills.json:5: column \"power\": expected a number or a formula, not a list");
}

Test(json, mistakes_are_told_by_line) {
    expect_refusal(json("[\n{\"id\": 1}\n{\"id\": 2}]"),
                   "skills.json:3: not valid JSON at column 1: expected a comma");
    expect_refusal(json("[{\"id\": 1},\n{\"id\": 2, \"a\": {}, \"id\": 3}]"),
                   "skills.json:2: the key \"id\" is given twice");
    expect_refusal(json("[{\"id\": 1,\n\"ID\": 2}]"), "skills.json:2: column \"ID\"");
}

Test(json, a_parsed_object_of_tables_numbers_its_rows) {
    failure why;
    cJSON *object = json_parse(
        slice_of("{\"Skills\": [{\"id\": \"a\"}, {\"id\": 2, \"power\": 0.1}], \"game\": 5}"), 8,
        &why);
    table_set set = {0};
    table_problems problems = {0};
    cr_expect_not(tables_load_object(&set, object, "duel.json", &problems));
    cJSON_Delete(object);

    const table_cell *power = table_cell_find(&tables_find(&set, "skills")->rows[1], "power");
    cr_expect_str_eq(power->text, "0.1");
    cr_expect_eq(power->origin.row, 2);
    cr_expect_eq(problems.errors, 1);
    cr_expect_str_eq(problems.entries[0].origin.sheet, "game");

    table_problems_free(&problems);
    tables_free(&set);
}

Test(files, formats_mix_and_bystanders_are_left_alone) {
    file_entry files[] = {
        {"skills.csv", "id\na", 4}, {"skills.mage.json", "[{\"id\":\"b\"}]", 12},
        {"~$game.xlsx", "lock", 4}, {".~lock.game.xlsx#", "lock", 4},
        {"._skills.csv", "\0", 1},  {"__tables__.xlsx", "", 0},
        {"README.txt", "Hello", 5}, {"notes.md", "Hello", 5},
    };
    expect_rows(load_files((file_set){files, COUNT_OF(files)}, NULL), "skills: {id=a} {id=b}");
}

Test(problems, are_sorted_told_once_and_safe_to_print) {
    table_origin cell = {"game.xlsx", "skills", "power", 14, 28, 2};
    table_problems problems = {0};
    table_warning(&problems, (table_origin){.file = "a.csv", .row = 1}, "unused \x1b[2J");
    table_error(&problems, cell, "bad");
    table_error(&problems, table_origin_heading(cell), "unknown");
    table_error(&problems, table_origin_heading(cell), "unknown");

    buffer out = {0};
    table_problems_write_text(&problems, &out);
    cr_expect_str_eq(buffer_text(&out), "game.xlsx[skills]:2: column \"power\": unknown\n"
                                        "game.xlsx[skills]:14: column \"power\": bad\n"
                                        "a.csv:1: warning: unused \\u001b[2J\n");
    out.length = 0;
    table_problems_write_json(&problems, &out, NULL);
    cr_expect_not_null(
        strstr(buffer_text(&out),
               "{\"severity\":\"error\",\"file\":\"game.xlsx\",\"sheet\":\"skills\","
               "\"row\":14,\"column\":\"power\",\"cell\":\"AB14\",\"message\":\"bad\"}"));
    buffer_free(&out);
    table_problems_free(&problems);
}

Test(problems, beyond_the_limit_are_counted) {
    table_problems problems = {0};
    for (uint32_t row = 1; row <= TABLE_PROBLEMS_MAX + 5; row++) {
        table_warning(&problems, (table_origin){.row = row}, "odd");
        table_error(&problems, (table_origin){.row = row}, "bad");
    }

    buffer out = {0};
    table_problems_write_text(&problems, &out);
    cr_expect_not_null(strstr(buffer_text(&out), "and 10 more problems\n"));
    buffer_free(&out);
    table_problems_free(&problems);
}
