#include <stdlib.h>
#include <unistd.h>

#include "tests/server/backend/studio.h"

#define SWEEP "{'stage':'forest','players':[{'id':'ann','level':20}]}"

SUITE(results);

static const char *sweep(const char *key) {
    return text_at(resolve(key, SWEEP), "battle");
}

// Pruning runs at each start, in the first commit.
static void restart(const char *const *flags) {
    cr_assert_eq(server_stop(&game, SIGTERM), 0);
    start_game(flags);
    GET_OK("/v1/battles");
}

Test(results, pages_give_each_once_and_in_order) {
    start_game(NULL);
    const char *cursor = text_at(GET_OK("/v1/results"), "next");
    const char *battles[] = {sweep("a"), sweep("b"), sweep("c")};

    const cJSON *page = GET_OK("/v1/results?limit=2&after=%s", cursor);
    cr_expect_str_eq(text_at(page, "results.0.battle"), battles[0]);
    cr_expect_str_eq(text_at(page, "results.1.battle"), battles[1]);
    cr_expect(boolean_at(page, "more"));

    crash_game();
    page = GET_OK("/v1/results?after=%s", text_at(page, "next"));
    cr_expect_eq(size_at(page, "results"), 1);
    cr_expect_str_eq(text_at(page, "results.0.battle"), battles[2]);
    cr_expect_not(boolean_at(page, "more"));

    const cJSON *empty = GET_OK("/v1/results?after=%s", text_at(page, "next"));
    cr_expect_eq(size_at(empty, "results"), 0);
    cr_expect_str_eq(text_at(empty, "next"), text_at(page, "next"));

    expect_error(GET("/v1/results?after=yesterday"), 400, "bad_request", "after");
    expect_error(GET("/v1/results?limit=5&cursor=%s", cursor), 400, "bad_request", "cursor");
    expect_error(GET("/v1/results?limit=0"), 400, "bad_request", "limit");
}

Test(results, they_outlive_replays_and_then_expire_without_a_silent_gap) {
    start_game(NULL);
    const char *before_all = text_at(GET_OK("/v1/results"), "next");
    const char *first = sweep("a");
    const char *after_first = text_at(GET_OK("/v1/results"), "next");
    sweep("b");
    const char *after_both = text_at(GET_OK("/v1/results"), "next");

    restart(ARGUMENTS("--replay-retention", "1ms"));
    cr_expect_null(at(GET_OK("/v1/battles/%s", first), "players"));
    cr_expect_eq(size_at(GET_OK("/v1/results?after=%s", before_all), "results"), 2);
    cr_expect_str_eq(sweep("a"), first);

    restart(ARGUMENTS("--result-retention", "1ms"));
    expect_error(GET("/v1/results?after=%s", before_all), 410, "cursor_expired", "after");
    expect_error(GET("/v1/results?after=%s", after_first), 410, "cursor_expired", "after");
    cr_expect_str_eq(text_at(GET_OK("/v1/results"), "next"), after_both);

    const char *anew = sweep("a");
    cr_expect_str_neq(anew, first);
    cr_expect_str_eq(text_at(GET_OK("/v1/results?after=%s", after_both), "results.0.battle"), anew);
}

// Stops the server meanwhile.
static void copy_database(const char *from, const char *to) {
    cr_assert_eq(server_stop(&game, SIGTERM), 0);
    char *source = memory_format("%s/%s", game.folder, from);
    char *target = memory_format("%s/%s", game.folder, to);
    if (strcmp(to, "data/") == 0) {
        folder_remove(game.data);
    }
    program_result result = program_run(ARGUMENTS("backup", "--data", source, target), NULL);
    cr_assert_eq(result.status, 0, "%s", result.errors.data);
    program_result_free(&result);
    free(source);
    free(target);
    start_game(NULL);
}

Test(results, a_restored_backup_refuses_the_cursors_that_it_never_gave) {
    start_game(NULL);
    sweep("a");
    const char *backed_up = text_at(GET_OK("/v1/results"), "next");
    copy_database("data", "monday.db");
    sweep("b");
    const char *lost = text_at(GET_OK("/v1/results"), "next");

    copy_database("monday.db", "data/");
    expect_error(GET("/v1/results?after=%s", lost), 410, "cursor_unknown", "after");
    const char *other = sweep("c");
    expect_error(GET("/v1/results?after=%s", lost), 410, "cursor_unknown", "after");
    cr_expect_str_eq(text_at(GET_OK("/v1/results?after=%s", backed_up), "results.0.battle"), other);
}

Test(results, a_battle_that_ends_again_at_its_old_position_hides_no_other_result) {
    start_game(NULL);
    char *abort_path = memory_format("/v1/battles/%s/abort", create("live", SWEEP));
    copy_database("data", "monday.db");
    sweep("a");
    http_expect(200, post(abort_path, NULL, NULL));
    const char *lost = text_at(GET_OK("/v1/results"), "next");

    copy_database("monday.db", "data/");
    sweep("b");
    http_expect(200, post(abort_path, NULL, NULL));
    expect_error(GET("/v1/results?after=%s", lost), 410, "cursor_unknown", "after");
    free(abort_path);
}

Test(results, a_reader_can_wait_for_the_next) {
    start_game(NULL);
    const char *cursor = text_at(GET_OK("/v1/results?wait_ms=1"), "next");
    int waiting = http_begin(&game, (http_request){.token = TOKEN},
                             "/v1/results?after=%s&wait_ms=60000", cursor);
    const char *battle = create("k", "{'stage':'forest','players':[{'id':'ann'}]}");
    char *abort = memory_format("/v1/battles/%s/abort", battle);
    http_expect(200, post(abort, NULL, NULL));
    free(abort);

    cr_expect_str_eq(text_at(http_finish(&game, waiting).json, "results.0.battle"), battle);
    crash_game();
    const cJSON *again = GET_OK("/v1/results?after=%s&wait_ms=60000", cursor);
    cr_expect_str_eq(text_at(again, "results.0.battle"), battle);
    expect_error(GET("/v1/results?wait_ms=60001"), 400, "bad_request", "wait_ms");

    // One that is still waiting does not hold up a stop.
    waiting = http_begin(&game, (http_request){.token = TOKEN},
                         "/v1/results?after=%s&wait_ms=60000", text_at(again, "next"));
    GET_OK("/v1/results");
    cr_expect_eq(server_stop(&game, SIGTERM), 0);
    close(waiting);
}
