// Lasting variables in the real program, which is killed while battles start and end.
#include <time.h>
#include <unistd.h>

#include "tests/durability/fixture.h"
#include "tests/simulator/dice.h"

enum {
    PLAYERS = 12,
    KILLS = 5,
    KILL_WITHIN_US = 8000,
    FUEL = 1000,
};

static const char tables[] =
    "{\"game\":[{\"id\":\"game\",\"starter_units\":[\"hero\"]}],"
    "\"variables\":[{\"id\":\"fuel\",\"initial\":1000},{\"id\":\"wins\",\"scope\":\"stage\"},"
    "{\"id\":\"scars\",\"scope\":\"unit\"}],"
    "\"pipelines\":[{\"id\":\"blow\"}],"
    "\"skills\":[{\"id\":\"strike\",\"slot\":\"basic\","
    "\"effects\":[{\"kind\":\"hit\",\"pipeline\":\"blow\",\"amount\":\"10 + source.scars\"}]}],"
    "\"units\":[{\"id\":\"hero\",\"kind\":\"hero\",\"skills\":[\"strike\"]},"
    "{\"id\":\"rat\",\"stats\":{\"max_hp\":1},\"skills\":[\"strike\"]}],"
    "\"stages\":[{\"id\":\"cellar\",\"waves\":[{\"units\":[\"rat\"]}],\"spends\":{\"fuel\":1},"
    "\"rewards\":{\"gold\":\"if(kept(wins) == 0, 7, 0)\"},"
    "\"sets\":{\"wins\":\"kept(wins) + 1\",\"scars\":\"owner.scars + 1\"}}]}";

TEST_SUITE(variables);

static int64_t count_amiss(const char *key) {
    return on_database("SELECT count(*) FROM players WHERE (SELECT count(*) FROM history WHERE "
                       "player = id) <> coalesce((SELECT amount FROM variables WHERE player = id "
                       "AND name = '%s'), 0)",
                       key);
}

Test(variables, kills_at_random_moments_lose_and_double_none) {
    dice luck = {(uint64_t)time(NULL)};
    client *players[PLAYERS] = {0};
    serve_tables(tables);
    for (size_t i = 0; i < PLAYERS; i++) {
        players[i] = server_login(&real, "Player");
        play(players[i], "cellar");
    }

    for (int kills = 0; kills < KILLS; kills++) {
        const cJSON *prompts[PLAYERS];
        for (size_t i = 0; i < PLAYERS; i++) {
            ask(players[i], "battle_start_send", "'stage':'cellar'"); // It may be in one still.
            prompts[i] = expect_last(players[i], "battle_prompt");
        }
        for (size_t i = 0; i < PLAYERS; i++) {
            answer(players[i], prompts[i]);
            say(players[i], "{'type':'battle_start_send','stage':'cellar'}");
        }
        usleep(dice_below(&luck, KILL_WITHIN_US));
        cr_assert_eq(server_stop(&real, SIGKILL), 128 + SIGKILL);

        cr_expect_eq(count_amiss("wins:cellar") + count_amiss("scars:hero"), 0);
        cr_expect_eq(
            on_database("SELECT sum(%d - amount) FROM variables WHERE name = 'fuel'", FUEL),
            on_database("SELECT count(*) FROM battles"));
        server_start(&real, ARGUMENTS("--content", path_in_folder("game")));
        for (size_t i = 0; i < PLAYERS; i++) {
            players[i] = server_return(&real, players[i]);
        }
    }

    cr_expect_eq(on_database("SELECT count(*) FROM balances WHERE amount = 7"), PLAYERS);
    run_expecting(0, ARGUMENTS("doctor", "--data", real.data));
    ask(players[0], "battle_leave", NULL);
    skip_unread(players[0]);
    run_expecting(0,
                  ARGUMENTS("replay", "verify", "--data", real.data, play(players[0], "cellar")));
}
