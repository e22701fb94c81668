// The kernel by itself, with toy parts in place of the server's.
#include <criterion/criterion.h>

#include "base/memory.h"
#include "server/core/timers.h"
#include "tests/simulator/game.h"

DECLARE_HOOK(void, knocked, struct core *core, const char *who);
DECLARE_HOOK(int, doubled, struct core *core, int number);

static struct core *kernel;
static buffer story;
static int64_t now_ms;

static const core_part door_part;

struct door {
    int knocks;
};

PART_STATE(door)

static void open_door(struct core *core) {
    buffer_format(&story, "door opens with %d. ", door_state(core)->knocks);
}

static void close_door(struct core *core) {
    buffer_format(&story, "door closes with %d. ", door_state(core)->knocks);
}

static void door_hears(struct core *core, const char *who) {
    door_state(core)->knocks++;
    buffer_format(&story, "door hears %s. ", who);
}

static void dog_hears(struct core *core, const char *who) {
    (void)core;
    buffer_format(&story, "dog hears %s. ", who);
}

static void close_dog(struct core *core) {
    (void)core;
    buffer_format(&story, "dog closes. ");
}

static int dog_doubles(struct core *core, int number) {
    (void)core;
    return number * 2;
}

static const core_part door_part = {
    .state_size = sizeof(struct door),
    .open = open_door,
    .close = close_door,
    .hooks = HOOKS(ON(knocked, door_hears)),
};

static const core_part dog_part = {
    .close = close_dog,
    .hooks = HOOKS(ON(doubled, dog_doubles), ON(knocked, dog_hears)),
};

static int64_t read_clock(void *context) {
    (void)context;
    return now_ms;
}

static void give_zeros(void *context, void *bytes, size_t length) {
    (void)context;
    memset(bytes, 0, length);
}

// Starts a kernel with the first `count` of the two parts.
static void begin(size_t count) {
    const core_part *parts[] = {&door_part, &dog_part};
    core_platform platform = {
        .monotonic_ms = read_clock, .unix_ms = read_clock, .random = give_zeros};
    kernel = core_new(parts, count, &platform, &(core_settings){0}, game_pack(0));
    core_batch_committed(kernel, core_take_batch(kernel));
    cr_assert(core_is_ready(kernel));
}

static void tear_down(void) {
    core_free(kernel);
    buffer_free(&story);
}

TestSuite(kernel, .fini = tear_down, .timeout = 120);

Test(kernel, parts_hear_in_order_and_close_in_reverse) {
    begin(2);
    PARTS_TELL(knocked, kernel, "Ann");
    core_free(kernel);
    kernel = NULL;

    cr_expect_str_eq(buffer_text(&story), "door opens with 0. door hears Ann. dog hears Ann. "
                                          "dog closes. door closes with 1. ");
}

Test(kernel, a_question_gets_its_listeners_answer) {
    begin(2);
    cr_expect_eq(PARTS_ASK(doubled, -1, kernel, 21), 42);
}

Test(kernel, a_part_that_is_left_out_has_no_state_and_no_say) {
    begin(0);
    PARTS_TELL(knocked, kernel, "Ann");

    cr_expect_null(door_state(kernel));
    cr_expect_eq(story.length, 0);
    cr_expect_eq(PARTS_ASK(doubled, -1, kernel, 21), -1);
}

static timer alarms[8];

static void ring(struct core *core, timer *fired) {
    (void)core;
    buffer_format(&story, "%td", fired - alarms);
}

Test(kernel, timers_fire_by_deadline_and_then_by_order_of_setting) {
    static const int64_t due_ms[COUNT_OF(alarms)] = {50, 20, 80, 20, 10, 70, 30, 20};
    begin(0);
    for (size_t i = 0; i < COUNT_OF(alarms); i++) {
        alarms[i].fire = ring;
        timers_set(kernel, &alarms[i], due_ms[i]);
    }
    timers_cancel(kernel, &alarms[3]);
    timers_set(kernel, &alarms[2], 5);
    timers_set(kernel, &alarms[4], 60);
    cr_expect_eq(core_wait_ms(kernel), 5);

    now_ms = 69;
    core_tick(kernel);
    cr_expect_str_eq(buffer_text(&story), "217604");
    cr_expect_eq(core_wait_ms(kernel), 1);
}
