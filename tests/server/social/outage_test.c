// What a battle between players keeps while its node is cut off from the database, and afterwards.
#include "server/cluster/cutoff.h"
#include "tests/server/social/arena.h"

enum {
    TURN_MS = 30000,
    HOUR_MS = 3600 * 1000,
};

TestSuite(outage, .init = arena_begin, .fini = arena_end);

static void sit_out_an_outage(client *online) {
    world_stall(&realm, true);
    say(online, "{'type':'profile_set','id':100,'name':'Anna'}");
    world_advance(&realm, 1);
    cutoff_send_everyone_on(realm.core);
    expect_goodbye(online, "shutdown");

    world_advance(&realm, HOUR_MS);
    world_stall(&realm, false);
}

static client *expect_to_return_to(const client *earlier, int64_t step) {
    client *again = world_return(&realm, earlier);
    cr_expect_eq(integer_at(expect(again, "battle_start_sync"), "step"), step);
    expect_none(again, "battle_end_sync");
    return again;
}

Test(outage, the_open_prompt_starts_again_and_waits_for_those_who_were_sent_away) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    start_duel(ann, bob);
    world_advance(&realm, TURN_MS - 1000);

    sit_out_an_outage(ann);
    expect_goodbye(bob, "shutdown");
    ann = expect_to_return_to(ann, 0);
    answer(ann, expect(ann, "battle_prompt"));

    world_advance(&realm, WINDOW_MS - 1000);
    bob = expect_to_return_to(bob, 0);
    world_advance(&realm, TURN_MS - 1000);
    expect_none(bob, "battle_turn_result");
}

Test(outage, one_who_had_dropped_before_it_gets_a_whole_reconnect_window) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    start_duel(ann, bob);
    answer(ann, expect(ann, "battle_prompt"));
    world_advance(&realm, 1000);
    drop(bob);
    world_advance(&realm, TURN_MS - 1000);

    sit_out_an_outage(ann);
    ann = world_return(&realm, ann);
    world_advance(&realm, WINDOW_MS - 1000);
    expect_none(ann, "battle_end_sync");

    world_advance(&realm, 2000);
    cr_expect_str_eq(text_at(expect(ann, "battle_end_sync"), "outcome"), "victory");
}
