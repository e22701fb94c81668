#include "base/log.h"
#include "server/battles/battles.h"
#include "tests/server/core/fixture.h"

TEST_SUITE(recovery);

static const cJSON *state_of(client *self) {
    return at(ask_ok(self, "battle_get", NULL), "state");
}

static void crash_quietly(void) {
    log_configure(LOG_LEVEL_OFF, LOG_FORMAT_TEXT);
    world_crash(&game);
}

Test(recovery, a_battle_comes_back_at_every_step_that_players_saw) {
    client *ann = login("Ann");
    start(ann, "siege");
    for (int step = 0; step < 20; step++) {
        const cJSON *before = state_of(ann);
        (step % 5 == 4 ? world_restart : world_crash)(&game);
        ann = world_return(&game, ann);
        cr_assert(cJSON_Compare(before, state_of(ann), true), "differs at step %d", step);
        cr_assert_eq(integer_at(choose(ann), "prompt"), step + 1);
    }
}

Test(recovery, what_was_not_committed_was_not_told) {
    client *ann = login("Ann");
    start(ann, "glade");
    const cJSON *prompt = expect(ann, "battle_prompt");
    world_stall(&game, true);
    answer(ann, prompt);
    world_crash(&game);

    expect_none(ann, "battle_turn_result");
    cr_expect_eq(integer_at(expect(world_return(&game, ann), "battle_start_sync"), "step"), 0);
}

Test(recovery, the_open_prompt_has_a_full_clock_and_waits_for_the_offline) {
    client *ann = NULL;
    client *bob = NULL;
    start_pair(&ann, &bob, "siege");
    world_advance(&game, 20 * SECOND);
    world_crash(&game);

    ann = world_return(&game, ann);
    cr_expect_eq(integer_at(choose(ann), "time_left_ms"), TURN);
    world_advance(&game, TURN - 1);
    expect_none(ann, "battle_turn_result");
    world_advance(&game, 1);
    cr_expect_str_eq(text_at(action_of(expect(ann, "battle_turn_result"), 3), "by"), "ai");

    choose(ann);
    expect(ann, "battle_turn_result");
}

Test(recovery, auto_survives) {
    client *ann = login("Ann");
    start(ann, "siege");
    ask_ok(ann, "battle_auto", "'on':true");
    world_crash(&game);

    ann = world_return(&game, ann);
    cr_expect(boolean_at(expect(ann, "battle_start_sync"), "auto"));
    world_advance(&game, SECOND);
    expect(ann, "battle_turn_result");
}

Test(recovery, a_battle_keeps_its_tables_across_a_reload_and_a_crash) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    start(ann, "glade");
    game.tables = stronger_tables;
    world_reload(&game);
    start(bob, "glade");
    world_crash(&game);

    ann = world_return(&game, ann);
    bob = world_return(&game, bob);
    choose(ann);
    choose(bob);
    cr_expect_eq(integer_at(state_of(ann), "units.2.hp"), 180);
    cr_expect_eq(integer_at(state_of(bob), "units.2.hp"), 100);
}

Test(recovery, a_bag_stays_set_aside_and_only_what_was_used_is_ever_entered) {
    client *ann = login("Ann");
    const char *battle_id = text_at(start(ann, "glade"), "battle");
    crash_quietly();

    ann = world_return(&game, ann);
    cr_expect_eq(items_of(ann, "potion"), 2);
    ask_ok(ann, "battle_leave", NULL);
    cr_expect_eq(items_of(ann, "potion"), 5);
    cr_expect_eq(world_query(&game, "SELECT count(*) FROM ledger WHERE reference = ?1", battle_id),
                 0);

    crash_quietly();
    cr_expect_eq(items_of(world_return(&game, ann), "potion"), 5);
}

Test(recovery, a_step_that_replays_differently_aborts_only_its_battle) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    start(bob, "glade");
    const char *battle_id = text_at(start(ann, "toll"), "battle");
    choose(ann);
    world_query(&game, "UPDATE steps SET hash = 1 WHERE step = 1", NULL);
    crash_quietly();

    ann = world_return(&game, ann);
    cr_expect_str_eq(text_at(expect(ann, "battle_end_sync"), "outcome"), "aborted");
    cr_expect_eq(gold_of(ann), 100);
    cr_expect_eq(items_of(ann, "potion"), 5);
    cr_expect_eq(
        world_query(&game, "SELECT fault LIKE '%step 1%' FROM battles WHERE id = ?1", battle_id),
        1);
    expect(world_return(&game, bob), "battle_prompt");
}

Test(recovery, after_an_orderly_stop_nothing_is_replayed) {
    client *ann = login("Ann");
    start(ann, "glade");
    choose(ann);
    world_query(&game, "UPDATE steps SET hash = 1, commands = substr(commands, 1, 1)", NULL);
    world_restart(&game);
    expect_goodbye(ann, "shutdown");
    cr_expect_eq(integer_at(state_of(world_return(&game, ann)), "units.2.hp"), 180);
}

Test(recovery, a_quarantined_battle_is_aborted_without_being_run) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    game.settings.quarantined = text_at(start(ann, "toll"), "battle");
    start(bob, "toll");
    crash_quietly();

    cr_expect_eq(gold_of(world_return(&game, ann)), 100);
    cr_expect_eq(battles_count(game.core), 1);
}

Test(recovery, a_fault_in_the_rules_aborts_one_battle_and_keeps_its_commands) {
    log_configure(LOG_LEVEL_OFF, LOG_FORMAT_TEXT);
    client *ann = login("Ann");
    client *bob = login("Bob");
    const char *battle_id = text_at(start(ann, "toll"), "battle");
    start(bob, "glade");

    // The engine treats a command that was never checked as a broken invariant.
    const cJSON *prompt = expect(ann, "battle_prompt");
    command(ann, prompt, 1, "strike", 3);
    battles_find(game.core, battle_id)->commands[0].target = 1;
    command(ann, prompt, 2, "strike", 3);

    cr_expect_str_eq(text_at(expect(ann, "battle_end_sync"), "outcome"), "aborted");
    cr_expect_eq(gold_of(ann), 100);
    cr_expect_eq(world_query(&game,
                             "SELECT length(commands) > 0 FROM battles JOIN steps ON "
                             "steps.id = last_step WHERE battles.id = ?1 AND fault IS NOT NULL",
                             battle_id),
                 1);
    fight(&bob, 1);
}
