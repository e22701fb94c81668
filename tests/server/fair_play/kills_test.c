// The rules that touch money or ratings, through the real program and the sample game, with the
// process killed between cause and effect.
#include <signal.h>

#include "tests/server/fair_play/fixture.h"

static server live;

static void start_server(void) {
    server_start(&live, ARGUMENTS("--rate-limit", "1000", "--reconnect-window", "1h"));
}

static void end_server(void) {
    server_end(&live);
}

static void kill_and_return(client **one, client **other) {
    server_stop(&live, SIGKILL);
    start_server();
    *one = server_return(&live, *one);
    *other = server_return(&live, *other);
}

TestSuite(kills, .init = start_server, .fini = end_server, .timeout = 120);

Test(kills, an_early_leaver_loses_rating_and_waits_and_the_winner_is_paid_nothing) {
    client *ann = server_login(&live, "Ann");
    client *bob = server_login(&live, "Bob");
    start_duel(ann, bob);
    kill_and_return(&ann, &bob);
    ask_ok(bob, "battle_leave", NULL);

    kill_and_return(&ann, &bob);
    expect_end(ann, "victory", 0);
    cr_expect_eq(rating_in(ann, "duel"), 1016);
    cr_expect_eq(rating_in(bob, "duel"), 984);
    ask_refused(bob, "rate_limited", "match_join", "'queue':'duel'");
}

Test(kills, the_fourth_duel_of_a_day_is_not_rated) {
    client *ann = server_login(&live, "Ann");
    client *bob = server_login(&live, "Bob");
    for (int i = 0; i < 3; i++) {
        start_duel(ann, bob);
        ask_ok(bob, "battle_surrender", NULL);
    }
    int64_t rating = rating_in(ann, "duel");

    kill_and_return(&ann, &bob);
    start_duel(ann, bob);
    ask_ok(bob, "battle_surrender", NULL);
    cr_expect_gt(rating, 1040);
    cr_expect_eq(rating_in(ann, "duel"), rating);
}

Test(kills, a_challenge_that_is_fought_out_pays_nothing) {
    client *two[] = {server_login(&live, "Ann"), server_login(&live, "Bob")};
    start_challenge(two[0], two[1], "duel");
    kill_and_return(&two[0], &two[1]);
    fight(two, 2);

    cr_expect_eq(gold_of(two[0]) + gold_of(two[1]), 0);
}

Test(kills, a_member_who_never_answers_earns_nothing) {
    client *ann = server_login(&live, "Ann");
    client *bob = server_login(&live, "Bob");
    recruit(ann, bob);
    drop(bob);
    ask_ok(ann, "battle_start_send", "'stage':'forest'");
    jab(ann);
    expect(ann, "battle_turn_result");

    kill_and_return(&ann, &bob);
    drop(bob);
    fight(&ann, 1);
    cr_expect_eq(gold_of(ann), 40);
    expect_end(server_return(&live, bob), "victory", 0);
}
