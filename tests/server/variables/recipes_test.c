#include <stdlib.h>

#include "base/json_read.h"
#include "base/text.h"
#include "server/battles/battles.h"
#include "server/core/packs.h"
#include "server/players/changes.h"
#include "tests/server/variables/fixture.h"

TEST_SUITE(recipes);

static void set_from_outside(const char *key, int64_t value) {
    arena pool = {0};
    struct player *player = players_find(game.core, ann->id);
    keeping_changes changes = changes_begin(game.core, player, &pool);
    cr_assert(keeping_set_variable(&changes, key, value, false), "%s", changes.why.message);
    changes_apply(game.core, player, NULL, "test", &changes);
    arena_free(&pool);
    world_settle(&game);
}

Test(recipes, stamina_is_spent_and_a_refusal_names_what_lacks) {
    cr_expect_eq(integer_at(stamina_of(ann), "value"), 20);
    cr_expect_null(at(stamina_of(ann), "next_at"));
    cr_expect_eq(integer_at(listed(ann, "forest"), "spends.stamina"), 6);
    for (int i = 0; i < 3; i++) {
        cr_expect_eq(integer_at(play(ann, "forest"), "spent.variables.stamina"), 6);
    }

    const cJSON *error = ask_refused(ann, "forbidden", "battle_start_send", "'stage':'forest'");
    cr_expect_str_eq(text_at(error, "reason"), "variable");
    cr_expect_str_eq(text_at(error, "player"), ann->id);
    cr_expect_str_eq(text_at(error, "needs.0.id"), "stamina");
    cr_expect_eq(integer_at(error, "needs.0.value"), 6);
    cr_expect_eq(integer_at(error, "needs.0.has"), 2);
    cr_expect(cJSON_Compare(at(listed(ann, "forest"), "locked.needs"), at(error, "needs"), true));
    cr_expect_eq(stored("stamina"), 2);
}

Test(recipes, a_party_pays_only_if_everyone_can) {
    client *bob = world_login(&game, "Bob");
    set_from_outside("stamina", 5);
    recruit(bob, ann);
    ask_refused(bob, "forbidden", "battle_start_send", "'stage':'forest'");
    cr_expect_eq(integer_at(stamina_of(bob), "value"), 20);
}

Test(recipes, a_first_clear_pays_once_and_opens_the_next_stage) {
    const cJSON *lock = at(listed(ann, "cave"), "locked");
    cr_expect_str_eq(text_at(lock, "reason"), "condition");
    cr_expect_str_eq(text_at(lock, "needs.0.id"), "cleared");
    cr_expect_str_eq(text_at(lock, "needs.0.of"), "forest");
    ask_refused(ann, "forbidden", "battle_start_send", "'stage':'cave'");

    begin(ann, "forest", 0);
    ask_ok(ann, "battle_leave", NULL);
    cr_expect_eq(stored("cleared:forest"), -1);

    cr_expect_eq(integer_at(play(ann, "forest"), "rewards.gold"), 100);
    world_crash(&game);
    ann = world_return(&game, ann);
    cr_expect_eq(integer_at(play(ann, "forest"), "rewards.gold"), 10);
    cr_expect_null(at(listed(ann, "cave"), "locked"));
}

Test(recipes, each_star_pays_once_and_their_total_opens_a_stage) {
    const cJSON *end = play(ann, "forest");
    cr_expect_eq(integer_at(end, "rewards.items.0.count"), 3);
    cr_expect_eq(integer_at(end, "rewards.variables.stars:forest"), 3);
    cr_expect_eq(size_at(play(ann, "forest"), "rewards.items"), 0);

    const cJSON *lock = at(listed(ann, "tower"), "locked");
    cr_expect_eq(size_at(lock, "needs"), 1);
    cr_expect_str_eq(text_at(lock, "needs.0.of"), "*");
    cr_expect_eq(integer_at(lock, "needs.0.has"), 3);

    set_from_outside("stars:cave", 1);
    cr_expect_eq(integer_at(play(ann, "cave"), "rewards.items.0.count"), 1);
    cr_expect_eq(integer_at(listed(ann, "cave"), "variables.stars.value"), 2);
    cr_expect_eq(integer_at(play(ann, "tower"), "rewards.gold"), 5);
}

Test(recipes, wounds_are_carried_on_even_by_one_who_leaves) {
    play(ann, "crypt");
    cr_expect_eq(stored("wounds:knight"), 30);
    const cJSON *profile = at(ask_ok(ann, "profile_get", NULL), "profile");
    cr_expect_eq(integer_at(profile, "units.0.variables.wounds.value"), 30);

    begin(ann, "crypt", 2);
    cr_expect_eq(integer_at(expect(ann, "battle_start_sync"), "units.0.hp"), 70);
    ask_ok(ann, "battle_leave", NULL);
    cr_expect_eq(stored("wounds:knight"), 50);
}

Test(recipes, the_fallen_cannot_enter_until_they_have_healed) {
    cr_expect_str_eq(text_at(play(ann, "abyss"), "outcome"), "defeat");
    const cJSON *error = ask_refused(ann, "forbidden", "battle_start_send", "'stage':'crypt'");
    cr_expect_str_eq(text_at(error, "reason"), "fallen");
    cr_expect_str_eq(text_at(listed(ann, "crypt"), "locked.reason"), "fallen");
    cr_expect_null(at(listed(ann, "forest"), "locked"));

    skip(DAY);
    cr_expect_null(at(listed(ann, "crypt"), "locked"));
    begin(ann, "crypt", 0);
    cr_expect_eq(integer_at(expect(ann, "battle_start_sync"), "units.0.hp"), 100);
}

Test(recipes, a_change_during_the_battle_is_neither_lost_nor_doubled_across_a_crash) {
    set_from_outside("wounds:knight", 20);
    begin(ann, "crypt", 1);
    set_from_outside("wounds:knight", 0);
    world_crash(&game);

    ann = world_return(&game, ann);
    fight(&ann, 1);
    cr_expect_eq(stored("wounds:knight"), 30);
}

Test(recipes, a_daily_limit_counts_those_who_leave) {
    play(ann, "mine");
    begin(ann, "mine", 1);
    ask_ok(ann, "battle_leave", NULL);
    cr_expect_eq(stored("flights"), 1);
    ask_refused(ann, "forbidden", "battle_start_send", "'stage':'mine'");
    cr_expect_eq(integer_at(listed(ann, "mine"), "variables.tries.next_at"), FIRST_RESET);
    cr_expect_eq(integer_at(listed(ann, "forest"), "variables.tries.value"), 2);
}

static void abort_battle(void) {
    battles_abort(game.core, players_find(game.core, ann->id)->battle, NULL);
    world_settle(&game);
}

Test(recipes, an_aborted_battle_refunds_and_writes_nothing) {
    begin(ann, "mine", 1);
    world_crash(&game);
    abort_battle();
    cr_expect_eq(stored("tries:mine"), 2);

    ann = world_return(&game, ann);
    cr_expect_null(at(expect(ann, "battle_end_sync"), "spent.variables"));
    begin(ann, "crypt", 2);
    abort_battle();
    cr_expect_eq(stored("wounds:knight"), -1);
}

Test(recipes, what_has_reset_meanwhile_is_not_refunded_too) {
    begin(ann, "mine", 1);
    skip(DAY);
    abort_battle();
    cr_expect_eq(integer_at(listed(ann, "mine"), "variables.tries.value"), 2);
}

Test(recipes, a_challenge_without_stakes_spends_and_sets_nothing) {
    client *bob = world_login(&game, "Bob");
    ask_ok(ann, "challenge_send", "'player':'%s','stage':'pit'", bob->id);
    ask_ok(bob, "challenge_accept_send", "'player':'%s'", ann->id);
    fight((client *[]){ann, bob}, 2);
    cr_expect_eq(world_query(&game, "SELECT count(*) FROM variables WHERE name <> ?1", ""), 0);
}

Test(recipes, a_queue_turns_away_one_who_could_not_pay) {
    set_from_outside("stamina", 5);
    const cJSON *error = ask_refused(ann, "forbidden", "match_join", "'queue':'duel'");
    cr_expect_str_eq(text_at(error, "needs.0.id"), "stamina");
}

Test(recipes, pity_brings_a_drop_and_is_never_told) {
    for (int i = 1; i <= 6; i++) {
        cr_expect_eq(size_at(play(ann, "lair"), "rewards.items"), i % 3 == 0);
        cr_expect_eq(stored("pity"), i % 3);
    }

    cr_expect_str_eq(text_at(listed(ann, "shrine"), "locked.reason"), "condition");
    ask_ok(ann, "profile_get", NULL);
    const cJSON *rows = at(ask_ok(ann, "catalog_get", NULL), "tables.variables");
    cr_expect_str_eq(text_at(json_find(rows, "id", "stamina"), "name"), "Stamina");
    cr_expect_null(strstr(buffer_text(&ann->transcript), "pity"));
}

Test(recipes, stats_that_follow_a_variable_are_the_same_outside_battle) {
    set_from_outside("vigour:knight", 7);
    cr_expect_eq(integer_at(ask_ok(ann, "unit_get", "'unit':'knight'"), "stats.max_hp"), 107);
    int64_t hp = 0;
    int64_t max_hp = 0;
    battles_lead_hp(game.core, players_find(game.core, ann->id), &hp, &max_hp);
    cr_expect_eq(max_hp, 107);
    begin(ann, "forest", 0);
    cr_expect_eq(integer_at(expect(ann, "battle_start_sync"), "units.0.max_hp"), 107);
}

Test(recipes, two_sweeps_at_once_cannot_both_be_a_first_clear) {
    battle_plan sweep = {.stage = battle_stage_find(packs_current(game.core), "forest"),
                         .entrants = &(battle_entrant){.player = players_find(game.core, ann->id)},
                         .entrant_count = 1,
                         .free_entry = true,
                         .headless = true};
    refusal refused = {0};
    battles_launch(game.core, battles_prepare(game.core, &sweep, &refused));
    cr_assert_null(battles_prepare(game.core, &sweep, &refused));
    cr_expect_eq(refused.code, CODE_IN_BATTLE);

    world_advance(&game, MINUTE);
    cr_expect_eq(stored("cleared:forest"), 1);
    cr_expect_eq(integer_at(play(ann, "forest"), "rewards.gold"), 10);
}

static void reload_with(const char *old, const char *new) {
    static char changed[8192];
    const char *place = strstr(game.tables, old);
    char *text = memory_format("%.*s%s%s", (int)(place - game.tables), game.tables, new,
                               place + strlen(old));
    text_copy(changed, sizeof changed, text);
    free(text);
    game.tables = changed;
    world_reload(&game);
}

Test(recipes, a_reload_that_raises_what_a_match_spends_ends_the_search) {
    ask_ok(ann, "match_join", "'queue':'duel'");
    skip_unread(ann);
    reload_with("'flights':9", "'flights':8");
    expect_none(ann, "match_sync");

    reload_with("'pit','spends':{'stamina':6}", "'pit','spends':{'stamina':7}");
    cr_expect_str_eq(text_at(expect(ann, "match_sync"), "reason"), "unavailable");
}

// So a stored value beyond its bounds is no damage, and `doctor` does not call it any.
Test(recipes, a_value_is_read_within_the_bounds_that_the_tables_have_now) {
    play(ann, "forest");
    reload_with("'max':999", "'max':10");
    cr_expect_eq(stored("stamina"), 14);
    cr_expect_eq(integer_at(stamina_of(ann), "value"), 10);

    play(ann, "forest");
    cr_expect_eq(stored("stamina"), 4);
}
