#include "tests/server/admin/fixture.h"

SUITE(drain);

Test(drain, refuses_new_battles_and_exits_after_the_last) {
    start_game(NULL);
    client *ann = server_login(&game, "Ann");
    start_battle(ann, "forest");

    cr_expect_str_eq(text_at(http_expect(202, AS_ADMIN("POST", NULL, "/v1/drain")), "state"),
                     "draining");
    cr_expect_eq(get("/readyz").status, 503);
    cr_expect_eq(get("/healthz").status, 200);
    client *bob = server_login(&game, "Bob");
    ask_refused(bob, "unavailable", "battle_start_send", "'stage':'forest'");

    fight(&ann, 1);
    cr_expect_str_eq(text_at(expect(ann, "battle_end_sync"), "outcome"), "victory");
    expect_goodbye(ann, "shutdown");
    expect_goodbye(bob, "shutdown");
    drop(ann);
    drop(bob);
    cr_expect_eq(server_stop(&game, 0), 0);
}

Test(drain, can_be_called_off) {
    start_game(NULL);
    start_battle(server_login(&game, "Ann"), "forest");
    kill(game.pid, SIGUSR1);
    server_await_log(&game, "draining");
    cr_expect_str_eq(get("/readyz").text, "draining\n");

    ADMIN_OK("DELETE", "/v1/drain");
    cr_expect_eq(get("/readyz").status, 200);
    start_battle(server_login(&game, "Bob"), "forest");
}

Test(drain, gives_way_to_an_ordinary_stop_which_keeps_the_battle) {
    start_game(NULL);
    client *ann = server_login(&game, "Ann");
    const char *battle = start_battle(ann, "forest");
    drop(ann);

    http_expect(202, AS_ADMIN("POST", NULL, "/v1/drain"));
    cr_expect_eq(server_stop(&game, SIGTERM), 0);
    start_game(NULL);
    cr_expect_eq(get("/readyz").status, 200);
    cr_expect_str_eq(text_at(expect(server_return(&game, ann), "battle_start_sync"), "battle"),
                     battle);
}
