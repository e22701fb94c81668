// Reloads, on the real program.
#include <signal.h>
#include <stdio.h>

#include "base/text.h"
#include "tests/cli/tools/fixture.h"
#include "tests/support/http.h"

TEST_SUITE(reload);

static client *start_with_ann(void) {
    server_start(&game, ARGUMENTS("--content", tables));
    return server_login(&game, "Ann");
}

static void reload(const char *logged) {
    cr_assert_eq(kill(game.pid, SIGHUP), 0);
    server_await_log(&game, logged);
}

static const char *content_of(client *self) {
    return text_at(ask_ok(self, "catalog_get", "'limit':1"), "content");
}

// Plays a round, and returns what the knight's jab did.
static int64_t jab(client *self) {
    const cJSON *prompt = expect_last(self, "battle_prompt");
    skip_unread(self);
    answer(self, prompt);
    const cJSON *event = at(expect(self, "battle_turn_result"), "events")->child;
    while (!text_equal(text_at(event, "kind"), "damage")) {
        event = event->next;
    }
    return integer_at(event, "amount");
}

static int64_t first_jab(client *self) {
    ask_ok(self, "battle_start_send", "'stage':'cave'");
    return jab(self);
}

Test(reload, new_battles_get_the_new_tables_and_running_ones_keep_theirs_through_a_crash) {
    client *ann = start_with_ann();
    cr_expect_eq(first_jab(ann), 30);

    write_game("tables", "50%");
    reload("reloaded the tables");
    cr_expect_eq(first_jab(server_login(&game, "Bob")), 15);
    cr_expect_eq(jab(ann), 30);

    server_stop(&game, SIGKILL);
    write_game("tables", "20%");
    server_start(&game, ARGUMENTS("--content", tables));
    cr_expect_eq(jab(server_return(&game, ann)), 30);
    cr_expect_eq(first_jab(server_login(&game, "Cy")), 6);
}

// The folder is still as it was refused.
static void expect_a_restart_to_serve(const client *earlier, const char *content) {
    server_stop(&game, SIGKILL);
    server_start(&game, ARGUMENTS("--content", tables));
    server_await_log(&game, "error the tables are refused");
    cr_expect_str_eq(content_of(server_return(&game, earlier)), content);
    cr_expect_eq(http_metric(&game, "turnstone_last_reload_successful"), 0);
}

Test(reload, one_mistake_keeps_out_every_change) {
    client *ann = start_with_ann();
    const char *before = content_of(ann);
    write_game("tables", "50%");
    write_table("waves.csv", "id,units\nslimes,slim\n");

    reload("reload refused");
    server_await_log(&game, "waves.csv:2");
    cr_expect_str_eq(content_of(ann), before);
    cr_expect_eq(first_jab(ann), 30);

    expect_a_restart_to_serve(ann, before);
    write_table("waves.csv", "id,units\nslimes,slime\n");
    reload("reloaded the tables");
    cr_expect_eq(first_jab(server_login(&game, "Bob")), 15);
    cr_expect_eq(http_metric(&game, "turnstone_last_reload_successful"), 1);
}

Test(reload, warnings_are_logged_at_the_start_and_at_each_reload_and_the_api_returns_them) {
    static const char token[] = "the-token-of-an-operator-0123456789";
    write_table("statuses.csv", "id\nfirst\n");
    server_start(&game, ARGUMENTS("--content", tables, "--admin-token-file",
                                  server_write(&game, "token", token)));
    server_await_log(&game, "statuses.csv:2: warning: nothing uses the status \"first\"");

    write_table("statuses.csv", "id\nsecond\n");
    reload("nothing uses the status \"second\"");

    write_table("statuses.csv", "id\nthird\nfourth\n");
    http_request post = {.method = "POST", .token = token};
    const cJSON *answer = http_expect(200, http_ask(&game, post, "/v1/reload"));
    expect_text(text_at(answer, "warnings.0"), "statuses.csv:2: warning: nothing uses");
    expect_text(text_at(answer, "warnings.1"), "the status \"fourth\"");
    server_await_log(&game, "nothing uses the status \"third\"");
}

static void reload_and_wait(int status) {
    char pid[16];
    (void)snprintf(pid, sizeof pid, "%d", game.pid);
    RUN(status, "reload", pid);
}

Test(reload, the_command_waits_for_the_outcome_and_tells_it) {
    client *ann = start_with_ann();
    write_game("tables", "50%");
    write_table("statuses.csv", "id\nunused\n");
    reload_and_wait(0);
    expect_text(ran.errors.data, "nothing uses the status");
    cr_expect_eq(first_jab(ann), 15);

    write_table("waves.csv", "id,units\nslimes,slim\n");
    reload_and_wait(1);
    expect_text(ran.errors.data, "waves.csv:2");
    cr_expect_null(strstr(ran.errors.data, "\\u000a"), "%s", ran.errors.data);

    RUN(1, "reload", "1");
    expect_text(ran.errors.data, "is not a server");
    RUN(2, "reload", "turnstone");
}

Test(reload, a_refusal_tells_every_problem_and_first_the_file_that_could_not_be_read) {
    static const char token[] = "the-token-of-an-operator-0123456789";
    server_start(&game, ARGUMENTS("--content", tables, "--admin-token-file",
                                  server_write(&game, "token", token)));
    buffer drops = {0};
    buffer_append_text(&drops, "id,asset\n");
    for (int i = 1; i <= 30; i++) {
        buffer_format(&drops, "drop_%d,gem_%d\n", i, i);
    }
    write_table("drops.csv", buffer_text(&drops));
    buffer_free(&drops);
    write_table("items.json", "[{");

    reload_and_wait(1);
    http_request post = {.method = "POST", .token = token};
    const cJSON *answer = http_expect(422, http_ask(&game, post, "/v1/reload"));
    expect_text(text_at(answer, "code"), "reload_failed");
    const char *reports[] = {ran.errors.data, text_at(answer, "message")};
    for (size_t i = 0; i < COUNT_OF(reports); i++) {
        expect_text(reports[i], "The tables stay as they were: items.json:1: not valid JSON");
        expect_text(reports[i], "unknown asset \"gem_30\"");
    }
}

Test(reload, what_a_live_battle_may_pay_cannot_be_removed) {
    write_table("items.csv", "id\ncharm\ngem\n");
    write_table("stages.csv", "id,waves,rewards\ncave,slimes,gem: 1\n");
    client *ann = start_with_ann();
    first_jab(ann);

    write_table("stages.csv", "id,waves\ncave,slimes\n");
    reload_and_wait(0);
    write_table("items.csv", "id\ncharm\n");
    reload_and_wait(1);
    expect_text(ran.errors.data, "a live battle may still pay the item \"gem\"");

    ask_ok(ann, "battle_leave", NULL);
    reload_and_wait(0);
}

static void remove_knight_and_charm(void) {
    write_table("units.csv", "id,kind,skills\ngambler,hero,gamble\nslime,,jab\n");
    write_table("items.csv", "id\n");
    write_table("game.csv", "id,starter_units\ngame,gambler\n");
}

Test(reload, what_players_own_cannot_be_removed) {
    client *ann = start_with_ann();
    const char *before = content_of(ann);
    remove_knight_and_charm();

    reload("reload refused");
    server_await_log(&game, "players own the unit \"knight\"");
    server_await_log(&game, "players own the item \"charm\"");
    cr_expect_str_eq(content_of(ann), before);

    expect_a_restart_to_serve(ann, before);
}

Test(reload, a_skill_that_players_have_raised_cannot_be_removed) {
    write_table("skills.csv", "id,slot,max_level,effects\njab,basic,3,jab\ngamble,basic,,gamble\n");
    client *ann = start_with_ann();
    ask_ok(ann, "skill_upgrade", "'unit':'knight','skill':'jab'");
    const char *before = content_of(ann);
    write_table("skills.csv", "id,slot,effects\npoke,basic,jab\ngamble,basic,gamble\n");
    write_table("units.csv", "id,kind,skills\nknight,hero,poke\nslime,,poke\n");

    reload("reload refused");
    server_await_log(&game, "\"jab\"");
    cr_expect_str_eq(content_of(ann), before);
}

Test(reload, removals_can_be_allowed_and_the_owner_plays_on) {
    server_start(&game, ARGUMENTS("--content", tables, "--allow-removals"));
    client *ann = server_login(&game, "Ann");
    remove_knight_and_charm();

    reload("reloaded the tables");
    ask_ok(ann, "battle_start_send", "'stage':'cave'");
    cr_expect_str_eq(text_at(expect(ann, "battle_start_sync"), "units.0.unit"), "gambler");
    cr_expect_str_eq(text_at(ask_ok(ann, "profile_get", NULL), "profile.units.0.unit"), "knight");

    // What is gone already holds up no later change.
    server_stop(&game, SIGTERM);
    server_start(&game, ARGUMENTS("--content", tables));
    write_table("statuses.csv", "id\nnew\n");
    reload_and_wait(0);
}

Test(reload, a_unit_fights_on_without_its_removed_skill_levels_and_gear) {
    write_table("skills.csv", "id,slot,max_level,power,effects\njab,basic,3,skill.level,jab\n"
                              "gamble,basic,2,,gamble\n");
    write_table("units.csv", "id,kind,atk,speed,skills\nknight,hero,10,110,\"jab, gamble\"\n"
                             "slime,,5,,jab\n");
    write_table("items.csv", "id,gear_slot\ncharm,neck\n");
    write_table("gear_slots.csv", "id\nneck\n");
    server_start(&game, ARGUMENTS("--content", tables, "--allow-removals"));
    client *ann = server_login(&game, "Ann");
    ask_ok(ann, "gear_equip", "'unit':'knight','item':'charm'");
    ask_ok(ann, "skill_upgrade", "'unit':'knight','skill':'gamble'");
    ask_ok(ann, "skill_upgrade", "'unit':'knight','skill':'jab'");
    ask_ok(ann, "skill_upgrade", "'unit':'knight','skill':'jab'");

    write_table("skills.csv", "id,slot,max_level,power,effects\njab,basic,2,skill.level,jab\n");
    write_table("units.csv", "id,kind,atk,speed,skills\nknight,hero,10,110,jab\nslime,,5,,jab\n");
    write_table("items.csv", "id\n");
    write_table("game.csv", "id,starter_units\ngame,knight\n");
    reload("reloaded the tables");
    cr_expect_eq(first_jab(ann), 20);
}

Test(reload, what_nobody_owns_can_be_removed) {
    server_start(&game, ARGUMENTS("--content", tables));
    remove_knight_and_charm();
    reload("reloaded the tables");
    cr_expect_str_eq(
        text_at(ask_ok(server_login(&game, "Ann"), "profile_get", NULL), "profile.units.0.unit"),
        "gambler");
}

Test(reload, test_rows_are_served_only_when_asked) {
    write_table("stages.test.csv", "id,waves,test_only\nlab,slimes,yes\n");
    client *ann = start_with_ann();
    cr_expect_eq(size_at(ask_ok(ann, "stage_list", NULL), "stages"), 2);
    write_game("tables", "50%");
    reload("reloaded the tables");
    cr_expect_eq(size_at(ask_ok(ann, "stage_list", NULL), "stages"), 2);

    server_stop(&game, SIGTERM);
    server_start(&game, ARGUMENTS("--content", tables, "--test-rows"));
    ask_ok(server_return(&game, ann), "battle_start_send", "'stage':'lab'");
}
