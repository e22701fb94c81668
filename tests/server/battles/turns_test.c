#include "tests/server/core/fixture.h"

TEST_SUITE(turns);

static void expect_code(const cJSON *reply, const char *code) {
    cr_expect_str_eq(json_string_or(reply, "code", "ok"), code);
}

Test(turns, a_prompt_lists_only_ones_own_units_and_all_see_one_result) {
    client *ann = NULL;
    client *bob = NULL;
    start_pair(&ann, &bob, "glade");
    const cJSON *anns = choose(ann);
    expect_none(ann, "battle_turn_result");
    const cJSON *bobs = choose(bob);

    cr_expect_eq(size_at(anns, "units"), 2);
    cr_expect_neq(first_unit(anns), first_unit(bobs));
    cr_expect_eq(integer_at(anns, "time_left_ms"), TURN);
    const cJSON *result = expect(ann, "battle_turn_result");
    cr_expect_eq(integer_at(result, "step"), 1);
    cr_expect(cJSON_Compare(result, expect(bob, "battle_turn_result"), true));
    cr_expect_str_eq(text_at(action_of(result, first_unit(bobs)), "by"), "player");
}

Test(turns, illegal_commands_are_refused_each_with_its_code) {
    client *ann = NULL;
    client *bob = NULL;
    start_pair(&ann, &bob, "glade");
    const cJSON *prompt = expect(ann, "battle_prompt");
    int64_t knight = first_unit(prompt);
    int64_t slime = first_target(prompt);
    const cJSON *bobs = choose(bob);

    expect_code(command(ann, prompt, first_unit(bobs), "strike", slime), "not_your_unit");
    expect_code(command(ann, prompt, slime, "nip", knight), "not_your_unit");
    expect_code(command(ann, prompt, knight, "nip", slime), "illegal_skill");
    expect_code(command(ann, prompt, knight, "meteor", slime), "illegal_skill");
    expect_code(command(ann, prompt, knight, "strike", knight), "illegal_target");
    expect_code(command(ann, prompt, knight, "strike", 99), "illegal_target");
    expect_code(command(login("Cy"), prompt, knight, "strike", slime), "not_in_battle");
    expect_none(ann, "battle_turn_result");
}

Test(turns, cost_and_cooldown_are_enforced) {
    client *ann = login("Ann");
    ask_ok(ann, "lineup_set", "'units':['knight']");
    start(ann, "glade");

    const char *skills[] = {"smash", "sweep"};
    for (size_t i = 0; i < COUNT_OF(skills); i++) {
        const cJSON *prompt = expect_last(ann, "battle_prompt");
        expect_code(command(ann, prompt, 1, skills[i], 2), "ok");
    }
    const cJSON *prompt = expect_last(ann, "battle_prompt");
    cr_expect_str_eq(text_at(prompt, "units.0.skills.1.disabled"), "cost");
    cr_expect_str_eq(text_at(prompt, "units.0.skills.2.disabled"), "cooldown");
    expect_code(command(ann, prompt, 1, "smash", 2), "illegal_skill");
    expect_code(command(ann, prompt, 1, "sweep", 2), "illegal_skill");
}

Test(turns, the_dead_take_no_commands) {
    client *ann = login("Ann");
    ask_ok(ann, "lineup_set", "'units':['wolf','knight']");
    start(ann, "den");

    const cJSON *prompt = expect_last(ann, "battle_prompt");
    while (size_at(prompt, "units") == 2) {
        answer(ann, prompt);
        prompt = expect_last(ann, "battle_prompt");
    }
    int64_t fallen = first_unit(prompt) == 1 ? 2 : 1;
    cr_expect_str_eq(text_at(command(ann, prompt, fallen, "strike", 3), "type"), "error");
}

Test(turns, a_batch_with_one_bad_command_is_refused_whole) {
    client *ann = login("Ann");
    const char *battle = text_at(start(ann, "glade"), "battle");
    ask_refused(ann, "illegal_target", "battle_action_send",
                "'battle':'%s','prompt':1,'actions':[{'unit':1,'skill':'smash','target':3},"
                "{'unit':2,'skill':'strike','target':1}]",
                battle);

    cr_expect_null(at(expect(world_return(&game, ann), "battle_prompt"), "units.0.chosen"));
}

Test(turns, three_commands_for_one_unit_are_one_action) {
    client *ann = NULL;
    client *bob = NULL;
    start_pair(&ann, &bob, "glade");
    const cJSON *prompt = choose(ann);
    command(ann, prompt, first_unit(prompt), "smash", first_target(prompt));
    command(ann, prompt, first_unit(prompt), "sweep", first_target(prompt));
    expect_none(ann, "battle_turn_result");

    choose(bob);
    const cJSON *action = action_of(expect(ann, "battle_turn_result"), first_unit(prompt));
    cr_expect_str_eq(text_at(action, "skill"), "sweep");
}

Test(turns, five_choose_at_once_and_last_turns_command_is_stale) {
    client *party[5] = {0};
    for (size_t i = 0; i < COUNT_OF(party); i++) {
        party[i] = login("Player");
        if (i > 0) {
            recruit(party[0], party[i]);
        }
    }
    start(party[0], "siege");
    const cJSON *old = NULL;
    for (size_t i = 0; i < COUNT_OF(party); i++) {
        old = choose(party[i]);
    }

    const cJSON *prompts[5];
    for (size_t i = 0; i < COUNT_OF(party); i++) {
        prompts[i] = expect_last(party[i], "battle_prompt");
    }
    world_stall(&game, true);
    answer(party[4], old);
    for (size_t i = 0; i < COUNT_OF(party); i++) {
        answer(party[i], prompts[i]);
    }
    world_stall(&game, false);

    expect_code(expect(party[4], "error"), "stale_prompt");
    const cJSON *result = expect_last(party[0], "battle_turn_result");
    cr_expect_eq(integer_at(result, "step"), 2);
    for (size_t i = 0; i < COUNT_OF(party); i++) {
        expect_none(party[i], "error");
        cr_expect_str_eq(text_at(action_of(result, first_unit(prompts[i])), "by"), "player");
    }
}

Test(turns, at_the_deadline_a_silent_unit_makes_a_basic_attack) {
    client *ann = login("Ann");
    start(ann, "glade");
    const cJSON *prompt = expect(ann, "battle_prompt");
    world_advance(&game, TURN - 1);
    command(ann, prompt, 2, "strike", 3);
    expect_none(ann, "battle_turn_result");

    world_advance(&game, 1);
    const cJSON *result = expect(ann, "battle_turn_result");
    cr_expect_str_eq(text_at(action_of(result, 1), "by"), "timeout");
    cr_expect_str_eq(text_at(action_of(result, 1), "skill"), "strike");
    cr_expect_str_eq(text_at(action_of(result, 2), "by"), "player");
    cr_expect_str_eq(text_at(action_of(result, 3), "by"), "ai");
}

Test(turns, readiness_is_announced_once_in_200_ms) {
    client *ann = NULL;
    client *bob = NULL;
    start_pair(&ann, &bob, "glade");
    const cJSON *prompt = choose(ann);
    world_advance(&game, 100);
    answer(ann, prompt);
    world_advance(&game, SECOND);

    cr_expect_eq(count_unread(bob, "battle_ready"), 1);
    const cJSON *ready = expect(bob, "battle_ready");
    cr_expect_eq(size_at(ready, "players"), 1);
    cr_expect_str_eq(text_at(ready, "players.0"), ann->id);
}

Test(turns, on_auto_steps_come_a_second_apart_until_the_player_takes_over) {
    client *ann = login("Ann");
    start(ann, "siege");
    ask_ok(ann, "battle_auto", "'on':true");
    world_advance(&game, 3 * SECOND);
    cr_expect_eq(count_unread(ann, "battle_turn_result"), 3);
    cr_expect_str_eq(text_at(action_of(expect_last(ann, "battle_turn_result"), 1), "by"), "ai");

    ask_ok(ann, "battle_auto", "'on':false");
    world_advance(&game, TURN - 1);
    expect_none(ann, "battle_turn_result");
}

Test(turns, nobody_waits_for_a_teammate_on_auto) {
    client *ann = NULL;
    client *bob = NULL;
    start_pair(&ann, &bob, "lane");
    ask_ok(bob, "battle_auto", "'on':true");
    fight(&ann, 1);
    cr_expect_eq(game.now_ms, 0);
}

Test(turns, deadlines_allow_for_playback) {
    game.settings.playback_per_action_ms = 500;
    world_restart(&game);
    client *ann = login("Ann");
    start(ann, "glade");
    choose(ann);
    cr_expect_eq(integer_at(expect(ann, "battle_prompt"), "time_left_ms"), TURN + 3 * 500);
}

Test(turns, deadlines_stand_still_while_storage_is_stalled) {
    client *ann = login("Ann");
    start(ann, "glade");
    const cJSON *prompt = expect(ann, "battle_prompt");
    world_stall(&game, true);
    answer(ann, prompt);
    world_advance(&game, 10 * TURN);
    world_stall(&game, false);

    world_advance(&game, TURN - SECOND);
    cr_expect_eq(count_unread(ann, "battle_turn_result"), 1);
    world_advance(&game, SECOND);
    cr_expect_eq(count_unread(ann, "battle_turn_result"), 2);
}

Test(turns, a_ping_tells_the_time_left_of_a_prompt_that_is_stored) {
    client *ann = login("Ann");
    cr_expect_null(cJSON_GetObjectItem(ask_ok(ann, "ping", NULL), "time_left_ms"));
    start(ann, "glade");
    const cJSON *prompt = expect(ann, "battle_prompt");
    world_advance(&game, 20 * SECOND);
    const cJSON *reply = ask_ok(ann, "ping", NULL);
    cr_expect_str_eq(text_at(reply, "battle"), text_at(prompt, "battle"));
    cr_expect_eq(integer_at(reply, "prompt"), integer_at(prompt, "prompt"));
    cr_expect_eq(integer_at(reply, "time_left_ms"), TURN - 20 * SECOND);

    world_stall(&game, true);
    answer(ann, prompt);
    cr_expect_null(cJSON_GetObjectItem(ask_ok(ann, "ping", NULL), "prompt"));
    world_stall(&game, false);
    cr_expect_eq(integer_at(ask_ok(ann, "ping", NULL), "time_left_ms"), TURN);
}

Test(turns, a_queued_command_answers_the_units_next_decision) {
    client *ann = login("Ann");
    const char *battle = text_at(start(ann, "lane"), "battle");
    ask_ok(ann, "battle_queue_send", "'battle':'%s','unit':2,'skill':'strike','target':3", battle);
    cr_expect_eq(first_unit(choose(ann)), 1);

    cr_expect_str_eq(text_at(action_of(expect_last(ann, "battle_turn_result"), 2), "by"), "player");
    cr_expect_eq(first_unit(expect_last(ann, "battle_prompt")), 1);
}

Test(turns, each_connection_gets_its_result_and_prompt_together_and_is_then_flushed) {
    client *ann = NULL;
    client *bob = NULL;
    start_pair(&ann, &bob, "glade");
    choose(ann);

    game.traces = true;
    choose(bob);
    cr_expect_str_eq(buffer_text(&game.traffic), "sss ss ", "Bob's reply comes first");
}
