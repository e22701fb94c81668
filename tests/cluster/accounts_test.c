// Moving and deleting an account through a node that is not its home.
#include <pthread.h>
#include <stdlib.h>

#include "base/text.h"
#include "storage/operations/players/deletion.h"
#include "storage/operations/social/reports.h"
#include "storage/operations/social/social.h"
#include "storage/sql/sql.h"
#include "tests/cluster/nodes.h"

// The rows of any table that hold a text. Steps are compressed, and are checked through a replay.
#define ROWS_HOLDING(text)                                                                         \
    "SELECT count(*) FROM pg_tables WHERE schemaname = current_schema() AND query_to_xml("         \
    "'SELECT r::TEXT FROM ' || tablename || ' r', false, false, '')::TEXT ~ '" text "'"

enum {
    LEASE_MS = 600000,
};

SUITE(accounts);

Test(accounts, a_code_works_on_another_node) {
    start_nodes(2, NULL);
    client *old = server_login(&nodes[0], "Ann");
    const char *code = text_at(ask_ok(old, "transfer_code_get", NULL), "transfer_code");

    client *new = server_connect(&nodes[1]);
    const cJSON *reply = ask_ok(new, "login", "'protocol':1,'transfer_code':'%s'", code);
    text_copy(new->token, sizeof new->token, text_at(reply, "token"));
    cr_expect_str_eq(follow(new)->id, old->id);
    expect_goodbye(old, "replaced");
    ask_refused(server_connect(&nodes[1]), "bad_credentials", "login",
                "'protocol':1,'transfer_code':'%s'", code);
    const cJSON *refused = ask_refused(server_connect(&nodes[1]), "bad_credentials", "login",
                                       "'protocol':1,'token':'%s'", old->token);
    cr_expect_str_eq(text_at(refused, "reason"), "transferred");
}

Test(accounts, a_fighter_is_exported_and_deleted_from_another_node) {
    start_nodes(2, NULL);
    duel fighting = begin_duel(&nodes[0]);
    client *ann = fighting.players[0];
    client *bob = fighting.players[1];
    ask_ok(ann, "profile_set", "'name':'Zebediah'");
    client *friend = server_login(&nodes[1], "Cy");
    ask_ok(friend, "friend_add", "'player':'%s'", ann->id);
    ask_ok(ann, "friend_add", "'player':'%s'", friend->id);
    cr_assert_gt(database_query(ROWS_HOLDING("Zebediah")), 0);

    const cJSON *held =
        http_expect(200, call(&nodes[1], "GET", NULL, NULL, "/v1/players/%s/export", ann->id));
    cr_expect_str_eq(text_at(held, "friends.0.other"), friend->id);
    http_expect(200, call(&nodes[1], "DELETE", NULL, NULL, "/v1/players/%s", ann->id));
    expect_goodbye(ann, "kicked");
    expect(friend, "friend_remove_recv");

    const cJSON *end = expect(bob, "battle_end_sync");
    cr_expect_str_eq(text_at(end, "outcome"), "victory");
    await_query(0, ROWS_HOLDING("Zebediah"));
    char *by_id = memory_format(ROWS_HOLDING("%s"), ann->id);
    await_query(0, by_id);
    free(by_id);

    size_t heard = bob->transcript.length;
    ask_ok(bob, "replay_get", "'battle':'%s'", text_at(end, "battle"));
    cr_expect_null(strstr(buffer_text(&bob->transcript) + heard, "\"Ann\""));
    cr_expect_null(strstr(buffer_text(&bob->transcript) + heard, ann->id));
    expect_sound_database();
}

static struct {
    storage *home;
    pthread_t thread;
} rival;

static void *delete_at_home(void *unused) {
    storage_batch *batch = storage_batch_new();
    storage_account_delete(batch, "zebedee", 1, NULL, (storage_callback){0});
    run_and_free(rival.home, batch);
    return unused;
}

// Keeps its batch from committing until the deletion has either committed or had to wait.
static const void *let_deletion_overtake(sql *db, const sql_value *arguments) {
    sql_query_integer(db, "SELECT 0", arguments); // Sends the writes that came before.
    pthread_create(&rival.thread, NULL, delete_at_home, NULL);
    await_query(1, "SELECT (NOT EXISTS (SELECT FROM players WHERE id = 'zebedee') OR "
                   "EXISTS (SELECT FROM pg_locks WHERE NOT granted))::INTEGER");
    return NULL;
}

static void create_account(storage *store, const char *id) {
    storage_batch *batch = storage_batch_new();
    storage_account account = {
        .id = id, .name = id, .folded_name = id, .portrait = "", .lineup = ""};
    storage_account_create(batch, &account, 1);
    run_and_free(store, batch);
}

static void expect_erased_despite(storage *store, storage_batch *batch, const char *what) {
    create_account(rival.home, "zebedee");
    sql_queue_change(batch, let_deletion_overtake, NULL, (storage_callback){0});
    run_and_free(store, batch);
    pthread_join(rival.thread, NULL);
    cr_assert_eq(database_query(ROWS_HOLDING("zebedee")), 0, "%s outlived them", what);
}

Test(accounts, what_another_node_stores_during_a_deletion_is_erased_too) {
    database_drop_schema();
    rival.home = open_node(LEASE_MS);
    storage *other = open_node(LEASE_MS);
    create_account(other, "ann");

    storage_batch *batch = storage_batch_new();
    storage_report_add(
        batch,
        &(storage_report){.id = "r", .reporter = "ann", .player = "zebedee", .reason = "Rude"});
    expect_erased_despite(other, batch, "a report");

    batch = storage_batch_new();
    storage_friend_add(batch, "ann", "zebedee", true, (storage_callback){0});
    expect_erased_despite(other, batch, "a friend's request");

    batch = storage_batch_new();
    storage_block_set(batch, "ann", "zebedee", true, (storage_callback){0});
    expect_erased_despite(other, batch, "a block");

    storage_close(other);
    storage_close(rival.home);
}

Test(accounts, pruning_spares_a_guest_who_is_online_on_another_node) {
    start_nodes(2, NULL);
    server_login(&nodes[0], "Online");
    drop(server_login(&nodes[0], "Unused"));
    await_query(1, "SELECT count(*) FROM residents");

    const cJSON *answer = http_expect(
        200, call(&nodes[1], "POST", NULL, "{'older_than_ms':0}", "/v1/accounts/prune"));
    cr_expect_eq(integer_at(answer, "pruned"), 1);
    cr_expect_eq(database_query("SELECT count(*) FROM players WHERE name = 'Online'"), 1);
    expect_sound_database();
}
