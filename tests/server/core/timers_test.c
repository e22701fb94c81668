#include "server/core/timers.h"

#include <criterion/criterion.h>
#include <stdlib.h>

#include "tests/support/world.h"

enum {
    ALARMS = 200,
    CHANGES = 2000,
    SPAN_MS = 50, // Short, so that many are due together.
};

typedef struct alarm_clock {
    timer bell;
    int64_t due_ms;
    int order; // Of its latest setting, or 0 if it is not to ring.
} alarm_clock;

static world game;
static alarm_clock latest;
static int rung;

static void set_up(void) {
    world_start(&game);
}

static void tear_down(void) {
    world_end(&game);
}

TestSuite(timers, .init = set_up, .fini = tear_down, .timeout = 120);

static void ring(struct core *core, timer *fired) {
    alarm_clock *self = (alarm_clock *)fired;
    cr_assert_neq(self->order, 0, "it was cancelled, or has rung already");
    cr_assert_not(timers_is_set(fired));
    cr_assert_geq(timers_now(core), self->due_ms);
    cr_assert(self->due_ms > latest.due_ms ||
              (self->due_ms == latest.due_ms && self->order > latest.order));
    latest = *self;
    self->order = 0;
    rung++;
}

Test(timers, however_they_are_moved_they_fire_once_by_time_and_then_by_order_of_setting) {
    static alarm_clock alarms[ALARMS];
    unsigned seed = 1;
    for (int change = 1; change <= CHANGES; change++) {
        alarm_clock *chosen = &alarms[rand_r(&seed) % ALARMS];
        int64_t due_ms = timers_now(game.core) + 1 + rand_r(&seed) % SPAN_MS;
        chosen->bell.fire = ring;
        if (change % 4 == 0) {
            timers_cancel(game.core, &chosen->bell);
            chosen->order = 0;
            continue;
        }

        // Setting a timer for the time that it already has keeps its place.
        timers_set(game.core, &chosen->bell, due_ms);
        chosen->order = chosen->order != 0 && chosen->due_ms == due_ms ? chosen->order : change;
        chosen->due_ms = due_ms;
    }

    int expected = 0;
    for (size_t i = 0; i < ALARMS; i++) {
        cr_assert_eq(timers_is_set(&alarms[i].bell), alarms[i].order != 0);
        expected += alarms[i].order != 0;
    }
    world_advance(&game, SPAN_MS);
    cr_assert_gt(expected, ALARMS / 2);
    cr_assert_eq(rung, expected);
}

static void set_again(struct core *core, timer *fired) {
    rung++;
    timers_set(core, fired, timers_now(core));
}

Test(timers, one_that_sets_itself_again_waits_for_the_next_tick) {
    timer eager = {.fire = set_again};
    timers_set(game.core, &eager, timers_now(game.core));
    for (int tick = 1; tick <= 2; tick++) {
        timers_begin_tick(game.core);
        cr_assert(timers_run_next(game.core, TIMERS_DEADLINES));
        cr_assert_not(timers_run_next(game.core, TIMERS_DEADLINES));
        cr_assert_eq(rung, tick);
    }
    timers_cancel(game.core, &eager);
}
