#include "server/players/wallet.h"
#include "server/social/versus/queues.h"
#include "tests/server/social/arena.h"

TestSuite(queues, .init = arena_begin, .fini = arena_end);

static void expect_state(client *self, const char *state) {
    cr_assert_str_eq(text_at(expect(self, "match_sync"), "state"), state);
}

static void expect_left(client *self, const char *reason) {
    const cJSON *sync = expect_last(self, "match_sync");
    cr_assert_str_eq(text_at(sync, "state"), "left");
    cr_assert_str_eq(text_at(sync, "reason"), reason);
}

static void join(client *self, const char *queue) {
    ask_ok(self, "match_join", "'queue':'%s'", queue);
    expect_state(self, "queued");
}

static void search(void) {
    world_advance(&realm, QUEUES_SEARCH_DELAY_MS);
}

// The side on which the whole party has been put.
static int64_t side_of(client *const *members, size_t count) {
    int64_t side = integer_at(expect(members[0], "battle_start_sync"), "side");
    for (size_t i = 1; i < count; i++) {
        cr_assert_eq(integer_at(expect(members[i], "battle_start_sync"), "side"), side);
    }
    return side;
}

Test(queues, three_and_two_make_a_side_against_a_full_five) {
    client *three[3];
    client *other_three[3];
    client *two[2];
    client *five[5];
    login_party(three, 3);
    login_party(other_three, 3);
    login_party(two, 2);
    login_party(five, 5);

    join(three[0], "fives");
    join(other_three[0], "fives");
    join(two[0], "fives");
    search();
    cr_assert_eq(battles_count(realm.core), 0);
    join(five[0], "fives");
    search();

    expect_state(two[1], "queued");
    expect_state(two[1], "matched");
    int64_t side = side_of(three, 3);
    cr_assert_eq(side_of(two, 2), side);
    cr_assert_eq(side_of(five, 5), 1 - side);
    cr_assert_eq(battles_count(realm.core), 1);
    cr_assert_eq(queues_waiting(realm.core, "fives"), 3);
}

static void expect_all_left(client *const *members, size_t count, const char *reason) {
    for (size_t i = 0; i < count; i++) {
        expect_left(members[i], reason);
    }
    cr_assert_eq(queues_waiting(realm.core, "fives"), 0);
}

Test(queues, a_party_that_changes_leaves_and_is_told) {
    client *members[4];
    login_party(members, 3);
    members[3] = login("Late");

    join(members[0], "fives");
    recruit(members[0], members[3]);
    expect_all_left(members, 3, "party_changed");

    join(members[0], "fives");
    ask_about(members[0], "party_kick", members[3]);
    expect_all_left(members, 4, "party_changed");

    join(members[0], "fives");
    ask_ok(members[0], "party_add_bot", NULL);
    expect_all_left(members, 3, "party_changed");

    join(members[0], "fives");
    ask_about(members[0], "party_promote", members[1]);
    expect_all_left(members, 3, "party_changed");

    join(members[1], "fives");
    ask_ok(members[1], "party_disband", NULL);
    expect_all_left(members, 3, "party_changed");

    join(members[3], "fives");
    recruit(members[0], members[3]);
    expect_all_left(members + 3, 1, "party_changed");
}

Test(queues, a_party_also_leaves_by_choice_by_a_drop_or_for_a_battle) {
    client *members[3];
    login_party(members, 3);

    join(members[0], "fives");
    ask_ok(members[1], "profile_set", "'name':'Renamed'");
    cr_assert_eq(queues_waiting(realm.core, "fives"), 3);
    ask_ok(members[1], "match_leave", NULL);
    expect_all_left(members, 3, "cancelled");

    join(members[0], "fives");
    drop(members[2]);
    expect_all_left(members, 2, "offline");

    members[2] = world_return(&realm, members[2]);
    join(members[0], "fives");
    ask_ok(members[0], "battle_start_send", "'stage':'cave'");
    expect_all_left(members, 3, "in_battle");
}

Test(queues, bad_requests_get_their_own_codes) {
    client *members[2];
    login_party(members, 2);

    ask_refused(members[0], "not_found", "match_join", "'queue':'nowhere'");
    ask_refused(members[0], "not_found", "match_leave", NULL);
    ask_refused(members[1], "not_leader", "match_join", "'queue':'fives'");
    ask_refused(members[0], "forbidden", "match_join", "'queue':'duel'");
    drop(members[1]);
    ask_refused(members[0], "player_offline", "match_join", "'queue':'fives'");
    ask_ok(members[0], "battle_start_send", "'stage':'cave'");
    ask_refused(members[0], "in_battle", "match_join", "'queue':'fives'");
    expect_none(members[0], "match_sync");
}

Test(queues, joining_again_keeps_the_place_and_joining_another_moves) {
    client *ann = login("Ann");
    join(ann, "fives");
    ask_ok(ann, "match_join", "'queue':'pairs'");
    expect_state(ann, "left");
    expect_state(ann, "queued");
    cr_assert_eq(queues_waiting(realm.core, "fives"), 0);

    world_advance(&realm, FILL_MS - 1000);
    ask_ok(ann, "match_join", "'queue':'pairs'");
    ann = world_return(&realm, ann);
    expect_state(ann, "queued");
    world_advance(&realm, 1000 + QUEUES_SEARCH_INTERVAL_MS);
    expect_state(ann, "matched");
}

Test(queues, a_party_that_changes_while_its_ratings_are_read_queues_as_it_is_now) {
    client *members[2];
    login_party(members, 2);

    world_stall(&realm, true);
    say(members[0], "{'type':'match_join','queue':'pairs'}");
    say(members[1], "{'type':'party_leave'}");
    world_stall(&realm, false);

    expect_state(members[0], "queued");
    cr_assert_eq(queues_waiting(realm.core, "pairs"), 1);
}

Test(queues, the_ai_fills_seats_after_the_wait_and_beating_it_earns_no_rating) {
    client *ann = login("Ann");
    join(ann, "pairs");
    world_advance(&realm, FILL_MS - 1);
    expect_none(ann, "battle_start_sync");

    world_advance(&realm, QUEUES_SEARCH_INTERVAL_MS);
    cr_assert_eq(size_at(expect(ann, "battle_start_sync"), "units"), 4);
    fight(&ann, 1);
    expect_none(ann, "rating_sync");
    cr_assert_eq(world_query(&realm, "SELECT count(*) FROM ratings", NULL), 0);
}

Test(queues, one_who_has_lost_the_entry_fee_leaves_and_the_other_waits_on) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    join(ann, "toll");
    join(bob, "toll");
    wallet_charge(realm.core, players_find(realm.core, ann->id), NULL, "test",
                  (battle_amounts){&(battle_amount){"gold", 1}, 1});

    search();
    expect_left(ann, "unavailable");
    ask_refused(ann, "forbidden", "match_join", "'queue':'toll'");

    join(login("Cat"), "toll");
    search();
    expect_state(bob, "matched");
}

Test(queues, one_whose_opponent_cannot_be_seated_stays_ahead_of_later_arrivals) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    client *cat = login("Cat");
    client *dan = login("Dan");
    join(bob, "toll");
    search();
    join(ann, "toll");
    join(cat, "toll");
    wallet_charge(realm.core, players_find(realm.core, ann->id), NULL, "test",
                  (battle_amounts){&(battle_amount){"gold", 1}, 1});
    search();
    expect_left(ann, "unavailable");

    join(dan, "toll");
    search();
    cr_assert_str_eq(text_at(expect(bob, "battle_start_sync"), "players.0.id"), bob->id);
    expect_state(cat, "matched");
}

Test(queues, a_reload_empties_only_the_queues_that_it_removes_or_resizes) {
    client *players[] = {login("Ann"), login("Bob"), login("Cat")};
    join(players[0], "duel");
    join(players[1], "fives");
    join(players[2], "toll");

    realm.tables = ARENA_WITH_QUEUES("{'id':'duel','stage':'pit','window':5},"
                                     "{'id':'fives','stage':'pit','seats':4}");
    world_reload(&realm);
    search();

    expect_none(players[0], "match_sync");
    expect_left(players[1], "unavailable");
    expect_left(players[2], "unavailable");
}

Test(queues, an_empty_queue_keeps_no_timer) {
    client *ann = login("Ann");
    size_t timers = timers_count(realm.core);
    join(ann, "duel");
    ask_ok(ann, "match_leave", NULL);

    search();
    cr_assert_eq(timers_count(realm.core), timers);
}

TestSuite(ratings, .init = arena_begin, .fini = arena_end);

static void match_up(client *one, client *other) {
    join(one, "duel");
    join(other, "duel");
    search();
    expect_state(one, "matched");
    expect_state(other, "matched");
}

Test(ratings, they_move_with_the_result_and_the_window_then_has_to_widen) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    match_up(ann, bob);

    ask_ok(bob, "battle_surrender", NULL);
    const cJSON *won = expect(ann, "rating_sync");
    cr_assert_str_eq(text_at(won, "battle"), text_at(expect(ann, "battle_end_sync"), "battle"));
    cr_assert_eq(integer_at(won, "rating"), 1016);
    cr_assert_eq(integer_at(expect(bob, "rating_sync"), "change"), -16);
    cr_assert_eq(rating_in(bob, "duel"), 984);
    cr_assert_eq(rating_in(bob, "pairs"), 1000);

    // The gap is 32, and the window is 10 and a point a second.
    join(ann, "duel");
    join(bob, "duel");
    world_advance(&realm, 21999);
    expect_none(ann, "match_sync");
    world_advance(&realm, QUEUES_SEARCH_INTERVAL_MS);
    expect_state(ann, "matched");
}

Test(ratings, leaving_is_a_loss_and_the_one_who_stays_wins_at_once) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    match_up(ann, bob);

    ask_ok(ann, "battle_leave", NULL);

    cr_assert_eq(rating_in(ann, "duel"), 984);
    cr_assert_eq(rating_in(bob, "duel"), 1016);
}

Test(ratings, an_aborted_battle_and_a_challenge_change_none) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    start_duel(ann, bob);
    ask_ok(bob, "battle_surrender", NULL);

    match_up(ann, bob);
    battles_abort(realm.core, battles_next(realm.core, NULL), NULL);
    world_settle(&realm);

    cr_assert_eq(count_unread(ann, "battle_end_sync"), 2);
    cr_assert_eq(world_query(&realm, "SELECT count(*) FROM ratings", NULL), 0);
}

Test(ratings, an_end_that_a_crash_undoes_is_rated_when_it_comes_again) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    match_up(ann, bob);
    world_stall(&realm, true);
    say(bob, "{'type':'battle_surrender'}");

    world_crash(&realm);
    world_stall(&realm, false);
    ann = world_return(&realm, ann);
    cr_assert_eq(rating_in(ann, "duel"), 1000);
    ask_ok(world_return(&realm, bob), "battle_surrender", NULL);

    world_crash(&realm);
    cr_assert_eq(rating_in(world_return(&realm, ann), "duel"), 1016);
    cr_assert_eq(world_query(&realm, "SELECT sum(battles) FROM ratings", NULL), 2);
}
