// The backend's API, through any node.
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#include "base/text.h"
#include "tests/cluster/nodes.h"
#include "tests/support/ticket.h"

enum {
    BODY_SIZE = 256,
};

SUITE(backend);

static int64_t gold_of(client *player) {
    return integer_at(ask_ok(player, "profile_get", NULL), "profile.gold");
}

Test(backend, a_battle_gathers_its_players_and_yields_one_result) {
    start_nodes(3, NULL);
    client *ann = server_login(&nodes[0], "Ann");
    client *bob = server_login(&nodes[1], "Bob");
    char body[BODY_SIZE];
    (void)snprintf(body, sizeof body, "{'stage':'forest','players':[{'id':'%s'},{'id':'%s'},%s]}",
                   ann->id, bob->id, "{'id':'newcomer'}");

    const char *battle =
        text_at(http_expect(201, call(&nodes[2], "POST", "k", body, "/v1/battles")), "battle");
    bob = follow(bob);
    cr_expect_str_eq(text_at(expect(bob, "battle_start_sync"), "battle"), battle);
    cr_expect_str_eq(
        text_at(http_expect(201, call(&nodes[1], "POST", "k", body, "/v1/battles")), "battle"),
        battle);
    http_expect(409, call(&nodes[1], "POST", "k", "{'stage':'forest','players':[{'id':'u'}]}",
                          "/v1/battles"));
    cr_expect(boolean_at(http_expect(200, call(&nodes[2], "GET", NULL, NULL, "/v1/battles")),
                         "battles.0.players.1.online"));

    (void)snprintf(body, sizeof body, "{'stage':'forest','players':[{'id':'u'},{'id':'%s'}]}",
                   bob->id);
    http_expect(409, call(&nodes[2], "POST", "busy", body, "/v1/battles"));
    http_expect(404, call(&nodes[1], "GET", NULL, NULL, "/v1/players/u/roster"));

    http_expect(200, call(&nodes[2], "POST", NULL, NULL, "/v1/battles/%s/abort", battle));
    cr_expect_str_eq(text_at(expect(ann, "battle_end_sync"), "outcome"), "aborted");
    const cJSON *feed = http_expect(200, call(&nodes[1], "GET", NULL, NULL, "/v1/results"));
    cr_expect_eq(size_at(feed, "results"), 1);
    cr_expect_str_eq(text_at(feed, "results.0.battle"), battle);
}

Test(backend, a_grant_reaches_a_player_on_another_node_once) {
    start_nodes(2, NULL);
    client *ann = server_login(&nodes[0], "Ann");
    int64_t before = gold_of(ann);
    for (int i = 1; i >= 0; i--) {
        http_expect(201,
                    call(&nodes[i], "POST", "g", "{'gold':7}", "/v1/players/%s/grants", ann->id));
        cr_expect_eq(gold_of(ann), before + 7);
    }
}

Test(backend, a_deduction_through_another_node_takes_once_and_never_too_much) {
    start_nodes(2, NULL);
    client *ann = server_login(&nodes[0], "Ann");
    http_expect(201, call(&nodes[1], "POST", "g", "{'gold':7}", "/v1/players/%s/grants", ann->id));
    int64_t before = gold_of(ann);
    for (int i = 1; i >= 0; i--) {
        http_expect(
            201, call(&nodes[i], "POST", "d", "{'gold':7}", "/v1/players/%s/deductions", ann->id));
        cr_expect_eq(gold_of(ann), before - 7);
    }
    http_expect(422, call(&nodes[1], "POST", "much", "{'gold':1000000}",
                          "/v1/players/%s/deductions", ann->id));
}

// Each call would pin its first player at home, and wait for the other's.
Test(backend, calls_that_name_two_players_in_either_order_do_not_block_each_other) {
    start_nodes(2, NULL);
    client *players[] = {server_login(&nodes[0], "Ann"), server_login(&nodes[1], "Bob")};
    int streams[2];
    for (int i = 0; i < 2; i++) {
        char body[BODY_SIZE];
        int length =
            snprintf(body, sizeof body,
                     "{\"stage\":\"forest\",\"players\":[{\"id\":\"%s\"},{\"id\":\"%s\"}]}",
                     players[i]->id, players[1 - i]->id);
        streams[i] = loopback_connect(nodes[i].admin_port);
        dprintf(streams[i],
                "POST /v1/battles HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer " TOKEN "\r\n"
                "Idempotency-Key: %d\r\nConnection: close\r\nContent-Length: %d\r\n\r\n%s",
                i, length, body);
    }

    buffer answers = {0};
    for (int i = 0; i < 2; i++) {
        while (read_more(streams[i], &answers)) {
        }
        close(streams[i]);
    }
    cr_expect_not_null(strstr(buffer_text(&answers), "HTTP/1.1 201"), "%s", buffer_text(&answers));
    cr_expect_not_null(strstr(buffer_text(&answers), "HTTP/1.1 409"), "%s", buffer_text(&answers));
    buffer_free(&answers);
}

static client *show_ticket(server *node, const char *name) {
    char claims[BODY_SIZE];
    (void)snprintf(claims, sizeof claims, "{'sub':'u1','name':'%s'," IN_FORCE "}", name);

    client *player = server_connect(node);
    const cJSON *reply =
        ask_ok(player, "login", "'protocol':1,'ticket':'%s'", sign(KEY, HS256, claims));
    cr_expect_str_eq(text_at(reply, "player.name"), name);
    text_copy(player->token, sizeof player->token, text_at(reply, "token"));
    return player;
}

Test(backend, a_ticket_takes_effect_whichever_node_it_is_shown_to) {
    start_nodes(2, ARGUMENTS("--ticket-key-file", server_write(&nodes[0], "keys", KEY "\n")));
    client *desk = show_ticket(&nodes[0], "Ann");
    ask_ok(desk, "battle_start_send", "'stage':'training'");

    client *phone = follow(show_ticket(&nodes[1], "Anna"));
    expect_goodbye(desk, "replaced");
    cr_expect(boolean_at(expect(phone, "battle_start_sync"), "resumed"));
    cr_expect_str_eq(text_at(ask_ok(phone, "profile_get", NULL), "profile.name"), "Anna");
}

// A statement that fails would stop the node.
Test(backend, no_text_in_a_call_makes_a_statement_fail) {
    static const char *const paths[] = {
        "/v1/battles/%ff",         "/v1/battles/%ed%a0%80",
        "/v1/battles/a%00b",       "/v1/battles?after=%c0%80",
        "/v1/results?after=1-%ff", "/v1/bans?after=%f4%90%80%80",
        "/v1/players/%ff/roster",  "/v1/results?after=999999999999999999-x",
    };
    start_nodes(1, NULL);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        int status = call(&nodes[0], "GET", NULL, NULL, "%s", paths[i]).status;
        cr_expect(status >= 400 && status < 500, "%s: %d", paths[i], status);
    }

    http_expect(400, call(&nodes[0], "POST", "\xff", "{'gold':1}", "/v1/players/u/grants"));
    client *ann = server_login(&nodes[0], "Ann");
    say(ann, "{'type':'zone_enter','zone':'\\ud800'}");
    cr_expect_str_eq(text_at(expect(ann, "error"), "code"), "bad_json");
    ask_refused(ann, "not_found", "battle_watch", "'battle':'%060d'", 0);
}

static const cJSON *results_after(const cJSON *page) {
    return http_expect(
        200, call(&nodes[0], "GET", NULL, NULL, "/v1/results?after=%s", text_at(page, "next")));
}

// The first result is stored while another is committed and read, and commits after that.
Test(backend, the_feed_never_skips_a_late_commit) {
    start_nodes(1, NULL);
    const cJSON *page = http_expect(200, call(&nodes[0], "GET", NULL, NULL, "/v1/results"));
    database_query("CREATE TABLE IF NOT EXISTS gate (open BOOLEAN)");
    const char *script = "INSERT INTO results (battle, ended_at, body) VALUES ('late', 1, "
                         "'{\"battle\":\"late\"}'); DO $$ BEGIN WHILE NOT EXISTS (TABLE gate) LOOP "
                         "PERFORM pg_sleep(0.01); END LOOP; END $$";
    program slow = command_start("psql", ARGUMENTS("-Xq", "-c", script, cluster_url), NULL);
    await_query(1, "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'");

    http_expect(201, call(&nodes[0], "POST", "k", "{'stage':'forest','players':[{'id':'u'}]}",
                          "/v1/battles/resolve"));
    page = results_after(page);
    cr_expect_eq(size_at(page, "results"), 1);

    database_query("INSERT INTO gate VALUES (true)");
    program_result finished = program_finish(slow);
    program_result_free(&finished);
    cr_expect_str_eq(text_at(results_after(page), "results.0.battle"), "late");
}

// The battle is made to look as it does while another node is still fighting it.
Test(backend, a_repeated_resolve_waits_for_the_result_from_another_node) {
    static const char body[] =
        "{\"stage\":\"forest\",\"players\":[{\"id\":\"u\",\"stand_in\":true}]}";
    start_nodes(1, NULL);
    http_expect(201, call(&nodes[0], "POST", "k", body, "/v1/battles/resolve"));
    database_query("UPDATE battles SET outcome = NULL; UPDATE results SET battle = '-' || battle");

    int stream = loopback_connect(nodes[0].admin_port);
    dprintf(stream,
            "POST /v1/battles/resolve HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer " TOKEN
            "\r\nIdempotency-Key: k\r\nConnection: close\r\nContent-Length: %zu\r\n\r\n%s",
            strlen(body), body);
    cr_expect_eq(poll(&(struct pollfd){stream, POLLIN, 0}, 1, 500), 0);

    database_query("UPDATE battles SET outcome = 'victory'; "
                   "UPDATE results SET battle = substr(battle, 2)");
    buffer reply = {0};
    while (read_more(stream, &reply)) {
    }
    cr_expect_not_null(strstr(buffer_text(&reply), "HTTP/1.1 201"), "%s", buffer_text(&reply));
    cr_expect_not_null(strstr(buffer_text(&reply), "\"result\":{"), "%s", buffer_text(&reply));
    buffer_free(&reply);
    close(stream);
}
