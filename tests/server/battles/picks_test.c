// Two teammates who each send one of their units home before the first round, at once.
#include "tests/server/core/fixture.h"

static client *ann;
static client *bob;
static const cJSON *anns_prompt;
static const cJSON *bobs_prompt;

static void begin(void) {
    game = (world){
        .tables = "{'game':[{'id':'game','starter_units':'knight, wolf'}],"
                  "'skills':[{'id':'wait','aim':'none'}],"
                  "'units':[{'id':'knight','kind':'hero','skills':'wait'},"
                  "{'id':'wolf','kind':'pet','skills':'wait'},{'id':'slime'}],"
                  "'statuses':[{'id':'draft','triggers':[{'on':'battle_start','effects':[{'kind':'"
                  "choose',"
                  "'choosers':'allies','per':'player','from':'filter(allies, it.player == owner)',"
                  "'by':'it.slot','effects':[{'kind':'dismiss'}]}]}]}],"
                  "'stages':[{'id':'camp','statuses':'draft','waves':[{'units':'slime'}]}]}"};
    world_start(&game);
    start_pair(&ann, &bob, "camp");
    anns_prompt = expect_last(ann, "battle_prompt");
    bobs_prompt = expect_last(bob, "battle_prompt");
    skip_unread(ann);
    skip_unread(bob);
}

TestSuite(picks, .init = begin, .fini = tear_down, .timeout = 120);

static const cJSON *send_members(client *sender, const cJSON *prompt, const char *members) {
    return ask(sender, "battle_action_send",
               "'battle':'%s','prompt':%" PRId64 ",'actions':[{'unit':%" PRId64 ",%s}]",
               text_at(prompt, "battle"), integer_at(prompt, "prompt"), first_unit(prompt),
               members);
}

static void pick(client *sender, const cJSON *prompt, const char *members) {
    cr_assert_str_eq(text_at(send_members(sender, prompt, members), "type"), "ok");
}

static void expect_sent_home(client *self, int64_t anns, int64_t bobs) {
    const cJSON *result = expect_last(self, "battle_turn_result");
    cr_expect_str_eq(text_at(result, "events.0.kind"), "leave");
    cr_expect_eq(integer_at(result, "events.0.target"), anns);
    cr_expect_eq(integer_at(result, "events.1.target"), bobs);
}

Test(picks, are_secret_and_can_be_changed_until_all_have_answered) {
    cr_expect_str_eq(text_at(anns_prompt, "kind"), "choice");
    cr_expect_eq(integer_at(bobs_prompt, "units.0.pick.from.1.unit"), 4);
    pick(ann, anns_prompt, "'picks':[0]");
    pick(ann, anns_prompt, "'picks':[1]");
    world_advance(&game, SECOND);
    expect_none(bob, "battle_turn_result");
    ask_ok(bob, "battle_get", NULL);

    client *again = world_return(&game, ann);
    cr_expect_eq(integer_at(expect_last(again, "battle_prompt"), "units.0.chosen.picks.0"), 1);
    pick(bob, bobs_prompt, "'picks':[0]");
    expect_sent_home(bob, 2, 3);
    cr_expect_null(strstr(buffer_text(&bob->transcript), "picks"));
}

Test(picks, that_do_not_fit_are_refused) {
    static const char *const refusals[][2] = {
        {"'picks':[]", "illegal_target"},
        {"'picks':{}", "illegal_target"},
        {"'picks':[0,1]", "illegal_target"},
        {"'picks':[2]", "illegal_target"},
        {"'skill':'wait'", "illegal_skill"},
        {"'picks':[-1]", "bad_request"},
        {"'picks':[256]", "bad_request"},
        {"'picks':[0.5]", "bad_request"},
        {"'picks':{'a':0}", "bad_request"},
        {"'picks':[0],'skill':'wait'", "bad_request"},
        {"'picks':[0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16]", "bad_request"},
    };
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        cr_expect_str_eq(text_at(send_members(ann, anns_prompt, refusals[i][0]), "code"),
                         refusals[i][1], "%s", refusals[i][0]);
    }
    cr_expect_str_eq(text_at(send_members(ann, bobs_prompt, "'picks':[0]"), "code"),
                     "not_your_unit");

    pick(ann, anns_prompt, "'picks':[1]");
    pick(bob, bobs_prompt, "'picks':[1]");
    const cJSON *turn = expect_last(ann, "battle_prompt");
    cr_expect_str_eq(text_at(send_members(ann, turn, "'picks':[]"), "code"), "illegal_skill");
}

Test(picks, fall_to_the_first_at_the_deadline_and_to_the_ai_for_the_absent) {
    drop(bob);
    world_advance(&game, TURN + 5 * SECOND);
    expect_sent_home(ann, 1, 4);
}

Test(picks, and_their_question_outlast_a_crash) {
    world_crash(&game);
    ann = world_return(&game, ann);
    bob = world_return(&game, bob);
    cr_expect(cJSON_Compare(at(expect_last(ann, "battle_prompt"), "units"),
                            at(anns_prompt, "units"), true));
    pick(ann, anns_prompt, "'picks':[1]");
    pick(bob, bobs_prompt, "'picks':[0]");
    expect_sent_home(ann, 2, 3);

    const cJSON *before = at(ask_ok(ann, "battle_get", NULL), "state.units");
    world_crash(&game);
    ann = world_return(&game, ann);
    cr_expect(cJSON_Compare(before, at(ask_ok(ann, "battle_get", NULL), "state.units"), true));
}
