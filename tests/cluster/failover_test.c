// A primary and its standby, both named in the URL.
#include "tests/cluster/nodes.h"

static int primary_port;
static int standby_port;

static void make_pair(void) {
    prepare_cluster();
    primary_port = database_make("clone", "primary", database_port());
    standby_port = database_make("standby", "standby", primary_port);

    database_choose(url_of_ports(primary_port, 0));
    database_query("ALTER SYSTEM SET synchronous_standby_names = '*'");
    database_query("ALTER SYSTEM SET synchronous_commit = remote_apply");
    database_query("SELECT pg_reload_conf()");
    await_query(1, "SELECT count(*) FROM pg_stat_replication WHERE sync_state = 'sync'");
}

TestSuite(failover, .init = make_pair, .fini = end_cluster, .timeout = 280);

static void promote(void) {
    database_control_other("promote", "standby");
    database_choose(url_of_ports(standby_port, 0));
}

Test(failover, nodes_wait_for_the_standby_to_be_promoted_and_play_on) {
    cluster_lease = "10m";
    cluster_url = url_of_ports(standby_port, primary_port);
    start_nodes(2, NULL);
    duel fighting = begin_duel(&nodes[0]);

    database_control_other("stop", "primary");
    for (int i = 0; i < 2; i++) {
        server_await_log(&nodes[i], "it found a standby and no primary");
        cr_expect_eq(http_ask(&nodes[i], (http_request){0}, "/readyz").status, 503);
    }

    // It only reads, so a standby will do.
    expect_sound_database();

    promote();
    finish_duel(&fighting);
    cr_expect_eq(database_query("SELECT count(*) FROM nodes"), 2);
}

Test(failover, a_primary_that_has_frozen_is_passed_over) {
    proxy_start(&cluster_proxy, primary_port);
    cluster_url = url_of_ports(cluster_proxy.port, standby_port);
    storage *store = open_node(2000);

    proxy_open_black_hole(&cluster_proxy);
    promote();
    int64_t before = database_query("SELECT batch FROM nodes");
    renew_lease(store);
    cr_expect_eq(database_query("SELECT batch FROM nodes"), before + 1);
    storage_close(store);
}

Test(failover, a_node_notices_that_the_new_primary_lacks_its_commits) {
    proxy_start(&cluster_proxy, primary_port);
    cluster_url = url_of_ports(cluster_proxy.port, 0);
    storage *store = open_node(60000);

    database_query("ALTER SYSTEM RESET synchronous_standby_names");
    database_query("SELECT pg_reload_conf()");
    promote();
    renew_lease(store);

    cluster_proxy.target_port = standby_port;
    cluster_proxy.loses = PROXY_CLIENT;
    failure why;
    storage_batch *batch = storage_batch_new();
    storage_batch_force_commit(batch);
    cr_expect_not(storage_run(store, batch, &why));
    cr_expect_not_null(strstr(why.message, "has lost commits"), "%s", why.message);
    storage_batch_free(batch);
    storage_close(store);
}

// PgBouncer greets each client as its first server did, so it goes on saying that it is a standby.
Test(failover, a_pooler_whose_server_has_been_promoted_is_a_primary) {
    cluster_url = url_of_ports(database_make("pooler", "pooler", standby_port), 0);
    failure why;
    cr_expect_null(storage_open((storage_options){.url = cluster_url, .lease_ms = 60000}, &why));
    cr_expect_not_null(strstr(why.message, "a standby and no primary"), "%s", why.message);

    promote();
    storage_close(open_node(60000));
}
