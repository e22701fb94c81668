#include "base/file.h"
#include "tests/cli/tools/fights.h"

TEST_SUITE(battlefield);

static const char steps[] = "'steps':[{'rolls':[5000],'do':['hero attack ogre']},"
                            "{'do':['hero rally']},{'rolls':[4999],'do':['hero attack ogre']}]";

static void explore(int status, const char *commands) {
    run(status, ARGUMENTS("battlefield", write_fight("fight.json", steps)), commands);
}

static const char *then_path(const char *before, const char *name) {
    char *text = memory_format("%s%s", before, in_folder(name));
    const char *kept = arena_string(&game.pool, text);
    free(text);
    return kept;
}

Test(battlefield, it_stops_on_a_kind_of_event_and_goes_back) {
    explore(0, "stop damage hero\ncontinue 3\nunits\nback\nunits\n");
    expect_output(
        "damage source=ogre target=hero amount=7 absorbed=0 hp=93 status=spiteful (hit 3)\nEvent");
    expect_output("93/100");
    cr_expect_null(strstr(strstr(ran.output.data, "> back"), "93/100"));
}

Test(battlefield, a_watch_shows_modifiers_only_when_they_change) {
    explore(0, "watch hero atk\ncontinue\n");
    expect_output("hero.atk = 20 base 20\n");
    expect_output("hero.atk = 30 base 20, +50% from rallied\n");
    cr_expect_null(strstr(strstr(ran.output.data, "from rallied"), "hero.atk"));
}

Test(battlefield, a_hit_is_explained_stage_by_stage) {
    explore(0, "stop damage\ncontinue\nhit\nhit 3\n");
    expect_output("Hit 1: hero on ogre\n blow begins 20\n armour gives 16 amount: ");
    expect_output("blow deals 16\n");
    expect_output("Hit 3: ogre on hero\n");
}

Test(battlefield, it_says_why_a_trigger_did_not_fire) {
    explore(0, "next 2\nwhy spiteful\nnext\nwhy spite\nnext\nwhy\n");
    expect_output("spite of ogre, after damage: its condition is false: chance(");
    expect_output("(rolled 5000 of 0 to 9999)");
    expect_output("spite, after damage: not asked, as that has not happened");
    expect_output("spite of ogre, after damage: fired (rolled 4999");
}

Test(battlefield, another_choice_can_be_tried) {
    explore(0, "next\ndo hero rally\neval hero.atk\ncontinue\n");
    expect_output("> eval hero.atk\n30\n");
    expect_output("The battle is over: victory.");
}

Test(battlefield, a_mistake_is_named_and_the_session_goes_on) {
    explore(1, "stpo\nstop damgae\nwatch hreo\nstats hero akt\nhit 9\nwhy nobody\nstep -1\n"
               "do hero attack hero\nsave\neval 1 +\neval 1 + 1\n");
    static const char *const said[] = {
        "\"stpo\"",   "mean \"damage\"", "\"hreo\"",       "\"akt\"",   "no hit 9",
        "\"nobody\"", "whole number",    "illegal_target", "save FILE",
    };
    for (size_t i = 0; i < COUNT_OF(said); i++) {
        cr_expect_not_null(strstr(ran.errors.data, said[i]), "%s in %s", said[i], ran.errors.data);
    }
    expect_output("> eval 1 + 1\n2\n");
}

Test(battlefield, a_failing_scenario_opens_up_to_its_failure) {
    const char *path = write_fight("a.json", "'steps':[{'values':{'hero.atk':21}},{}]");
    run(0, ARGUMENTS("battlefield", path), "continue\n");
    expect_output("step 1: hero.atk\n expected 21\n actual 20\n");
}

Test(battlefield, a_saved_moment_passes_until_the_tables_change) {
    explore(0, then_path("continue\nsave ", "saved.json"));
    const char *path = in_folder("saved.json");
    RUN(0, "test", path);
    explore(1, then_path("save ", "saved.json"));

    buffer text = {0};
    failure why;
    cr_assert(file_read(path, SIZE_MAX, &text, &why));
    strstr(buffer_text(&text), "\"def\": 25")[strlen("\"def\": ")] = '3';
    RUN(1, "test", server_write(&game, "saved.json", buffer_text(&text)));
    buffer_free(&text);
}

Test(battlefield, a_moment_saved_elsewhere_still_finds_its_tables) {
    const char *channel = TURNSTONE_SOURCE_FOLDER "/content/examples/skills/channel.json";
    run(0, ARGUMENTS("battlefield", "--mode", "timeline", "--only", "stun", channel),
        then_path("continue\nsave ", "saved.json"));
    RUN(0, "test", in_folder("saved.json"));
    expect_output("A stun interrupts a channel (timeline)");
}

Test(battlefield, a_stored_battle_is_stepped_through_and_saved) {
    server_start(&game, NULL);
    client *ann = server_login(&game, "Ann");
    ask_ok(ann, "battle_start_send", "'stage':'forest'");
    fight(&ann, 1);
    const char *id = text_at(expect(ann, "battle_end_sync"), "battle");

    run(0, ARGUMENTS("battlefield", "--data", game.data, id),
        then_path("stop death\ncontinue\nhit\nclear\ncontinue\nsave ", "saved.json"));
    expect_output("at_least_one");
    expect_output("The battle is over: victory.");
    RUN(0, "test", in_folder("saved.json"));
}

// A pack's source has 6 for 600%, and one that 1.0.0 stored may have any slip.
Test(battlefield, the_tables_of_a_stored_battle_are_not_judged_again) {
    const char *saved = write_json(
        "saved.json",
        "{'content':false,'tables':{'stats':[{'id':'crit','percent':'true','name':'#WERT!'}],"
        "'units':[{'id':'a','name':'1.000.000','stats':{'crit':'6','max_hp':'2025 / 3 / "
        "5','speed':'1.125'}}]},"
        "'allies':[{'unit':'a','id':'one'}],'enemies':[{'unit':'a','id':'two'}],"
        "'steps':[{'values':{'one.crit':6,'one.max_hp':135,'one.speed':1.125}}]}");
    RUN(0, "test", saved);
    run(0, ARGUMENTS("battlefield", saved), "continue\n");
}
