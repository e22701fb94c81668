// What the process does when it is stopped, crashes, or is denied disk or descriptors.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "battle/inspect.h"
#include "server/battles/host.h"
#include "server/shell/quarantine.h"
#include "tests/durability/fixture.h"
#include "tests/simulator/game.h"

enum {
    ENDING_BATTLES = 100,
    TURN_MS = 30000,
    DESCRIPTORS_MAX = 3,
};

static const char one_blow[] =
    "{\"game\":[{\"id\":\"game\",\"starter_units\":[\"hero\"]}],"
    "\"pipelines\":[{\"id\":\"blow\"}],"
    "\"skills\":[{\"id\":\"strike\",\"slot\":\"basic\","
    "\"effects\":[{\"kind\":\"hit\",\"pipeline\":\"blow\",\"amount\":\"10\"}]}],"
    "\"units\":[{\"id\":\"hero\",\"kind\":\"hero\",\"skills\":[\"strike\"]},"
    "{\"id\":\"rat\",\"stats\":{\"max_hp\":1},\"skills\":[\"strike\"]}],"
    "\"stages\":[{\"id\":\"cellar\",\"waves\":[{\"units\":[\"rat\"]}],\"rewards\":{\"gold\":7}}]}";

TEST_SUITE(process);

static rlim_t limit_server(int resource, rlim_t value) {
    struct rlimit earlier;
    cr_assert_eq(prlimit(real.pid, resource, NULL, &earlier), 0);
    cr_assert_eq(prlimit(real.pid, resource, &(struct rlimit){value, earlier.rlim_max}, NULL), 0);
    return earlier.rlim_cur;
}

Test(process, sigterm_while_a_hundred_battles_end_stores_them_all) {
    serve_tables(one_blow);
    client *players[ENDING_BATTLES];
    for (size_t i = 0; i < ENDING_BATTLES; i++) {
        players[i] = server_login(&real, "Player");
        say(players[i], "{'type':'battle_start_send','stage':'cellar'}");
    }

    const cJSON *prompts[ENDING_BATTLES];
    for (size_t i = 0; i < ENDING_BATTLES; i++) {
        prompts[i] = expect(players[i], "battle_prompt");
    }
    for (size_t i = 0; i < ENDING_BATTLES; i++) {
        answer(players[i], prompts[i]);
    }
    cr_assert_eq(server_stop(&real, SIGTERM), 0);

    for (size_t i = 0; i < ENDING_BATTLES; i++) {
        cr_expect_str_eq(text_at(expect(players[i], "battle_end_sync"), "outcome"), "victory");
        expect_goodbye(players[i], "shutdown");
    }
    cr_expect_eq(on_database("SELECT count(*) FROM results"), ENDING_BATTLES);
    cr_expect_eq(on_database("SELECT count(*) FROM balances WHERE amount = 7"), ENDING_BATTLES);
}

// Ann strikes the last blow, Bob flees, and Cy's time runs out, each as a letter of `order` says.
// The commits from the `lost`th event on never happen.
static void race_to_the_end(world *game, const char *order, int lost) {
    client *party[] = {world_login(game, "Ann"), world_login(game, "Bob"), world_login(game, "Cy")};
    recruit(party[0], party[1]);
    recruit(party[0], party[2]);
    const char *battle_id = start_battle(party[0], "cellar");
    const cJSON *prompt = expect(party[0], "battle_prompt");
    for (size_t i = 0; i < COUNT_OF(party); i++) {
        // This counts as taking part, so that each is owed the reward.
        ask_ok(party[i], "battle_auto", "'on':true");
        ask_ok(party[i], "battle_auto", "'on':false");
    }
    world_advance(game, TURN_MS - 1);

    for (int i = 0; order[i] != '\0'; i++) {
        world_stall(game, i >= lost);
        if (order[i] == 'A') {
            answer(party[0], prompt);
        } else if (order[i] == 'B') {
            say(party[1], "{'type':'battle_leave'}");
        } else {
            world_advance(game, 1);
        }
    }
    world_crash(game);
    world_advance(game, 10 * game->settings.reconnect_window_ms);

    cr_expect_eq(world_query(game, "SELECT count(*) FROM results WHERE battle = ?1", battle_id), 1);
    for (size_t i = 0; i < COUNT_OF(party); i++) {
        client *again = world_return(game, party[i]);
        const cJSON *end = expect(again, "battle_end_sync");
        bool fled =
            i == 1 && strchr(order, 'B') < strchr(order, 'C') && strchr(order, 'B') - order < lost;
        cr_expect_str_eq(text_at(end, "outcome"), fled ? "fled" : "victory", "%s %d", order, lost);
        cr_expect_eq(integer_at(ask_ok(again, "profile_get", NULL), "profile.gold"), fled ? 0 : 7);
        cr_expect_eq(world_query(game, "SELECT count(*) FROM ledger WHERE player = ?1", again->id),
                     fled ? 0 : 1);
    }
}

Test(process, a_blow_a_flight_and_a_timeout_pay_once_in_any_order_and_across_any_crash) {
    world game = {.folder = real.data, .tables = one_blow};
    world_start(&game);
    const char *const orders[] = {"ABC", "ACB", "BAC", "BCA", "CAB", "CBA"};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        for (int lost = 0; lost <= 3; lost++) {
            race_to_the_end(&game, orders[i], lost);
        }
    }
    world_end(&game);
    run_expecting(0, ARGUMENTS("doctor", "--data", real.data));
}

Test(process, a_commit_that_fails_is_told_to_nobody) {
    serve_tables(one_blow);
    client *ann = server_login(&real, "Ann");
    start_battle(ann, "cellar");
    const cJSON *prompt = expect(ann, "battle_prompt");
    size_t heard = ann->transcript.length;

    // The log is shorter than this, and the WAL is longer.
    limit_server(RLIMIT_FSIZE, 8192);
    answer(ann, prompt);
    cr_expect_eq(server_stop(&real, 0), 1);
    while (ann->wait(ann)) {
    }
    cr_expect_eq(ann->transcript.length, heard);
    server_await_log(&real, "a commit failed");

    serve_tables(one_blow);
    client *again = server_return(&real, ann);
    cr_expect_eq(integer_at(expect(again, "battle_start_sync"), "step"), 0);
    fight(&again, 1);
    cr_expect_eq(integer_at(ask_ok(again, "profile_get", NULL), "profile.gold"), 7);
}

Test(process, without_descriptors_battles_go_on_and_newcomers_get_in_later) {
    serve_game(0);
    client *ann = server_login(&real, "Ann");
    rlim_t usual = limit_server(RLIMIT_NOFILE, DESCRIPTORS_MAX);
    client *bob = server_connect(&real);
    server_await_log(&real, "cannot accept on");
    play(ann, "glade");

    limit_server(RLIMIT_NOFILE, usual);
    play(log_in_as_guest(bob, "Bob"), "glade");
}

static void die(void *user, const battle_note *note) {
    (void)user;
    (void)note;
    abort();
}

static int64_t die_of_the_clock(void *context) {
    (void)context;
    abort();
}

// In a child, which dies as a bug would make it: inside the rules, or else while settling the end.
static void crash_inside_battle(world *game, client *player, bool in_rules) {
    const cJSON *prompt = expect(player, "battle_prompt");
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        (void)signal(SIGABRT, SIG_DFL);
        quarantine_watch(real.data, game->core);
        battle_use_tracer(battles_state(game->core)->work, in_rules ? die : NULL, NULL);
        game->core->platform.unix_ms = die_of_the_clock;
        answer(player, prompt);
        _exit(0);
    }

    int status = 0;
    cr_assert_eq(waitpid(child, &status, 0), child);
    cr_assert(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
}

Test(process, the_battle_that_killed_it_is_quarantined_and_the_others_go_on) {
    world game = {0};
    begin_world(&game);
    client *players[] = {world_login(&game, "Ann"), world_login(&game, "Bob")};
    start_battle(players[0], "glade");
    start_battle(players[1], "glade");
    crash_inside_battle(&game, players[0], true);
    client earlier[] = {*players[0], *players[1]};
    world_end(&game);

    serve_game(0);
    client *ann = server_return(&real, &earlier[0]);
    cr_expect_str_eq(text_at(expect(ann, "battle_end_sync"), "outcome"), "aborted");
    cr_expect_eq(integer_at(ask_ok(ann, "profile_get", NULL), "profile.gold"), GAME_STARTER_GOLD);
    cr_expect(
        boolean_at(expect(server_return(&real, &earlier[1]), "battle_start_sync"), "resumed"));
    expect_text(run_expecting(0, ARGUMENTS("replay", "list", "--data", real.data, "--faulted")),
                "quarantined");
    cr_expect_neq(access(path_in_folder("data/quarantine"), F_OK), 0);
}

Test(process, so_is_a_battle_that_killed_it_after_the_rules_had_run) {
    world game = {.folder = real.data, .tables = one_blow};
    world_start(&game);
    client *ann = world_login(&game, "Ann");
    const char *battle_id = start_battle(ann, "cellar");
    crash_inside_battle(&game, ann, false);
    expect_text(read_whole_file(path_in_folder("data/quarantine")).data, battle_id);
    world_end(&game);
}
