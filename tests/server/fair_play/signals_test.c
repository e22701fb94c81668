// Votes and switches to auto, which the other players of a battle see and cannot block.
#include "tests/server/fair_play/fixture.h"

TEST_SUITE(signals);

Test(signals, one_who_returns_is_told_the_votes_that_stand) {
    client *ann = NULL;
    client *bob = NULL;
    start_pair(&ann, &bob, "cave");
    drop(bob);
    bob = world_return(&game, bob);
    expect_none(bob, "battle_surrender_recv");

    drop(bob);
    ask_ok(ann, "battle_surrender", NULL);
    bob = world_return(&game, bob);
    cr_expect_str_eq(text_at(expect(bob, "battle_surrender_recv"), "players.0"), ann->id);
}

Test(signals, votes_cannot_be_repeated_into_a_flood) {
    client *ann = NULL;
    client *bob = NULL;
    start_pair(&ann, &bob, "cave");
    for (int i = 0; i < 3; i++) {
        ask_ok(ann, "battle_surrender", NULL);
        ask_ok(ann, "battle_surrender", NULL);
        ask_ok(ann, "battle_surrender", "'on':false");
        ask_ok(ann, "battle_surrender", "'on':false");
    }
    const cJSON *error = ask_refused(ann, "rate_limited", "battle_surrender", NULL);
    cr_expect_eq(integer_at(error, "retry_after_ms"), 60 * SECOND);
    cr_expect_eq(count_unread(bob, "battle_surrender_recv"), 6);

    world_advance(&game, 60 * SECOND);
    ask_ok(ann, "battle_surrender", NULL);
}

Test(signals, switching_to_auto_cannot_be_repeated_into_a_flood) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    start_duel(ann, bob);
    for (int i = 0; i < 10; i++) {
        ask_ok(ann, "battle_auto", "'on':true");
        ask_ok(ann, "battle_auto", "'on':true");
        ask_ok(ann, "battle_auto", "'on':false");
    }
    const cJSON *error = ask_refused(ann, "rate_limited", "battle_auto", "'on':true");
    cr_expect_eq(integer_at(error, "retry_after_ms"), 5 * SECOND);
    cr_expect_eq(count_unread(bob, "battle_presence"), 20);

    world_advance(&game, 5 * SECOND);
    ask_ok(ann, "battle_auto", "'on':true");
}
