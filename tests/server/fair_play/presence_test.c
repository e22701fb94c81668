// Who is there, whom a battle waits for, and when it is given up.
#include "server/battles/battles.h"
#include "tests/server/fair_play/fixture.h"

TEST_SUITE(presence);

// The waiter answers each prompt and waits out its deadline.
static void wait_out(client *waiter, int deadlines) {
    for (int i = 0; i < deadlines; i++) {
        dither(waiter);
        world_advance(&game, TURN);
    }
}

Test(presence, players_and_spectators_are_told_of_every_change) {
    client *ann = NULL;
    client *bob = NULL;
    client *eve = login("Eve");
    start_pair(&ann, &bob, "cave");
    const cJSON *start = expect(ann, "battle_start_sync");
    cr_expect_str_eq(text_at(start, "players.1.presence"), "playing");
    ask_ok(eve, "battle_watch", "'battle':'%s'", text_at(start, "battle"));

    ask_ok(bob, "battle_auto", "'on':true");
    expect_presence(bob, bob, "auto");
    drop(bob);
    cr_expect_str_eq(presence_of(ann, bob), "offline");
    bob = world_return(&game, bob);
    cr_expect_str_eq(text_at(expect(bob, "battle_start_sync"), "players.1.presence"), "auto");
    expect_none(bob, "battle_presence");
    ask_ok(bob, "battle_auto", "'on':false");
    wait_out(ann, 2);
    ask_ok(bob, "battle_leave", NULL);

    static const char *const story[] = {"auto", "offline", "auto", "playing", "idle", "gone"};
    for (size_t i = 0; i < COUNT_OF(story); i++) {
        expect_presence(ann, bob, story[i]);
        expect_presence(eve, bob, story[i]);
    }
    expect_none(ann, "battle_presence");
}

Test(presence, a_companion_is_on_auto) {
    client *ann = login("Ann");
    ask_ok(ann, "party_add_bot", NULL);
    ask_ok(ann, "battle_start_send", "'stage':'cave'");
    cr_expect_str_eq(text_at(expect(ann, "battle_start_sync"), "players.1.presence"), "auto");
}

Test(presence, after_two_deadlines_nobody_waits_until_the_idler_sends_a_command) {
    client *ann = NULL;
    client *bob = NULL;
    start_pair(&ann, &bob, "cave");
    wait_out(ann, 1);
    cr_expect_str_eq(presence_of(ann, bob), "playing");
    wait_out(ann, 1);
    expect_presence(bob, bob, "idle");

    dither(ann);
    cr_expect_eq(step_of(ann), 3);
    jab(bob);
    expect_presence(bob, bob, "playing");
    dither(ann);
    dither(ann);
    cr_expect_eq(step_of(ann), 4);
}

Test(presence, an_idler_takes_their_units_back_by_turning_auto_off) {
    client *ann = NULL;
    client *bob = NULL;
    start_pair(&ann, &bob, "cave");
    wait_out(ann, 2);
    ask_ok(bob, "battle_auto", "'on':false");

    cr_expect_str_eq(presence_of(ann, bob), "playing");
    dither(ann);
    cr_expect_eq(step_of(ann), 2);
}

Test(presence, only_a_command_breaks_a_row_of_missed_deadlines) {
    client *ann = NULL;
    client *bob = NULL;
    start_pair(&ann, &bob, "cave");
    wait_out(ann, 1);
    dither(bob);
    dither(ann);
    wait_out(ann, 1);
    cr_expect_str_eq(presence_of(ann, bob), "playing");

    ask_ok(bob, "battle_auto", "'on':false");
    drop(bob);
    bob = world_return(&game, bob);
    world_restart(&game);
    ann = world_return(&game, ann);
    bob = world_return(&game, bob);
    wait_out(ann, 1);
    cr_expect_str_eq(presence_of(ann, bob), "idle");
}

Test(presence, turning_auto_on_and_off_excuses_no_deadline_but_a_step_on_auto_does) {
    client *ann = NULL;
    client *bob = NULL;
    start_pair(&ann, &bob, "cave");
    wait_out(ann, 1);
    ask_ok(bob, "battle_auto", "'on':true");
    dither(ann);
    ask_ok(bob, "battle_auto", "'on':false");
    wait_out(ann, 1);
    cr_expect_str_eq(presence_of(ann, bob), "playing");

    ask_ok(bob, "battle_auto", "'on':true");
    ask_ok(bob, "battle_auto", "'on':false");
    wait_out(ann, 1);
    cr_expect_str_eq(presence_of(ann, bob), "idle");
}

Test(presence, one_who_keeps_nobody_waiting_is_never_idle) {
    client *ann = login("Ann");
    ask_ok(ann, "battle_start_send", "'stage':'cave'");
    world_advance(&game, 5 * TURN);

    cr_expect_eq(step_of(ann), 5);
    expect_none(ann, "battle_presence");
}

Test(presence, where_units_take_turns_only_the_idlers_own_deadlines_count) {
    client *ann = NULL;
    client *bob = NULL;
    start_pair(&ann, &bob, "lane");
    wait_out(ann, 2);

    expect_presence(ann, bob, "idle");
    expect_none(ann, "battle_presence");
}

Test(presence, a_silent_opponent_has_lost_after_two_deadlines_and_a_window) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    start_duel(ann, bob);
    wait_out(ann, 2);

    dither(ann);
    world_advance(&game, WINDOW - 1);
    expect_none(ann, "battle_end_sync");
    world_advance(&game, 1);
    expect_end(bob, "fled", UNTOUCHED_GOLD);
    expect_end(ann, "victory", WINNERS_GOLD);
}

Test(presence, an_opponent_who_stays_offline_for_the_window_has_lost) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    start_duel(ann, bob);
    trade_jabs(ann, bob, 2);
    drop(bob);
    world_advance(&game, WINDOW - 1);
    bob = world_return(&game, bob);
    jab(ann);
    drop(bob);
    world_advance(&game, WINDOW - SECOND);
    expect_none(ann, "battle_end_sync");

    world_advance(&game, SECOND);
    expect_end(ann, "victory", WINNERS_GOLD);
    expect_end(world_return(&game, bob), "fled", LOSERS_GOLD);
}

Test(presence, dropping_and_returning_does_not_give_an_idler_a_new_window) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    start_duel(ann, bob);
    wait_out(ann, 2);
    wait_out(ann, 1);
    drop(bob);
    bob = world_return(&game, bob);

    cr_expect_str_eq(presence_of(ann, bob), "idle");
    wait_out(ann, 1);
    expect_end(bob, "fled", UNTOUCHED_GOLD);
}

Test(presence, a_side_loses_at_once_when_its_last_player_leaves_whatever_companions_it_has) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    client *cat = login("Cat");
    recruit(bob, cat);
    ask_ok(bob, "party_add_bot", NULL);
    start_challenge(ann, bob, "pit");

    ask_ok(bob, "battle_leave", NULL);
    expect_none(ann, "battle_end_sync");
    ask_ok(cat, "battle_leave", NULL);
    expect_end(ann, "victory", UNTOUCHED_GOLD);
}

Test(presence, after_a_restart_a_duel_waits_the_whole_window_for_both_sides) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    start_duel(ann, bob);
    drop(bob);
    world_advance(&game, TURN - 1);
    world_crash(&game);

    ann = world_return(&game, ann);
    jab(ann);
    world_advance(&game, WINDOW - 1);
    cr_expect_eq(step_of(ann), 0);

    bob = world_return(&game, bob);
    cr_expect_eq(integer_at(jab(bob), "time_left_ms"), TURN);
    cr_expect_eq(step_of(ann), 1);
}

Test(presence, after_a_restart_the_side_that_does_not_return_has_lost) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    start_duel(ann, bob);
    trade_jabs(ann, bob, 2);
    world_crash(&game);

    world_advance(&game, WINDOW - 1);
    bob = world_return(&game, bob);
    world_advance(&game, 1);
    expect_end(bob, "victory", WINNERS_GOLD);
    cr_expect_eq(rating_in(bob, "duel"), 1016);
}

Test(presence, a_duel_to_which_nobody_returns_has_no_winner_no_rating_and_no_wait) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    start_duel(ann, bob);
    const char *duel = text_at(expect(bob, "battle_start_sync"), "battle");
    trade_jabs(ann, bob, 3);
    world_crash(&game);
    world_advance(&game, WINDOW);

    cr_expect_eq(world_query(&game, "SELECT count(*) FROM battles WHERE outcome = 'fled'", NULL),
                 1);
    ann = world_return(&game, ann);
    expect_end(ann, "fled", LOSERS_GOLD);
    expect_end(world_return(&game, bob), "fled", LOSERS_GOLD);
    cr_expect_eq(rating_in(ann, "duel"), 1000);
    cr_expect_eq(wait_for(ann, "duel"), 0);

    const cJSON *last = at(ask_ok(ann, "replay_get", "'battle':'%s'", duel), "steps.3.events");
    last = cJSON_GetArrayItem(last, cJSON_GetArraySize(last) - 1);
    cr_expect_str_eq(text_at(last, "reason"), "surrender");
    cr_expect_null(at(last, "winner"));
}

// Ann drops out of a duel in round 4, and Bob follows. It is then the end of Ann's window.
static void drop_in_turn(client *ann, client *bob, int apart_ms) {
    start_duel(ann, bob);
    trade_jabs(ann, bob, 3);
    drop(ann);
    world_advance(&game, apart_ms);
    drop(bob);
    world_advance(&game, WINDOW - apart_ms);
}

Test(presence, an_outage_that_takes_both_sides_has_no_winner) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    drop_in_turn(ann, bob, WINDOW / 10);
    world_advance(&game, WINDOW / 10);

    ann = world_return(&game, ann);
    expect_end(ann, "fled", LOSERS_GOLD);
    expect_end(world_return(&game, bob), "fled", LOSERS_GOLD);
    cr_expect_eq(rating_in(ann, "duel"), 1000);
    cr_expect_eq(wait_for(ann, "duel"), 0);
}

Test(presence, one_who_returns_from_an_outage_wins_if_the_others_window_is_over) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    drop_in_turn(ann, bob, SECOND);
    bob = world_return(&game, bob);
    world_advance(&game, 1);
    expect_end(bob, "victory", WINNERS_GOLD);
}

Test(presence, a_later_drop_of_the_opponents_saves_nobody) {
    client *ann = login("Ann");
    drop_in_turn(ann, login("Bob"), WINDOW / 10 + 1);
    cr_expect_eq(rating_in(world_return(&game, ann), "duel"), 984);
}

Test(presence, a_battle_against_monsters_stands_still_for_ten_windows) {
    client *ann = login("Ann");
    ask_ok(ann, "battle_start_send", "'stage':'cave'");
    drop(ann);
    world_advance(&game, 10 * WINDOW - 1);

    ann = world_return(&game, ann);
    cr_expect_eq(step_of(ann), 0);
    cr_expect_eq(integer_at(expect(ann, "battle_prompt"), "time_left_ms"), TURN);

    drop(ann);
    world_advance(&game, 10 * WINDOW - 1);
    cr_expect_eq(battles_count(game.core), 1);
    world_advance(&game, 1);
    expect_end(world_return(&game, ann), "victory", WINNERS_GOLD);
}

Test(presence, any_number_of_battles_that_everyone_has_left_end_at_once_as_fled) {
    for (int i = 1; i <= 30; i++) {
        client *ann = login("Ann");
        ask_ok(ann, "party_add_bot", NULL);
        ask_ok(ann, "battle_start_send", "'stage':'cave'");
        ask_ok(ann, "battle_leave", NULL);

        expect_end(ann, "fled", LOSERS_GOLD);
        cr_assert_eq(
            world_query(&game, "SELECT count(*) FROM battles WHERE outcome = 'fled'", NULL), i);
    }
}

Test(presence, a_surrender_needs_an_offline_teammates_vote_until_the_window_is_over) {
    client *ann = NULL;
    client *bob = NULL;
    start_pair(&ann, &bob, "cave");
    drop(bob);
    ask_ok(ann, "battle_surrender", NULL);
    world_advance(&game, WINDOW - 1);
    expect_none(ann, "battle_end_sync");

    world_advance(&game, 1);
    expect_end(ann, "defeat", LOSERS_GOLD);
}

Test(presence, a_surrender_does_not_need_an_idle_teammates_vote) {
    client *ann = NULL;
    client *bob = NULL;
    start_pair(&ann, &bob, "cave");
    wait_out(ann, 2);

    ask_ok(ann, "battle_surrender", NULL);
    expect_end(ann, "defeat", LOSERS_GOLD);
}

Test(presence, the_vote_of_one_who_then_drops_gives_up_nothing_while_the_battle_stands_still) {
    client *ann = NULL;
    client *bob = NULL;
    start_pair(&ann, &bob, "cave");
    ask_ok(ann, "battle_surrender", NULL);
    drop(ann);
    drop(bob);

    world_advance(&game, 2 * WINDOW);
    cr_expect_eq(step_of(world_return(&game, bob)), 0);
}

TEST_SUITE(stage_rules);

Test(stage_rules, a_stage_sets_the_level_and_keeps_items_out) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    start_challenge(ann, bob, "blitz");

    const cJSON *start = expect(ann, "battle_start_sync");
    cr_expect_eq(integer_at(start, "units.0.max_hp"), 300);
    cr_expect_eq(integer_at(start, "units.1.max_hp"), 300);
    cr_expect_eq(size_at(expect(ann, "battle_prompt"), "units.0.skills"), 1);
    cr_expect_eq(integer_at(ask_ok(ann, "profile_get", NULL), "profile.items.0.count"), 99);
}

static void expect_clock(const cJSON *prompt, int turn_seconds, int bank_seconds) {
    cr_expect_eq(integer_at(prompt, "time_left_ms"), turn_seconds * SECOND);
    cr_expect_eq(integer_at(prompt, "bank_ms"), bank_seconds * SECOND);
}

Test(stage_rules, a_bank_runs_while_its_own_player_thinks_and_outlasts_a_crash) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    start_challenge(ann, bob, "blitz");
    world_advance(&game, SECOND);
    expect_clock(jab(ann), 20, 30);
    world_advance(&game, 17 * SECOND);
    jab(bob);

    world_crash(&game);
    ann = world_return(&game, ann);
    expect_clock(jab(ann), 20, 29);
    world_advance(&game, 10 * SECOND);
    bob = world_return(&game, bob);
    expect_clock(expect(bob, "battle_prompt"), 12, 12);

    world_advance(&game, 12 * SECOND);
    expect_clock(jab(ann), 20, 29);
    expect_clock(expect(bob, "battle_prompt"), 5, 0);
    world_advance(&game, 5 * SECOND);
    cr_expect_eq(step_of(ann), 3);
}

Test(stage_rules, time_spent_before_going_on_auto_comes_out_of_the_bank) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    start_challenge(ann, bob, "blitz");
    jab(ann);
    world_advance(&game, 19 * SECOND);
    ask_ok(bob, "battle_auto", "'on':true");

    expect_clock(expect_last(bob, "battle_prompt"), 11, 11);
}

Test(stage_rules, a_stage_can_be_more_patient) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    start_challenge(ann, bob, "lenient");
    wait_out(ann, 3);
    cr_expect_str_eq(presence_of(ann, bob), "playing");

    drop(bob);
    wait_out(ann, 3);
    cr_expect_str_eq(presence_of(ann, bob), "offline");
}

Test(stage_rules, a_stage_can_have_the_ai_finish_sooner) {
    client *ann = login("Ann");
    ask_ok(ann, "battle_start_send", "'stage':'rush'");
    drop(ann);
    world_advance(&game, WINDOW);
    cr_expect_eq(battles_count(game.core), 0);
}
