// The terminal's clients in a game whose side can pay for one blast a round, and for no more.
#include <criterion/criterion.h>
#include <stdlib.h>

#include "base/memory.h"
#include "tests/cli/terminal/screen.h"

static server host;

static void start(void) {
    static const char *const files[][2] = {
        {"tables/game.csv", "id,starter_units\ngame,knight|wolf\n"},
        {"tables/resources.csv", "id,scope,initial\norbs,side,1\n"},
        {"tables/params.csv", "id\npower\n"},
        {"tables/pipelines.csv", "id\nplain\n"},
        {"tables/effects.csv", "id,kind,pipeline,amount\nhit,hit,plain,skill.power\n"},
        {"tables/skills.csv", "id,description,max_level,power,cost.orbs,gain.orbs,effects\n"
                              "blast,Deals {power}.,2,20 * skill.level,1,1,hit\njab,,,1,,,hit\n"},
        {"tables/units.csv",
         "id,kind,skills\nknight,hero,blast|jab\nwolf,pet,blast|jab\nslime,,\n"},
        {"tables/waves.csv", "id,units\nslime,slime\n"},
        {"tables/stages.csv", "id,waves\nforest,slime\n"},
    };

    serve_tables(&host, files, COUNT_OF(files));
}

static void finish(void) {
    server_end(&host);
}

TestSuite(spending, .init = start, .fini = finish, .timeout = 180);

static program_result run(const char *const *arguments, const char *input) {
    program_result result = program_run(arguments, input);
    cr_assert_eq(result.status, 0, "%s%s", result.output.data, result.errors.data);
    return result;
}

static void expect_shown(const program_result *result, const char *text) {
    cr_expect(strstr(result->output.data, text), "no \"%s\" in:\n%s", text, result->output.data);
}

// The deadline is too far off to answer for them.
Test(spending, bots_choose_again_when_they_are_refused) {
    program_result result =
        run(ARGUMENTS("bots", "--connect", host.address, "--think", "0s", "--duration", "150s",
                      "--json", "--players", "5", "--battles", "1"),
            NULL);
    expect_shown(&result, "\"illegal_skill\":");
    expect_shown(&result, "\"victory\":");
    program_result_free(&result);
}

Test(spending, play_says_why_and_lets_the_player_choose_again_at_the_skills_level) {
    program_result result = run(ARGUMENTS("play", "--connect", host.address, "--name", "Ann"),
                                "upgrade knight blast\nfight forest\nblast\nblast\njab\n");
    expect_shown(&result, "Deals 40.");
    expect_shown(&result, "leave too little \"orbs\"");
    expect_shown(&result, "59/100");
    program_result_free(&result);
}
