// Who pays a battle's entry, and who earns its rewards.
#include "tests/server/fair_play/fixture.h"

TEST_SUITE(stakes);

// Waits out whoever else is silent.
static void jab_to_the_end(client *self) {
    while (count_unread(self, "battle_end_sync") == 0) {
        if (count_unread(self, "battle_prompt") > 0) {
            jab(self);
        } else {
            world_advance(&game, TURN);
        }
    }
}

Test(stakes, a_member_who_was_offline_throughout_pays_nothing_and_earns_nothing) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    recruit(ann, bob);
    drop(bob);
    ask_ok(ann, "battle_start_send", "'stage':'cave'");
    jab(ann);

    world_crash(&game);
    ann = world_return(&game, ann);
    jab_to_the_end(ann);
    expect_end(ann, "victory", WINNERS_GOLD);

    bob = world_return(&game, bob);
    cr_expect_eq(gold_of(bob), UNTOUCHED_GOLD);
    const cJSON *end = expect(bob, "battle_end_sync");
    cr_expect_eq(integer_at(end, "spent.gold"), 0);
    cr_expect_eq(integer_at(end, "rewards.gold"), 0);
}

Test(stakes, a_leader_who_starts_and_gives_up_burns_nothing_of_an_offline_members) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    recruit(ann, bob);
    drop(bob);
    ask_ok(ann, "battle_start_send", "'stage':'cave'");
    ask_ok(ann, "battle_leave", NULL);
    expect_end(ann, "fled", LOSERS_GOLD);

    world_advance(&game, 10 * WINDOW);
    expect_end(world_return(&game, bob), "victory", UNTOUCHED_GOLD);
}

Test(stakes, a_member_who_was_asked_and_never_answered_pays_nothing_and_earns_nothing) {
    client *ann = NULL;
    client *bob = NULL;
    start_pair(&ann, &bob, "cave");
    jab_to_the_end(ann);
    expect_end(bob, "victory", UNTOUCHED_GOLD);
}

Test(stakes, a_member_who_leaves_without_having_acted_gets_the_entry_back) {
    client *ann = NULL;
    client *bob = NULL;
    start_pair(&ann, &bob, "cave");
    ask_ok(bob, "battle_leave", NULL);
    expect_end(bob, "fled", UNTOUCHED_GOLD);
}

Test(stakes, a_member_who_only_agrees_to_give_up_gets_the_entry_back) {
    client *ann = NULL;
    client *bob = NULL;
    start_pair(&ann, &bob, "cave");
    ask_ok(ann, "battle_surrender", NULL);
    ask_ok(bob, "battle_surrender", NULL);

    world_crash(&game);
    expect_end(world_return(&game, ann), "defeat", LOSERS_GOLD);
    expect_end(world_return(&game, bob), "defeat", UNTOUCHED_GOLD);
}

Test(stakes, a_vote_to_give_up_earns_no_share_of_a_victory) {
    client *ann = NULL;
    client *bob = NULL;
    start_pair(&ann, &bob, "cave");
    ask_ok(bob, "battle_surrender", NULL);
    jab_to_the_end(ann);
    expect_end(bob, "victory", UNTOUCHED_GOLD);
}

Test(stakes, teammates_who_give_up_together_all_lose_rating_though_one_never_moved) {
    client *four[] = {login("Ann"), login("Bob"), login("Cat"), login("Dan")};
    recruit(four[0], four[1]);
    match_up("pairs", (client *[]){four[0], four[2], four[3]}, 3);
    jab(four[0]);
    jab(four[1]);
    jab(four[2]);
    world_advance(&game, TURN);
    ask_ok(four[2], "battle_surrender", NULL);
    ask_ok(four[3], "battle_surrender", NULL);

    cr_expect_eq(rating_in(four[2], "pairs"), 984);
    cr_expect_eq(rating_in(four[3], "pairs"), 984);
}

Test(stakes, starting_the_battle_and_choosing_auto_are_taking_part) {
    client *ann = NULL;
    client *bob = NULL;
    start_pair(&ann, &bob, "cave");
    ask_ok(bob, "battle_auto", "'on':true");
    world_crash(&game);
    world_advance(&game, 10 * WINDOW);

    expect_end(world_return(&game, ann), "victory", WINNERS_GOLD);
    expect_end(world_return(&game, bob), "victory", WINNERS_GOLD);
}

Test(stakes, a_reward_formula_reads_how_much_a_player_took_part) {
    client *ann = NULL;
    client *bob = NULL;
    start_pair(&ann, &bob, "mine");
    trade_jabs(ann, bob, 4);
    drop(bob);
    jab(ann);

    world_crash(&game);
    ann = world_return(&game, ann);
    jab_to_the_end(ann);
    expect_end(ann, "victory", UNTOUCHED_GOLD + 100);
    expect_end(world_return(&game, bob), "victory", UNTOUCHED_GOLD + 40);
}

Test(stakes, a_challenge_costs_and_pays_nothing_even_after_a_crash) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    start_challenge(ann, bob, "pit");
    cr_expect_eq(gold_of(ann), UNTOUCHED_GOLD);

    world_crash(&game);
    ann = world_return(&game, ann);
    bob = world_return(&game, bob);
    trade_jabs(ann, bob, 10);
    expect_end(ann, "victory", UNTOUCHED_GOLD);
    expect_end(bob, "defeat", UNTOUCHED_GOLD);
}

Test(stakes, a_challenge_without_stakes_is_open_to_those_who_could_not_pay) {
    client *ann = login("Ann");
    start_challenge(ann, login("Bob"), "royal");
    expect(ann, "battle_start_sync");
}

Test(stakes, a_stage_can_give_challenges_its_cost_and_rewards) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    start_challenge(ann, bob, "wager");
    trade_jabs(ann, bob, 10);
    expect_end(ann, "victory", WINNERS_GOLD);
    expect_end(bob, "defeat", LOSERS_GOLD);
}

Test(stakes, a_match_given_up_before_round_3_moves_ratings_and_pays_nothing) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    start_duel(ann, bob);
    trade_jabs(ann, bob, 1);
    ask_ok(bob, "battle_surrender", NULL);

    expect_end(ann, "victory", UNTOUCHED_GOLD);
    expect_end(bob, "defeat", LOSERS_GOLD);
    cr_expect_eq(rating_in(ann, "duel"), 1016);
    cr_expect_eq(rating_in(bob, "duel"), 984);
}

Test(stakes, a_match_given_up_in_round_3_pays) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    start_duel(ann, bob);
    trade_jabs(ann, bob, 2);
    ask_ok(bob, "battle_surrender", NULL);
    expect_end(ann, "victory", WINNERS_GOLD);
}

Test(stakes, a_stage_can_pay_from_the_first_round) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    start_challenge(ann, bob, "lenient");
    ask_ok(bob, "battle_surrender", NULL);
    expect_end(ann, "victory", WINNERS_GOLD);
}

Test(stakes, the_ai_wins_nothing_for_one_who_closed_the_socket_and_the_loser_loses_nothing) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    start_duel(ann, bob);
    trade_jabs(ann, bob, 3);
    drop(ann);
    jab_to_the_end(bob);

    expect_end(bob, "defeat", UNTOUCHED_GOLD);
    cr_expect_str_eq(text_at(expect(bob, "rating_sync"), "reason"), "absence");
    cr_expect_eq(rating_in(bob, "duel"), 1000);
    ann = world_return(&game, ann);
    expect_end(ann, "victory", LOSERS_GOLD);
    cr_expect_eq(rating_in(ann, "duel"), 1000);
}

Test(stakes, one_who_drops_behind_the_winning_command_has_won) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    start_duel(ann, bob);
    trade_jabs(ann, bob, 9);
    jab(ann);
    drop(ann);
    jab(bob);

    ann = world_return(&game, ann);
    expect_end(ann, "victory", WINNERS_GOLD);
    cr_expect_eq(rating_in(ann, "duel"), 1016);
}

Test(stakes, closing_the_socket_does_not_escape_a_defeat) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    start_duel(ann, bob);
    trade_jabs(ann, bob, 3);
    drop(bob);
    jab_to_the_end(ann);

    expect_end(ann, "victory", WINNERS_GOLD);
    cr_expect_eq(rating_in(world_return(&game, bob), "duel"), 984);
}
