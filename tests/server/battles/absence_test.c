#include "server/battles/battles.h"
#include "server/social/parties/parties.h"
#include "tests/server/core/fixture.h"

TEST_SUITE(absence);

Test(absence, a_second_device_takes_the_one_seat) {
    client *ann = NULL;
    client *bob = NULL;
    start_pair(&ann, &bob, "glade");
    skip_unread(bob);

    client *tablet = world_return(&game, ann);
    expect_goodbye(ann, "replaced");
    cr_expect_str_eq(text_at(expect(tablet, NULL), "type"), "party_sync");
    const cJSON *state = expect(tablet, NULL);
    cr_expect_str_eq(text_at(state, "type"), "battle_start_sync");
    cr_expect(boolean_at(state, "resumed"));
    cr_expect_eq(size_at(state, "units"), 5);

    expect_none(bob, NULL);
    cr_expect_eq(size_at(choose(tablet), "units"), 2);
    expect_none(bob, "battle_turn_result");
}

Test(absence, when_nobody_returns_nothing_remains) {
    size_t timers_at_rest = timers_count(game.core);
    client *ann = NULL;
    client *bob = NULL;
    start_pair(&ann, &bob, "glade");
    drop(ann);
    drop(bob);

    world_advance(&game, 10 * WINDOW - 1);
    cr_expect_eq(battles_count(game.core), 1);
    world_advance(&game, 1);
    cr_expect_eq(battles_count(game.core), 0);
    cr_expect_eq(parties_count(game.core), 0);
    cr_expect_eq(players_count(game.core), 0);
    cr_expect_eq(timers_count(game.core), timers_at_rest);

    ann = world_return(&game, ann);
    cr_expect_str_eq(text_at(expect(ann, "battle_end_sync"), "outcome"), "victory");
    expect_none(ann, "party_sync");
}

Test(absence, returning_within_a_turn_moves_no_deadline_and_keeps_commands) {
    client *ann = NULL;
    client *bob = NULL;
    start_pair(&ann, &bob, "glade");
    const cJSON *prompt = expect(bob, "battle_prompt");
    command(bob, prompt, first_unit(prompt), "smash", first_target(prompt));
    world_advance(&game, 4 * SECOND);
    drop(bob);
    world_advance(&game, 6 * SECOND);

    const cJSON *again = expect(world_return(&game, bob), "battle_prompt");
    cr_expect_eq(integer_at(again, "prompt"), integer_at(prompt, "prompt"));
    cr_expect_eq(integer_at(again, "time_left_ms"), 20 * SECOND);
    cr_expect_str_eq(text_at(again, "units.0.chosen.skill"), "smash");
    cr_expect_null(at(again, "units.1.chosen"));

    world_advance(&game, 20 * SECOND - 1);
    expect_none(ann, "battle_turn_result");
    world_advance(&game, 1);
    expect(ann, "battle_turn_result");
}

Test(absence, an_old_absence_never_counts_against_one_who_returned) {
    client *ann = NULL;
    client *bob = NULL;
    start_pair(&ann, &bob, "siege");
    drop(bob);
    world_advance(&game, 10 * SECOND);
    bob = world_return(&game, bob);

    for (int turn = 0; turn < 20; turn++) {
        world_advance(&game, 15 * SECOND);
        choose(ann);
        int64_t knight = first_unit(choose(bob));
        cr_expect_str_eq(text_at(action_of(expect(bob, "battle_turn_result"), knight), "by"),
                         "player");
    }
    expect_none(bob, "party_disband");
}

Test(absence, nobody_waits_for_one_who_drops) {
    client *ann = NULL;
    client *bob = NULL;
    start_pair(&ann, &bob, "glade");
    int64_t bobs_knight = first_unit(expect(bob, "battle_prompt"));
    choose(ann);
    drop(bob);
    cr_expect_str_eq(text_at(action_of(expect(ann, "battle_turn_result"), bobs_knight), "by"),
                     "ai");

    choose(ann);
    expect(ann, "battle_turn_result");
    cr_expect_eq(game.now_ms, 0);
}

Test(absence, a_command_that_comes_with_the_disconnection_stands) {
    client *ann = NULL;
    client *bob = NULL;
    start_pair(&ann, &bob, "glade");
    const cJSON *prompt = expect(bob, "battle_prompt");
    choose(ann);

    world_stall(&game, true);
    answer(bob, prompt);
    drop(bob);
    world_stall(&game, false);
    const cJSON *result = expect(ann, "battle_turn_result");
    cr_expect_str_eq(text_at(action_of(result, first_unit(prompt)), "by"), "player");
    expect_none(ann, "battle_turn_result");
}

Test(absence, a_lone_player_finds_the_battle_as_it_was) {
    client *ann = login("Ann");
    start(ann, "glade");
    drop(ann);
    world_advance(&game, 10 * SECOND);
    cr_expect_eq(integer_at(expect(world_return(&game, ann), "battle_start_sync"), "step"), 0);
}

Test(absence, an_offline_member_is_in_the_battle_and_leaving_the_party_keeps_the_seat) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    recruit(ann, bob);
    drop(bob);
    start(ann, "glade");

    bob = world_return(&game, bob);
    ask_ok(bob, "party_leave", NULL);
    ask_refused(bob, "in_battle", "battle_start_send", "'stage':'glade'");
    fight((client *[]){ann, bob}, 2);
    cr_expect_eq(gold_of(bob), 110);
}
