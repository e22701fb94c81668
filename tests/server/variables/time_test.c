#include "tests/server/variables/fixture.h"

TEST_SUITE(time);

static int64_t stamina(void) {
    return integer_at(stamina_of(ann), "value");
}

static int64_t tries(void) {
    return integer_at(listed(ann, "mine"), "variables.tries.value");
}

static void use_up(void) {
    while (tries() > 0) {
        play(ann, "mine");
    }
    while (stamina() >= 6) {
        play(ann, "forest");
    }
}

static void restart(void) {
    world_crash(&game);
    ann = world_return(&game, ann);
}

Test(time, a_refill_keeps_its_rhythm_and_saves_nothing_up) {
    skip(DAY + MINUTE);
    play(ann, "forest");
    int64_t next_at = integer_at(stamina_of(ann), "next_at");
    skip(4 * MINUTE);
    cr_expect_eq(stamina(), 14);

    play(ann, "forest");
    restart();
    cr_expect_eq(integer_at(stamina_of(ann), "next_at"), next_at);
    skip(MINUTE);
    cr_expect_eq(stamina(), 9);
    skip(DAY);
    cr_expect_eq(stamina(), 20);
}

Test(time, resets_come_at_the_games_hour_and_day) {
    use_up();
    play(ann, "vault");
    cr_expect_eq(integer_at(ask_ok(ann, "profile_get", NULL), "profile.variables.keys.next_at"),
                 FIRST_RESET + DAY);

    skip(21 * HOUR - MINUTE);
    restart();
    cr_expect_eq(tries(), 0);
    skip(MINUTE);
    cr_expect_eq(tries(), 2);
    ask_refused(ann, "forbidden", "battle_start_send", "'stage':'vault'");
    skip(DAY);
    play(ann, "vault");
}

Test(time, a_clock_that_jumps_forward_and_back_gives_nothing_twice_and_freezes_nobody) {
    use_up();
    skip(40 * DAY);
    use_up();

    skip(-40 * DAY);
    restart();
    cr_expect_eq(stamina(), 2);
    cr_expect_eq(tries(), 0);

    skip(40 * DAY);
    cr_expect_eq(stamina(), 2);
    cr_expect_eq(tries(), 0);

    skip(-40 * DAY);
    cr_expect_eq(tries(), 0);
    restart();
    skip(5 * MINUTE);
    cr_expect_eq(stamina(), 3);
    skip(DAY);
    cr_expect_eq(tries(), 2);
}

Test(time, one_who_only_tries_to_enter_is_not_frozen_either) {
    skip(40 * DAY);
    use_up();
    skip(-40 * DAY);
    ask_refused(ann, "forbidden", "battle_start_send", "'stage':'forest'");
    skip(20 * MINUTE);
    play(ann, "forest");
}

Test(time, a_clock_that_jumps_back_and_forward_gives_nothing) {
    use_up();
    const int64_t jumps[] = {MINUTE, 3 * HOUR + MINUTE, 5 * HOUR, 40 * DAY};
    for (size_t i = 0; i < sizeof jumps / sizeof *jumps; i++) {
        skip(-jumps[i]);
        cr_expect_eq(stamina(), 2);
        cr_expect_eq(tries(), 0);
        skip(jumps[i]);
        restart();
        cr_expect_eq(stamina(), 2, "jump %zu", i);
        cr_expect_eq(tries(), 0, "jump %zu", i);
    }
}

static void set_clock(int64_t days) {
    game.clock_error_ms = days * DAY;
}

Test(time, a_clock_that_flips_among_several_dates_pays_for_none_again) {
    const int64_t dates[] = {400, 0, 20, 0, 40, 0};
    for (size_t i = 0; i < sizeof dates / sizeof *dates; i++) {
        set_clock(dates[i]);
        use_up();
    }

    const int64_t flips[] = {20, 0, 40, 20, 400, 0, -300, 0, 20, 40, 400, -300, 40, 0};
    for (size_t i = 0; i < sizeof flips / sizeof *flips; i++) {
        set_clock(flips[i]);
        restart();
        cr_expect_eq(stamina(), 2, "flip %zu", i);
        cr_expect_eq(tries(), 0, "flip %zu", i);
    }
    skip(DAY);
    cr_expect_eq(stamina(), 20);
    cr_expect_eq(tries(), 2);
}
