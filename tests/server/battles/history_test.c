#include "tests/server/core/fixture.h"

TEST_SUITE(history);

static const char *win(client *self) {
    const char *battle = text_at(start(self, "glade"), "battle");
    fight(&self, 1);
    expect(self, "battle_end_sync");
    return battle;
}

Test(history, is_paged_newest_first) {
    client *ann = login("Ann");
    cr_expect_eq(size_at(ask_ok(ann, "battle_history", NULL), "battles"), 0);
    const char *battles[] = {win(ann), win(ann), win(ann)};

    const cJSON *first = ask_ok(ann, "battle_history", "'limit':2");
    cr_expect_str_eq(text_at(first, "battles.0.battle"), battles[2]);
    cr_expect_str_eq(text_at(first, "battles.1.battle"), battles[1]);
    cr_expect_eq(integer_at(first, "battles.0.rounds"), 10);

    const cJSON *second = ask_ok(ann, "battle_history", "'after':'%s'", text_at(first, "next"));
    cr_expect_eq(size_at(second, "battles"), 1);
    cr_expect_str_eq(text_at(second, "battles.0.battle"), battles[0]);
    cr_expect_null(at(second, "next"));
    ask_refused(login("Bob"), "bad_request", "battle_history", "'after':'%s'", battles[2]);
}

Test(history, that_nothing_was_spent_takes_no_room_and_is_told_in_full) {
    client *ann = login("Ann");
    win(ann);
    cr_expect_eq(world_query(&game, "SELECT count(*) FROM history WHERE spent = ''", NULL), 1);

    const cJSON *page = ask_ok(ann, "battle_history", NULL);
    cr_expect(cJSON_IsNumber(at(page, "battles.0.spent.gold")));
    cr_expect(cJSON_IsArray(at(page, "battles.0.spent.items")));
}

Test(history, a_replay_has_the_state_and_the_events_that_were_sent) {
    client *ann = login("Ann");
    const cJSON *state = start(ann, "glade");
    const char *battle = text_at(state, "battle");
    ask_refused(ann, "in_battle", "replay_get", "'battle':'%s'", battle);
    fight(&ann, 1);

    const cJSON *page = ask_ok(ann, "replay_get", "'battle':'%s','limit':4", battle);
    cr_expect_eq(integer_at(page, "state.units.2.hp"), 200);
    cr_expect_eq(integer_at(page, "state.side"), 0);
    for (int pages = 1;; pages++) {
        const cJSON *step = NULL;
        cJSON_ArrayForEach (step, at(page, "steps")) {
            cr_expect(cJSON_Compare(at(step, "events"),
                                    at(expect(ann, "battle_turn_result"), "events"), true));
        }
        if (at(page, "next") == NULL) {
            cr_expect_eq(pages, 3);
            break;
        }
        page = ask_ok(ann, "replay_get", "'battle':'%s','limit':4,'after':'%s'", battle,
                      text_at(page, "next"));
    }
    expect_none(ann, "battle_turn_result");

    ask_refused(ann, "bad_request", "replay_get", "'battle':'%s','after':'x'", battle);
    ask_refused(ann, "not_found", "replay_get", "'battle':'nothing'");
}

static const char *sit_through_a_siege(client *self) {
    const char *battle = text_at(start(self, "siege"), "battle");
    ask_ok(self, "battle_auto", "'on':true");
    world_advance(&game, 1000 * SECOND);
    return battle;
}

// With all the steps far from it deleted, a page can be read only if none of them is visited.
static void expect_a_page_to_need_only_its_neighbours(client *self, const char *battle) {
    world_query(&game, "DELETE FROM steps WHERE step < 500 OR step BETWEEN 535 AND 999", NULL);

    const cJSON *page = ask_ok(self, "replay_get", "'battle':'%s','after':'499','limit':3", battle);
    cr_expect_eq(size_at(page, "steps"), 3);
    cr_expect_eq(integer_at(page, "steps.0.step"), 500);
    cr_expect_str_eq(text_at(page, "next"), "502");
}

Test(history, a_long_replay_is_paged_whole_and_says_how_long_it_is) {
    client *ann = login("Ann");
    const char *battle = sit_through_a_siege(ann);

    const cJSON *page = ask_ok(ann, "replay_get", "'battle':'%s','limit':37", battle);
    cr_expect_eq(integer_at(page, "last_step"), 1000);
    int64_t seen = 0;
    for (;;) {
        const cJSON *step = NULL;
        cJSON_ArrayForEach (step, at(page, "steps")) {
            cr_assert_eq(integer_at(step, "step"), ++seen);
        }
        if (at(page, "next") == NULL) {
            break;
        }
        page = ask_ok(ann, "replay_get", "'battle':'%s','limit':37,'after':'%s'", battle,
                      text_at(page, "next"));
    }
    cr_expect_eq(seen, 1000);
    cr_expect_eq(
        size_at(ask_ok(ann, "replay_get", "'battle':'%s','after':'1000'", battle), "steps"), 0);
}

Test(history, a_replay_is_whole_across_crashes) {
    client *ann = login("Ann");
    const char *battle = text_at(start(ann, "siege"), "battle");
    const cJSON *told[70];
    for (size_t i = 0; i < COUNT_OF(told); i++) {
        answer(ann, expect(ann, "battle_prompt"));
        told[i] = at(expect(ann, "battle_turn_result"), "events");
        if (i % 20 == 3) {
            world_crash(&game);
            ann = world_return(&game, ann);
        }
    }
    ask_ok(ann, "battle_leave", NULL);

    for (size_t i = 0; i < COUNT_OF(told); i++) {
        const cJSON *page =
            ask_ok(ann, "replay_get", "'battle':'%s','after':'%zu','limit':1", battle, i);
        cr_assert(cJSON_Compare(at(page, "steps.0.events"), told[i], true), "step %zu", i + 1);
    }
}

Test(history, a_dictionary_is_kept_while_a_server_or_a_replay_uses_it) {
    const char *dictionaries = "SELECT count(DISTINCT dictionary) FROM definitions";
    game.settings.replay_retention_ms = 600 * SECOND;
    world_restart(&game);
    win(login("Ann"));
    world_advance(&game, 700 * SECOND);
    cr_assert_eq(world_query(&game, "SELECT count(*) FROM steps", NULL), 0);

    client *bob = login("Bob");
    const char *battle = win(bob);
    world_restart(&game);
    bob = world_return(&game, bob);
    cr_expect_eq(size_at(ask_ok(bob, "replay_get", "'battle':'%s'", battle), "steps"), 10);
    cr_expect_eq(world_query(&game, dictionaries, NULL), 1);

    world_advance(&game, 800 * SECOND);
    cr_expect_eq(world_query(&game, dictionaries, NULL), 0);
}

Test(history, a_dictionary_does_not_outlast_a_crash_for_good) {
    game.settings.replay_retention_ms = 600 * SECOND;
    world_restart(&game);
    win(login("Ann"));
    world_crash(&game);
    win(login("Bob"));
    world_advance(&game, 800 * SECOND);
    cr_expect_eq(world_query(&game, "SELECT count(DISTINCT dictionary) FROM definitions", NULL), 1);

    client *cat = login("Cat");
    cr_expect_eq(size_at(ask_ok(cat, "replay_get", "'battle':'%s'", win(cat)), "steps"), 10);
}

// Each step gets a dictionary of its own, in which the definitions are repeated 256 times.
Test(history, a_page_reads_only_so_many_dictionaries) {
    client *ann = login("Ann");
    const char *battle = win(ann);
    const cJSON *whole = ask_ok(ann, "replay_get", "'battle':'%s'", battle);
    world_query(&game,
                "INSERT INTO definitions WITH RECURSIVE copies (n) AS (SELECT 0 UNION ALL "
                "SELECT n + 1 FROM copies WHERE n < 255) SELECT step + 1, n * 100000 + start, "
                "bytes FROM copies, steps JOIN definitions USING (dictionary)",
                NULL);
    world_query(&game, "UPDATE steps SET dictionary = step + 1", NULL);

    const cJSON *page = ask_ok(ann, "replay_get", "'battle':'%s'", battle);
    cr_assert_not_null(at(page, "next"));
    const cJSON *expected = at(whole, "steps.0");
    for (;;) {
        JSON_EACH (step, at(page, "steps")) {
            cr_assert(cJSON_Compare(step, expected, true));
            expected = expected->next;
        }
        if (at(page, "next") == NULL) {
            break;
        }
        page =
            ask_ok(ann, "replay_get", "'battle':'%s','after':'%s'", battle, text_at(page, "next"));
    }
    cr_expect_null(expected);
}

Test(history, only_a_live_battle_has_a_snapshot) {
    client *ann = login("Ann");
    start(ann, "siege");
    for (int i = 0; i < 20; i++) {
        answer(ann, expect(ann, "battle_prompt"));
    }
    cr_expect_eq(world_query(&game, "SELECT step FROM snapshots JOIN steps ON id = step_id", NULL),
                 16);
    ask_ok(ann, "battle_leave", NULL);
    cr_expect_eq(world_query(&game, "SELECT count(*) FROM snapshots", NULL), 0);
}

Test(history, a_damaged_step_ends_the_replay) {
    client *ann = login("Ann");
    const char *battle = win(ann);
    world_query(&game, "UPDATE steps SET events = substr(events, 1, 5) WHERE step = 3", NULL);
    cr_expect_str_eq(text_at(ask_ok(ann, "replay_get", "'battle':'%s'", battle), "next"), "2");

    const cJSON *page = ask_ok(ann, "replay_get", "'battle':'%s','after':'2'", battle);
    cr_expect_eq(size_at(page, "steps"), 0);
    cr_expect_null(at(page, "next"));
}

Test(history, a_page_of_a_replay_costs_its_size) {
    client *ann = login("Ann");
    expect_a_page_to_need_only_its_neighbours(ann, sit_through_a_siege(ann));
}

Test(history, so_does_one_that_was_stored_before_steps_were_marked) {
    client *ann = login("Ann");
    const char *battle = sit_through_a_siege(ann);
    world_query(&game, "DELETE FROM step_marks", NULL);
    for (int i = 0; i < 40; i++) {
        ask_ok(ann, "battle_start_send", "'stage':'glade'");
        ask_ok(ann, "battle_leave", NULL);
    }

    world_query(&game, "INSERT INTO battles_to_upgrade SELECT max(id) FROM battles", NULL);
    world_advance(&game, 61 * SECOND);
    cr_expect_eq(world_query(&game, "SELECT count(*) FROM step_marks", NULL), 1000 / 32);
    expect_a_page_to_need_only_its_neighbours(ann, battle);
}

Test(history, pruning_takes_old_replays_and_leaves_the_rest) {
    game.settings.replay_retention_ms = 600 * SECOND;
    game.settings.result_retention_ms = 3600 * SECOND;
    world_restart(&game);
    client *ann = login("Ann");
    const char *old = sit_through_a_siege(ann);
    skip_unread(ann);
    cr_expect_eq(world_query(&game, "SELECT count(*) FROM steps", NULL), 1001);

    world_advance(&game, 500 * SECOND);
    const char *recent = win(ann);
    world_advance(&game, 200 * SECOND);
    ask_refused(ann, "not_found", "replay_get", "'battle':'%s'", old);
    ask_ok(ann, "replay_get", "'battle':'%s'", recent);
    cr_expect_eq(world_query(&game, "SELECT count(*) FROM steps", NULL), 11);
    cr_expect_eq(world_query(&game, "SELECT count(*) FROM step_marks", NULL), 0);
    cr_expect_eq(world_query(&game, "SELECT count(*) FROM results", NULL), 2);
    cr_expect_eq(size_at(ask_ok(ann, "battle_history", NULL), "battles"), 2);

    world_advance(&game, 3000 * SECOND);
    cr_expect_eq(world_query(&game, "SELECT count(*) FROM results WHERE battle = ?1", old), 0);
    cr_expect_eq(world_query(&game, "SELECT count(*) FROM results", NULL), 1);
}
