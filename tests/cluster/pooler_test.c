// Behind PgBouncer in session mode, which hands the backend of a client that has gone to the next.
#include "tests/cluster/nodes.h"

static void start_pooler(void) {
    prepare_cluster();
    cluster_url = url_of_ports(database_make("pooler", "pooler", database_port()), 0);
}

TestSuite(pooler, .init = start_pooler, .fini = end_cluster, .timeout = 280);

static void await_free_backend(void) {
    await_query(1, "SELECT count(*) FROM nodes JOIN pg_stat_activity ON pid = backend "
                   "WHERE query = 'DISCARD ALL' AND state = 'idle'");
}

Test(pooler, a_node_adopts_the_dead_one_whose_backend_it_was_given) {
    storage *dead = open_node(60000);
    int64_t number = storage_node(dead);
    storage_close(dead);
    await_free_backend();
    database_query("UPDATE nodes SET lease = '1 s', renewed_at = now() - interval '1 h'");

    storage *next = open_node(60000);
    cr_assert_eq(database_query("SELECT count(DISTINCT backend) FROM nodes"), 1);
    int64_t backend = database_query("SELECT backend FROM nodes");
    cr_expect(adopt_node(next, number));
    cr_expect_eq(database_query("SELECT backend FROM nodes"), backend);
    storage_close(next);
}

Test(pooler, a_killed_node_starts_again_and_its_duel_goes_on) {
    cluster_lease = "2s";
    start_nodes(1, ARGUMENTS("--login-timeout", "1m"));
    duel fighting = begin_duel(&nodes[0]);

    server_stop(&nodes[0], SIGKILL);
    start_node(0, ARGUMENTS("--login-timeout", "1m"));
    await_query(1, "SELECT count(*) FROM nodes");
    return_to_duel(&fighting, &nodes[0]);
    finish_duel(&fighting);
}

Test(pooler, nodes_play_on_when_the_database_behind_it_has_restarted) {
    cluster_lease = "10m";
    start_nodes(2, NULL);
    duel fighting = begin_duel(&nodes[0]);

    database_control("stop");
    server_await_log(&nodes[0], "holding all play");
    database_control("start");
    finish_duel(&fighting);
}
