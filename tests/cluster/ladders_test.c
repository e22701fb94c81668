// One ladder for all nodes, and a season's end for players wherever they are.
#include <stdlib.h>
#include <time.h>

#include "tests/cluster/nodes.h"
#include "tests/support/seasons.h"

enum {
    HOUR_MS = 60 * 60 * 1000,
};

static char content[64];

static void end(void) {
    end_cluster();
    folder_remove(content);
}

TestSuite(ladders, .init = prepare_cluster, .fini = end, .timeout = 280);

static client *login_rated(server *node, const char *name, const char *body) {
    client *player = server_login(node, name);
    http_expect(200, call(&nodes[0], "PUT", NULL, body, "/v1/players/%s/ratings/duel", player->id));
    return player;
}

Test(ladders, each_player_is_paid_once_wherever_they_are) {
    folder_make(content);
    seasons_write_tables(content, time(NULL) * 1000 + HOUR_MS, HOUR_MS);
    start_nodes(2, ARGUMENTS("--content", content));
    client *players[] = {login_rated(&nodes[0], "Ann", "{'rating':1400}"),
                         login_rated(&nodes[1], "Bob", "{'rating':1400}")};
    client *away = login_rated(&nodes[1], "Cat", "{'rating':1400}");
    client *last = login_rated(&nodes[1], "Dan", "{'rating':900}");
    cr_expect_eq(integer_at(ask_ok(last, "leaderboard_get", "'queue':'duel'"), "own.rank"), 4);
    drop(away);
    await_query(3, "SELECT count(*) FROM residents");
    await_query(1, "SELECT count(*) FROM running_seasons");

    seasons_write_tables(content, time(NULL) * 1000, HOUR_MS);
    http_expect(200, call(&nodes[0], "POST", NULL, NULL, "/v1/reload"));
    for (size_t i = 0; i < COUNT_OF(players); i++) {
        cr_expect_eq(integer_at(expect(players[i], "season_end_sync"), "rank"), 1);
        cr_expect_eq(integer_at(ask_ok(players[i], "profile_get", NULL), "profile.gold"), 500);
    }
    cr_expect_eq(integer_at(expect(last, "season_end_sync"), "rank"), 4);
    await_query(3, "SELECT count(*) FROM balances WHERE asset = 'gold' AND amount = 500");

    server_stop(&nodes[1], SIGKILL);
    away = return_through(&nodes[0], away);
    cr_expect_eq(integer_at(expect(away, "season_end_sync"), "rewards.gold"), 500);
    cr_expect_eq(integer_at(ask_ok(away, "profile_get", NULL), "profile.gold"), 500);
    expect_sound_database();
}

#define CROWD "480"
#define EACH_OF_CROWD " FROM generate_series(1, " CROWD ") AS n;"
#define COUNT_PAID "SELECT count(*) FROM standings WHERE progress > 1"

// All share the first rank, whose reward has a pet. The ledger alone would not stop a second one.
Test(ladders, another_node_finishes_the_payments_of_one_that_is_killed) {
    int64_t crowd = strtoll(CROWD, NULL, 10);
    cluster_lease = "3s";
    folder_make(content);
    seasons_write_tables(content, time(NULL) * 1000 + HOUR_MS, HOUR_MS);
    start_nodes(1, ARGUMENTS("--content", content));
    await_query(1, "SELECT count(*) FROM running_seasons");
    database_query("INSERT INTO players (id, name, portrait, level, roster, lineup, created_at) "
                   "SELECT 'p' || n, 'P', '', 1, '', '', 0" EACH_OF_CROWD
                   "INSERT INTO ratings (player, queue, rating, battles) "
                   "SELECT 'p' || n, 'duel', 1400, 1" EACH_OF_CROWD
                   "INSERT INTO standings (player, queue, season, rating, battles, hidden_until) "
                   "SELECT 'p' || n, 'duel', 0, 1400, 1, 0" EACH_OF_CROWD);

    seasons_write_tables(content, time(NULL) * 1000, HOUR_MS);
    http_expect(200, call(&nodes[0], "POST", NULL, NULL, "/v1/reload"));
    await_query(1, "SELECT least((" COUNT_PAID "), 1)");
    server_stop(&nodes[0], SIGKILL);
    cr_assert_lt(database_query(COUNT_PAID), crowd);

    start_node(1, ARGUMENTS("--content", content));
    await_query(crowd, COUNT_PAID);
    cr_expect_eq(database_query("SELECT count(*) FROM instances WHERE kind = 'owl'"), crowd);
    cr_expect_eq(database_query("SELECT sum(amount) FROM balances"), crowd * 500);
    expect_sound_database();
}
