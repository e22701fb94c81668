// What one party sees when its node or the database fails.
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#include "tests/cluster/nodes.h"

SUITE(failure);

static client *ann;
static client *bob;

// Ann and Bob are on the first node, and have seen the result of step 1.
static void begin_battle(void) {
    ann = server_login(&nodes[0], "Ann");
    bob = server_login(&nodes[0], "Bob");
    recruit(ann, bob);
    ask_ok(ann, "battle_start_send", "'stage':'forest'");
    answer(ann, expect(ann, "battle_prompt"));
    answer(bob, expect(bob, "battle_prompt"));
    expect(ann, "battle_turn_result");
}

static void expect_resumption(client *player, int64_t step) {
    cr_expect_eq(size_at(expect(player, "party_sync"), "party.members"), 2);
    const cJSON *state = expect(player, "battle_start_sync");
    cr_expect(boolean_at(state, "resumed"));
    cr_expect_eq(integer_at(state, "step"), step);
}

static void finish_battle(void) {
    fight((client *[]){ann, bob}, 2);
    cr_expect_str_eq(text_at(expect(ann, "battle_end_sync"), "outcome"), "victory");
    cr_expect_eq(database_query("SELECT count(*) FROM ledger WHERE reason = 'reward' "
                                "AND asset = 'gold'"),
                 2);
    expect_sound_database();
}

Test(failure, a_killed_nodes_battle_goes_on_through_any_other) {
    cluster_lease = "3s";
    start_nodes(3, NULL);
    begin_battle();
    server_stop(&nodes[0], SIGKILL);
    await_query(2, "SELECT count(*) FROM nodes");

    ann = return_through(&nodes[1], ann);
    bob = return_through(&nodes[2], bob);
    expect_resumption(ann, 1);
    finish_battle();
}

Test(failure, a_node_that_starts_again_alone_adopts_what_it_left) {
    cluster_lease = "2s";
    start_nodes(1, ARGUMENTS("--login-timeout", "1m"));
    begin_battle();
    server_stop(&nodes[0], SIGKILL);
    start_node(0, ARGUMENTS("--login-timeout", "1m"));

    ann = server_return(&nodes[0], ann);
    bob = server_return(&nodes[0], bob);
    expect_resumption(bob, 1);

    cr_expect_eq(server_stop(&nodes[0], SIGTERM), 0);
    expect_goodbye(ann, "shutdown");
    start_node(0, NULL);
    ann = server_return(&nodes[0], ann);
    bob = server_return(&nodes[0], bob);
    expect_resumption(ann, 1);
    finish_battle();
}

Test(failure, a_paused_node_tells_nothing_stale_and_stands_down) {
    cluster_lease = "3s";
    start_nodes(2, NULL);
    begin_battle();
    const cJSON *prompt = expect(ann, "battle_prompt");
    client *stale = ann;
    skip_unread(stale);

    kill(nodes[0].pid, SIGSTOP);
    say(stale, "{'type':'battle_get','id':100}");
    answer(stale, prompt);
    answer(bob, expect(bob, "battle_prompt"));
    await_query(1, "SELECT count(*) FROM nodes");
    ann = server_return(&nodes[1], ann);
    bob = server_return(&nodes[1], bob);
    expect_resumption(ann, 1);

    // It may get as far as to send them on.
    size_t heard = stale->transcript.length;
    cr_expect_eq(server_stop(&nodes[0], SIGCONT), 1);
    while (!stale->closed && stale->wait(stale)) {
    }
    const char *told = buffer_text(&stale->transcript) + heard;
    cr_expect(told[0] == '\0' || strstr(told, "{\"type\":\"goodbye\"") == told, "%s", told);
    server_await_log(&nodes[0], "another node has adopted its players");
    finish_battle();
}

// The lease is long, so nothing here can be waiting for it.
Test(failure, a_node_that_is_stopped_hands_over_at_once) {
    cluster_lease = "10m";
    start_nodes(2, NULL);
    begin_battle();
    client *cat = server_login(&nodes[0], "Cat");
    ask_ok(cat, "battle_watch", "'battle':'%s'",
           text_at(expect(ann, "battle_start_sync"), "battle"));
    cr_expect_eq(server_stop(&nodes[0], SIGTERM), 0);

    ann = follow(ann);
    bob = follow(bob);
    cat = follow(cat);
    expect_resumption(ann, 1);
    cr_expect_null(strstr(buffer_text(&ann->transcript), "\"online\":false"));
    finish_battle();
    cr_expect_eq(integer_at(expect(cat, "battle_turn_result"), "step"), 2);
}

// The signal reaches it before any news of its peer does.
Test(failure, a_node_hands_over_to_one_that_has_only_just_started) {
    cluster_lease = "10m";
    start_nodes(1, NULL);
    ann = server_login(&nodes[0], "Ann");
    kill(nodes[0].pid, SIGSTOP);
    start_node(1, NULL);

    kill(nodes[0].pid, SIGTERM);
    cr_expect_eq(server_stop(&nodes[0], SIGCONT), 0);
    cr_expect_eq(expect_move(ann), &nodes[1]);
}

Test(failure, a_node_hands_over_to_none_of_an_earlier_release) {
    cluster_lease = "10m";
    start_nodes(3, NULL);
    begin_battle();
    database_query("UPDATE nodes SET schema_version = schema_version + 1 WHERE id <> 2");
    cr_expect_eq(server_stop(&nodes[0], SIGTERM), 0);

    cr_assert_eq(expect_move(ann), &nodes[2]);
    expect_resumption(server_return(&nodes[2], ann), 1);
}

// The successor has Bob's seat, but must neither take him nor pay him.
Test(failure, a_battle_is_adopted_without_one_who_has_left_it_for_another_node) {
    cluster_lease = "10m";
    start_nodes(3, NULL);
    begin_battle();
    ask_ok(bob, "battle_leave", NULL);
    ask_ok(bob, "party_leave", NULL);
    bob = recruit_from_afar(server_login(&nodes[2], "Cat"), bob);
    cr_expect_eq(server_stop(&nodes[0], SIGTERM), 0);

    cr_assert_eq(expect_move(ann), &nodes[1]);
    ann = server_return(&nodes[1], ann);
    http_expect(200, call(&nodes[2], "GET", NULL, NULL, "/v1/battles/%s/watch",
                          text_at(expect(ann, "battle_start_sync"), "battle")));
    fight(&ann, 1);
    cr_expect_eq(size_at(ask_ok(bob, "battle_history", NULL), "battles"), 1);
    cr_expect_eq(
        database_query("SELECT count(DISTINCT player) FROM ledger WHERE reason = 'reward'"), 1);
    expect_sound_database();
}

Test(failure, a_hand_over_keeps_lone_players_in_their_zone_and_queue) {
    cluster_lease = "10m";
    start_nodes(2, NULL);
    ann = server_login(&nodes[0], "Ann");
    bob = server_login(&nodes[0], "Bob");
    ask_ok(bob, "zone_enter", "'zone':'town'");
    ask_ok(bob, "party_invite_send", "'player':'%s'", ann->id);
    ask_ok(ann, "match_join", "'queue':'duel'");
    cr_expect_eq(server_stop(&nodes[0], SIGTERM), 0);

    ann = follow(ann);
    bob = follow(bob);
    cr_expect_eq(size_at(ask_ok(bob, "player_list", "'scope':'zone'"), "players"), 1);
    ask_ok(ann, "party_decline_send", "'player':'%s'", bob->id);
    ask_ok(bob, "match_join", "'queue':'duel'");
    expect(ann, "battle_start_sync");
}

// psql plays a node that was paused in a transaction, with a lock that the feed needs.
Test(failure, the_locks_of_a_paused_node_end_with_its_lease) {
    cluster_lease = "2s";
    start_nodes(1, NULL);
    const char *join = "WITH added AS (INSERT INTO nodes (lease) VALUES ('1 h') RETURNING id) "
                       "SELECT set_config('turnstone.node', id::text, false) FROM added; "
                       "SELECT become_node_connection()";
    program paused = command_start(
        "psql",
        ARGUMENTS("-Xq", "-c", join, "-c", "LOCK results; SELECT pg_sleep(600)", cluster_url),
        NULL);
    await_query(1, "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'");

    int stream = loopback_connect(nodes[0].admin_port);
    dprintf(stream,
            "GET /v1/results HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer " TOKEN "\r\n\r\n");
    server_await_log(&nodes[0], "lock timeout");
    database_query("UPDATE nodes SET lease = '1 ms' WHERE lease = '1 h'");

    buffer reply = {0};
    cr_expect(read_more(stream, &reply) && strstr(buffer_text(&reply), " 200 ") != NULL);
    program_result ended = program_finish(paused);
    cr_expect_neq(ended.status, 0);
    program_result_free(&ended);
    buffer_free(&reply);
    close(stream);
}

static void await_readiness(server *node, int status) {
    while (http_ask(node, (http_request){0}, "/readyz").status != status) {
        poll(NULL, 0, 20);
    }
}

// The outage outlasts the turn, but not the lease.
Test(failure, play_is_held_while_the_database_is_away) {
    cluster_lease = "10m";
    start_nodes(2, ARGUMENTS("--turn-timeout", "4s"));
    begin_battle();
    const cJSON *prompt = expect(ann, "battle_prompt");

    database_control("stop");
    answer(ann, prompt);
    say(ann, "{'type':'profile_set','id':100,'name':'Anna'}");
    await_readiness(&nodes[0], 503);
    await_readiness(&nodes[1], 503);
    while (http_metric(&nodes[0], "turnstone_storage_wait_seconds") < 5) {
        poll(NULL, 0, 100);
    }
    ask_ok(ann, "ping", NULL);
    cr_expect_null(strstr(buffer_text(&ann->transcript), "\"id\":100"));

    database_control("start");
    await_readiness(&nodes[0], 200);
    cr_expect_eq(integer_at(expect(ann, "ok"), "id"), 100);
    answer(bob, expect(bob, "battle_prompt"));
    finish_battle();
    cr_expect_null(strstr(buffer_text(&ann->transcript), "\"by\":\"timeout\""));
    cr_expect_eq(database_query("SELECT count(*) FROM nodes"), 2);
}
