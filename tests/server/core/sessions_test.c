#include "server/core/sessions.h"
#include "server/players/players.h"
#include "tests/server/core/fixture.h"

TEST_SUITE(sessions);

static void expect_error(client *self, const char *code, const char *field) {
    const cJSON *error = expect(self, "error");
    cr_expect_str_eq(text_at(error, "code"), code);
    cr_expect_str_eq(json_string_or(error, "field", ""), field);
    cr_expect_gt(strlen(text_at(error, "message")), 10);
}

static void limit_requests_to(int64_t per_second) {
    game.settings.rate_limit = per_second;
    world_restart(&game);
}

Test(sessions, what_is_no_json_object_is_refused_and_the_connection_stays) {
    client *ann = login("Ann");
    const char *messages[] = {
        "{'type':",
        "[1]",
        "'ping'",
        "{'type':'ping','text':'\xff'}",
        "{'type':'ping','deep':[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]}",
    };
    for (size_t i = 0; i < COUNT_OF(messages); i++) {
        say(ann, "%s", messages[i]);
        expect_error(ann, "bad_json", "");
    }
    ask_ok(ann, "ping", "'deep':[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]");
}

Test(sessions, errors_name_the_field) {
    client *ann = login("Ann");
    say(ann, "{'type':'ping','id':1.5}");
    expect_error(ann, "bad_request", "id");
    say(ann, "{'type':'ping','id':null}");
    expect_error(ann, "bad_request", "id");
    say(ann, "{'id':3}");
    expect_error(ann, "bad_request", "type");
    say(ann, "{'type':'battle_start_send','stage':7}");
    expect_error(ann, "bad_request", "stage");
    say(ann, "{'type':'party_invite_send','player':'%s'}", ann->id);
    expect_error(ann, "bad_request", "player");

    const cJSON *error = ask_refused(ann, "unknown_type", "profile_gte", NULL);
    cr_expect_not_null(strstr(text_at(error, "message"), "profile_get"));
}

Test(sessions, checks_go_login_then_fields_then_role) {
    client *ann = world_connect(&game);
    ask_refused(ann, "not_logged_in", "party_kick", "'player':7");
    log_in_as_guest(ann, "Ann");
    ask_refused(ann, "bad_request", "party_kick", "'player':7");
    ask_refused(ann, "not_in_party", "party_kick", "'player':'nobody'");
    ask_refused(ann, "bad_request", "battle_action_send", "'battle':'b','prompt':1,'actions':[{}]");
    ask_refused(ann, "not_in_battle", "battle_action_send", "'battle':'b','prompt':1,'actions':{}");
}

Test(sessions, a_request_without_an_id_is_answered_only_if_it_fails) {
    client *ann = login("Ann");
    say(ann, "{'type':'profile_get'}");
    say(ann, "{'type':'party_leave'}");
    cr_expect_eq(count_unread(ann, NULL), 1);
    cr_expect_null(at(expect(ann, "error"), "id"));
}

Test(sessions, requests_right_behind_a_login_wait_for_it_in_order) {
    client *ann = login("Ann");
    drop(ann);

    client *again = world_connect(&game);
    say(again,
        "{'type':'login','id':1,'protocol':1,'token':'%s'}\n{'type':'battle_history','id':2}\n"
        "{'type':'profile_set','id':3,'name':'Anne'}\n{'type':'profile_get','id':4}",
        ann->token);
    for (int id = 1; id <= 3; id++) {
        cr_expect_eq(integer_at(expect(again, "ok"), "id"), id);
    }
    cr_expect_str_eq(text_at(expect(again, "ok"), "profile.name"), "Anne");
}

Test(sessions, only_pings_pass_a_stalled_commit) {
    client *ann = login("Ann");
    client *late = world_connect(&game);
    world_stall(&game, true);
    say(ann, "{'type':'profile_set','id':50,'name':'Anne'}");
    say(late, "{'type':'login','id':50,'protocol':1,'token':'%s'}", ann->token);

    ask_ok(ann, "ping", NULL);
    ask_ok(late, "ping", NULL);
    cr_expect_null(ann->unread->child);
    cr_expect_null(late->unread->child);

    world_stall(&game, false);
    cr_expect_eq(integer_at(expect(ann, "ok"), "id"), 50);
    cr_expect_str_eq(text_at(expect(late, "ok"), "player.name"), "Anne");
}

Test(sessions, a_clients_writes_wait_for_a_stalled_commit_and_make_no_backlog) {
    client *ann = login("Ann");
    world_stall(&game, true);
    for (int sent = 0; sent < 2000; sent++) {
        say(ann, "{'type':'profile_set','portrait':'%0256d'}", sent);
    }
    cr_expect_lt(outbox_backlog_bytes(game.core), 64 * 1024);

    world_stall(&game, false);
    cr_expect_str_eq(text_at(ask_ok(ann, "profile_get", NULL), "profile.portrait") + 252, "1999");
    expect_none(ann, "error");
}

Test(sessions, a_full_backlog_is_bounded_by_refusals) {
    client *ann = login("Ann");
    world_stall(&game, true);
    storage_batch_scratch(core_batch(game.core), 64 << 20);

    ask_refused(ann, "unavailable", "profile_set", "'name':'Anne'");
    ask_ok(ann, "ping", NULL);
}

Test(sessions, nothing_but_a_login_stops_the_login_deadline) {
    client *silent = world_connect(&game);
    client *chatty = world_connect(&game);
    world_advance(&game, 10 * SECOND - 1);
    ask_ok(chatty, "ping", NULL);
    cr_expect_not(silent->closed);

    world_advance(&game, 1);
    expect_goodbye(silent, "login_timeout");
    expect_goodbye(chatty, "login_timeout");
}

Test(sessions, silence_counts_as_a_drop) {
    client *ann = login("Ann");
    world_silence(ann);
    world_advance(&game, 44 * SECOND);
    ask_ok(ann, "ping", NULL);
    world_advance(&game, 45 * SECOND - 1);
    cr_expect_not(ann->closed);

    world_advance(&game, 1);
    expect_goodbye(ann, "idle");
    cr_expect_eq(sessions_count(game.core), 0);
    cr_expect_eq(players_count(game.core), 0);
}

Test(sessions, a_burst_past_the_rate_gets_errors_and_is_forgiven) {
    limit_requests_to(20);
    client *ann = world_connect(&game);
    for (int i = 0; i < 40; i++) {
        ask_ok(ann, "ping", NULL);
    }
    for (int i = 0; i < 300; i++) {
        ask_refused(ann, "rate_limited", "ping", NULL);
    }
    ask_ok(world_connect(&game), "ping", NULL);

    world_advance(&game, 50);
    ask_ok(ann, "ping", NULL);
}

Test(sessions, a_sustained_flood_is_cut) {
    limit_requests_to(20);
    client *ann = login("Ann");
    for (int i = 0; i < 1000 && !ann->closed; i++) {
        say(ann, "{'type':'ping'}");
        world_advance(&game, 10);
    }
    expect_goodbye(ann, "rate_limited");
}
