#include "server/players/players.h"
#include "tests/server/social/arena.h"

TestSuite(challenges, .init = arena_begin, .fini = arena_end);

Test(challenges, one_can_be_declined_or_run_out) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    refused_about(bob, "no_invite", "challenge_accept_send", ann);

    ask_about(ann, "challenge_send", bob);
    ask_about(bob, "challenge_decline_send", ann);
    cr_assert_str_eq(text_at(expect_from(ann, "challenge_decline_recv", bob), "reason"),
                     "declined");

    ask_about(ann, "challenge_send", bob);
    drop(bob);
    world_advance(&realm, INVITE_MS);
    cr_assert_str_eq(text_at(expect_from(ann, "challenge_decline_recv", bob), "reason"), "expired");
    cr_assert_eq(players_count(realm.core), 1);
}

Test(challenges, one_is_used_once_and_goes_with_a_newer_one_or_its_sender) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    client *cat = login("Cat");
    start_duel(ann, bob);
    ask_ok(bob, "battle_surrender", NULL);
    refused_about(bob, "no_invite", "challenge_accept_send", ann);

    ask_about(ann, "challenge_send", bob);
    ask_about(ann, "challenge_send", cat);
    refused_about(bob, "no_invite", "challenge_accept_send", ann);
    drop(ann);
    refused_about(cat, "no_invite", "challenge_accept_send", ann);
}

Test(challenges, bad_ones_get_their_own_codes) {
    client *members[2];
    login_party(members, 2);
    client *ann = login("Ann");
    client *bob = login("Bob");

    refused_about(ann, "bad_request", "challenge_send", ann);
    ask_refused(ann, "not_found", "challenge_send", "'player':'nobody'");
    ask_refused(ann, "not_found", "challenge_send", "'player':'%s','stage':'moon'", bob->id);
    ask_refused(ann, "forbidden", "challenge_send", "'player':'%s','stage':'cave'", bob->id);
    refused_about(ann, "not_leader", "challenge_send", members[1]);
    refused_about(members[0], "not_leader", "challenge_send", members[1]);
    refused_about(members[1], "not_leader", "challenge_send", ann);
    ask_ok(bob, "battle_start_send", "'stage':'cave'");
    refused_about(ann, "in_battle", "challenge_send", bob);
    expect_none(bob, "challenge_recv");
}

Test(challenges, acceptance_checks_again_and_a_refusal_does_not_use_it_up) {
    client *members[2];
    login_party(members, 2);
    client *ann = login("Ann");
    ask_about(members[0], "challenge_send", ann);
    cr_assert_eq(integer_at(expect(ann, "challenge_recv"), "size"), 2);

    drop(members[1]);
    refused_about(ann, "player_offline", "challenge_accept_send", members[0]);
    client *back = world_return(&realm, members[1]);
    ask_about(ann, "challenge_accept_send", members[0]);

    cr_assert_eq(size_at(expect(back, "battle_start_sync"), "units"), 3);
}

TestSuite(surrender, .init = arena_begin, .fini = arena_end);

Test(surrender, it_takes_every_player_who_remains_on_the_side) {
    client *members[3];
    login_party(members, 3);
    client *foe = login("Foe");
    ask_refused(foe, "not_in_battle", "battle_surrender", NULL);
    start_duel(members[0], foe);
    ask_ok(members[2], "battle_leave", NULL);

    ask_ok(members[0], "battle_surrender", NULL);
    cr_assert_str_eq(text_at(expect(members[1], "battle_surrender_recv"), "players.0"),
                     members[0]->id);
    ask_ok(members[0], "battle_surrender", "'on':false");
    ask_ok(members[1], "battle_surrender", NULL);
    expect_none(foe, "battle_end_sync");

    ask_ok(members[0], "battle_surrender", NULL);
    cr_assert_str_eq(text_at(expect(members[1], "battle_end_sync"), "outcome"), "defeat");
    cr_assert_str_eq(text_at(expect(foe, "battle_end_sync"), "outcome"), "victory");
    expect_none(foe, "battle_surrender_recv");
}
