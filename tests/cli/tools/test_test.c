#include "tests/cli/tools/fights.h"

TEST_SUITE(test);

#define ATTACK "'rolls':[5000],'do':['hero attack ogre']"

static void run_step(int status, const char *step) {
    char *members = memory_format("'steps':[{%s}]", step);
    RUN(status, "test", write_fight("fight.json", members));
    free(members);
}

Test(test, the_last_line_counts_every_case_and_mode) {
    write_fight("a.json", "'modes':['rounds','turns','timeline'],"
                          "'steps':[{" ATTACK ",'values':{'ogre.hp':84}}]");
    write_fight("b.json", "'cases':[{'name':'right','steps':[{'values':{'hero.atk':20}}]},"
                          "{'name':'wrong','steps':[{'values':{'hero.atk':21}}]}]");
    RUN(1, "test", game.folder);
    cr_expect_str_eq(strstr(ran.output.data, "\n4 passed"), "\n4 passed, 1 failed\n");

    RUN(0, "test", "--only", "RIGHT", game.folder);
    expect_output("1 passed, 0 failed\n");
    RUN(1, "test", "--only", "neither", game.folder);
}

Test(test, a_scenario_may_have_comments_and_trailing_commas) {
    write_fight("a.json",
                "// Why.\r\n'name':'a // b', /* ] */ 'steps':[{'values':{'hero.atk':20,},},\r\n]");
    RUN(0, "test", game.folder);
    expect_output("a // b\n1 passed");
}

Test(test, a_unit_means_the_same_in_its_short_form_and_in_a_setups) {
    static const char *const players[] = {
        "'bag':{'potion':2},'units':[{'unit':'cleric','id':'zoe','atk':77,'skill_levels':{'mend':2}"
        "}]",
        "'items':[{'item':'potion','count':2}],"
        "'units':[{'unit':'cleric','name':'zoe','stats':{'atk':77},'skills':{'mend':2}}]",
    };
    for (size_t i = 0; i < COUNT_OF(players); i++) {
        char *text = memory_format(
            "{'players':[{'id':'ann',%s}],'monsters':['wolf'],'seed':1,'steps':[{'values':"
            "{'zoe.atk':77},'state':{'seats':[{'items':[{'item':'potion','count':2}]}]}}]}",
            players[i]);
        RUN(0, "test", write_json("a.json", text));
        free(text);
    }
}

Test(test, the_encoding_of_a_game_can_be_named) {
    const char *table = server_write(&game, "units.csv", "id,max_hp\n\xc0\xc7,70\n");
    const char *path = write_json(
        "a.json", "{'allies':[{'unit':'狼','id':'one'}],'enemies':[{'unit':'狼','id':'two'}],"
                  "'steps':[{'values':{'one.hp':70}}]}");
    RUN(1, "test", "--content", table, path);
    expect_output("--encoding");
    RUN(0, "test", "--content", table, "--encoding", "gbk", path);
    run(0, ARGUMENTS("battlefield", "--content", table, "--encoding", "gbk", path), "continue\n");
}

Test(test, each_kind_of_check_shows_expected_beside_actual) {
    static const char *const cases[][2] = {
        {ATTACK ",'values':{'ogre.hp':80}", "step 1: ogre.hp\n expected 80\n actual 84\n"},
        {"'values':{'ogre.alive':false}", "expected false\n actual true\n"},
        {ATTACK ",'events':[{'kind':'damage','amount':20}]",
         "expected {\"kind\":\"damage\",\"amount\":20}\n actual {\"kind\":\"damage\",\"source\":"
         "\"hero\",\"target\":\"ogre\",\"amount\":16,"},
        {"'rolls':[0],'do':['hero attack ogre'],'events':[{'kind':'damage'}]",
         "events, number 2\n expected nothing\n actual {\"kind\":\"damage\""},
        {ATTACK ",'some_events':[{'kind':'death'}]", "actual nothing\n"},
        {ATTACK ",'no_events':['damage']", "expected nothing\n actual {\"kind\":\"damage\""},
        {"'state':{'round':2}", "expected 2\n actual 1\n"},
        {"'prompt':{'hero':{'rally':'cost'}}", "expected cost\n actual ready\n"},
        {"'prompt':{}", "expected nobody\n actual hero\n"},
        {"'prompt_kind':'choice'", "expected choice\n actual turn\n"},
        {"'refused':{'illegal_target':['hero attack ogre']}", "actual accepted\n"},
        {"'outcome':'victory'", "expected victory\n actual undecided\n"},
        {"'rewards':{'gold':1}", "expected {\"gold\":1}\n actual {}\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        run_step(1, cases[i][0]);
        expect_output(cases[i][1]);
    }
}

Test(test, the_script_must_fit_the_dice_exactly) {
    run_step(1, "'rolls':[5000,1],'do':['hero attack ogre'],'values':{'ogre.hp':84}");
    expect_output("a scripted roll went unused)\n expected 2\n actual 1\n");

    run_step(1, "'do':['hero attack ogre'],'values':{'ogre.hp':84}");
    expect_output("script the rest, or give a \"seed\")\n expected 0\n actual 1\n");

    run_step(1, "'rolls':[10000],'do':['hero attack ogre'],'values':{'ogre.hp':84}");
    expect_output("roll 1 is 10000, but its die shows 0 to 9999");
}

Test(test, a_slip_of_the_pen_never_passes) {
    static const char *const cases[][2] = {
        {ATTACK, "the scenario checks nothing"},
        {"'valeus':{'ogre.hp':1}", "did you mean \"values\""},
        {"'no_events':['damgae']", "did you mean \"damage\""},
        {"'events':[]", "checks nothing"},
        {"'values':{'ogre.hpp':0}", "hpp"},
        {"'do':['hero attack orge'],'outcome':'undecided'", "did you mean \"ogre\""},
        {"'refused':{'illegal_skill':['hero atack ogre']}", "unknown skill \"atack\""},
        {"'do':['hero attack hero'],'outcome':'undecided'", "is refused as illegal_target"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        run_step(1, cases[i][0]);
        expect_output(cases[i][1]);
    }
}

Test(test, what_cannot_be_read_is_a_failure) {
    RUN(1, "test", game.folder);
    expect_output("it holds no scenario");

    RUN(1, "test", write_json("cut.json", "{\n'steps':["));
    expect_output("line 2");
    expect_output("0 passed, 1 failed\n");
    RUN(2, "test");
}

Test(test, the_json_report_has_the_failures) {
    const char *path = write_fight("a.json", "'steps':[{'values':{'hero.atk':21}}]");
    RUN(1, "test", "--json", "--events", path);

    failure why;
    cJSON *report = json_parse(slice_of(ran.output.data), JSON_DEPTH_MAX, &why);
    cr_expect_eq(integer_at(report, "failed"), 1);
    cr_expect_str_eq(text_at(report, "scenarios.0.failures.0.expected"), "21");
    cr_expect_str_eq(text_at(report, "scenarios.0.failures.0.actual"), "20");
    cr_expect_str_eq(text_at(report, "scenarios.0.events.0.0.unit"), "hero");
    cJSON_Delete(report);
}
