#include "content/content.h"
#include "tests/cli/tools/fixture.h"

#define OFFICE TURNSTONE_SOURCE_FOLDER "/tests/cli/tools/office"

TEST_SUITE(content);

Test(content, the_sample_game_has_one_hash_in_every_format) {
    const char *const formats[] = {"json", "csv", "xlsx"};
    RUN(0, "content", "export");
    char *expected = memory_format("content %s\n", text_at(output_json(), "content"));
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        RUN(0, "content", "init", in_folder(formats[i]), "--format", formats[i]);
        cr_expect_str_eq(RUN(0, "content", "check", in_folder(formats[i])), expected);
    }
    free(expected);
}

Test(content, every_game_has_one_hash_in_every_format) {
    const char *const formats[] = {"json", "csv", "xlsx"};
    for (const char *const *name = &content_game_names[1]; *name != NULL; name++) {
        char *source = memory_format("%s/content/games/%s", TURNSTONE_SOURCE_FOLDER, *name);
        char *expected = memory_string(RUN(0, "content", "check", "--strict", source));
        for (size_t i = 0; i < COUNT_OF(formats); i++) {
            char *folder = memory_format("%s-%s", in_folder(*name), formats[i]);
            RUN(0, "content", "init", folder, "--game", *name, "--format", formats[i]);
            cr_expect_str_eq(RUN(0, "content", "check", folder), expected);
            free(folder);
        }
        free(expected);
        free(source);
    }
}

// office/check.sh says how the workbooks were made.
Test(content, workbooks_that_libreoffice_saved_mean_what_was_typed) {
    const char *saved = OFFICE "/saved";
    const char *typed = OFFICE "/csv";
    cr_expect_str_eq(RUN(0, "content", "check", "--strict", saved),
                     RUN(0, "content", "check", "--strict", typed));
}

Test(content, init_leaves_a_game_alone) {
    const char *before = RUN(0, "content", "check", tables);
    RUN(1, "content", "init", tables);
    expect_text(ran.errors.data, "already holds");
    cr_expect_str_eq(RUN(0, "content", "check", tables), before);
}

Test(content, check_lists_the_problems_of_every_file) {
    write_table("units.more.csv", "id,skills\nogre,jabb\n");
    write_table("stages.more.json", "[\n{\"id\": \"pit\", \"mode\": \"turn\"}]");
    cr_expect_str_eq(
        RUN(1, "content", "check", tables),
        "stages.more.json:2: column \"mode\": unknown choice \"turn\" (did you mean \"turns\"?)\n"
        "units.more.csv:2: column \"skills\": unknown skill \"jabb\" (did you mean \"jab\"?)\n"
        "2 errors, 0 warnings\n");

    RUN(1, "content", "check", tables, "--json");
    cr_expect_str_eq(text_at(output_json(), "problems.1.cell"), "B2");
}

Test(content, a_warning_fails_only_a_strict_check) {
    write_table("statuses.csv", "id\nidle\n");
    expect_text(RUN(0, "content", "check", tables), "nothing uses the status \"idle\"");
    RUN(1, "content", "check", tables, "--strict");
}

Test(content, describe_has_the_real_numbers) {
    write_game("tables", "100% + 10% * owner.level");
    cr_expect_str_eq(RUN(0, "content", "describe", tables, "--unit", "knight", "--level", "5"),
                     "Knight (knight), level 5: Attack 30, Speed 110\n"
                     "  Jab: basic attack. Aimed at one of the enemies.\n"
                     "    Deal 45 (Attack × 150%) damage (plain) to the target.\n");

    RUN(1, "content", "describe", tables, "--unit", "knigt");
    expect_text(ran.errors.data, "did you mean \"knight\"?");
}

Test(content, describe_puts_formulas_into_words) {
    write_table("stats.more.csv", "id,name,percent\ncrit,Crit,yes\n");
    write_table("units.more.csv", "id,crit,skills\nogre,20%,maul\n");
    write_table("skills.more.csv", "id,effects\nmaul,\"maul, mark\"\n");
    write_table("statuses.csv", "id,name,modifiers\nmark,Mark,\"dull, fade\"\n");
    write_table("modifiers.csv",
                "id,stat,value\ndull,crit,-25%\nfade,crit,-5% * round * (1 + 10% * round)\n");
    write_table("effects.more.csv",
                "id;kind;pipeline;status;condition;amount\n"
                "maul;hit;plain;;not target.casting;2 * min(target.hp, if(round > 1, 7, 3))\n"
                "mark;apply;;mark;not has_status(target, mark) and chance(30%);\n");
    cr_expect_str_eq(
        RUN(0, "content", "describe", tables, "--unit", "ogre"),
        "ogre (ogre), level 1: Crit 20%\n"
        "  maul: skill. Aimed at one of the enemies.\n"
        "    If the target is not casting: Deal (2 × (the lesser of the target's HP "
        "and (7 if the round > 1, else 3))) damage (plain) to the target.\n"
        "    If the target lacks Mark and a 30% chance comes up: Put Mark on the target.\n"
        "      Mark.\n"
        "        Crit -25%.\n"
        "        Crit (-5% × the round × (100% + 10% × the round)).\n");
}

Test(content, in_the_graph_a_shared_effect_has_each_skills_numbers) {
    write_table("skills.more.csv", "id,power,on_windup\nsmash,3,jab\n");
    write_table("units.more.csv", "id,atk,skills\nogre,10,\"smash, jab\"\n");
    cr_expect_str_eq(
        RUN(0, "content", "describe", tables, "--unit", "ogre", "--mermaid"),
        "flowchart LR\n"
        "    u0_0((\"ogre\"))\n"
        "    u0_0 --> u0_1([\"smash\"])\n"
        "    u0_1 -->|as it starts| u0_3[\"Deal 30 (Attack × 300#37;) damage (plain) to the "
        "target.\"]\n"
        "    u0_0 --> u0_4([\"Jab\"])\n"
        "    u0_4 --> u0_5[\"Deal 10 (Attack × 100#37;) damage (plain) to the target.\"]\n");
}

Test(content, describe_counts_steps_in_a_game_of_grids) {
    write_table("units.more.json",
                "{\"id\":\"ram\",\"kind\":\"hero\",\"skills\":{\"range\":1,\"effects\":"
                "{\"kind\":\"move\",\"at\":\"source\",\"distance\":-2}}}");
    expect_text(RUN(0, "content", "describe", tables, "--unit", "ram"), "2 m away from ram.");

    write_table("stages.csv", "id,waves,grid,map\ncave,slimes,square,1.2\n");
    const char *told = RUN(0, "content", "describe", tables, "--unit", "ram");
    expect_text(told, "Range 1 step.");
    expect_text(told, "Move the target 2 steps away from ram.");
}

Test(content, describe_tells_picks_from_the_holder) {
    write_table(
        "units.more.json",
        "{\"id\":\"judge\",\"kind\":\"hero\",\"passives\":{\"on_start\":{\"kind\":\"choose\","
        "\"from\":\"bench\",\"count\":2,\"effects\":{\"kind\":\"dismiss\"}}}}");
    const char *told = RUN(0, "content", "describe", tables, "--unit", "judge");
    expect_text(told, ", 2 of them.");
    expect_text(told, "Dismiss what is picked from the battle.");
}

Test(content, describe_ends_when_a_skill_casts_itself) {
    write_table("units.more.json", "{\"id\":\"mimic\",\"kind\":\"hero\",\"skills\":{\"id\":"
                                   "\"echo\",\"effects\":{\"kind\":\"cast\",\"skill\":\"echo\"}}}");
    expect_text(RUN(0, "content", "describe", tables, "--unit", "mimic"), "(As above.)");
}

Test(content, export_keeps_rules_drops_and_test_rows_from_clients) {
    write_table("statuses.csv", "id,visible,test_only\nsecret,none,\ncheat,,yes\nplain,,\n");
    const char *text = RUN(0, "content", "export", tables);
    cr_expect_str_eq(text_at(output_json(), "tables.units.1.name"), "Knight");
    cr_expect_eq(size_at(output_json(), "tables.statuses"), 1);
    cr_expect_null(strstr(text, "source.atk"));
    cr_expect_null(strstr(text, "slimes"));
}

Test(content, a_client_reads_the_names_in_its_language) {
    write_table("stages.csv", "id,name,name.de,waves\ncave,Cave,Höhle,slimes\n");
    RUN(0, "content", "export", tables, "--language", "de-CH");
    cr_expect_str_eq(text_at(output_json(), "tables.stages.0.name"), "Höhle");
    RUN(2, "content", "export", tables, "--language", "German");

    server_start(&game, ARGUMENTS("--content", tables));
    client *ann = server_login(&game, "Ann");
    const cJSON *german = ask_ok(ann, "catalog_get", "'language':'de'");
    cr_expect_str_eq(text_at(german, "languages.0"), "de");
    cr_expect_str_eq(text_at(german, "tables.stages.0.name"), "Höhle");
    cr_expect_str_eq(text_at(german, "tables.stages.0.original_name"), "Cave");
    const cJSON *other = ask_ok(ann, "catalog_get", "'language':'fr'");
    cr_expect_str_eq(text_at(other, "tables.stages.0.name"), "Cave");
    cr_expect_null(at(other, "tables.stages.0.original_name"));

    cr_expect_str_eq(text_at(ask_ok(ann, "stage_list", "'language':'DE'"), "stages.0.name"),
                     "Höhle");
    ask_refused(ann, "bad_request", "queue_list", "'language':'de de'");
}

Test(content, the_catalog_in_pages_is_the_export) {
    RUN(0, "content", "export", tables);
    const cJSON *whole = at(output_json(), "tables");
    server_start(&game, ARGUMENTS("--content", tables));
    client *ann = server_login(&game, "Ann");

    cJSON *joined = cJSON_Duplicate(at(ask_ok(ann, "catalog_get", "'limit':2"), "tables"), true);
    const cJSON *page = ask_ok(ann, "catalog_get", "'limit':2");
    while (at(page, "next") != NULL) {
        page = ask_ok(ann, "catalog_get", "'limit':2,'after':'%s'", text_at(page, "next"));
        for (const cJSON *rows = at(page, "tables")->child; rows != NULL; rows = rows->next) {
            for (const cJSON *row = rows->child; row != NULL; row = row->next) {
                cJSON_AddItemToArray(cJSON_GetObjectItem(joined, rows->string),
                                     cJSON_Duplicate(row, true));
            }
        }
    }
    cr_expect(cJSON_Compare(joined, whole, true));
    cJSON_Delete(joined);
    ask_refused(ann, "bad_request", "catalog_get", "'after':'0123.1.1'");
}
