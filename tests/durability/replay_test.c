#include "server/battles/host.h"
#include "tests/durability/fixture.h"
#include "tests/support/sql_functions.h"

#define REPLAY(verb, ...) ARGUMENTS("replay", verb, "--data", real.data, __VA_ARGS__)

TEST_SUITE(replay);

static const char *play_and_stop(void) {
    serve_game(0);
    const char *battle_id = play(server_login(&real, "Ann"), "cave");
    cr_assert_eq(server_stop(&real, SIGTERM), 0);
    return battle_id;
}

static const char *export(const char *battle_id) {
    run_expecting(0, REPLAY("export", battle_id, "--output", path_in_folder("bug.json")));
    return read_whole_file(path_in_folder("bug.json")).data;
}

// Returns the path of a copy of the text in which the first `before` is `after`.
static const char *write_changed(const char *text, const char *before, const char *after) {
    const char *found = strstr(text, before);
    cr_assert_not_null(found, "no %s in %s", before, text);
    char *changed =
        memory_format("%.*s%s%s", (int)(found - text), text, after, found + strlen(before));
    const char *path = server_write(&real, "changed.json", changed);
    free(changed);
    return path;
}

Test(replay, battles_of_every_mode_are_listed_shown_and_verified_beside_the_server) {
    serve_game(0);
    client *ann = server_login(&real, "Ann");
    const char *first = play(ann, "glade");
    const char *second = play(ann, "ford");
    const char *third = play(ann, "spire");
    const char *live = start_battle(server_login(&real, "Bob"), "cave");

    const cJSON *list = run_for_json(0, REPLAY("list", "--json"));
    cr_expect_eq(size_at(list, "battles"), 4);
    cr_expect_str_eq(text_at(list, "battles.0.battle"), live);
    cr_expect_null(at(list, "battles.0.outcome"));
    cr_expect_eq(size_at(run_for_json(0, REPLAY("list", "--json", "--player", ann->id)), "battles"),
                 3);
    expect_text(run_expecting(0, REPLAY("list", "--stage", "ford", "--limit", "1")), second);

    const char *story = run_expecting(0, REPLAY("show", first));
    expect_text(story, "Ann");
    expect_text(story, "[step 2]");
    expect_text(story, "Outcome: ");
    expect_text(run_expecting(0, REPLAY("verify", first, second, third, live)), "verified");
}

Test(replay, an_exported_file_needs_no_database) {
    const char *battle_id = play_and_stop();
    const char *story = run_expecting(0, REPLAY("show", battle_id));
    export(battle_id);
    folder_remove(real.data);

    cr_expect_str_eq(run_expecting(0, REPLAY("show", path_in_folder("bug.json"))), story);
    const cJSON *verdict = run_for_json(0, REPLAY("verify", "--json", path_in_folder("bug.json")));
    cr_expect_str_eq(text_at(verdict, "result"), "same");
    cr_expect_gt(integer_at(verdict, "step"), 2);
}

Test(replay, verifying_names_the_first_step_that_differs) {
    const char *battle_id = play_and_stop();
    on_database("UPDATE steps SET hash = 1 WHERE step = 3");
    expect_text(run_expecting(1, REPLAY("verify", battle_id)), "step 3 differs: the state");

    on_database("UPDATE steps SET events = as_released(json_set(" EVENTS_OF_STEP
                ", '$[1].amount', 999)) WHERE step = 2");
    const char *said = run_expecting(1, REPLAY("verify", battle_id));
    expect_text(said, "step 2 differs: event 2 was");
    expect_text(said, "999");

    on_database("UPDATE steps SET commands = x'ff' WHERE step = 1");
    expect_text(run_expecting(1, REPLAY("verify", battle_id)), "step 1 differs: its commands");
}

Test(replay, one_whose_events_are_damaged_does_not_verify) {
    const char *battle_id = play_and_stop();
    on_database("UPDATE steps SET events = substr(events, 1, 40) WHERE step = 2");
    run_expecting(1, REPLAY("verify", battle_id));
}

Test(replay, one_that_lacks_its_last_step_does_not_verify) {
    const char *battle_id = play_and_stop();
    on_database("UPDATE battles SET last_step = last_step - 1");
    expect_text(run_expecting(1, REPLAY("verify", battle_id)), "the battle goes on");
}

Test(replay, it_verifies_after_the_tables_have_changed) {
    const char *battle_id = play_and_stop();
    serve_game(2);
    const char *newer = play(server_login(&real, "Bob"), "cave");

    cr_expect_eq(on_database("SELECT count(DISTINCT content) FROM battles"), 2);
    run_expecting(0, REPLAY("verify", battle_id, newer));
}

Test(replay, under_other_rules_it_says_so_and_can_still_be_watched) {
    const char *battle_id = play_and_stop();
    const char *story = run_expecting(0, REPLAY("show", battle_id));
    on_database("UPDATE battles SET rules = rules - 1");
    run_expecting(0, REPLAY("verify", battle_id));

    on_database("UPDATE steps SET hash = 1 WHERE step = 2");
    expect_text(run_expecting(1, REPLAY("verify", battle_id)), "the rules differ");
    cr_expect_str_eq(text_at(run_for_json(1, REPLAY("verify", "--json", battle_id)), "result"),
                     "rules_differ");

    on_database("DELETE FROM packs");
    cr_expect_str_eq(run_expecting(0, REPLAY("show", battle_id)), story);
}

Test(replay, a_fault_is_refunded_and_its_file_reproduces_it) {
    world game = {0};
    begin_world(&game);
    client *ann = world_login(&game, "Ann");
    client *bob = world_login(&game, "Bob");
    int64_t gold = integer_at(ask_ok(ann, "profile_get", NULL), "profile.gold");
    const char *battle_id = arena_string(&real.pool, start_battle(ann, "glade"));
    start_battle(bob, "glade");

    turns_add_command(battles_find(game.core, battle_id), (battle_command){.unit = 9999});
    fight(&ann, 1);
    cr_expect_str_eq(text_at(expect(ann, "battle_end_sync"), "outcome"), "aborted");
    cr_expect_eq(integer_at(ask_ok(ann, "profile_get", NULL), "profile.gold"), gold);
    fight(&bob, 1);
    cr_expect_str_neq(text_at(expect(bob, "battle_end_sync"), "outcome"), "aborted");
    world_end(&game);

    const cJSON *faulted = run_for_json(0, REPLAY("list", "--faulted", "--json"));
    cr_expect_eq(size_at(faulted, "battles"), 1);
    export(text_at(faulted, "battles.0.battle"));
    expect_text(run_expecting(1, REPLAY("verify", path_in_folder("bug.json"))), "faults again");
}

Test(replay, what_cannot_be_read_is_named) {
    expect_text(run_expecting(1, REPLAY("list", "--json")), "cannot open");
    const char *battle_id = play_and_stop();
    const char *file = export(battle_id);

    const char *const changes[][3] = {
        {"{", "", "changed.json"},
        {"turnstone-replay", "other", "was not made by"},
        {"\"version\":1", "\"version\":2", "newer release"},
        {"\"commands\":\"", "\"commands\":\"z", "hexadecimal"},
        {"{\"step\":2", "{\"step\":3", "step 2: "},
    };
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        const char *path = write_changed(file, changes[i][0], changes[i][1]);
        expect_text(run_expecting(1, REPLAY("show", path)), changes[i][2]);
    }

    expect_text(run_expecting(1, REPLAY("show", "nothing")), "no file or battle");
    on_database("UPDATE battles SET setup = NULL, packed_setup = NULL, last_step = NULL");
    expect_text(run_expecting(1, REPLAY("show", battle_id)), "no longer kept");
}

Test(replay, a_file_cannot_drive_the_terminal) {
    const char *path = write_changed(export(play_and_stop()), "\"Ann\"", "\"\\u001b[2JAnn\"");
    const char *story = run_expecting(0, REPLAY("show", path));
    expect_text(story, "[2JAnn");
    cr_expect_null(strchr(story, '\x1b'));
}
