// The terminal's clients in a game that is played on a grid.
#include <criterion/criterion.h>
#include <stdlib.h>

#include "tests/cli/terminal/screen.h"

static server host;

static void start(void) {
    const char *tables = TURNSTONE_SOURCE_FOLDER "/content/games/tactics";
    server_prepare(&host);
    server_start(&host, ARGUMENTS("--content", tables, "--turn-timeout", "1h"));
    setenv("XDG_STATE_HOME", host.folder, 1);
}

static void finish(void) {
    server_end(&host);
}

TestSuite(board, .init = start, .fini = finish, .timeout = 180);

// Bots count a refused command as an error, and the deadline is too far off to answer for them.
Test(board, bots_keep_to_the_legal_squares) {
    program_result result =
        program_run(ARGUMENTS("bots", "--connect", host.address, "--think", "0s", "--duration",
                              "150s", "--players", "2", "--party-size", "1", "--stage", "barrow",
                              "--policy", "random", "--battles", "1"),
                    NULL);
    cr_expect_eq(result.status, 0, "%s%s", result.output.data, result.errors.data);
    program_result_free(&result);
}

Test(board, play_draws_hexagons_and_takes_a_column_and_row) {
    program_result result =
        program_run(ARGUMENTS("play", "--connect", host.address, "--name", "Ann"),
                    "fight barrow\n2\n2,6\nlook\n");
    cr_assert_eq(result.status, 0, "%s%s", result.output.data, result.errors.data);

    const char *const texts[] = {"\n 6    (.) (.) (.)", "\n 6     .  [2]  .", "^ Brambles",
                                 "Ranger moves to 2.5,6"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        cr_expect(strstr(result.output.data, texts[i]), "no \"%s\" in:\n%s", texts[i],
                  result.output.data);
    }
    program_result_free(&result);
}
