// The terminal's clients in a game of cards, of which they know only what the server tells them.
#include <criterion/criterion.h>
#include <stdlib.h>

#include "tests/cli/terminal/screen.h"

static server host;

static void start(void) {
    static const char tables[] = TURNSTONE_SOURCE_FOLDER "/content/games/cards";
    server_start(&host, ARGUMENTS("--content", tables, "--turn-timeout", "1h"));
    setenv("XDG_STATE_HOME", host.folder, 1);
}

static void finish(void) {
    server_end(&host);
}

TestSuite(cards, .init = start, .fini = finish, .timeout = 180);

Test(cards, play_shows_the_piles_and_ends_the_turn_by_name) {
    screen seat = screen_open(ARGUMENTS("play", "--connect", host.address, "--name", "Ann"));
    screen_await(&seat, "Tab completes");
    screen_type(&seat, "fight lanes\n");
    screen_await(&seat, "Draw pile 5, discard pile 0");
    screen_type(&seat, "end turn\n");
    screen_await(&seat, "Draw pile 0, discard pile 5");
    screen_type(&seat, "quit\n");
    cr_expect_eq(screen_close(&seat), 0);
}

Test(cards, bots_win_with_no_command_refused) {
    program_result result =
        program_run(ARGUMENTS("bots", "--connect", host.address, "--think", "0s", "--duration",
                              "150s", "--policy", "skilled", "--stage", "lanes", "--party-size",
                              "2", "--players", "2", "--battles", "1", "--json"),
                    NULL);
    cr_expect_eq(result.status, 0, "%s%s", result.output.data, result.errors.data);
    cr_expect_null(strstr(result.output.data, "illegal_"), "%s", result.output.data);
    cr_expect(strstr(result.output.data, "\"victory\":2"), "%s", result.output.data);
    program_result_free(&result);
}

// The first stage seats two, so the three make a pair and one who is alone.
Test(cards, bots_find_a_stage_and_fit_their_parties_to_it) {
    program_result result =
        program_run(ARGUMENTS("bots", "--connect", host.address, "--think", "0s", "--duration",
                              "150s", "--players", "3", "--battles", "1"),
                    NULL);
    cr_expect_eq(result.status, 0, "%s%s", result.output.data, result.errors.data);
    program_result_free(&result);
}
