#include <criterion/criterion.h>
#include <signal.h>
#include <stdlib.h>

#include "tests/cli/terminal/proxy.h"
#include "tests/cli/terminal/screen.h"

static server host;
static cJSON *report;

static void start(void) {
    server_start(&host, NULL);
}

static void finish(void) {
    cJSON_Delete(report);
    server_end(&host);
}

TestSuite(bots, .init = start, .fini = finish, .timeout = 180);

// Each plays until it has finished its battles, however slow the machine is.
#define BOTS(address, ...)                                                                         \
    ARGUMENTS("bots", "--connect", address, "--think", "0s", "--duration", "150s", "--json",       \
              __VA_ARGS__)

static void run_bots(int status, const char *const *arguments) {
    program_result result = program_run(arguments, NULL);
    cr_assert_eq(result.status, status, "%s%s", result.output.data, result.errors.data);

    failure why;
    cJSON_Delete(report);
    report = json_parse(buffer_slice(&result.output), JSON_DEPTH_MAX, &why);
    cr_assert_not_null(report, "%s: %s", why.message, result.errors.data);
    program_result_free(&result);
}

static void expect_failure(int status, const char *words, const char *const *arguments) {
    program_result result = program_run(arguments, NULL);
    cr_expect_eq(result.status, status);
    cr_expect(strstr(result.errors.data, words), "%s", result.errors.data);
    program_result_free(&result);
}

Test(bots, win_the_forest_and_check_steps_parties_and_profiles) {
    run_bots(0, BOTS(host.address, "--players", "10", "--battles", "2"));

    cr_expect_geq(integer_at(report, "outcomes.victory"), 20);
    cr_expect_gt(integer_at(report, "steps_checked"), 20);
    cr_expect_gt(integer_at(report, "parties_checked"), 0);
    cr_expect_geq(integer_at(report, "profiles_checked"), 20);
    cr_expect_gt(integer_at(report, "latency_ms.samples"), 0);
}

Test(bots, play_every_mode_over_a_websocket) {
    char *address = memory_format("ws://127.0.0.1:%d", host.web_port);
    run_bots(0, BOTS(address, "--script", "modes", "--stage", "forest,bridge,ruins,tower",
                     "--players", "10", "--battles", "1"));
    free(address);

    cr_expect_gt(integer_at(report, "states_checked"), 0);
}

Test(bots, gather_queue_challenge_and_watch) {
    run_bots(0, BOTS(host.address, "--script", "social", "--players", "30", "--battles", "1"));

    cr_expect_gt(integer_at(report, "outcomes.defeat"), 0);
}

Test(bots, drop_and_resume_as_their_script_says) {
    const char *script = server_write(&host, "script.json",
                                      "{\"drop_chance\": 0.5, \"away_time\": \"0s\", "
                                      "\"party_size\": 1, \"players\": 10}");
    run_bots(0, BOTS(host.address, "--script", script, "--battles", "1"));

    cr_expect_gt(integer_at(report, "drops"), 0);
    cr_expect_gt(integer_at(report, "resumes"), 0);
}

static void serve_with_short_clocks(void) {
    server_stop(&host, SIGTERM);
    server_start(&host, ARGUMENTS("--turn-timeout", "300ms", "--reconnect-window", "1s"));
}

// Honest bots meet the bad sports at random, so the run is repeated until they have met each.
Test(bots, honest_ones_among_bad_sports_come_to_no_harm) {
    static const char *const trials[] = {"desertions_checked", "deadlines_waited",
                                         "missed_battles_checked"};
    serve_with_short_clocks();
    unsigned met = 0;
    while (met != (1U << COUNT_OF(trials)) - 1) {
        run_bots(0, ARGUMENTS("bots", "--json", "--connect", host.address, "--script", "bad_sports",
                              "--duration", "6s", "--reconnect-window", "1s"));
        for (size_t i = 0; i < COUNT_OF(trials); i++) {
            met |= integer_at(report, trials[i]) > 0 ? 1U << i : 0;
        }
    }
}

static void expect_unfairness_caught(const char *kind, const char *roles, proxy liar) {
    char *text = memory_format("{\"players\": 2, \"party_size\": 1, \"activity\": \"queue\", "
                               "\"mix\": [%s]}",
                               roles);
    const char *script = server_write(&host, "script.json", text);
    free(text);

    proxy_start(&liar, &host);
    run_bots(1, BOTS(liar.address, "--script", script, "--battles", "1"));
    proxy_stop(&liar);
    cr_expect_not_null(json_member(at(report, "error_kinds"), kind), "no %s", kind);
}

Test(bots, an_honest_one_notices_rating_lost_to_a_leaver) {
    expect_unfairness_caught("lost_to_leaver", "{\"honest\": true}, {\"leave_chance\": 1}",
                             (proxy){"rating_sync", "\"change\":16", "\"change\":-16", .times = 0});
}

Test(bots, an_honest_one_notices_paying_for_a_battle_that_it_missed) {
    expect_unfairness_caught(
        "missed_battle",
        "{\"honest\": true, \"activity\": \"fight\", \"party_size\": 2, \"miss_chance\": 1, "
        "\"away_time\": \"3s\"}",
        (proxy){"battle_end_sync", "\"spent\":{\"exp\":0", "\"spent\":{\"exp\":1", .times = 0});
}

Test(bots, outlast_a_crash_and_compare_the_replays) {
    screen bots =
        screen_open(ARGUMENTS("bots", "--connect", host.address, "--players", "5", "--stage",
                              "bridge", "--think", "50ms", "--battles", "1", "--duration", "150s"));
    screen_await(&bots, "5 fighting");
    server_stop(&host, SIGKILL);
    server_start(&host, NULL);

    screen_await(&bots, "5 connections lost");
    screen_await(&bots, "5 replays");
    cr_expect_eq(screen_close(&bots), 0);
}

Test(bots, notice_a_server_that_has_lost_its_data) {
    screen bots = screen_open(ARGUMENTS("bots", "--connect", host.address, "--players", "1",
                                        "--stage", "training", "--duration", "150s"));
    screen_await(&bots, "1 fighting");
    server_stop(&host, SIGKILL);
    folder_remove(host.data);
    server_start(&host, NULL);

    screen_await(&bots, "account_lost");
    screen_type(&bots, "\003");
    cr_expect_eq(screen_close(&bots), 1);
}

static void expect_caught(const char *kind, proxy liar) {
    proxy_start(&liar, &host);
    run_bots(1, BOTS(liar.address, "--players", "2", "--battles", "1"));
    proxy_stop(&liar);

    cr_expect_not_null(json_member(at(report, "error_kinds"), kind), "no %s", kind);
}

Test(bots, notice_hp_that_does_not_add_up) {
    expect_caught("hp",
                  (proxy){"turn_result", "\"amount\":", "\"amount\":0.5,\"was\":", .times = 0});
}

Test(bots, notice_teammates_who_are_told_different_things) {
    expect_caught("step_differs",
                  (proxy){"turn_result", "\"by\":\"player\"", "\"by\":\"ai\"", .times = 1});
}

Test(bots, notice_a_missing_step) {
    expect_caught("step_order", (proxy){"turn_result", NULL, "", .times = 1});
}

Test(bots, notice_a_reward_that_the_profile_lacks) {
    expect_caught("profile", (proxy){"battle_end_sync", "\"gold\":", "\"gold\":1", .times = 1});
}

Test(bots, follow_a_move_to_another_address) {
    char *goodbye = proxy_move_to(host.address);
    proxy node = {"battle_prompt", NULL, goodbye, .times = 0};
    proxy_start(&node, &host);
    run_bots(0, BOTS(node.address, "--players", "3", "--battles", "1"));
    proxy_stop(&node);
    free(goodbye);

    cr_expect_eq(integer_at(report, "moves"), 3);
    cr_expect_eq(node.connections, 3);
}

Test(bots, come_back_from_a_move_that_fails_and_pass_over_a_dead_address) {
    proxy dead = {0};
    proxy_start(&dead, &host);
    proxy_stop(&dead);
    char *goodbye = proxy_move_to(dead.address);
    proxy node = {"battle_prompt", NULL, goodbye, .times = 1};
    proxy_start(&node, &host);

    char *addresses = memory_format("%s,%s", dead.address, node.address);
    run_bots(0, BOTS(addresses, "--players", "1", "--battles", "1"));
    proxy_stop(&node);
    free(addresses);
    free(goodbye);

    cr_expect_eq(integer_at(report, "moves"), 1);
    cr_expect_eq(node.connections, 2);
}

Test(bots, name_what_is_wrong_with_a_script) {
    const char *script = server_write(&host, "script.json", "{\"party_sise\": 2}");
    expect_failure(1, "did you mean \"party_size\"", BOTS(host.address, "--script", script));
    expect_failure(1, "--list", BOTS(host.address, "--script", "nonsense"));
    expect_failure(2, "basic, random", BOTS(host.address, "--policy", "clever"));
    expect_failure(1, "refuses the script", BOTS(host.address, "--stage", "nowhere"));
}
