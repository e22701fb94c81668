#include <stdio.h>

#include "server/core/parts.h"
#include "storage/operations/ladders/ratings.h"
#include "storage/operations/players/accounts.h"
#include "tests/server/ladders/fixture.h"

TEST_SUITE(seasons);

static int64_t count_ends(void) {
    return world_query(&game, "SELECT count(*) FROM ended_seasons", NULL);
}

static void expect_finish(client *self, int64_t rank, int64_t gold) {
    const cJSON *finish = expect(self, "season_end_sync");
    cr_expect_str_eq(text_at(finish, "season"), "s1");
    cr_expect_eq(integer_at(finish, "rank"), rank);
    cr_expect_eq(integer_at(finish, "rewards.gold"), gold);
    cr_expect_eq(gold_of(self), gold);
}

Test(seasons, an_end_pays_by_rank_draws_ratings_back_and_tells_once) {
    client *ann = login_rated("Ann", 1401);
    client *bob = login_rated("Bob", 1200);
    client *cat = login_rated("Cat", 800);
    client *cheat = login_rated("Cheat", 3000);
    ban(cheat, 0);
    drop(bob);
    cr_expect_str_eq(text_at(ladder_of(ann, ""), "season.id"), "s1");

    world_advance(&game, HOUR - 2 * SECOND);
    expect_none(ann, "season_end_sync");
    world_advance(&game, 5 * SECOND);
    expect_finish(ann, 1, 500);
    cr_expect_eq(size_at(expect(ann, "profile_sync"), "profile.units"), 2);
    expect_finish(cat, 3, 0);
    cr_expect_eq(gold_of(cheat), 0);
    cr_expect_eq(world_query(&game, "SELECT amount FROM balances WHERE player = ?1", bob->id), 50);
    cr_expect_eq(rating_of(ann), 1200);
    cr_expect_eq(rating_of(cat), 900);

    const cJSON *ladder = ladder_of(ann, "");
    expect_listed(ladder, "");
    cr_expect_str_eq(text_at(ladder, "season.id"), "s2");
    cr_expect_eq(integer_at(ladder, "last_season.rating"), 1401);

    world_crash(&game);
    bob = world_return(&game, bob);
    expect_finish(bob, 2, 50);
    expect_none(world_return(&game, bob), "season_end_sync");

    // Who sits out a season is drawn back again, and not paid for it.
    world_advance(&game, HOUR);
    ann = world_return(&game, ann);
    cr_expect_eq(rating_of(ann), 1100);
    cr_expect_eq(gold_of(ann), 500);
}

Test(seasons, a_reward_needs_its_rated_battles) {
    login_rated("Ann", 1400);
    login_rated("Bob", 1300);
    client *keen = login_rated("Keen", 1200);
    client *idle = login_rated("Idle", 1100);
    world_query(&game, "UPDATE standings SET battles = 4 RETURNING 1", NULL);
    world_query(&game, "UPDATE standings SET battles = 5 WHERE player = ?1 RETURNING 1", keen->id);

    world_advance(&game, HOUR + 5 * SECOND);

    expect_finish(keen, 3, 7);
    expect_finish(idle, 4, 0);
}

Test(seasons, a_battle_that_spans_an_end_counts_in_the_next_season) {
    client *ann = login_rated("Ann", 1200);
    client *bob = login_rated("Bob", 1200);
    start_duel(ann, bob);
    world_advance(&game, HOUR + SECOND);
    expect_finish(ann, 1, 500);
    expect_finish(bob, 1, 500);

    answer(ann, expect_last(ann, "battle_prompt"));
    ask_ok(bob, "battle_surrender", NULL);
    cr_expect_eq(integer_at(expect(ann, "battle_end_sync"), "rating.rating"), 1116);
    expect_listed(ladder_of(ann, ""), "1 Ann, 2 Bob");
}

Test(seasons, a_wrong_clock_that_is_put_right_ends_nothing) {
    client *ann = login_rated("Ann", 1200);
    move_seasons(10 * HOUR);
    game.clock_error_ms = 1000 * (int64_t)HOUR;
    world_restart(&game);
    world_advance(&game, 3 * HOUR);
    game.clock_error_ms = 0;
    world_advance(&game, 10 * MINUTE);
    game.clock_error_ms = 1000 * (int64_t)HOUR;
    world_advance(&game, 3 * HOUR);
    game.clock_error_ms = 0;
    world_advance(&game, 10 * MINUTE);

    cr_expect_eq(count_ends(), 0);
    cr_expect_str_eq(text_at(ladder_of(world_return(&game, ann), ""), "season.id"), "s1");
}

Test(seasons, a_clock_that_falls_back_revives_no_season_that_never_ran) {
    game.clock_error_ms = HOUR + MINUTE;
    world_advance(&game, 2 * MINUTE);
    world_query(&game, "DELETE FROM ended_seasons RETURNING 1", NULL); // As if launched in s2.
    client *ann = login_rated("Ann", 1200);

    game.clock_error_ms = -1000 * (int64_t)HOUR;
    world_advance(&game, 20 * MINUTE);
    game.clock_error_ms = HOUR + MINUTE;
    world_advance(&game, 20 * MINUTE);

    cr_expect_eq(count_ends(), 0);
    cr_expect_str_eq(text_at(ladder_of(ann, ""), "season.id"), "s2");
}

Test(seasons, an_end_that_an_outage_passed_waits_a_day_at_most) {
    game.clock_error_ms = 1000 * (int64_t)HOUR;
    world_crash(&game);
    world_advance(&game, 24 * HOUR - MINUTE);
    cr_expect_eq(count_ends(), 0);
    world_advance(&game, 2 * MINUTE);
    cr_expect_eq(count_ends(), 1);
}

Test(seasons, a_reload_with_an_end_long_past_does_not_wait) {
    move_seasons(-1000 * (int64_t)HOUR);
    world_reload(&game);
    world_advance(&game, SECOND);
    cr_expect_eq(count_ends(), 1);
}

Test(seasons, after_several_ends_only_the_season_that_ran_is_paid) {
    client *ann = login_rated("Ann", 1400);
    game.clock_error_ms = 2 * HOUR + 10 * MINUTE;
    world_crash(&game);
    world_advance(&game, 7 * MINUTE);
    ann = world_return(&game, ann);
    expect_finish(ann, 1, 500);
    cr_expect_eq(rating_of(ann), 1200);
    cr_expect_str_eq(text_at(ladder_of(ann, ""), "season.id"), "s3");

    // If it was the clock that was wrong, the seasons go on from the one that has ended.
    game.clock_error_ms = 0;
    world_advance(&game, HOUR);
    cr_expect_eq(count_ends(), 1);
    cr_expect_str_eq(text_at(ladder_of(ann, ""), "season.id"), "s2");
}

Test(seasons, a_reload_moves_an_end_but_never_repeats_one) {
    client *ann = login_rated("Ann", 1400);
    move_seasons(10 * SECOND);
    world_reload(&game);
    world_advance(&game, 12 * SECOND);
    expect_finish(ann, 1, 500);

    move_seasons(10 * SECOND);
    world_reload(&game);
    world_advance(&game, MINUTE);
    cr_expect_eq(count_ends(), 1);
    cr_expect_eq(gold_of(ann), 500);
}

enum {
    CROWD = 200, // Several slices.
};

static void rate_crowd(void) {
    for (int i = 0; i < CROWD; i++) {
        char id[16];
        (void)snprintf(id, sizeof id, "p%d", i);
        storage_account account = {id, id, id, .portrait = "", .lineup = ""};
        storage_account_create(core_batch(game.core), &account, 0);
        storage_rating_set(core_batch(game.core), id, "duel", 2000 - i, 0);
    }
    world_settle(&game);
}

static int64_t count_paid(void) {
    return world_query(&game, "SELECT count(*) FROM standings WHERE progress > 1", NULL);
}

// Lets the season end, and stops the world dead after so many commits. Returns how many are paid.
static int64_t end_until_commit(int commits) {
    game.now_ms += HOUR;
    for (int turn = 0; commits > 0 && turn < 1000; turn++) {
        core_tick(game.core);
        storage_batch *batch = core_take_batch(game.core);
        if (batch != NULL) {
            failure why;
            cr_assert(storage_run(game.store, batch, &why), "%s", why.message);
            core_batch_committed(game.core, batch);
            commits--;
        }
    }
    game.stalled = true;
    return count_paid();
}

Test(seasons, a_crash_between_slices_pays_nobody_twice_and_leaves_nobody_out) {
    int interruptions = 0;
    for (int commits = 2; commits < 14; commits += 3) {
        rate_crowd();
        int64_t paid = end_until_commit(commits);
        interruptions += paid > 0 && paid < CROWD ? 1 : 0;
        world_crash(&game);
        world_advance(&game, MINUTE);

        cr_expect_eq(world_query(&game, "SELECT count(*) FROM standings WHERE progress = 2", NULL),
                     CROWD);
        cr_expect_eq(world_query(&game, "SELECT CAST(sum(amount) AS BIGINT) FROM balances", NULL),
                     500 + (CROWD / 2 - 1) * 50);
        tear_down();
        set_up();
    }
    cr_expect_gt(interruptions, 0);
}

Test(seasons, a_slow_slice_is_followed_by_a_rest) {
    rate_crowd();
    int64_t paid = end_until_commit(10);
    cr_assert(paid > 0 && paid < CROWD / 2);
    world_advance(&game, 50);
    world_stall(&game, false);

    world_advance(&game, 40);
    cr_expect_lt(count_paid(), CROWD);
    world_advance(&game, 20);
    cr_expect_eq(count_paid(), CROWD);
}
