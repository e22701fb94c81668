// Studies on a loop of the test's own. Nothing listens here, so their answers go nowhere.
#include "server/workbench/jobs.h"

#include <criterion/criterion.h>

#include "content/content.h"

TestSuite(jobs, .timeout = 120);

// It would take hours.
static const char endless[] =
    "{\"battles\": 1000000, \"levels\": [1, 2, 3, 4, 5, 6, 7, 8, 9], \"setup\": "
    "{\"stage\": \"forest\", \"seats\": [{\"id\": \"a\", \"units\": [{\"unit\": "
    "\"frost_knight\"}]}]}}";

Test(jobs, a_study_runs_only_while_somebody_asks_after_it) {
    uv_loop_t loop;
    failure why;
    cr_assert_eq(uv_loop_init(&loop), 0);
    net_exchange nowhere = {.hub = net_new(&loop, &(net_settings){.context = NULL}, &why)};
    edition sample = {.source.files = &content_sample};
    shelf editions = {.good = &(shelf_loan){&sample, 1}};
    jobs work = {0};
    jobs_open(&work, &loop, &editions, 1);

    // The patrol comes at most once in a turn of the loop that does not wait.
    jobs_start_study(&work, slice_of(endless), nowhere);
    for (int turns = 0; turns < 50; turns++) {
        jobs_follow_study(&work, 1, false, nowhere);
        uv_run(&loop, UV_RUN_NOWAIT);
        uv_sleep(10);
    }
    cr_expect_eq(work.waiting, 1);

    while (work.waiting > 0) {
        uv_run(&loop, UV_RUN_ONCE);
    }
    cr_expect_eq(editions.good->holders, 1);

    jobs_stop(&work);
    net_stop(nowhere.hub);
    uv_run(&loop, UV_RUN_DEFAULT);
    jobs_free(&work);
    net_free(nowhere.hub);
    cr_expect_eq(uv_loop_close(&loop), 0);
}
