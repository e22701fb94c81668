// The terminal's clients in a game that begins by sending a unit home, against a foe that shows its
// intent.
#include <criterion/criterion.h>
#include <stdlib.h>

#include "base/memory.h"
#include "tests/cli/terminal/screen.h"

static server host;

static void start(void) {
    static const char *const files[][2] = {
        {"tables/game.csv", "id,starter_units\ngame,knight|wolf\n"},
        {"tables/pipelines.csv", "id\nplain\n"},
        {"tables/effects.csv",
         "id,kind,pipeline,amount,from,text,text.de,effects\nhit,hit,plain,40,,,,\n"
         "go,dismiss,,,,,,\nask,choose,,,\"filter(allies, it.player.exists)\",Who stays home?,"
         "Wer bleibt daheim?,go\n"},
        {"tables/triggers.csv", "id,on,effects\nopening,battle_start,ask\n"},
        {"tables/statuses.csv", "id,triggers\ndraft,opening\n"},
        {"tables/skills.csv", "id,effects\njab,hit\n"},
        {"tables/units.csv",
         "id,kind,skills,shows_intent\nknight,hero,jab,\nwolf,pet,jab,\nslime,,jab,true\n"},
        {"tables/waves.csv", "id,units\nslime,slime\n"},
        {"tables/stages.csv", "id,waves,side_statuses\nforest,slime,draft\n"},
    };

    serve_tables(&host, files, COUNT_OF(files));
}

static void finish(void) {
    server_end(&host);
}

TestSuite(picks, .init = start, .fini = finish, .timeout = 180);

static void expect_shown(const char *const *arguments, const char *input,
                         const char *const *texts) {
    program_result result = program_run(arguments, input);
    cr_assert_eq(result.status, 0, "%s%s", result.output.data, result.errors.data);
    for (; *texts != NULL; texts++) {
        cr_expect(strstr(result.output.data, *texts), "no \"%s\" in:\n%s", *texts,
                  result.output.data);
    }
    program_result_free(&result);
}

// The deadline is too far off to answer for them.
Test(picks, bots_pick) {
    expect_shown(ARGUMENTS("bots", "--connect", host.address, "--think", "0s", "--duration", "150s",
                           "--json", "--players", "5", "--battles", "1"),
                 NULL, (const char *const[]){"\"victory\":", NULL});
}

Test(picks, play_lists_the_candidates_and_shows_the_intent) {
    expect_shown(ARGUMENTS("play", "--connect", host.address, "--name", "Ann"),
                 "fight forest\n3\n1 2\n1\n",
                 (const char *const[]){"Who stays home?", "from 1 to 2", "Pick exactly 1",
                                       "Orders for wolf", "will use jab on wolf", NULL});
}

Test(picks, play_asks_in_the_players_language) {
    expect_shown(ARGUMENTS("play", "--connect", host.address, "--name", "Ann", "--language", "de"),
                 "fight forest\n1\n", (const char *const[]){"Wer bleibt daheim?", NULL});
}
