// The real program: a backend's part in a ladder, and a season's end across kill -9.
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>

#include "tests/server/ladders/fixture.h"
#include "tests/support/http.h"

#define TOKEN "the-token-of-a-backend"

static server running;
static char content[96];
static const char *token_file;

static void serve(int64_t seconds_left) {
    seasons_write_tables(content, (time(NULL) + seconds_left) * SECOND, HOUR);
    server_start(&running, ARGUMENTS("--content", content, "--backend-token-file", token_file,
                                     "--guests", "on"));
}

static void start(void) {
    server_prepare(&running);
    token_file = server_write(&running, "token", TOKEN);
    (void)snprintf(content, sizeof content, "%s/content", running.folder);
    cr_assert_eq(mkdir(content, 0700), 0);
    serve(3600);
}

static void end(void) {
    server_end(&running);
}

TestSuite(sockets, .init = start, .fini = end, .timeout = 120);

static http_answer send_body(const char *method, const char *body, const char *path) {
    http_request request = {method, TOKEN, "Idempotency-Key: k\r\n", body};
    return http_ask(&running, request, "%s", path);
}

static http_answer set_rating(const char *player, const char *queue, const char *body) {
    return http_ask(&running, (http_request){"PUT", TOKEN, .body = body},
                    "/v1/players/%s/ratings/%s", player, queue);
}

static const cJSON *get(int status, const char *path) {
    return http_expect(status, http_ask(&running, (http_request){.token = TOKEN}, "%s", path));
}

Test(sockets, a_backend_rates_players_and_a_season_pays_once_across_kills) {
    client *ann = server_login(&running, "Ann");
    client *bob = server_login(&running, "Bob");
    http_expect(200, set_rating(ann->id, "duel", "{'rating':1300}"));
    const cJSON *set = http_expect(200, set_rating(bob->id, "duel", "{'rating':1300}"));
    cr_expect_eq(integer_at(set, "ratings.0.rank"), 1);

    char order[256];
    (void)snprintf(order, sizeof order,
                   "{'queue':'duel','players':[{'id':'%s'},{'id':'%s','side':1}]}", ann->id,
                   bob->id);
    http_expect(201, send_body("POST", order, "/v1/battles"));
    server_stop(&running, SIGKILL);
    serve(3600);
    ann = server_return(&running, ann);
    bob = server_return(&running, bob);
    answer(ann, expect(ann, "battle_prompt"));
    ask_ok(bob, "battle_surrender", NULL);
    cr_expect_eq(integer_at(expect(ann, "battle_end_sync"), "rating.rating"), 1316);
    const cJSON *result = at(get(200, "/v1/results"), "results.0");
    cr_expect_str_eq(text_at(result, "ratings.1.player"), bob->id);
    cr_expect_eq(integer_at(result, "ratings.1.change"), -16);
    expect_listed(get(200, "/v1/leaderboards/duel"), "1 Ann, 2 Bob");

    server_stop(&running, SIGKILL);
    serve(0);
    ann = server_return(&running, ann);
    cr_expect_eq(integer_at(expect(ann, "season_end_sync"), "rewards.gold"), 500);
    server_stop(&running, SIGKILL);
    serve(0);
    cr_expect_eq(gold_of(server_return(&running, ann)), 500);
    expect_listed(get(200, "/v1/leaderboards/duel"), "");
    expect_listed(get(200, "/v1/leaderboards/duel?season=s1"), "1 Ann, 2 Bob");

    program_result doctor = program_run(ARGUMENTS("doctor", "--data", running.data), NULL);
    cr_expect_eq(doctor.status, 0, "%s", doctor.output.data);
    program_result_free(&doctor);
}

Test(sockets, bad_calls_change_nothing) {
    client *ann = server_login(&running, "Ann");
    const char *bodies[] = {"{}", "{'rating':-1}", "{'rating':10001}", "{'rating':1,'rank':1}"};
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        http_expect(400, set_rating(ann->id, "duel", bodies[i]));
    }
    http_expect(404, set_rating(ann->id, "casual", "{'rating':1}"));
    http_expect(404, set_rating("nobody", "duel", "{'rating':1}"));
    get(404, "/v1/leaderboards/duel?season=s3");
    get(400, "/v1/leaderboards/duel?after=x");

    const char *pair = "{'queue':'duel','players':[{'id':'a'},{'id':'b','side':1}]}";
    http_expect(400, send_body("POST", pair, "/v1/battles/resolve"));
    const char *orders[] = {
        "{'queue':'casual','players':[{'id':'a'},{'id':'b','side':1}]}",
        "{'queue':'duel','players':[{'id':'a'},{'id':'b','side':1,'stand_in':true}]}",
    };
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        const cJSON *error = http_expect(400, send_body("POST", orders[i], "/v1/battles"));
        cr_expect_str_eq(text_at(error, "field"), "queue");
    }
    cr_expect_eq(integer_at(ladder_of(ann, ""), "total"), 0);
}
