#include "server/core/parts.h"
#include "storage/operations/players/sanctions.h"
#include "tests/server/ladders/fixture.h"

TEST_SUITE(leaderboard);

Test(leaderboard, it_is_best_first_and_paged_and_lists_only_the_rated) {
    login_rated("Cat", 900);
    login_rated("Ann", 1400);
    login_rated("Bob", 1200);
    client *newcomer = world_login(&game, "Dan");

    const cJSON *first = ladder_of(newcomer, ",'limit':2");
    expect_listed(first, "1 Ann, 2 Bob");
    cr_expect_eq(integer_at(first, "total"), 3);
    cr_expect_null(at(first, "own"));

    const cJSON *second =
        ask_ok(newcomer, "leaderboard_get", "'queue':'duel','after':'%s'", text_at(first, "next"));
    expect_listed(second, "3 Cat");
    cr_expect_null(at(second, "next"));
    expect_listed(ladder_of(newcomer, ",'scope':'around'"), "");
}

Test(leaderboard, equals_share_a_rank_even_across_pages) {
    client *ann = login_rated("Ann", 1400);
    for (int i = 0; i < 3; i++) {
        login_rated("Tie", 1200);
    }
    login_rated("Eve", 1100);

    const cJSON *first = ladder_of(ann, ",'limit':2");
    expect_listed(first, "1 Ann, 2 Tie");
    expect_listed(
        ask_ok(ann, "leaderboard_get", "'queue':'duel','after':'%s'", text_at(first, "next")),
        "2 Tie, 2 Tie, 5 Eve");
}

Test(leaderboard, around_oneself_and_among_friends) {
    client *ann = login_rated("Ann", 1500);
    client *bob = login_rated("Bob", 1400);
    login_rated("Cat", 1300);
    client *dan = login_rated("Dan", 1200);
    login_rated("Eve", 1100);
    expect_listed(ladder_of(dan, ",'scope':'around','limit':3"), "3 Cat, 4 Dan, 5 Eve");
    expect_listed(ladder_of(ann, ",'scope':'around','limit':3"), "1 Ann, 2 Bob, 3 Cat");
    cr_expect_eq(integer_at(ladder_of(dan, ",'limit':1"), "own.rank"), 4);

    ask_ok(dan, "friend_add", "'player':'%s'", ann->id);
    ask_ok(dan, "friend_add", "'player':'%s'", bob->id);
    ask_ok(bob, "friend_add", "'player':'%s'", dan->id);
    expect_listed(ladder_of(dan, ",'scope':'friends'"), "2 Bob, 4 Dan");
}

Test(leaderboard, the_banned_are_left_out_until_the_ban_ends) {
    client *ann = login_rated("Ann", 1400);
    client *bob = login_rated("Bob", 1300);
    client *cat = login_rated("Cat", 1200);
    ban(ann, 0);
    ban(bob, 2 * MINUTE);
    expect_listed(ladder_of(cat, ""), "1 Cat");

    world_advance(&game, 3 * MINUTE);
    expect_listed(ladder_of(cat, ""), "1 Bob, 2 Cat");
    storage_sanction_lift(core_batch(game.core), SANCTION_BAN, ann->id);
    expect_listed(ladder_of(cat, ""), "1 Ann, 2 Bob, 3 Cat");
}

Test(leaderboard, the_deleted_are_removed_even_from_the_midst_of_a_battle) {
    client *ann = login_rated("Ann", 1400);
    client *bob = login_rated("Bob", 1300);
    start_duel(ann, bob);
    ask_ok(ann, "account_delete", NULL);
    world_advance(&game, SECOND);

    const cJSON *ladder = ladder_of(bob, "");
    expect_listed(ladder, "1 Bob");
    cr_expect_eq(integer_at(ladder, "total"), 1);
}

Test(leaderboard, bad_requests_are_refused) {
    client *ann = login_rated("Ann", 1400);
    ask_refused(ann, "not_found", "leaderboard_get", "'queue':'none'");
    ask_refused(ann, "not_found", "leaderboard_get", "'queue':'casual'");
    ask_refused(ann, "bad_request", "leaderboard_get", "'queue':'duel','scope':'zone'");
    const char *cursors[] = {"x", "12", "12:", "-:a", "99999999999999999999:a"};
    for (size_t i = 0; i < COUNT_OF(cursors); i++) {
        ask_refused(ann, "bad_request", "leaderboard_get", "'queue':'duel','after':'%s'",
                    cursors[i]);
    }
}

Test(leaderboard, a_battle_moves_it_and_its_end_tells_the_change) {
    client *ann = world_login(&game, "Ann");
    client *bob = world_login(&game, "Bob");
    start_duel(ann, bob);
    ask_ok(bob, "battle_surrender", NULL);
    const cJSON *end = expect(ann, "battle_end_sync");
    cr_expect_eq(integer_at(end, "rating.change"), 16);
    cr_expect_str_eq(text_at(end, "rating.queue"), "duel");
    expect_listed(ladder_of(ann, ""), "1 Ann, 2 Bob");

    bob = world_return(&game, bob);
    cr_expect_eq(integer_at(expect(bob, "battle_end_sync"), "rating.rating"), 984);
    world_crash(&game);
    bob = world_return(&game, bob);
    cr_expect_eq(integer_at(expect(bob, "battle_end_sync"), "rating.change"), -16);
    cr_expect_eq(integer_at(ask_ok(bob, "battle_history", NULL), "battles.0.rating.change"), -16);
}
