// A node whose link to the database goes silent, and an outage that outlasts every lease.
#include "tests/cluster/nodes.h"

SUITE(cutoff);

// Only the first node's link goes through the proxy.
static void start_behind_proxy(int count) {
    const char *direct = cluster_url;
    cluster_url = url_through_proxy();
    start_node(0, NULL);
    cluster_url = direct;
    for (int i = 1; i < count; i++) {
        start_node(i, NULL);
    }
    await_agreement();
}

Test(cutoff, a_node_in_a_black_hole_sends_its_players_to_their_duel) {
    cluster_lease = "5s";
    start_behind_proxy(2);
    duel fighting = begin_duel(&nodes[0]);
    client *ann = fighting.players[0];
    client *bob = fighting.players[1];

    // Ann's request may yet be carried out, so she is not told `moved`, which would deny that.
    proxy_open_black_hole(&cluster_proxy);
    say(ann, "{'type':'profile_set','id':100,'name':'Anna'}");
    cr_expect_eq(expect_move(bob), &nodes[1]);
    expect_goodbye(ann, "shutdown");
    cr_expect_null(strstr(buffer_text(&ann->transcript), "\"id\":100"));
    cr_expect_eq(http_ask(&nodes[0], (http_request){0}, "/readyz").status, 503);

    client *again = server_connect(&nodes[0]);
    say(again, "{'type':'login','id':1,'protocol':1,'token':'%s'}", ann->token);
    cr_expect_eq(expect_move(again), &nodes[1]);

    await_query(1, "SELECT count(*) FROM nodes");
    return_to_duel(&fighting, &nodes[1]);
    finish_duel(&fighting);

    proxy_close_black_hole(&cluster_proxy);
    cr_expect_eq(server_stop(&nodes[0], 0), 1);
    server_await_log(&nodes[0], "another node has adopted its players");
    cr_expect_eq(database_query("SELECT count(*) FROM players WHERE name = 'Anna'"), 0);
}

// The lease is long, so nothing here can be waiting for it.
Test(cutoff, a_node_in_a_black_hole_can_be_stopped) {
    cluster_lease = "10m";
    start_behind_proxy(1);
    proxy_open_black_hole(&cluster_proxy);
    cr_expect_eq(server_stop(&nodes[0], SIGTERM), 1);
    server_await_log(&nodes[0], "the server has stopped answering");
    server_await_log(&nodes[0], "PostgreSQL is away");
}

// As when a firewall forgets a connection.
Test(cutoff, a_silent_connection_is_replaced_before_the_lease_runs_out) {
    cluster_lease = "8s";
    start_behind_proxy(2);
    client *ann = server_login(&nodes[0], "Ann");

    proxy_silence(&cluster_proxy);
    ask_ok(ann, "profile_set", "'name':'Anna'");
    cr_expect_eq(database_query("SELECT count(*) FROM nodes"), 2);
}

Test(cutoff, an_outage_for_every_node_loses_nobody_a_duel) {
    cluster_lease = "5s";
    start_nodes(2, NULL);
    duel fighting = begin_duel(&nodes[0]);

    database_control("stop");
    cr_expect_eq(expect_move(fighting.players[0]), &nodes[1]);
    cr_expect_eq(expect_move(fighting.players[1]), &nodes[1]);
    server_await_log(&nodes[1], "sent to other nodes");
    cr_expect_eq(expect_move(server_connect(&nodes[1])), &nodes[0]);

    database_control("start");
    server_await_log(&nodes[0], "takes its players back");
    server_await_log(&nodes[1], "takes its players back");
    return_to_duel(&fighting, &nodes[1]);
    finish_duel(&fighting);
    cr_expect_eq(database_query("SELECT count(*) FROM nodes"), 2);
}
