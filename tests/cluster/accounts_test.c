// Moving and deleting an account through a node that is not its home.
#include <stdlib.h>

#include "base/text.h"
#include "tests/cluster/nodes.h"

// The rows of any table that hold a text. Steps are compressed, and are checked through a replay.
#define ROWS_HOLDING(text)                                                                         \
    "SELECT count(*) FROM pg_tables WHERE schemaname = current_schema() AND query_to_xml("         \
    "'SELECT r::TEXT FROM ' || tablename || ' r', false, false, '')::TEXT ~ '" text "'"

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
