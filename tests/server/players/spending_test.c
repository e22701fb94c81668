#include "tests/server/core/fixture.h"

TEST_SUITE(spending);

#define ONE_OF_EACH                                                                                \
    "{'game':[{'id':'test','starter_units':'knight, wolf','starter_assets':{'potion':1}}],"        \
    "'resources':[{'id':'orbs','scope':'side','initial':1}],"                                      \
    "'items':[{'id':'potion','skill':{'id':'drink','slot':'item'}}],"                              \
    "'skills':[{'id':'blast','cost':{'orbs':1}},{'id':'strike'}],"                                 \
    "'units':[{'id':'knight','kind':'hero','skills':'blast, strike'},"                             \
    "  {'id':'wolf','kind':'pet','skills':'blast, strike'},{'id':'slime','skills':'strike'}],"     \
    "'stages':[{'id':'glade','waves':[{'units':'slime'}]}]}"

enum {
    ANNS_KNIGHT = 1,
    ANNS_WOLF,
    BOBS_KNIGHT,
    BOBS_WOLF,
    SLIME,
};

static client *ann;
static client *bob;
static const cJSON *prompt;

static void begin(void) {
    game.tables = ONE_OF_EACH;
    world_reload(&game);
    start_pair(&ann, &bob, "glade");
    prompt = expect(ann, "battle_prompt");
}

static void expect_answer(const cJSON *reply, const char *code) {
    cr_expect_str_eq(json_string_or(reply, "code", "ok"), code);
}

static const cJSON *command_both(const char *knights, const char *wolfs) {
    return ask(ann, "battle_action_send",
               "'battle':'%s','prompt':1,'actions':[{'unit':%d,'skill':'%s','target':%d},"
               "{'unit':%d,'skill':'%s','target':%d}]",
               text_at(prompt, "battle"), ANNS_KNIGHT, knights, SLIME, ANNS_WOLF, wolfs, SLIME);
}

Test(spending, the_last_potion_cannot_be_given_twice_in_one_batch_or_in_two) {
    begin();
    expect_answer(command_both("drink", "drink"), "illegal_skill");
    expect_answer(command(ann, prompt, ANNS_WOLF, "drink", SLIME), "ok");
    expect_answer(command(ann, prompt, ANNS_KNIGHT, "drink", SLIME), "illegal_skill");
    expect_answer(command_both("drink", "strike"), "ok");
    expect_answer(command(bob, prompt, BOBS_KNIGHT, "drink", SLIME), "ok");
}

Test(spending, a_teammates_command_holds_the_last_orb_until_it_is_replaced) {
    begin();
    expect_answer(command(ann, prompt, ANNS_KNIGHT, "blast", SLIME), "ok");
    expect_answer(command(bob, prompt, BOBS_WOLF, "blast", SLIME), "illegal_skill");
    expect_answer(command(ann, prompt, ANNS_KNIGHT, "strike", SLIME), "ok");
    expect_answer(command(bob, prompt, BOBS_WOLF, "blast", SLIME), "ok");

    // The two who let the time run out would each have taken their first skill.
    world_advance(&game, TURN);
    const cJSON *result = expect(ann, "battle_turn_result");
    cr_expect_str_eq(text_at(action_of(result, ANNS_WOLF), "skill"), "strike");
    cr_expect_str_eq(text_at(action_of(result, BOBS_KNIGHT), "skill"), "strike");
    cr_expect_str_eq(text_at(action_of(result, BOBS_WOLF), "skill"), "blast");
}
