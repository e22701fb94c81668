#include "server/shell/pace.h"

#include <criterion/criterion.h>

enum {
    BEAT_US = 5000,
    CROWD = 15000,
    START_US = 7000000,
    SECOND_US = 1000000,
};

static const pace_load quiet = {.connections = CROWD};
static const pace_load writing = {.connections = CROWD, .batch_waits = true};

// A beat has just begun, at START_US, with a commit.
static pace playing(int64_t longest_us, size_t connections) {
    pace self = {.longest_us = longest_us};
    cr_assert_eq(pace_rest_us(&self, START_US, (pace_load){connections, .batch_waits = true}), 0);
    return self;
}

Test(pace, rests_for_what_is_left_of_each_beat) {
    pace self = playing(BEAT_US, CROWD);
    cr_expect_eq(pace_rest_us(&self, START_US + 1000, quiet), BEAT_US - 1000);
    cr_expect_eq(pace_rest_us(&self, START_US + BEAT_US + 300, quiet), BEAT_US - 300);
}

Test(pace, commits_once_a_beat) {
    pace self = playing(BEAT_US, CROWD);
    cr_expect_eq(pace_rest_us(&self, START_US + 1000, writing), BEAT_US - 1000);
    cr_expect_eq(pace_rest_us(&self, START_US + BEAT_US + 300, writing), 0);
    cr_expect_eq(pace_rest_us(&self, START_US + BEAT_US + 900, writing), BEAT_US - 900);
}

Test(pace, never_rests_with_pressing_work_or_when_behind) {
    pace self = playing(BEAT_US, CROWD);
    cr_expect_eq(pace_rest_us(&self, START_US + 1000, (pace_load){CROWD, .pressing = true}), 0);
    for (int64_t beats = 1; beats < 5; beats++) {
        cr_expect_eq(pace_rest_us(&self, START_US + beats * (BEAT_US + 1), writing), 0);
    }
}

Test(pace, has_shorter_beats_with_fewer_connections_and_none_with_few) {
    pace some = playing(BEAT_US, 1000);
    cr_expect_eq(pace_rest_us(&some, START_US + 1, quiet), 999);

    pace few = playing(BEAT_US, 499);
    cr_expect_eq(pace_rest_us(&few, START_US + 1, quiet), 0);
}

Test(pace, can_be_turned_off) {
    pace self = playing(0, CROWD);
    cr_expect_eq(pace_rest_us(&self, START_US, writing), 0);
    cr_expect_eq(pace_rest_us(&self, START_US + 2 * SECOND_US, quiet), 0);
    cr_expect_eq(pace_rest_us(&self, START_US + 2 * SECOND_US, quiet), 0);
}

Test(pace, slows_while_nobody_plays_and_quickens_with_the_first_batch) {
    pace self = playing(BEAT_US, CROWD);
    int64_t later_us = START_US + SECOND_US;
    cr_assert_eq(pace_rest_us(&self, later_us, quiet), 0);
    cr_expect_eq(pace_rest_us(&self, later_us, quiet), 10 * BEAT_US);

    later_us += 10 * (int64_t)BEAT_US;
    cr_expect_eq(pace_rest_us(&self, later_us, writing), 0);
    cr_expect_eq(pace_rest_us(&self, later_us + 1000, quiet), BEAT_US - 1000);
}

Test(pace, a_request_that_needs_no_storage_also_ends_a_lull) {
    pace self = playing(BEAT_US, CROWD);
    int64_t later_us = START_US + SECOND_US;
    cr_assert_eq(pace_rest_us(&self, later_us, quiet), 0);

    cr_expect_eq(pace_rest_us(&self, later_us + 1, (pace_load){CROWD, .was_asked = true}), 0);
    cr_expect_eq(pace_rest_us(&self, later_us + 1001, quiet), BEAT_US - 1000);
}
