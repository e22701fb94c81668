// All nodes serve the same tables, whatever is in each one's folder.
#include <stdio.h>
#include <stdlib.h>

#include "base/file.h"
#include "tests/cluster/nodes.h"

enum {
    PATH_SIZE = 128,
    TABLE_BYTES_MAX = 1024 * 1024,
};

SUITE(tables);

static char folder[PATH_SIZE]; // The first node's. The second has the sample game.

static const char *content_of(server *node) {
    return text_at(http_expect(200, call(node, "GET", NULL, NULL, "/v1/status")), "content");
}

static void rename_forest(void) {
    char *path = memory_format("%s/stages.json", folder);
    buffer text = {0};
    failure why;
    cr_assert(file_read(path, TABLE_BYTES_MAX, &text, &why), "%s", why.message);

    char *name = strstr(strstr(buffer_text(&text), "\"forest\""), "\"name\"");
    strchr(name + strlen("\"name\""), '"')[1] = '#';
    cr_assert(file_write(path, buffer_slice(&text), 0600, &why), "%s", why.message);
    buffer_free(&text);
    free(path);
}

// Starts two nodes, and changes the files of the first.
static void prepare_reload(void) {
    server_prepare(&nodes[0]);
    (void)snprintf(folder, sizeof folder, "%s/game", nodes[0].folder);
    program_result made =
        program_run(ARGUMENTS("content", "init", folder, "--format", "json"), NULL);
    cr_assert_eq(made.status, 0, "%s", made.errors.data);
    program_result_free(&made);
    start_node(1, NULL);
    start_node(0, ARGUMENTS("--content", folder));
    rename_forest();
}

Test(tables, a_node_that_cannot_read_new_tables_tries_again) {
    prepare_reload();
    await_agreement();
    kill(nodes[1].pid, SIGSTOP);
    const cJSON *status = http_expect(200, call(&nodes[0], "POST", NULL, NULL, "/v1/reload"));
    await_query(2, "SELECT count(*) FROM packs");

    database_query("UPDATE packs SET source = '!' || source");
    kill(nodes[1].pid, SIGCONT);
    server_await_log(&nodes[1], "cannot take up the cluster's tables");
    cr_expect_eq(http_metric(&nodes[1], "turnstone_last_reload_successful"), 0);

    database_query("UPDATE packs SET source = substr(source, 2)");
    server_await_log(&nodes[1], text_at(status, "content"));
    cr_expect_eq(http_metric(&nodes[1], "turnstone_last_reload_successful"), 1);
}

Test(tables, a_reload_on_one_node_reaches_all) {
    prepare_reload();
    client *ann = server_login(&nodes[1], "Ann");
    const cJSON *status = http_expect(200, call(&nodes[0], "POST", NULL, NULL, "/v1/reload"));
    server_await_log(&nodes[1], text_at(status, "content"));
    cr_expect_str_eq(text_at(expect(ann, "tables_sync"), "content"), text_at(status, "content"));

    client *bob = server_login(&nodes[1], "Bob");
    ask_ok(bob, "battle_start_send", "'stage':'forest'");
    cr_expect_str_eq(text_at(expect(bob, "battle_start_sync"), "content"),
                     text_at(status, "content"));
}

static const char *reload_first_node(void) {
    const cJSON *status = http_expect(200, call(&nodes[0], "POST", NULL, NULL, "/v1/reload"));
    server_await_log(&nodes[1], text_at(status, "content"));
    return text_at(status, "content");
}

Test(tables, a_node_with_an_older_folder_joins_on_the_clusters_and_warns) {
    prepare_reload();
    const char *older = content_of(&nodes[1]);
    const char *newer = reload_first_node();

    server_stop(&nodes[1], SIGKILL);
    start_node(1, NULL);
    server_await_log(&nodes[1], "warn  serving the cluster's tables");
    cr_expect_str_eq(content_of(&nodes[1]), newer);
    cr_expect_eq(database_query("SELECT max(served) FROM packs"), 2);

    // A reload is deliberate, so it may go back.
    http_expect(200, call(&nodes[1], "POST", NULL, NULL, "/v1/reload"));
    char *taken = memory_format("took up the cluster's tables: content %s", older);
    server_await_log(&nodes[0], taken);
    free(taken);
}

Test(tables, a_crash_of_every_node_keeps_the_tables) {
    prepare_reload();
    const char *newer = reload_first_node();
    server_stop(&nodes[0], SIGKILL);
    server_stop(&nodes[1], SIGKILL);

    start_node(1, NULL);
    cr_expect_str_eq(content_of(&nodes[1]), newer);
}

Test(tables, a_cluster_that_was_stopped_starts_on_the_first_nodes_folder) {
    prepare_reload();
    const char *older = content_of(&nodes[0]);
    cr_expect_eq(server_stop(&nodes[0], SIGTERM), 0);
    cr_expect_eq(server_stop(&nodes[1], SIGTERM), 0);

    start_node(0, ARGUMENTS("--content", folder));
    start_node(1, NULL);
    cr_expect_str_neq(content_of(&nodes[0]), older);
    cr_expect_str_eq(content_of(&nodes[1]), content_of(&nodes[0]));
}

Test(tables, a_node_whose_folder_is_refused_joins_all_the_same) {
    prepare_reload();
    server_stop(&nodes[0], SIGKILL);
    server_write(&nodes[0], "game/stages.json", "[");

    start_node(0, ARGUMENTS("--content", folder));
    server_await_log(&nodes[0], "error the tables are refused");
    cr_expect_str_eq(content_of(&nodes[0]), content_of(&nodes[1]));
    cr_expect_eq(http_metric(&nodes[0], "turnstone_last_reload_successful"), 0);
}
