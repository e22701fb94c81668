// Reloads that fail, since the database is not there. The cluster's tests have those that succeed.
#include "server/shell/reload.h"

#include <criterion/criterion.h>

static uv_loop_t loop;
static reloader reloads;
static int refusals;

static void begin(void) {
    static const game_source sample = {0};
    cr_assert_eq(uv_loop_init(&loop), 0);
    reloads = (reloader){
        .loop = &loop,
        .source = &sample,
        .database = {.folder = "/dev/null/data", .access = STORAGE_INSPECT},
    };
}

static void end(void) {
    cr_assert_eq(uv_loop_close(&loop), 0);
}

TestSuite(reload, .init = begin, .fini = end);

static void count_refusal(void *context, const char *hash, const char *report) {
    (void)context;
    cr_expect_null(hash);
    cr_expect_str_not_empty(report);
    refusals++;
}

static bool owes_a_follow(void) {
    uv_run(&loop, UV_RUN_DEFAULT);
    return reloads.retry_at_ms != 0;
}

Test(reload, a_refused_reload_is_not_tried_again) {
    reloader_request(&reloads, count_refusal, NULL);
    cr_expect_not(owes_a_follow());
    cr_expect_eq(refusals, 1);
}

Test(reload, a_follow_that_gave_way_to_a_refused_reload_is_still_owed) {
    reloader_request(&reloads, count_refusal, NULL);

    // These two wait for the first, and then run as one.
    reloader_follow(&reloads);
    reloader_request(&reloads, count_refusal, NULL);
    cr_expect(owes_a_follow());
    cr_expect_eq(refusals, 2);
}

Test(reload, a_refused_reload_does_not_cancel_a_follow_that_is_owed) {
    reloader_follow(&reloads);
    cr_assert(owes_a_follow());

    reloader_request(&reloads, count_refusal, NULL);
    cr_expect(owes_a_follow());
}
