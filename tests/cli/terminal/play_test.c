#include <criterion/criterion.h>
#include <signal.h>
#include <stdlib.h>

#include "tests/cli/terminal/proxy.h"
#include "tests/cli/terminal/screen.h"

static server host;
static program_result played;

static void start(void) {
    server_start(&host, NULL);
    setenv("XDG_STATE_HOME", host.folder, 1);
}

static void finish(void) {
    program_result_free(&played);
    server_end(&host);
}

TestSuite(play, .init = start, .fini = finish, .timeout = 180);

static void play(const char *address, const char *script) {
    program_result_free(&played);
    played = program_run(ARGUMENTS("play", "--connect", address, "--name", "Ann"), script);
    cr_assert_eq(played.status, 0, "%s%s", played.output.data, played.errors.data);
}

static void expect_shown(const char *text) {
    cr_expect(strstr(played.output.data, text), "no \"%s\" in:\n%s", text, played.output.data);
}

static screen sit_down(const char *name) {
    screen seat = screen_open(ARGUMENTS("play", "--connect", host.address, "--name", name));
    screen_await(&seat, "Tab completes");
    return seat;
}

static void get_up(screen *seat) {
    screen_type(seat, "quit\n");
    cr_expect_eq(screen_close(seat), 0);
}

// More than any battle in the forest needs. The rest are refused harmlessly.
#define ATTACKS                                                                                    \
    "attack\nattack\nattack\nattack\nattack\nattack\nattack\nattack\nattack\nattack\nattack\n"     \
    "attack\n"

Test(play, shows_a_ladder_and_refuses_a_queue_that_has_none) {
    client *pair[] = {server_login(&host, "Bob"), server_login(&host, "Cat")};
    ask_ok(pair[0], "match_join", "'queue':'duel'");
    ask_ok(pair[1], "match_join", "'queue':'duel'");
    answer(pair[0], expect(pair[0], "battle_prompt"));
    ask_ok(pair[1], "battle_surrender", NULL);

    play(host.address, "ladder\nrank duel\nrivals arena\n");
    expect_shown("Bob");
    expect_shown("1016");
    expect_shown("to get on the ladder");
    expect_shown("no such ranked queue");
}

Test(play, wins_the_forest_and_has_the_reward_after_a_crash) {
    play(host.address, "fight forest\n" ATTACKS);
    expect_shown("Victory! 30 exp, 40 gold");

    server_stop(&host, SIGKILL);
    server_start(&host, NULL);
    play(host.address, "profile\nhistory\n");
    expect_shown("Welcome back, Ann");
    expect_shown("40 gold");
    expect_shown("Whispering Forest");
}

Test(play, shows_the_names_of_the_language_that_it_is_given) {
    played = program_run(
        ARGUMENTS("play", "--connect", host.address, "--name", "Ann", "--language", "zh-CN"),
        "stages\nfight forest\n" ATTACKS);
    expect_shown("巨魔桥");
    expect_shown("史莱姆");
    expect_shown("寒霜突刺");
    cr_expect_null(strstr(played.output.data, "Slime"), "%s", played.output.data);
}

Test(play, asks_a_newcomer_for_a_name_and_remembers_it) {
    screen seat = screen_open(ARGUMENTS("play", "--connect", host.address));
    screen_await(&seat, "Your name");
    screen_type(&seat, "Zoë\n");
    screen_await(&seat, "Tab completes");
    screen_type(&seat, "sta\t\n");
    screen_await(&seat, "Troll Bridge");
    get_up(&seat);

    seat = screen_open(ARGUMENTS("play", "--connect", host.address));
    screen_await(&seat, "Welcome back, Zoë");
    get_up(&seat);
}

Test(play, two_people_form_a_party_talk_and_fight) {
    screen ann = sit_down("Ann");
    screen bob = sit_down("Bob");

    screen_type(&ann, "invite bo\n");
    screen_await(&bob, "Ann invites you");
    screen_type(&bob, "accept\nsay hello there\n");
    screen_await(&ann, "hello there");

    screen_type(&ann, "fight\n");
    screen_await(&ann, "Orders for");
    screen_await(&bob, "Orders for");
    screen_type(&ann, "\n\n");
    screen_type(&bob, "attack\n");
    screen_await(&bob, "Round 1");
    get_up(&ann);
    get_up(&bob);
}

Test(play, shows_who_is_idle_or_offline) {
    server_stop(&host, SIGTERM);
    server_start(&host, ARGUMENTS("--turn-timeout", "200ms"));
    screen ann = sit_down("Ann");
    screen bob = sit_down("Bob");
    screen_type(&ann, "invite bo\n");
    screen_await(&bob, "Ann invites you");
    screen_type(&bob, "accept\nsay here\n");
    screen_await(&ann, "here");

    screen_type(&ann, "fight training\nauto on\n");
    screen_await(&bob, "Ann has handed over to the AI.");
    screen_await(&bob, "the AI plays your units");
    screen_await(&ann, "Bob is idle");
    screen_await(&ann, "Bob: idle");
    get_up(&bob);
    screen_await(&ann, "Bob is offline.");
    get_up(&ann);
}

Test(play, is_back_in_its_battle_after_the_server_restarts) {
    screen ann = sit_down("Ann");
    screen_type(&ann, "fight training\n");
    screen_await(&ann, "Orders for");

    server_stop(&host, SIGKILL);
    screen_await(&ann, "Reconnecting");
    server_start(&host, NULL);
    screen_await(&ann, "Back in Training Yard");
    screen_await(&ann, "Orders for");
    screen_type(&ann, "attack\n");
    screen_await(&ann, "Round 1");
    get_up(&ann);
}

Test(play, finds_company_among_the_bots) {
    screen bots = screen_open(
        ARGUMENTS("bots", "--connect", host.address, "--script", "company", "--think", "0s"));
    screen_await(&bots, "4/4 online");
    play(host.address, "recruit\nwait (5 of 5)\nfight forest\n" ATTACKS);
    expect_shown("Victory!");

    screen_type(&bots, "\003");
    cr_expect_eq(screen_close(&bots), 0);
}

Test(play, follows_a_move_in_the_middle_of_a_battle) {
    char *goodbye = proxy_move_to(host.address);
    proxy node = {"battle_prompt", NULL, goodbye, .times = 0};
    proxy_start(&node, &host);
    play(node.address, "fight forest\n" ATTACKS);
    proxy_stop(&node);
    free(goodbye);

    expect_shown("Victory!");
    cr_expect_eq(node.connections, 1);
    cr_expect_null(strstr(played.output.data, "Reconnecting"));
}

Test(play, sends_again_what_a_move_left_unanswered) {
    char *goodbye = proxy_move_to(host.address);
    proxy node = {"\"profile\"", NULL, goodbye, .times = 1};
    proxy_start(&node, &host);
    play(node.address, "profile\n");
    proxy_stop(&node);
    free(goodbye);

    cr_expect_eq(node.changes, 1);
    expect_shown("Gold: 0");
}

Test(play, tells_of_a_grant_and_of_the_level_that_it_brings) {
    proxy backend = {"battle_prompt", NULL,
                     "{\"type\":\"profile_sync\",\"reason\":\"grant\","
                     "\"profile\":{\"name\":\"Ann\",\"level\":3,\"gold\":75}}",
                     .times = 1};
    proxy_start(&backend, &host);
    screen ann = screen_open(ARGUMENTS("play", "--connect", backend.address, "--name", "Ann"));
    screen_await(&ann, "Tab completes");
    screen_type(&ann, "fight forest\n");
    screen_await(&ann, "75 gold");
    screen_await(&ann, "You reached level 3!");
    get_up(&ann);
    proxy_stop(&backend);
}

// The server refuses such names and chat, but a client must not depend on that.
Test(play, puts_no_control_character_of_the_wire_on_the_terminal) {
    proxy liar = {"Ann", "Ann", "Ann\\u001b]0;x\\u0007\\u009b2J\\r\\u202e", .times = 0};
    proxy_start(&liar, &host);
    play(liar.address, "who\naddbot\nsay hi\nshout hi\nrecruit\nprofile\nfight\nattack\nretreat\n"
                       "party\nhistory\nkick nobody\n");
    proxy_stop(&liar);

    cr_expect_gt(liar.changes, 5);
    cr_expect_null(strpbrk(played.output.data, "\033\007\r"), "%s", played.output.data);
    cr_expect_null(strstr(played.output.data, "\xc2\x9b"));
    cr_expect_null(memmem(played.output.data, played.output.length, (char[]){-30, -128, -82}, 3));
}

Test(play, answers_mistakes_with_what_to_type) {
    play(host.address, "figth\nfight moon\ninvite\nattack\nfight\n99\n1 99\n\xff\n");

    expect_shown("Did you mean `fight`?");
    expect_shown("There is no stage called \"moon\"");
    expect_shown("invite PLAYER");
    expect_shown("You are not in a battle");
    expect_shown("Choose from 1 to");
    expect_shown("not UTF-8");
}

Test(play, says_how_to_start_a_server_when_there_is_none) {
    cr_assert_eq(server_stop(&host, SIGTERM), 0);
    played = program_run(ARGUMENTS("play", "--connect", host.address), "");

    cr_expect_eq(played.status, 1);
    cr_expect(strstr(played.errors.data, "`turnstone serve`"), "%s", played.errors.data);
}

Test(play, searches_the_zone_leaves_the_world_and_forgets_a_dead_invitation) {
    screen ann = sit_down("Ann");
    screen bob = sit_down("Bob");
    screen_type(&bob, "who x\nworld off\n");
    screen_await(&bob, "has such a name");
    screen_await(&bob, "no longer hear");

    screen_type(&ann, "invite Bob\n");
    screen_await(&bob, "invites you");
    screen_type(&ann, "block Bob\n");
    screen_await(&ann, "is blocked");
    screen_type(&bob, "who A\naccept\n");
    screen_await(&bob, "There is no invitation");
    get_up(&ann);
    get_up(&bob);
}

static void play_as(const char *name, const char *code, const char *script, int status) {
    program_result_free(&played);
    played = program_run(ARGUMENTS("play", "--connect", host.address, "--name", name,
                                   code != NULL ? "--transfer-code" : NULL, code),
                         script);
    cr_assert_eq(played.status, status, "%s%s", played.output.data, played.errors.data);
}

Test(play, a_player_moves_by_a_code_and_is_deleted) {
    play(host.address, "transfer\n");
    const char *shown = strstr(played.output.data, "code is ");
    cr_assert_not_null(shown);
    const char *code = arena_copy(&host.pool, shown + strlen("code is "), 19);

    play_as("Ann", code, "", 1);
    play_as("Laptop", "wrong", "", 1);
    play_as("Laptop", code, "delete\n", 0);
    expect_shown("Ann!");
    play_as("Ann", NULL, "", 1);
    cr_expect_not_null(strstr(played.errors.data, "has been transferred"));
    play_as("Laptop", NULL, "delete forever\n", 0);
    expect_shown("Welcome back, Ann!");
    expect_shown("has been deleted");
}
