// Pauses, searches and chat settings hold across nodes.
#include "tests/cluster/nodes.h"

static client *ann;
static client *bob;

static void start(void) {
    prepare_cluster();
    start_nodes(2, ARGUMENTS("--rate-limit", "1000"));
    ann = server_login(&nodes[0], "Ann");
    bob = server_login(&nodes[1], "Bob");
}

TestSuite(social, .init = start, .fini = end_cluster, .timeout = 280);

// Letters from one node arrive in order, so all that it sent before has arrived after this.
static void await_letters(client *sender, client *receiver) {
    ask_ok(sender, "chat_send", "'channel':'private','text':'.','player':'%s'", receiver->id);
    cr_assert_str_eq(text_at(expect(receiver, "chat_recv"), "recipient.id"), receiver->id);
    expect(sender, "chat_recv");
}

Test(social, a_renewal_is_silent_and_a_no_is_a_pause) {
    ask_ok(ann, "party_invite_send", "'player':'%s'", bob->id);
    ask_ok(ann, "party_invite_send", "'player':'%s'", bob->id);
    ask_ok(ann, "friend_add", "'player':'%s'", bob->id);
    expect(bob, "friend_add_recv");
    cr_expect_eq(count_unread(bob, "party_invite_recv"), 1);

    ask_ok(bob, "party_decline_send", "'player':'%s'", ann->id);
    cr_expect_str_eq(text_at(expect(bob, "approach_end"), "kind"), "invite");
    ask_ok(bob, "friend_remove", "'player':'%s'", ann->id);
    await_letters(bob, ann);

    ask_refused(ann, "rate_limited", "party_invite_send", "'player':'%s'", bob->id);
    ask_refused(ann, "rate_limited", "friend_add", "'player':'%s'", bob->id);
}

Test(social, a_notice_ends_on_every_node) {
    ask_ok(ann, "chat_send", "'channel':'recruit','text':'Join us'");
    expect(bob, "chat_recv");
    drop(ann);
    cr_expect_str_eq(text_at(expect(bob, "approach_end"), "kind"), "recruit");
}

Test(social, a_party_of_one_moves_and_stays_out_of_world_chat) {
    client *cat = server_login(&nodes[1], "Cat");
    recruit(bob, cat);
    ask_ok(cat, "party_leave", NULL);
    ask_ok(bob, "chat_listen", "'channel':'world','on':false");

    bob = recruit_from_afar(ann, bob);
    cr_expect_str_eq(text_at(expect_last(bob, "party_sync"), "party.leader"), ann->id);
    await_query(1, "SELECT count(*) FROM parties");

    ask_ok(ann, "chat_send", "'channel':'world','text':'Hello'");
    expect(ann, "chat_recv");
    expect_none(bob, "chat_recv");
    expect_sound_database();
}

Test(social, names_are_found_on_every_node) {
    ask_ok(ann, "zone_enter", "'zone':'town'");
    ask_ok(bob, "zone_enter", "'zone':'town'");

    const cJSON *page = ask_ok(ann, "player_list", "'scope':'zone','search':'OB'");
    cr_expect_eq(size_at(page, "players"), 1);
    cr_expect_str_eq(text_at(page, "players.0.id"), bob->id);

    page = http_expect(200, call(&nodes[0], "GET", NULL, NULL, "/v1/accounts?name=bO"));
    cr_expect_eq(size_at(page, "players"), 1);
    cr_expect(boolean_at(page, "players.0.online"));
}

Test(social, a_report_has_the_lines_that_every_node_sent) {
    ask_ok(ann, "chat_send", "'channel':'world','text':'shouted'");
    expect(bob, "chat_recv");
    ask_ok(ann, "chat_send", "'channel':'private','text':'whispered','player':'%s'", bob->id);
    expect(bob, "chat_recv");

    ask_ok(bob, "player_report", "'player':'%s','reason':'Rude'", ann->id);
    await_query(1, "SELECT count(*) FROM reports WHERE lines LIKE '%whispered%'");

    const cJSON *report = at(call(&nodes[0], "GET", NULL, NULL, "/v1/reports").json, "reports.0");
    cr_expect_eq(size_at(report, "lines"), 2);
    cr_expect_str_eq(text_at(report, "lines.0.text"), "shouted");
    http_expect(200,
                call(&nodes[1], "POST", NULL, NULL, "/v1/reports/%s/close", text_at(report, "id")));
    const cJSON *closed =
        call(&nodes[1], "GET", NULL, NULL, "/v1/reports?status=closed&player=%s", ann->id).json;
    cr_expect_eq(size_at(closed, "reports"), 1);
}

Test(social, a_reader_waits_for_a_result_from_another_node) {
    int waiting =
        http_begin(&nodes[0], (http_request){.token = TOKEN}, "/v1/results?wait_ms=60000");
    ask_ok(bob, "battle_start_send", "'stage':'forest'");
    ask_ok(bob, "battle_leave", NULL);

    cr_expect_str_eq(text_at(http_finish(&nodes[0], waiting).json, "results.0.outcome"), "fled");
}
