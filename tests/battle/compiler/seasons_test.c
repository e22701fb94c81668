#include "tests/battle/compiler/support.h"

#define QUEUE "'stages':[{'id':'pit'}],'queues':[{'id':'q','stage':'pit','ranked':true,'seasons':"

TEST_SUITE(seasons);

static int64_t seconds_of(const char *moment) {
    load(QUEUE "[{'id':'s','ends':'%s'}]}]", moment);
    return ((const season_row *)pack_find(pack, TABLE_SEASONS, "s"))->ends_unix_ms / 1000;
}

Test(seasons, an_end_is_a_moment_in_any_zone) {
    cr_expect_eq(seconds_of("1970-01-01T00:00Z"), 0);
    cr_expect_eq(seconds_of("2000-03-01T00:00:07Z"), 951868807);
    cr_expect_eq(seconds_of("2028-02-29T08:00+08:00"), 1835395200);
    cr_expect_eq(seconds_of("2099-12-31T20:30-03:30"), 4102444800);
}

Test(seasons, what_is_no_moment_is_refused) {
    const char *wrong[] = {"2030-03-31",        "2030-03-31T18:00",   "2100-02-29T00:00Z",
                           "2030-00-01T00:00Z", "2030-01-00T00:00Z",  "2030-01-01T24:00Z",
                           "2030-1-1T00:00Z",   "2030-01-01T00:00Zx", "47573"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        expect_refusal("write it like 2030-03-31T18:00Z", QUEUE "[{'ends':'%s'}]}]", wrong[i]);
    }
}

Test(seasons, they_come_in_order_and_only_in_a_ranked_queue) {
    expect_refusal("\"b\" must end later than \"a\"",
                   QUEUE "[{'id':'a','ends':'2030-01-01T00:00Z'},"
                         "{'id':'b','ends':'2030-01-01T01:00+01:00'}]}]");
    expect_refusal(
        "in a queue that is not ranked",
        "'queues':[{'id':'q','stage':{'id':'s'},'seasons':{'ends':'2030-01-01T00:00Z'}}]");
    expect_refusal("give either rank or top_percent",
                   QUEUE "[{'ends':'2030-01-01T00:00Z','rewards':[{'assets':'gold: 1'}]}]}]");
}
