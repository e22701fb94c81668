// Ratings against the same opponents and beside leavers, and the wait after leaving.
#include "tests/server/fair_play/fixture.h"

TEST_SUITE(ratings);

// The loser gives up at once. Returns the winner's rating_sync.
static const cJSON *throw_match(const char *queue, client *winner, client *loser) {
    match_up(queue, (client *[]){winner, loser}, 2);
    ask_ok(loser, "battle_surrender", NULL);
    return expect(winner, "rating_sync");
}

Test(ratings, the_same_opponents_are_rated_three_times_a_day) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    cr_expect_gt(integer_at(throw_match("duel", ann, bob), "change"), 0);
    cr_expect_gt(integer_at(throw_match("duel", bob, ann), "change"), 0);
    cr_expect_gt(integer_at(throw_match("duel", ann, bob), "change"), 0);
    int64_t bobs_rating = rating_in(bob, "duel");

    world_crash(&game);
    ann = world_return(&game, ann);
    bob = world_return(&game, bob);
    const cJSON *fourth = throw_match("duel", ann, bob);
    cr_expect_eq(integer_at(fourth, "change"), 0);
    cr_expect_str_eq(text_at(fourth, "reason"), "rematch");
    cr_expect_eq(rating_in(bob, "duel"), bobs_rating);
    cr_expect_gt(integer_at(throw_match("duel", ann, login("Cat")), "change"), 0);

    world_advance(&game, DAY - 10 * SECOND);
    cr_expect_eq(integer_at(throw_match("duel", ann, bob), "change"), 0);
    world_advance(&game, 10 * SECOND);
    cr_expect_gt(integer_at(throw_match("duel", ann, bob), "change"), 0);
}

Test(ratings, a_queue_can_lift_the_limit_and_the_wait) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    for (int i = 0; i < 5; i++) {
        match_up("endless", (client *[]){ann, bob}, 2);
        ask_ok(bob, "battle_leave", NULL);
        cr_expect_gt(integer_at(expect(ann, "rating_sync"), "change"), 0);
    }
}

// Returns the wait that it brings.
static int64_t leave_a_duel(client *leaver) {
    start_duel(login("Foe"), leaver);
    ask_ok(leaver, "battle_leave", NULL);
    return wait_for(leaver, "duel");
}

Test(ratings, leaving_brings_a_wait_in_every_ranked_queue_that_outlasts_a_crash) {
    client *bob = login("Bob");
    cr_expect_eq(leave_a_duel(bob), 60 * SECOND);
    world_crash(&game);
    world_advance(&game, 59 * SECOND);

    bob = world_return(&game, bob);
    const cJSON *reply = ask_refused(bob, "rate_limited", "match_join", "'queue':'pairs'");
    cr_expect_str_eq(text_at(reply, "reason"), "left_ranked");
    cr_expect_eq(integer_at(reply, "retry_after_ms"), SECOND);
    ask_ok(bob, "match_join", "'queue':'casual'");

    world_advance(&game, SECOND);
    ask_ok(bob, "match_join", "'queue':'duel'");
}

Test(ratings, the_wait_doubles_up_to_a_limit_and_is_forgotten_after_a_day) {
    client *bob = login("Bob");
    static const int waits[] = {60, 120, 200, 200};
    for (size_t i = 0; i < COUNT_OF(waits); i++) {
        cr_expect_eq(leave_a_duel(bob), waits[i] * SECOND);
        world_advance(&game, waits[i] * SECOND);
    }

    world_advance(&game, DAY);
    cr_expect_eq(leave_a_duel(bob), 60 * SECOND);
}

Test(ratings, a_day_later_meetings_and_leavers_are_pruned) {
    leave_a_duel(login("Bob"));
    cr_expect_eq(world_query(&game, "SELECT count(*) FROM meetings, leavers", NULL), 1);

    world_advance(&game, DAY + DAY / 4);
    cr_expect_eq(world_query(&game, "SELECT count(*) FROM meetings", NULL), 0);
    cr_expect_eq(world_query(&game, "SELECT count(*) FROM leavers", NULL), 0);
}

Test(ratings, a_start_with_the_clock_far_ahead_prunes_neither) {
    leave_a_duel(login("Bob"));
    game.clock_error_ms = INT64_C(40) * DAY;
    world_restart(&game);
    world_advance(&game, 120 * SECOND);
    cr_expect_eq(world_query(&game, "SELECT count(*) FROM meetings, leavers", NULL), 1);
}

Test(ratings, a_leaver_cannot_queue_behind_a_leader) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    leave_a_duel(bob);
    recruit(ann, bob);

    const cJSON *reply = ask_refused(ann, "rate_limited", "match_join", "'queue':'pairs'");
    cr_expect_str_eq(text_at(reply, "player"), bob->id);
}

Test(ratings, staying_away_brings_the_wait_and_surrendering_does_not) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    throw_match("duel", ann, bob);
    cr_expect_eq(wait_for(bob, "duel"), 0);

    start_duel(ann, bob);
    drop(bob);
    world_advance(&game, WINDOW);
    cr_expect_eq(wait_for(world_return(&game, bob), "duel"), 60 * SECOND);
}

Test(ratings, with_the_limits_on_rates_off_nobody_waits) {
    client *bob = login("Bob");
    leave_a_duel(bob);
    game.settings.rate_limit = 0;
    world_restart(&game);

    bob = world_return(&game, bob);
    cr_expect_eq(leave_a_duel(bob), 0);
}

// Ann and Bob face a party of two. Bob leaves, and Ann gives up.
static void lose_after_a_teammate_leaves(client *ann, client *bob, bool together) {
    client *foe = login("Foe");
    recruit(foe, login("Friend"));
    if (together) {
        recruit(ann, bob);
    }
    match_up("pairs", (client *[]){foe, ann, bob}, together ? 2 : 3);
    ask_ok(bob, "battle_leave", NULL);
    cr_expect_eq(wait_for(bob, "pairs"), 60 * SECOND);

    world_crash(&game);
    world_return(&game, foe);
    ask_ok(world_return(&game, ann), "battle_surrender", NULL);
    cr_expect_eq(rating_in(world_return(&game, bob), "pairs"), 984);
    cr_expect_eq(rating_in(world_return(&game, foe), "pairs"), 1016);
}

Test(ratings, one_whose_teammate_left_loses_no_rating) {
    client *ann = login("Ann");
    lose_after_a_teammate_leaves(ann, login("Bob"), false);
    cr_expect_eq(rating_in(world_return(&game, ann), "pairs"), 1000);
}

Test(ratings, leaving_does_not_shield_ones_own_party) {
    client *ann = login("Ann");
    lose_after_a_teammate_leaves(ann, login("Bob"), true);
    cr_expect_eq(rating_in(world_return(&game, ann), "pairs"), 984);
}

Test(ratings, a_leaver_has_lost_even_if_their_side_wins) {
    client *four[] = {login("Ann"), login("Bob"), login("Cat"), login("Dan")};
    recruit(four[0], four[1]);
    recruit(four[2], four[3]);
    match_up("pairs", (client *[]){four[0], four[2]}, 2);
    ask_ok(four[1], "battle_leave", NULL);
    ask_ok(four[2], "battle_surrender", NULL);
    ask_ok(four[3], "battle_surrender", NULL);

    cr_expect_eq(rating_in(four[0], "pairs"), 1016);
    cr_expect_eq(rating_in(four[1], "pairs"), 984);
}
