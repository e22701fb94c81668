// stored/ holds a small database of schema 1, which never changes.
#include "base/file.h"
#include "base/text.h"
#include "server/inspect/rerun.h"
#include "tests/durability/fixture.h"

#define STORED_DATABASE (TURNSTONE_SOURCE_FOLDER "/tests/durability/stored/" STORAGE_FILE_NAME)
#define STORED_FACTS TURNSTONE_SOURCE_FOLDER "/tests/durability/stored/facts.json"

enum {
    DAY_MS = 24 * 60 * 60 * 1000,
};

TEST_SUITE(stored);

static client *return_with(world *game, const char *token) {
    client earlier = {0};
    text_copy(earlier.token, sizeof earlier.token, token);
    return world_return(game, &earlier);
}

static void expect_replay(world *game, client *ann, const char *battle_id) {
    cr_expect_str_eq(text_at(ask_ok(ann, "battle_history", NULL), "battles.0.battle"), battle_id);
    cr_expect_gt(size_at(ask_ok(ann, "replay_get", "'battle':'%s'", battle_id), "steps"), 0);

    recording record = {0};
    failure why;
    cr_assert(recording_load(&record, game->store, battle_id, &why), "%s", why.message);
    rerun_verdict verdict = rerun_verify(&record);
    cr_expect(verdict.result == RERUN_SAME || verdict.result == RERUN_RULES_DIFFER,
              "the rules have changed and BATTLE_RULES_VERSION has not: %s", verdict.why.message);
    recording_free(&record);
}

Test(stored, the_database_opens_whole_and_plays_on) {
    failure why;
    cJSON *facts = json_parse(read_whole_file(STORED_FACTS), JSON_DEPTH_MAX, &why);
    cr_assert(file_make_folder(real.data, 0700, &why) &&
              file_write(path_in_folder("data/" STORAGE_FILE_NAME),
                         read_whole_file(STORED_DATABASE), 0600, &why));

    world game = {.now_ms = DAY_MS, .random_state = 1};
    begin_world(&game);
    run_expecting(0, ARGUMENTS("doctor", "--data", real.data));
    client *party[] = {return_with(&game, text_at(facts, "tokens.0")),
                       return_with(&game, text_at(facts, "tokens.1"))};
    cr_expect_eq(size_at(expect(party[1], "party_sync"), "party.members"), 2);
    cr_expect_eq(size_at(ask_ok(party[0], "player_list", "'scope':'friends'"), "players"), 1);
    expect_replay(&game, party[0], text_at(facts, "ended"));

    const cJSON *state = expect(party[1], "battle_start_sync");
    cr_expect_str_eq(text_at(state, "battle"), text_at(facts, "live"));
    cr_expect_eq(integer_at(state, "step"), integer_at(facts, "step"));
    cr_expect_eq(integer_at(state, "units.4.hp"), integer_at(facts, "ogre_hp"));
    cr_expect(boolean_at(state, "auto"));

    ask_ok(party[1], "battle_auto", "'on':false");
    fight(party, COUNT_OF(party));
    const cJSON *end = expect(party[0], "battle_end_sync");
    cr_expect_str_eq(text_at(end, "outcome"), "victory");
    cr_expect_eq(integer_at(ask_ok(party[0], "profile_get", NULL), "profile.gold"),
                 integer_at(facts, "gold") + integer_at(end, "rewards.gold"));
    world_end(&game);
    cJSON_Delete(facts);
}
