// The real program, killed again and again while players catch pets.
#include <unistd.h>

#include "base/text.h"
#include "tests/durability/fixture.h"
#include "tests/support/pets_game.h"

enum {
    PLAYERS = 8,
    KILLS = 5,
    KILL_STEP_US = 1500,
};

TEST_SUITE(catches);

static void serve_pets(void) {
    char tables[] = PETS_GAME("");
    for (char *quote = tables; (quote = strchr(quote, '\'')) != NULL;) {
        *quote = '"';
    }
    serve_tables(tables);
}

// Whether or not the kill came before their catch was stored, they end the round with one more.
static void expect_one_more(client *player, int caught) {
    if (at(ask(player, "battle_get", NULL), "state") != NULL) {
        fight(&player, 1);
    }
    const cJSON *made = at(expect(player, "battle_end_sync"), "rewards.made");
    const cJSON *profile = at(ask_ok(player, "profile_get", NULL), "profile");
    cr_assert_eq(cJSON_GetArraySize(made), 1);
    cr_assert_eq(size_at(profile, "units"), 1 + caught);
    cr_expect(cJSON_Compare(cJSON_GetArrayItem(at(profile, "units"), caught), made->child, true));
}

Test(catches, kills_lose_none_and_double_none) {
    serve_pets();
    client *players[PLAYERS];
    for (size_t i = 0; i < PLAYERS; i++) {
        players[i] = server_login(&real, "Player");
    }

    const char *last = NULL;
    for (int round = 0; round < KILLS; round++) {
        const cJSON *prompts[PLAYERS];
        for (size_t i = 0; i < PLAYERS; i++) {
            last = start_battle(players[i], "meadow");
            prompts[i] = expect_last(players[i], "battle_prompt");
        }
        for (size_t i = 0; i < PLAYERS; i++) {
            answer(players[i], prompts[i]);
        }
        usleep((useconds_t)(round * round * KILL_STEP_US));
        cr_assert_eq(server_stop(&real, SIGKILL), 128 + SIGKILL);

        serve_pets();
        for (size_t i = 0; i < PLAYERS; i++) {
            players[i] = server_return(&real, players[i]);
            expect_one_more(players[i], round + 1);
        }
    }

    run_expecting(0, ARGUMENTS("replay", "verify", "--data", real.data, last));
    run_expecting(0, ARGUMENTS("doctor", "--data", real.data));
    cr_expect_eq(on_database("SELECT count(*) FROM instances JOIN history ON battle = reference"),
                 (int64_t)PLAYERS * KILLS);
}

Test(catches, the_doctor_finds_a_damaged_one_and_a_line_up_that_has_lost_its_unit) {
    serve_pets();
    play(server_login(&real, "Ann"), "meadow");
    on_database("UPDATE instances SET body = '{' WHERE id = 'slime'");
    on_database("DELETE FROM instances WHERE id = 'keeper'");
    on_database("UPDATE players SET instances_made = 1");

    const char *report = run_expecting(1, ARGUMENTS("doctor", "--data", real.data));
    expect_text(report, "is damaged");
    expect_text(report, "has a unit that they do not own");
    expect_text(report, "never got it");
}
