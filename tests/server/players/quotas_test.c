#include "tests/server/core/fixture.h"

static void begin(void) {
    game.settings.rate_limit = 1000;
    set_up();
}

TestSuite(quotas, .init = begin, .fini = tear_down, .timeout = 120);

Test(quotas, reconnecting_is_limited_for_each_player) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    client *latest = NULL;
    for (int i = 0; i < 30; i++) {
        latest = world_return(&game, ann);
    }

    const cJSON *error = ask_refused(world_connect(&game), "rate_limited", "login",
                                     "'protocol':1,'token':'%s'", ann->token);
    ask_ok(latest, "profile_get", NULL);
    world_return(&game, bob);

    world_advance(&game, integer_at(error, "retry_after_ms"));
    world_return(&game, ann);
}

Test(quotas, renaming_is_limited_across_connections) {
    client *ann = login("Ann");
    for (int i = 0; i < 10; i++) {
        ask_ok(ann, "profile_set", "'name':'Word %d'", i);
    }

    ann = world_return(&game, ann);
    ask_ok(ann, "profile_set", "'name':'Word 9'");
    const cJSON *error = ask_refused(ann, "rate_limited", "profile_set", "'portrait':'More'");
    world_advance(&game, integer_at(error, "retry_after_ms"));
    ask_ok(ann, "profile_set", "'portrait':'More'");
}

static void give_up_until_refused(client *player, const char *way) {
    int started = 0;
    for (; at(ask(player, "battle_start_send", "'stage':'glade'"), "battle") != NULL; started++) {
        cr_assert_lt(started, 25);
        ask_ok(player, way, NULL);
    }
    cr_expect_eq(started, 25);
}

Test(quotas, starting_and_leaving_is_limited_across_connections) {
    client *ann = login("Ann");
    give_up_until_refused(ann, "battle_leave");
    drop(ann);

    ann = world_return(&game, ann);
    const cJSON *error = ask_refused(ann, "rate_limited", "battle_start_send", "'stage':'glade'");
    ask_refused(ann, "rate_limited", "challenge_send", "'player':'%s'", login("Bob")->id);
    world_advance(&game, integer_at(error, "retry_after_ms"));
    start(ann, "glade");
}

Test(quotas, past_the_burst_each_battle_that_is_left_costs_15_s) {
    client *ann = login("Ann");
    give_up_until_refused(ann, "battle_leave");
    world_advance(&game, 500);
    for (int i = 0; i < 3; i++) {
        start(ann, "glade");
        ask_ok(ann, "battle_leave", NULL);
        const cJSON *error =
            ask_refused(ann, "rate_limited", "battle_start_send", "'stage':'glade'");
        cr_assert_eq(integer_at(error, "retry_after_ms"), 15 * SECOND);
        world_advance(&game, 15 * SECOND);
    }
}

Test(quotas, a_member_who_is_led_into_battles_runs_up_no_longer_wait) {
    client *bob = login("Bob");
    give_up_until_refused(bob, "battle_leave");
    client *ann = login("Ann");
    recruit(ann, bob);
    for (int i = 0; i < 5; i++) {
        start(ann, "glade");
        ask_ok(bob, "battle_leave", NULL);
        ask_ok(ann, "battle_leave", NULL);
    }

    ask_ok(bob, "party_leave", NULL);
    const cJSON *error = ask_refused(bob, "rate_limited", "battle_start_send", "'stage':'glade'");
    cr_expect_eq(integer_at(error, "retry_after_ms"), 15 * SECOND);
}

Test(quotas, so_is_starting_and_surrendering) {
    give_up_until_refused(login("Ann"), "battle_surrender");
}

Test(quotas, battles_that_are_played_out_cost_little) {
    client *ann = login("Ann");
    for (int i = 0; i < 30; i++) {
        start(ann, "glade");
        fight(&ann, 1);
        expect(ann, "battle_end_sync");
    }
}

Test(quotas, a_rate_limit_of_0_lifts_them) {
    game.settings.rate_limit = 0;
    world_restart(&game);
    client *ann = login("Ann");
    for (int i = 0; i < 35; i++) {
        ann = world_return(&game, ann);
        ask_ok(ann, "battle_start_send", "'stage':'glade'");
        ask_ok(ann, "battle_leave", NULL);
    }
}
