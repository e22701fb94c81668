#include <criterion/criterion.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/server.h"

static server game;

static void end(void) {
    server_end(&game);
}

TestSuite(pause, .fini = end, .timeout = 120);

Test(pause, commands_that_come_during_sigstop_are_in_time) {
    server_start(&game, ARGUMENTS("--turn-timeout", "2s"));
    client *pair[] = {server_login(&game, "Ann"), server_login(&game, "Bob")};
    recruit(pair[0], pair[1]);
    ask_ok(pair[0], "battle_start_send", "'stage':'training'");
    const cJSON *prompts[] = {expect(pair[0], "battle_prompt"), expect(pair[1], "battle_prompt")};

    kill(game.pid, SIGSTOP);
    waitpid(game.pid, NULL, WUNTRACED);
    answer(pair[0], prompts[0]);
    answer(pair[1], prompts[1]);
    usleep((useconds_t)(integer_at(prompts[0], "time_left_ms") + 100) * 1000);
    kill(game.pid, SIGCONT);

    expect(pair[1], "battle_turn_result");
    expect_none(pair[0], "error");
    expect_none(pair[1], "error");
    cr_expect_null(strstr(buffer_text(&pair[1]->transcript), "\"by\":\"timeout\""));
}
