// Opening, retrying and copying.
#include <pthread.h>
#include <stdio.h>

#include "storage/operations/battles/dictionaries.h"
#include "storage/operations/cluster.h"
#include "storage/operations/prune.h"
#include "storage/operations/social/social.h"
#include "storage/sql/driver.h"
#include "storage/storage.h"
#include "tests/cluster/nodes.h"

enum {
    URL_SIZE = 128,
};

SUITE(storage);

static void *open_as_node(void *opened) {
    failure why;
    *(storage **)opened =
        storage_open((storage_options){.url = cluster_url, .lease_ms = 60000}, &why);
    return NULL;
}

static void keep_home(void *kept, const void *home) {
    *(storage_home *)kept = *(const storage_home *)home;
}

static storage_home claim_ann(storage *store) {
    storage_home home = {0};
    storage_batch *batch = storage_batch_new();
    storage_home_claim(batch, "ann", 1, (storage_callback){keep_home, &home});
    run_and_free(store, batch);
    return home;
}

Test(storage, nobody_is_sent_to_a_node_that_has_resigned) {
    storage *leaving = NULL;
    storage *successor = NULL;
    database_drop_schema();
    open_as_node(&leaving);
    open_as_node(&successor);
    claim_ann(leaving);
    cr_expect(!claim_ann(successor).in_transit);

    storage_batch *batch = storage_batch_new();
    storage_node_resign(batch, 0);
    run_and_free(leaving, batch);
    cr_expect(claim_ann(successor).in_transit);

    storage_close(leaving);
    storage_close(successor);
}

static void ignore(void *context, const void *result) {
    (void)context;
    (void)result;
}

static int64_t dictionaries_after_pruning(storage *store) {
    storage_batch *batch = storage_batch_new();
    storage_prune(batch, &(storage_retention){.unix_ms = 1}, (storage_callback){ignore, NULL});
    run_and_free(store, batch);
    return database_query("SELECT coalesce(sum(dictionary), 0) FROM definitions");
}

Test(storage, a_dictionary_goes_when_its_node_has_gone_and_no_sooner) {
    storage *stores[2] = {0};
    database_drop_schema();
    for (int i = 0; i < 2; i++) {
        open_as_node(&stores[i]);
        storage_batch *batch = storage_batch_new();
        storage_dictionary_begin(batch, i + 1);
        storage_dictionary_extend(batch, i + 1, 0, slice_of("bytes"));
        run_and_free(stores[i], batch);
    }
    cr_expect_eq(dictionaries_after_pruning(stores[1]), 1 + 2);

    storage_close(stores[0]);
    database_query("DELETE FROM nodes WHERE id = (SELECT min(id) FROM nodes)");
    cr_expect_eq(dictionaries_after_pruning(stores[1]), 2);
    storage_close(stores[1]);
}

Test(storage, nodes_that_start_together_migrate_once) {
    pthread_t threads[4];
    storage *stores[4];
    database_drop_schema();
    for (int i = 0; i < 4; i++) {
        pthread_create(&threads[i], NULL, open_as_node, &stores[i]);
    }
    for (int i = 0; i < 4; i++) {
        pthread_join(threads[i], NULL);
        cr_assert_not_null(stores[i]);
        renew_lease(stores[i]);
        storage_close(stores[i]);
    }
    cr_expect_eq(database_query("SELECT count(*) FROM turnstone_schema"), 1);
    cr_expect_eq(database_query("SELECT count(DISTINCT id) FROM nodes"), 4);
}

static void expect_one_line(const char *url, const char *wanted) {
    server_prepare(&nodes[0]);
    program_result result =
        program_run(ARGUMENTS("serve", "--data", nodes[0].data, "--listen", "127.0.0.1:0", "--web",
                              "off", "--admin", "off", "--database", url),
                    NULL);
    const char *line = result.errors.data;
    cr_expect_eq(result.status, 1);
    cr_expect_eq(strchr(line, '\n'), line + strlen(line) - 1, "%s", line);
    cr_expect_not_null(strstr(line, wanted), "%s", line);
    cr_expect_null(strstr(line, "hunter2"), "%s", line);
    program_result_free(&result);
}

Test(storage, a_bad_url_or_password_gets_one_line_without_the_password) {
    char url[URL_SIZE];
    (void)snprintf(url, sizeof url, "postgresql://guarded:hunter2@127.0.0.1:%d/postgres",
                   database_port());
    expect_one_line(url, "password authentication failed");
    (void)snprintf(url, sizeof url, "postgresql://turnstone:hunter2@127.0.0.1:%d/absent",
                   database_port());
    expect_one_line(url, "\"absent\" does not exist");

    expect_one_line("postgresql://u:hunter2@[::1/db", "the URL is not of the form");
    expect_one_line("postgresql://u:x@hunter2@127.0.0.1/db", "the URL is not of the form");
    expect_one_line("postgresql://u:hunter2/x@127.0.0.1/db", "the URL is not of the form");
    expect_one_line("postgresql://u:hunter2%zz@127.0.0.1/db", "the URL is not of the form");
    expect_one_line("mysql://u:hunter2@127.0.0.1/db", "the URL is not of the form");

    database_drop_schema();
    database_query("CREATE TABLE turnstone_schema AS SELECT 999 AS version");
    expect_one_line(cluster_url, "from a newer release");
    database_drop_schema();
}

// Else it could be adopted while it checks its tables against a large world, and never start.
Test(storage, a_node_has_no_lease_to_lose_until_it_is_about_to_serve) {
    start_node(0, NULL);
    server_prepare(&nodes[1]);
    program_result result =
        program_run(ARGUMENTS("serve", "--data", nodes[1].data, "--listen", nodes[0].address,
                              "--web", "off", "--admin", "off", "--database", cluster_url),
                    NULL);
    cr_expect_eq(result.status, 1);
    cr_expect_not_null(strstr(result.errors.data, "--listen"), "%s", result.errors.data);
    cr_expect_eq(database_query("SELECT count(*) FROM nodes"), 1);
    program_result_free(&result);
}

// Creating an account twice would fail, and never doing so would show.
Test(storage, a_commit_happens_once_whichever_side_of_it_is_lost) {
    cluster_url = url_through_proxy();
    storage *store = open_node(60000);

    for (proxy_side side = PROXY_CLIENT; side <= PROXY_DATABASE; side++) {
        storage_batch *batch = storage_batch_new();
        storage_account account = {.id = side == PROXY_CLIENT ? "a" : "b",
                                   .name = "",
                                   .folded_name = "",
                                   .portrait = "",
                                   .lineup = ""};
        storage_account_create(batch, &account, 1);
        cluster_proxy.loses = side;
        run_and_free(store, batch);
        cr_expect_eq(cluster_proxy.loses, PROXY_NOBODY);
        cr_expect_eq(database_query("SELECT count(*) FROM players"), side + 1);
    }
    storage_close(store);
}

// Its first attempt is given up after half the lease.
Test(storage, a_statement_that_is_merely_slow_is_given_longer_until_it_finishes) {
    storage *store = open_node(1000);
    storage_batch *batch = storage_batch_new();
    sql_queue_write(batch, "INSERT INTO mail (node, body) SELECT 0, '' FROM pg_sleep(0.8)", NULL);
    run_and_free(store, batch);
    cr_expect_eq(database_query("SELECT count(*) FROM mail"), 1);
    storage_close(store);
}

Test(storage, a_reader_gives_up_on_a_silent_server) {
    storage_close(open_node(60000));
    failure why;
    storage *store = storage_open((storage_options){.url = url_through_proxy(),
                                                    .access = STORAGE_INSPECT,
                                                    .silence_max_ms = 3000},
                                  &why);
    cr_assert_not_null(store, "%s", why.message);

    proxy_silence(&cluster_proxy);
    storage_batch *batch = storage_batch_new();
    storage_pack_load_served(batch, (storage_callback){0});
    cr_expect_not(storage_run(store, batch, &why));
    cr_expect_str_eq(why.message, "the server has stopped answering");
    storage_batch_free(batch);
    storage_close(store);
}

Test(storage, a_batch_may_be_far_larger_than_a_socket_holds) {
    static char body[16 * 1024];
    memset(body, 'x', sizeof body);
    storage *store = open_node(60000);
    storage_batch *batch = storage_batch_new();
    for (int i = 0; i < 1500; i++) {
        storage_mail_send(batch, storage_node(store), (slice){body, sizeof body});
    }
    run_and_free(store, batch);
    cr_expect_eq(database_query("SELECT count(*) FROM mail"), 1500);
    storage_close(store);
}

Test(storage, no_node_adopts_one_of_a_later_release) {
    storage *earlier = open_node(60000);
    storage *later = open_node(60000);
    database_query("UPDATE nodes SET heir = 0, schema_version = schema_version + id");
    database_query("UPDATE nodes SET heir = NULL WHERE id = 1");
    cr_expect_not(adopt_node(earlier, storage_node(later)));

    database_query("UPDATE nodes SET heir = CASE id WHEN 1 THEN 0 END");
    cr_expect(adopt_node(later, storage_node(earlier)));
    storage_close(earlier);
    storage_close(later);
}

// PostgreSQL refuses to update or delete from a published table that has no primary key.
Test(storage, every_table_can_be_published_for_logical_replication) {
    database_drop_schema();
    database_query("CREATE PUBLICATION everything FOR ALL TABLES");
    start_nodes(1, NULL);
    http_expect(201, call(&nodes[0], "POST", "k", "{'stage':'forest','players':[{'id':'u'}]}",
                          "/v1/battles/resolve"));
    cr_expect_eq(
        size_at(http_expect(200, call(&nodes[0], "GET", NULL, NULL, "/v1/results")), "results"), 1);

    const char *keyless = "SELECT count(*) FROM pg_class WHERE relkind = 'r' "
                          "AND relnamespace = 'public'::regnamespace "
                          "AND oid NOT IN (SELECT indrelid FROM pg_index WHERE indisprimary)";
    cr_expect_eq(database_query(keyless), 0);
    database_query("DROP PUBLICATION everything");
}

static const void *dawdle(sql *db, const sql_value *arguments) {
    while (!db->failed && sql_query_integer(db,
                                            "SELECT clock_timestamp() < now() + '4 s' "
                                            "FROM pg_sleep(0.05)",
                                            arguments) == 1) {
    }
    return NULL;
}

Test(storage, a_commit_that_outlasts_the_lease_is_not_cut_short) {
    cluster_lease = "1s";
    start_node(0, NULL);
    failure why;
    storage *slow = storage_open((storage_options){.url = cluster_url, .lease_ms = 2000}, &why);
    cr_assert_not_null(slow, "%s", why.message);

    storage_batch *batch = storage_batch_new();
    sql_queue_change(batch, dawdle, NULL, (storage_callback){0});
    cr_expect(storage_run(slow, batch, &why), "%s", why.message);
    storage_batch_free(batch);
    storage_close(slow);
}

static int locks_held;

static const void *count_locks(sql *db, const sql_value *arguments) {
    locks_held = (int)sql_query_integer(
        db, "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'", arguments);
    return NULL;
}

// Two batches that took theirs as they went could wait for each other at every attempt.
Test(storage, a_batch_holds_all_its_locks_before_it_does_anything) {
    failure why;
    storage *store = storage_open((storage_options){.url = cluster_url}, &why);
    storage_batch *batch = storage_batch_new();
    sql_queue_read(batch, count_locks, NULL, (storage_callback){0});
    storage_friend_add(batch, "a", "b", true, (storage_callback){0});
    storage_friend_add(batch, "b", "a", true, (storage_callback){0});
    storage_friend_remove(batch, "a", "c", (storage_callback){0});

    cr_expect(storage_run(store, batch, &why), "%s", why.message);
    cr_expect_eq(locks_held, 3); // One for each player.
    storage_batch_free(batch);
    storage_close(store);
}

#define ROWS_READ                                                                                  \
    "SELECT (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes WHERE relname <> 'nodes') + "      \
    "sum(seq_tup_read) FROM pg_stat_user_tables WHERE relname <> 'nodes'"

// Each node is given a crowd. A backend reports what it has read when its connection ends.
Test(storage, a_login_a_move_and_a_battle_read_only_their_own_rows) {
    start_nodes(2, NULL);
    database_query("WITH crowd AS (SELECT id, id || '-' || generate_series(1, 5000) AS name FROM "
                   "nodes), housed AS (INSERT INTO residents (player, node) SELECT name, id FROM "
                   "crowd), grouped AS (INSERT INTO parties (id, state, node) SELECT name, '', id "
                   "FROM crowd) INSERT INTO players SELECT name, '', '', 0, '{}', 0 FROM crowd");
    database_query("SELECT pg_stat_reset()");

    client *ann = server_login(&nodes[0], "Ann");
    client *bob = recruit_from_afar(ann, server_login(&nodes[1], "Bob"));
    ask_ok(ann, "battle_start_send", "'stage':'forest'");
    fight((client *[]){ann, bob}, 2);

    server_stop(&nodes[0], SIGKILL);
    server_stop(&nodes[1], SIGKILL);
    await_query(0, "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'turnstone'");
    cr_expect_gt(database_query(ROWS_READ), 0);
    cr_expect_lt(database_query(ROWS_READ), 5000);
}

static void copy_world(const server *lone, int status, const char *wanted) {
    program_result result =
        program_run(ARGUMENTS("copy", "--data", lone->data, "--database", cluster_url), NULL);
    const char *said = status == 0 ? result.output.data : result.errors.data;
    cr_expect_eq(result.status, status, "%s", result.errors.data);
    cr_expect_not_null(strstr(said, wanted), "%s", said);
    program_result_free(&result);
}

Test(storage, a_copied_world_plays_on) {
    server *lone = &nodes[2];
    server_start(lone, ARGUMENTS("--admin-token-file", server_write(lone, "token", TOKEN "\n")));
    client *ann = server_login(lone, "A\\\\nn 安");
    client *bob = server_login(lone, "Bob");
    recruit(ann, bob);
    ask_ok(ann, "battle_start_send", "'stage':'forest'");
    fight((client *[]){ann, bob}, 2);
    const char *first = text_at(expect(ann, "battle_end_sync"), "battle");
    const cJSON *feed = http_expect(200, call(lone, "GET", NULL, NULL, "/v1/results"));
    ask_ok(ann, "battle_start_send", "'stage':'forest'");
    const cJSON *profile = at(ask_ok(ann, "profile_get", NULL), "profile");

    http_expect(200,
                call(lone, "PUT", NULL, "{'rating':1200}", "/v1/players/%s/ratings/duel", bob->id));
    copy_world(lone, 1, "another server is using");
    server_stop(lone, SIGKILL);
    database_drop_schema();
    copy_world(lone, 0, "copied");
    copy_world(lone, 1, "already holds a world");

    start_nodes(2, NULL);
    ann = return_through(&nodes[0], ann);
    bob = return_through(&nodes[1], bob);
    cr_expect(cJSON_Compare(at(ask_ok(ann, "profile_get", NULL), "profile"), profile, true));
    cr_expect_eq(size_at(expect(bob, "party_sync"), "party.members"), 2);
    cr_expect_eq(integer_at(ask_ok(bob, "leaderboard_get", "'queue':'duel'"), "total"), 1);
    cr_expect_gt(size_at(ask_ok(ann, "replay_get", "'battle':'%s'", first), "steps"), 2);

    fight((client *[]){ann, bob}, 2);
    feed = http_expect(
        200, call(&nodes[1], "GET", NULL, NULL, "/v1/results?after=%s", text_at(feed, "next")));
    cr_expect_eq(size_at(feed, "results"), 1);
    cr_expect_str_eq(text_at(feed, "results.0.battle"),
                     text_at(expect(ann, "battle_end_sync"), "battle"));
    expect_sound_database();
}
