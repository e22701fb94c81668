#include <stdlib.h>

#include "tests/cli/tools/fights.h"

TEST_SUITE(reasons);

// A hero tries effects that come to nothing, and then an ogre chooses among four rules.
static const char idle[] =
    "{'content':false,'seed':1,'stage':{'mode':'turns','round_cap':4},'tables':{"
    "'resources':[{'id':'mp','max':10,'initial':0}],"
    "'pipelines':[{'id':'blow'},{'id':'mend','kind':'heal'}],"
    "'statuses':[{'id':'marked'},{'id':'dazed','control':true},"
    " {'id':'warded','restrictions':'control_immune','triggers':[{'on':'status_add',"
    "  'when':'before','condition':'has_tag(event, hex)','effects':[{'kind':'cancel'}]}]}],"
    "'effects':[{'id':'lonely','kind':'hit','pipeline':'blow','amount':1,'target':'fallen_allies'},"
    " {'id':'unlucky','kind':'apply','status':'marked','condition':'chance(1%)'},"
    " {'id':'daze','kind':'apply','status':'dazed'},"
    " {'id':'curse','kind':'apply','status':'marked','tags':'hex'},"
    " {'id':'cleanse','kind':'remove','status':'marked'},"
    " {'id':'soothe','kind':'hit','pipeline':'mend','amount':5},"
    " {'id':'drain','kind':'change','resource':'mp','amount':-1},"
    " {'id':'echo','kind':'cast','skill':'smash','pay':true},"
    " {'id':'hush','kind':'stop_cast'},{'id':'raise','kind':'revive','amount':1},"
    " {'id':'slay','kind':'hit','pipeline':'blow','amount':1000},"
    " {'id':'again','kind':'hit','pipeline':'blow','amount':1},"
    " {'id':'take','kind':'choose','from':'enemies','by':'it.hp','effects':[{'kind':'cue','text':'"
    "x'}]}],"
    "'skills':[{'id':'try','effects':'lonely, unlucky, daze, curse, cleanse, soothe, drain, echo,"
    " hush, raise'},{'id':'overkill','effects':'slay, again'},"
    " {'id':'smash','cost':{'mp':5},'effects':'again'},{'id':'poke','effects':'again'},"
    " {'id':'eye','aim':'none','effects':'take'}],"
    "'ai_rules':[{'id':'big','skill':'smash','priority':2},"
    " {'id':'late','skill':'poke','priority':2,'condition':'round > 9'},"
    " {'id':'often','skill':'poke','priority':1,'weight':3},"
    " {'id':'seldom','skill':'eye','priority':1},{'id':'last','skill':'poke'}],"
    "'ai':[{'id':'brute','rules':'big, late, often, seldom, last'}]},"
    "'allies':[{'id':'hero','speed':110,'skills':'try, overkill, poke','ai':'brute'}],"
    "'monsters':[{'id':'ogre','skills':'smash, poke, eye','passives':'warded','ai':'brute'},"
    " {'id':'rat','skills':'poke','speed':1}],"
    "'steps':[{'rolls':[5000,0],'do':['hero try ogre']},{'do':['hero overkill rat']}]}";

static void explore(int status, const char *commands) {
    run(status, ARGUMENTS("battlefield", write_json("idle.json", idle)), commands);
}

Test(reasons, each_effect_that_did_nothing_says_why) {
    explore(0, "next 2\nwhy\nwhy slay\nnext\nwhy again\nwhy slay\n");
    expect_output("lonely, hit by hero, did nothing: it has no targets: fallen_allies\n");
    expect_output("unlucky, apply by hero on ogre, did nothing: its condition is false: chance(");
    expect_output("(rolled 5000 of 0 to 9999)");
    expect_output("daze, apply by hero on ogre, did nothing: its target is immune");
    expect_output("curse, apply by hero on ogre, did nothing: a trigger cancelled it");
    expect_output("did nothing: there is nothing that it can remove");
    expect_output("soothe, hit by hero on ogre, did nothing: its target has full HP");
    expect_output("did nothing: the resource is at its bound");
    expect_output("echo, cast smash by hero on ogre, did nothing: the skill's cost cannot be paid");
    expect_output("did nothing: its target is not casting");
    expect_output("did nothing: its target is alive");
    expect_output("slay: nothing has called on it");
    expect_output("again, hit by hero on rat, did nothing: its target is dead");
    expect_output("slay: it has run");
}

Test(reasons, the_ai_tells_of_each_rule_and_of_the_draw) {
    explore(0, "next 2\nai ogre\nai rat\n");
    expect_output("The AI chooses for ogre, by brute\n"
                  " big (priority 2) smash: the skill's cost cannot be paid\n"
                  " late (priority 2) poke: its condition is false: round > 9\n"
                  " often (priority 1) poke at hero: weight 3\n"
                  " seldom (priority 1) eye: weight 1\n"
                  " last (priority 0): its priority is too low\n"
                  " a roll of 0 to 2 gives poke at hero\n"
                  " a roll of 3 to 3 gives eye\n"
                  " takes poke at hero: drawn (rolled 0 of 0 to 3)\n");
    expect_output("takes poke at hero: its first legal skill");
}

Test(reasons, the_ai_tells_of_picks_and_of_a_players_unit) {
    explore(0, "next 2\nroll 2 3\nai ogre\nnext\nai hero\n");
    expect_output("The AI picks for ogre, by take\n place 0 hero: worth 100\n takes 0 hero");
    expect_output("The AI chooses for hero, by brute\n");
}

Test(reasons, what_is_set_and_forced_is_saved_and_plays_the_same) {
    char *commands = memory_format("next\nset ogre.mp 6\nset hero.max_hp 50\nset hero.hp 7\n"
                                   "do hero try ogre\nroll 1 0\nroll\n"
                                   "eval has_status(ogre, marked)\neval hero.hp\nsave %s\n",
                                   in_folder("saved.json"));
    explore(0, commands);
    free(commands);
    expect_output("roll 1: 0 of 0 to 9999, forced");
    expect_output("status_add status=marked target=ogre");
    expect_output("action unit=ogre skill=smash");
    expect_output("> eval hero.hp\n5\n");

    RUN(0, "test", "--events", in_folder("saved.json"));
    expect_output("marked");
    expect_output("smash");
}

Test(reasons, a_value_or_a_roll_that_cannot_be_changes_nothing) {
    explore(1, "next 2\nset hero.hp 0\nset hero.mp 11\nset hero.luck 1\nset hero.hp\n"
               "set hero.hp 1e99\nroll 9 0\nroll 2 4\nroll 1\nnext\nset rat.hp 1\n");
    static const char *const said[] = {
        "above 0",   "nearest is 10", "\"luck\"",     "UNIT.NAME NUMBER", "too large",
        "no roll 9", "shows 0 to 3",  "roll N VALUE", "is dead",
    };
    for (size_t i = 0; i < COUNT_OF(said); i++) {
        cr_expect_not_null(strstr(ran.errors.data, said[i]), "%s in %s", said[i], ran.errors.data);
    }
    expect_output("skill=overkill");
}

Test(reasons, a_forced_roll_that_is_never_made_fails_its_step) {
    RUN(1, "test", write_fight("a.json", "'steps':[{'force':{'1':0},'values':{'hero.hp':100}}]"));
    expect_output("roll 1 is forced, but the step makes only 0");
}

Test(reasons, a_grid_is_drawn_and_the_ai_says_whom_it_heads_for) {
    const char *stages = TURNSTONE_SOURCE_FOLDER "/content/games/tactics/scenarios/stages.json";
    run(0, ARGUMENTS("battlefield", stages), "next 2\nai ranger\nunits\n");
    expect_output("4 [2] . . . . . . <6> .\n");
    expect_output("4 [2] . <6> . . . . . .\n");
    expect_output("1 warden 2 ranger 3 witch");
    expect_output("reeds holder=square x=4 y=1");
    expect_output("takes long_arrow at hound");
    expect_output("at (1, 4) cooldowns=[[skill=long_arrow cooldown=2]]");
}

Test(reasons, units_show_their_cards) {
    const char *deck = TURNSTONE_SOURCE_FOLDER "/content/examples/skills/deck.json";
    run(0, ARGUMENTS("battlefield", deck), "next\nunits\n");
    expect_output("piles=[draw=1 hand=2 discard=0] hand=[cut cut]\n");
}
