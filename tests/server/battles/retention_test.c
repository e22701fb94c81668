#include <stdlib.h>

#include "tests/server/core/fixture.h"

#define MINUTE (INT64_C(60) * SECOND)
#define DAY (MINUTE * 60 * 24)

static void begin(void) {
    game.settings.replay_retention_ms = 30 * MINUTE;
    game.settings.result_retention_ms = 30 * MINUTE;
    game.settings.session_ttl_ms = 30 * MINUTE;
    set_up();
}

TestSuite(retention, .init = begin, .fini = tear_down, .timeout = 120);

// Leaves a replay and a result.
static void fight_once(void) {
    client *ann = login("Ann");
    start(ann, "glade");
    fight(&ann, 1);
    drop(ann);
}

static void expect_kept(int64_t count) {
    cr_expect_eq(world_query(&game, "SELECT count(*) FROM results", NULL), count);
    cr_expect_eq(world_query(&game, "SELECT count(setup) FROM battles", NULL), count);
}

Test(retention, a_start_with_the_clock_far_ahead_prunes_nothing_early) {
    fight_once();
    game.clock_error_ms = 40 * DAY;
    world_restart(&game);
    world_advance(&game, 10 * MINUTE);
    expect_kept(1);

    game.clock_error_ms = 0;
    world_restart(&game);
    world_advance(&game, 19 * MINUTE);
    expect_kept(1);
    world_advance(&game, 13 * MINUTE);
    expect_kept(0);
}

Test(retention, a_clock_that_stays_ahead_prunes_on_time) {
    fight_once();
    game.clock_error_ms = 40 * DAY;
    world_advance(&game, 29 * MINUTE);
    expect_kept(1);
    world_advance(&game, 3 * MINUTE);
    expect_kept(0);
}

Test(retention, what_was_stored_under_a_clock_far_behind_outlives_its_correction) {
    game.clock_error_ms = -40 * DAY;
    world_advance(&game, 2 * MINUTE);
    fight_once();
    game.clock_error_ms = 0;
    world_advance(&game, 29 * MINUTE);
    expect_kept(1);

    world_advance(&game, 4 * MINUTE);
    expect_kept(0);

    // The span of the wrong clock is forgotten once the next covers all that is kept: eight days.
    world_query(&game, "UPDATE served_spans SET started_at = started_at - 691200000 RETURNING 1",
                NULL);
    world_advance(&game, 2 * MINUTE);
    cr_expect_eq(world_query(&game, "SELECT count(*) FROM served_spans", NULL), 1);
}

Test(retention, so_does_what_was_stored_in_a_moment_that_pruning_never_saw) {
    game.clock_error_ms = -40 * DAY;
    fight_once();
    game.clock_error_ms = 0;
    world_crash(&game);
    world_advance(&game, 29 * MINUTE);
    expect_kept(1);
}

Test(retention, results_from_the_future_do_not_hold_up_the_feed) {
    game.clock_error_ms = 400 * DAY;
    fight_once();
    fight_once();
    world_advance(&game, 2 * MINUTE);
    game.clock_error_ms = 0;
    world_advance(&game, 2 * MINUTE);
    fight_once();
    world_advance(&game, 29 * MINUTE);
    fight_once();

    const char *results = "SELECT count(*) FROM results";
    cr_expect_eq(world_query(&game, results, NULL), 4);
    world_advance(&game, 3 * MINUTE);
    cr_expect_eq(world_query(&game, results, NULL), 1);
}

static int64_t count_pages(void) {
    return world_query(&game, "SELECT count(*) FROM dbstat WHERE name = 'battles'", NULL);
}

// Returns how many pages they fill.
static int64_t store_many_battles(void) {
    if (getenv("TURNSTONE_TEST_DATABASE") != NULL) {
        cr_skip_test("PostgreSQL's vacuum does that");
    }
    client *ann = login("Ann");
    for (int i = 0; i < 400; i++) {
        ask_ok(ann, "battle_start_send", "'stage':'glade'");
        ask_ok(ann, "battle_leave", NULL);
    }
    return count_pages();
}

Test(retention, pruned_battles_give_their_pages_back) {
    int64_t before = store_many_battles();
    world_advance(&game, 32 * MINUTE);
    expect_kept(0);
    cr_expect_lt(count_pages(), before * 3 / 4);
}

Test(retention, so_do_those_that_were_pruned_under_schema_1) {
    int64_t before = store_many_battles();
    world_query(&game,
                "UPDATE battles SET last_step = NULL, setup = NULL, terms = NULL, "
                "packed_setup = NULL, packed_terms = NULL",
                NULL);
    cr_assert_eq(count_pages(), before);

    world_query(&game, "INSERT INTO battles_to_upgrade SELECT max(id) FROM battles", NULL);
    world_advance(&game, 2 * MINUTE);
    cr_expect_lt(count_pages(), before * 3 / 4);
    cr_expect_eq(world_query(&game, "SELECT count(*) FROM battles", NULL), 400);
}
