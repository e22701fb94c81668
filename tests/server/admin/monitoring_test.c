#include <stdlib.h>
#include <unistd.h>

#include "base/text.h"
#include "server/net/http.h"
#include "tests/server/admin/fixture.h"

SUITE(monitoring);

#define EXPECT_METRIC(name, expected)                                                              \
    cr_expect_eq(http_metric(&game, "turnstone_" name), expected, "%s is %g", name,                \
                 http_metric(&game, "turnstone_" name))

Test(monitoring, metrics_follow_a_party_through_a_battle) {
    start_game(NULL);
    client *pair[] = {server_login(&game, "Ann"), server_login(&game, "Bob")};
    recruit(pair[0], pair[1]);
    ask_refused(pair[1], "not_leader", "battle_start_send", "'stage':'forest'");
    start_battle(pair[0], "forest");
    ask_ok(server_login(&game, "Cy"), "match_join", "'queue':'duel'");

    EXPECT_METRIC("connections{transport=\"tcp\"}", 3);
    EXPECT_METRIC("players_online", 3);
    EXPECT_METRIC("parties", 1);
    EXPECT_METRIC("battles", 1);
    EXPECT_METRIC("refusals_total{code=\"not_leader\"}", 1);
    EXPECT_METRIC("match_queue_players{queue=\"duel\"}", 1);

    ADMIN_OK("POST", "/v1/players/%s/kick", pair[1]->id);
    fight(pair, 1);
    double turns = (double)integer_at(expect_last(pair[0], "battle_turn_result"), "step");
    EXPECT_METRIC("battles", 0);
    EXPECT_METRIC("battles_ended_total", 1);
    EXPECT_METRIC("takeovers_total", 1);
    EXPECT_METRIC("goodbyes_total{reason=\"kicked\"}", 1);
    EXPECT_METRIC("turns_total", turns);
    EXPECT_METRIC("turn_latency_seconds_count", turns);
    cr_expect_gt(http_metric(&game, "turnstone_turn_latency_seconds_sum"), 0);
    cr_expect_geq(http_metric(&game, "turnstone_commit_seconds_count"), turns);
    cr_expect_gt(http_metric(&game, "turnstone_disk_free_bytes"), 0);
}

Test(monitoring, timeouts_are_counted) {
    start_game(ARGUMENTS("--turn-timeout", "20ms"));
    client *ann = server_login(&game, "Ann");
    start_battle(ann, "forest");

    expect(ann, "battle_end_sync");
    cr_expect_geq(http_metric(&game, "turnstone_timeouts_total"), 3);
}

Test(monitoring, a_low_disk_shows_and_refuses_new_accounts) {
    start_game(ARGUMENTS("--min-free-disk", "900000GiB"));

    EXPECT_METRIC("disk_low", 1);
    ask_refused(server_connect(&game), "unavailable", "login", "'protocol':1,'name':'Ann'");
    server_await_log(&game, "refusing new accounts and battles");
}

Test(monitoring, every_line_of_a_json_log_is_json_and_carries_its_ids) {
    start_game(ARGUMENTS("--log-format", "json"));
    client *ann = server_login(&game, "Ann");
    const char *battle = start_battle(ann, "forest");
    fight(&ann, 1);
    http_expect(200, AS_ADMIN("PUT", "{'reason':'said \\'}'}", "/v1/mutes/%s", ann->id));

    buffer log = {0};
    buffer story = {0};
    server_read_log(&game, &log);
    cr_expect_null(strstr(log.data, ADMIN_TOKEN));
    for (char *rest = log.data, *line = NULL; (line = strsep(&rest, "\n"))[0] != '\0';) {
        cJSON *entry = cJSON_Parse(line);
        cr_assert_not_null(entry, "not JSON: %s", line);
        bool of_ann = text_equal(json_string_or(entry, "player", ""), ann->id);
        bool of_battle = text_equal(json_string_or(entry, "battle", ""), battle);
        if (of_ann || of_battle) {
            buffer_format(&story, "%s%s%s\n", of_ann ? "[Ann]" : "", of_battle ? "[battle]" : "",
                          text_at(entry, "message"));
        }
        cJSON_Delete(entry);
    }

    cr_expect_str_eq(buffer_text(&story),
                     "[Ann]logged in\n[Ann][battle]entered forest\n[battle]ended: victory\n"
                     "[Ann]admin token 1 from 127.0.0.1: mute for good, reason \"said \"}\"\n");
    buffer_free(&log);
    buffer_free(&story);
}

Test(monitoring, the_journal_gets_each_lines_priority) {
    server_start(&game, ARGUMENTS("--log-format", "journal", "--admin-token-file",
                                  server_write(&game, "weak", "1234")));

    server_await_log(&game, "<4>/tmp/");
    server_await_log(&game, "\n<6>turnstone " TURNSTONE_VERSION);
}

Test(monitoring, health_and_metrics_are_answered_when_connections_have_run_out) {
    start_game(NULL);
    int backends[NET_HTTP_CONNECTIONS_MAX];
    for (size_t i = 0; i < COUNT_OF(backends); i++) {
        backends[i] = loopback_connect(game.admin_port);
    }

    cr_expect_eq(get("/healthz").status, 200);
    cr_expect_eq(get("/readyz").status, 200);
    EXPECT_METRIC("connections_refused_total", 3);
    expect_part(AS_ADMIN("GET", NULL, "/v1/status").head, "503 Service Unavailable");
    for (size_t i = 0; i < COUNT_OF(backends); i++) {
        close(backends[i]);
    }
}
