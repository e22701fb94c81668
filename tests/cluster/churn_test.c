// Three nodes under checking bots, through each kind of failure. The bots fail the run if a result
// that they saw is lost or a reward is paid twice. $TURNSTONE_CLUSTER_BOTS sets how many play.
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/cluster/nodes.h"

enum {
    ADDRESSES_SIZE = 128,
    POLL_MS = 100,
};

// Parties gather across nodes in every way, and fight monsters and each other.
static const char script[] =
    "{\"duration\":\"0s\",\"think_time\":[\"100ms\",\"600ms\"],\"compare_chance\":0.1,\"mix\":["
    "{\"share\":3,\"party_size\":[5,3],\"gather\":[\"invite\",\"friend\"]},"
    "{\"activity\":\"queue\",\"party_size\":1}]}";

#define FLAGS ARGUMENTS("--log-level", "warn")

SUITE(churn);

static int64_t bot_count(void) {
    const char *count = getenv("TURNSTONE_CLUSTER_BOTS");
    return count != NULL ? strtoll(count, NULL, 10) : 45;
}

// Until about a third of the bots have finished another battle.
static void await_progress(void) {
    int64_t wanted = database_query("SELECT count(*) FROM history") + bot_count() / 3;
    while (database_query("SELECT count(*) FROM history") < wanted) {
        poll(NULL, 0, POLL_MS);
    }
}

static void kill_a_node(void) {
    server_stop(&nodes[0], SIGKILL);
    await_query(2, "SELECT count(*) FROM nodes");
    start_node(0, FLAGS);
}

static void pause_a_node(void) {
    kill(nodes[1].pid, SIGSTOP);
    await_query(2, "SELECT count(*) FROM nodes");
    cr_expect_eq(server_stop(&nodes[1], SIGCONT), 1);
    start_node(1, FLAGS);
}

static void restart_every_node(void) {
    for (int i = 0; i < NODES_MAX; i++) {
        cr_expect_eq(server_stop(&nodes[i], SIGTERM), 0);
        start_node(i, FLAGS);
        await_agreement();
    }
}

static void restart_the_database(void) {
    database_control("stop");
    database_control("start");
}

static void lose_the_database_for_a_lease(void) {
    database_control("stop");
    for (int i = 0; i < NODES_MAX; i++) {
        while (http_metric(&nodes[i], "turnstone_players_online") > 0) {
            poll(NULL, 0, POLL_MS);
        }
    }
    database_control("start");
}

Test(churn, bots_lose_nothing_through_every_failure) {
    cluster_lease = "5s";
    start_nodes(NODES_MAX, FLAGS);

    char addresses[ADDRESSES_SIZE];
    char players[ADDRESSES_SIZE];
    (void)snprintf(addresses, sizeof addresses, "%s,%s,%s", nodes[0].address, nodes[1].address,
                   nodes[2].address);
    (void)snprintf(players, sizeof players, "%ld", (long)bot_count());
    program bots =
        program_start(ARGUMENTS("bots", "--connect", addresses, "--players", players, "--script",
                                server_write(&nodes[0], "bots.json", script)));

    void (*const failures[])(void) = {kill_a_node, pause_a_node, restart_every_node,
                                      restart_the_database, lose_the_database_for_a_lease};
    await_progress();
    for (size_t i = 0; i < COUNT_OF(failures); i++) {
        failures[i]();
        await_agreement();
        await_progress();
    }

    kill(bots.pid, SIGINT);
    program_result result = program_finish(bots);
    cr_expect_eq(result.status, 0, "%s", result.output.data);
    cr_log_info("%s", result.output.data);
    program_result_free(&result);

    cr_expect_eq(database_query("SELECT count(*) FROM battles WHERE outcome = 'aborted'"), 0);
    cr_expect_eq(database_query("SELECT count(*) FROM battles WHERE outcome IS NOT NULL AND id "
                                "NOT IN (SELECT battle FROM results)"),
                 0);
    expect_sound_database();
}
