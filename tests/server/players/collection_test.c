#include "base/json_read.h"
#include "battle/exchanges.h"
#include "server/battles/battles.h"
#include "server/core/packs.h"
#include "server/players/changes.h"
#include "storage/operations/battles/results.h"
#include "tests/server/core/fixture.h"
#include "tests/support/pets_game.h"

#define OWNED_ROWS "SELECT count(*) FROM instances WHERE player = ?1"

enum {
    MESSAGE_BYTES_MAX = 60 * 1024,
};

static client *ann;

static void begin(void) {
    game.tables = PETS_GAME("");
    world_start(&game);
    ann = login("Ann");
}

TestSuite(collection, .init = begin, .fini = tear_down, .timeout = 120);

static const cJSON *win(const char *stage) {
    ask_ok(ann, "battle_start_send", "'stage':'%s'", stage);
    fight(&ann, 1);
    return at(expect(ann, "battle_end_sync"), "rewards");
}

static const cJSON *profile_of(client *player) {
    return at(ask_ok(player, "profile_get", NULL), "profile");
}

static void crash(void) {
    world_crash(&game);
    ann = world_return(&game, ann);
}

static void give(const char *asset, int64_t count) {
    arena pool = {0};
    struct player *player = players_find(game.core, ann->id);
    keeping_changes changes = changes_begin(game.core, player, &pool);
    keeping_give(&changes, asset, count);
    changes_apply(game.core, player, NULL, "grant", &changes);
    world_settle(&game);
    arena_free(&pool);
}

Test(collection, a_catch_is_that_very_unit_and_fights_as_it_did) {
    int64_t wild_hp = integer_at(start(ann, "meadow"), "units.1.max_hp");
    fight(&ann, 1);
    const cJSON *first = at(expect(ann, "battle_end_sync"), "rewards.made.0");
    cr_expect_str_eq(text_at(first, "id"), "slime");
    cr_expect_eq(integer_at(first, "level"), 3);
    cr_expect_eq(integer_at(first, "exp"), 90);
    cr_expect_eq(integer_at(first, "next_exp"), 160);
    cr_expect_eq(300 + integer_at(first, "stats.talent"), wild_hp);

    const cJSON *second = at(win("meadow"), "made.0");
    cr_expect_str_eq(text_at(second, "id"), "slime#3");
    cr_expect_neq(integer_at(second, "stats.talent"), integer_at(first, "stats.talent"));

    crash();
    cr_expect(cJSON_Compare(at(profile_of(ann), "units.2"), second, true));
    ask_ok(ann, "lineup_set", "'units':['keeper','slime#3','slime']");
    ask_ok(ann, "unit_rename", "'unit':'slime','name':'Goo'");
    const cJSON *state = start(ann, "cellar");
    cr_expect_eq(integer_at(state, "units.1.max_hp"), 300 + integer_at(second, "stats.talent"));
    cr_expect_eq(integer_at(state, "units.2.max_hp"), wild_hp);
    cr_expect_str_eq(text_at(state, "units.2.name"), "Goo");
}

Test(collection, only_those_that_fought_earn_and_they_stop_at_their_highest_level) {
    win("meadow");
    ask_ok(ann, "lineup_set", "'units':['keeper','slime']");
    const int64_t expected[][2] = {{165, 4}, {240, 4}, {250, 5}};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        ask_ok(ann, "battle_start_send", "'stage':'meadow'");
        crash(); // The setup must say which instance it is.
        fight(&ann, 1);
        const cJSON *changed = at(expect(ann, "battle_end_sync"), "rewards.changed");
        cr_assert_eq(cJSON_GetArraySize(changed), 1);
        cr_expect_eq(integer_at(changed, "0.exp"), expected[i][0]);
        cr_expect_eq(integer_at(changed, "0.level"), expected[i][1]);
    }
    cr_expect_null(at(win("meadow"), "changed"));
    cr_expect_null(at(profile_of(ann), "units.0.level"));
    cr_expect_eq(integer_at(profile_of(ann), "units.2.exp"), 90);
}

Test(collection, one_that_is_given_has_the_starting_level_of_its_kind) {
    give("owl", 1);
    give("slime", 1);
    const cJSON *units = at(profile_of(ann), "units");
    cr_expect_eq(integer_at(units, "1.level"), 4);
    cr_expect_eq(integer_at(units, "1.exp"), 40);
    cr_expect_eq(integer_at(units, "2.level"), 1);
}

Test(collection, one_who_leaves_keeps_what_they_caught_before_a_crash) {
    start(ann, "swamp");
    choose(ann);
    world_restart(&game);
    ann = world_return(&game, ann);
    choose(ann);
    crash();
    ask_ok(ann, "battle_leave", NULL);
    cr_expect_eq(size_at(expect(ann, "battle_end_sync"), "rewards.made"), 2);
    crash();
    cr_expect_eq(world_query(&game, OWNED_ROWS, ann->id), 3);
}

static void copy_first_result(void *copy, const void *page) {
    slice body = ((const storage_results *)page)->bodies[0];
    buffer_append(copy, body.data, body.length);
}

Test(collection, the_result_lists_a_leavers_catch_even_after_a_crash) {
    client *bob = login("Bob");
    recruit(ann, bob);
    start(ann, "swamp");
    choose(ann);
    choose(bob);
    ask_ok(ann, "battle_leave", NULL);
    const char *caught = text_at(expect(ann, "battle_end_sync"), "rewards.made.0.id");
    crash();

    bob = world_return(&game, bob);
    fight(&bob, 1);
    buffer result = {0};
    storage_results_load(core_batch(game.core), NULL, 1, MESSAGE_BYTES_MAX,
                         (storage_callback){copy_first_result, &result});
    world_settle(&game);
    failure why;
    cJSON *parsed = json_parse(buffer_slice(&result), JSON_DEPTH_MAX, &why);
    cr_expect_str_eq(text_at(parsed, "players.0.rewards.made.0.id"), caught);
    cJSON_Delete(parsed);
    buffer_free(&result);
    cr_expect_eq(world_query(&game, OWNED_ROWS, ann->id), 2);
}

Test(collection, one_who_takes_no_part_catches_nothing) {
    game.tables = PETS_GAME(",'ai':{'rules':[{'skill':'lasso'}]}");
    world_reload(&game);
    client *bob = login("Bob");
    recruit(ann, bob);
    start(ann, "swamp");
    ask_ok(ann, "battle_auto", "'on':true");
    world_advance(&game, 10 * TURN);
    cr_expect_eq(size_at(expect(ann, "battle_end_sync"), "rewards.made"), 2);
    cr_expect_null(at(expect(bob, "battle_end_sync"), "rewards.made"));
}

Test(collection, a_catch_whose_commit_is_lost_is_made_once_when_it_is_played_again) {
    start(ann, "meadow");
    const cJSON *prompt = expect_last(ann, "battle_prompt");
    world_stall(&game, true);
    answer(ann, prompt);
    crash();
    cr_expect_eq(world_query(&game, OWNED_ROWS, ann->id), 1);
    fight(&ann, 1);
    cr_expect_eq(world_query(&game, OWNED_ROWS, ann->id), 2);
}

Test(collection, a_piece_of_gear_has_its_own_values_and_one_wearer) {
    const cJSON *rewards = win("chest");
    cr_assert_eq(size_at(rewards, "made"), 3);
    cr_expect_eq(size_at(rewards, "items"), 0);
    const cJSON *piece = at(profile_of(ann), "pieces.0");
    const char *id = text_at(piece, "id");

    const cJSON *worn = at(ask_ok(ann, "gear_equip", "'unit':'slime','item':'%s'", id), "profile");
    cr_expect_str_eq(text_at(worn, "units.1.gear.hand"), "sword");
    cr_expect_str_eq(text_at(worn, "units.1.pieces.hand.id"), id);
    cr_expect_eq(size_at(worn, "pieces"), 1);
    ask_refused(ann, "not_found", "gear_equip", "'unit':'keeper','item':'%s'", id);
    ask_refused(ann, "forbidden", "gear_equip", "'unit':'keeper','item':'sword'");

    crash();
    const cJSON *reply = ask_ok(ann, "collection_release", "'ids':['slime']");
    cr_expect_str_eq(text_at(reply, "released.0"), "slime");
    cr_expect(cJSON_Compare(at(reply, "made.0"), piece, true));
    ask_ok(ann, "gear_equip", "'unit':'keeper','item':'%s'", id);
    cr_expect_eq(integer_at(start(ann, "cellar"), "units.0.values.atk"),
                 integer_at(piece, "stats.atk"));
}

Test(collection, a_release_is_whole_or_nothing_and_spares_the_last_hero) {
    give("slime", 2);
    ask_ok(ann, "lineup_set", "'units':['keeper','slime','slime#3']");
    ask_refused(ann, "bad_request", "lineup_set", "'units':['keeper','slime','slime']");
    ask_refused(ann, "not_found", "collection_release", "'ids':['slime','slime']");
    const cJSON *last = ask_refused(ann, "forbidden", "collection_release", "'ids':['keeper']");
    cr_expect_str_eq(text_at(last, "reason"), "lineup");
    cr_expect_eq(world_query(&game, OWNED_ROWS, ann->id), 3);

    ask_ok(ann, "collection_release", "'ids':['slime#3']");
    crash();
    cr_expect_eq(size_at(profile_of(ann), "lineup"), 2);
    give("slime", 1);
    cr_expect_str_eq(text_at(profile_of(ann), "units.2.id"), "slime#4");

    start(ann, "cellar");
    ask_refused(ann, "in_battle", "collection_release", "'ids':['slime']");
}

Test(collection, a_full_one_keeps_every_catch_and_then_bars_the_stages_that_give_more) {
    game.tables = PETS_GAME(",'max_collection':2");
    world_reload(&game);
    cr_expect_eq(size_at(win("swamp"), "made"), 3);

    const char *const barred[] = {"meadow", "chest"};
    for (size_t i = 0; i < COUNT_OF(barred); i++) {
        const cJSON *error =
            ask_refused(ann, "forbidden", "battle_start_send", "'stage':'%s'", barred[i]);
        cr_expect_str_eq(text_at(error, "reason"), "full");
    }
    start(ann, "cellar");
    ask_ok(ann, "battle_leave", NULL);
    ask_ok(ann, "collection_release", "'ids':['slime','slime#3','slime#4']");
    start(ann, "meadow");
}

Test(collection, a_condition_counts_units_and_pieces) {
    give("slime", 2);
    give("sword", 1);
    ask_refused(ann, "forbidden", "battle_start_send", "'stage':'show'");
    give("sword", 1);
    start(ann, "show");
}

static int count_in_message(const cJSON *message, const char *path) {
    char *text = cJSON_PrintUnformatted(message);
    cr_expect_lt(strlen(text), MESSAGE_BYTES_MAX);
    cJSON_free(text);
    return at(message, path) != NULL ? size_at(message, path) : 0;
}

Test(collection, a_unit_has_the_stats_that_its_level_and_rolls_give) {
    give("slime", 1);
    const cJSON *slime = json_find(at(profile_of(ann), "units"), "id", "slime");
    int64_t talent = json_integer_or(at(slime, "stats"), "talent", -1);

    const cJSON *sheet = ask_ok(ann, "unit_get", "'unit':'slime'");
    cr_expect_eq(json_integer_or(sheet, "level", 0), 1);
    cr_expect_eq(json_integer_or(at(sheet, "stats"), "max_hp", 0), 100 + talent);
    ask_refused(ann, "not_found", "unit_get", "'unit':'slime#9'");
}

Test(collection, a_thousand_come_in_pages_and_the_first_has_the_line_up) {
    give("sword", 10);
    give("slime", 989);
    ask_ok(ann, "lineup_set", "'units':['keeper','slime#1000']");
    crash();

    const cJSON *page = profile_of(ann);
    cr_expect_not_null(json_find(at(page, "units"), "id", "slime#1000"));
    int count = count_in_message(page, "units") - 1 + count_in_message(page, "pieces");
    cr_expect_lt(count, 1000);
    for (const cJSON *next = at(page, "collection_next"); next != NULL; next = at(page, "next")) {
        page = ask_ok(ann, "collection_list", "'after':'%s'", next->valuestring);
        count += count_in_message(page, "units");
    }
    cr_expect_eq(count, 1000);
    cr_expect_str_eq(text_at(ask_ok(ann, "collection_list", "'limit':2"), "next"), "2");
    ask_refused(ann, "bad_request", "collection_list", "'after':'soon'");
}

// A row that was written again would have lost the mark.
Test(collection, a_change_writes_only_its_own_row) {
    give("slime", 5);
    world_query(&game, "UPDATE instances SET body = body || ' ' WHERE player = ?1", ann->id);
    ask_ok(ann, "unit_rename", "'unit':'slime#4','name':'Four'");
    ask_ok(ann, "lineup_set", "'units':['keeper','slime']");
    cr_expect_eq(world_query(&game, OWNED_ROWS " AND body NOT LIKE '% '", ann->id), 1);
    cr_expect_null(at(ask_ok(ann, "unit_rename", "'unit':'slime#4'"), "changed.0.name"));
}

Test(collection, a_battle_of_a_game_without_them_stores_nothing_for_instances) {
    game.tables = plain_tables;
    world_reload(&game);
    ann = login("Bob");
    world_query(&game, "UPDATE instances SET body = body || ' ' WHERE player = ?1", ann->id);
    start(ann, "glade");
    cr_expect_null(players_find(game.core, ann->id)->battle->setup.seats[0].lineup.entries[0].id);
    fight(&ann, 1);
    cr_expect_eq(cJSON_GetArraySize(at(expect(ann, "battle_end_sync"), "rewards")), 3);
    cr_expect_eq(world_query(&game, OWNED_ROWS " AND body LIKE '% '", ann->id), 2);
}

Test(collection, a_unit_learns_and_evolves_and_keeps_the_rest) {
    arena pool = {0};
    struct player *player = players_find(game.core, ann->id);
    keeping_changes changes = changes_begin(game.core, player, &pool);
    keeping_make_unit(&changes, "keeper");
    keeping_instance *unit = keeping_edit_unit(&changes, "keeper");
    cr_expect_not(keeping_learn(&changes, unit, "nip"));
    cr_assert(keeping_learn(&changes, unit, "roar") &&
              exchange_upgrade(&changes, "keeper", "roar"));
    cr_expect_not(keeping_learn(&changes, unit, "roar"));
    cr_expect_not(keeping_evolve(&changes, unit, "rat"));
    cr_assert(keeping_evolve(&changes, unit, "slime"));
    changes_apply(game.core, player, NULL, "grant", &changes);
    world_settle(&game);
    arena_free(&pool);

    crash();
    const cJSON *evolved = at(profile_of(ann), "units.0");
    cr_expect_str_eq(text_at(evolved, "id"), "keeper");
    cr_expect_str_eq(text_at(evolved, "unit"), "slime");
    cr_expect_eq(integer_at(evolved, "skills.roar"), 2);
    cr_expect_not_null(at(evolved, "stats.talent"));
    cr_expect_str_eq(text_at(profile_of(ann), "lineup.0"), "keeper#2");
    start(ann, "cellar");
    cr_expect_str_eq(text_at(expect_last(ann, "battle_prompt"), "units.1.skills.1.skill"), "roar");
}

Test(collection, a_backends_battle_needs_room_too) {
    game.tables = PETS_GAME(",'max_collection':1");
    world_reload(&game);
    battle_plan sweep = {.stage = battle_stage_find(packs_current(game.core), "chest"),
                         .entrants = &(battle_entrant){.player = players_find(game.core, ann->id)},
                         .entrant_count = 1,
                         .free_entry = true,
                         .headless = true};
    refusal refused = {0};
    cr_assert_null(battles_prepare(game.core, &sweep, &refused));
    cr_expect_str_eq(refused.reason, "full");
}
