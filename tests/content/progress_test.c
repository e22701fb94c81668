// What a player of the sample game can do, through the real program.
#include <criterion/criterion.h>
#include <inttypes.h>

#include "base/text.h"
#include "tests/support/http.h"
#include "workbench/narration/combat_log.h"

#define TOKEN "a-backend-token-that-is-long-enough"

enum {
    HERO = 1,
    PET = 2,
};

static server game;
static client *ann;

static void set_up(void) {
    server_prepare(&game);
    server_start(&game, ARGUMENTS("--backend-token-file", server_write(&game, "token", TOKEN)));
    ann = server_login(&game, "Ann");
}

static void tear_down(void) {
    server_end(&game);
}

TestSuite(progress, .init = set_up, .fini = tear_down, .timeout = 120);

static void grant(const char *body) {
    http_request request = {"POST", TOKEN, "Idempotency-Key: 1\r\n", body};
    http_expect(201, http_ask(&game, request, "/v1/players/%s/grants", ann->id));
}

static const cJSON *start(const char *stage) {
    skip_unread(ann);
    ask_ok(ann, "battle_start_send", "'stage':'%s'", stage);
    return expect(ann, "battle_start_sync");
}

// Gives the hero this command and has the pet guard. Returns the events.
static const cJSON *act(const char *command) {
    const cJSON *prompt = expect(ann, "battle_prompt");
    while (count_unread(ann, "battle_turn_result") > 0) {
        expect(ann, "battle_turn_result");
    }
    ask_ok(ann, "battle_action_send",
           "'battle':'%s','prompt':%" PRId64
           ",'actions':[{'unit':%d,%s},{'unit':%d,'skill':'guard'}]",
           text_at(prompt, "battle"), integer_at(prompt, "prompt"), HERO, command, PET);
    return at(expect(ann, "battle_turn_result"), "events");
}

static int64_t owned(const char *item) {
    const cJSON *items = at(ask_ok(ann, "profile_get", NULL), "profile.items");
    return json_integer_or(json_find(items, "item", item), "count", 0);
}

Test(progress, winnings_unlock_a_hero_who_then_fights) {
    ask_refused(ann, "forbidden", "unit_unlock", "'unit':'cleric'");
    ask_refused(ann, "bad_request", "lineup_set", "'units':['cleric']");
    for (int wins = 0; wins < 3; wins++) {
        start("forest");
        fight(&ann, 1);
        cr_assert_str_eq(text_at(expect(ann, "battle_end_sync"), "outcome"), "victory");
    }

    cr_expect_eq(integer_at(ask_ok(ann, "unit_unlock", "'unit':'cleric'"), "profile.gold"), 20);
    ask_ok(ann, "lineup_set", "'units':['cleric','frost_knight']");
    const cJSON *state = start("forest");
    cr_expect_str_eq(text_at(state, "units.0.unit"), "cleric");
    cr_expect_str_eq(text_at(state, "units.1.unit"), "frost_knight");
    cr_expect_eq(integer_at(state, "units.2.side"), 1);
}

Test(progress, a_skill_point_thickens_the_ice_wall) {
    ask_refused(ann, "forbidden", "skill_upgrade", "'unit':'frost_knight','skill':'ice_wall'");
    grant("{'items':[{'item':'skill_point','count':1}]}");
    ask_ok(ann, "skill_upgrade", "'unit':'frost_knight','skill':'ice_wall'");
    cr_expect_eq(owned("skill_point"), 0);

    // 28% of 180, where the first level gives 25%.
    start("training");
    const cJSON *events = act("'skill':'ice_wall','target':1");
    cr_expect_eq(integer_at(json_find(events, "status", "shield"), "set.value"), 50);
}

Test(progress, worn_gear_counts_in_battle) {
    grant("{'items':[{'item':'troll_hide','count':1}]}");
    ask_ok(ann, "gear_equip", "'unit':'frost_knight','item':'troll_hide'");
    cr_expect_eq(owned("troll_hide"), 0);

    const cJSON *state = start("forest");
    cr_expect_eq(integer_at(state, "units.0.max_hp"), 225);
    cr_expect_eq(integer_at(state, "units.0.hp"), 225);
}

Test(progress, a_potion_comes_out_of_the_bag_for_good) {
    cr_assert_eq(owned("potion"), 3);
    start("training");
    const cJSON *events = act("'skill':'use_potion','target':1");
    cr_expect_not_null(json_find(events, "kind", "heal"));
    cr_expect_eq(integer_at(json_find(events, "item", "potion"), "set.items.0.count"), 2);

    act("'skill':'flee'");
    expect(ann, "battle_end_sync");
    cr_expect_eq(owned("potion"), 2);
}

Test(progress, guarding_halves_what_the_enemy_does) {
    start("forest");
    const cJSON *events = act("'skill':'guard'");

    // The wolf's 9 is the most that any of them has, and defence takes something off.
    int hits = 0;
    const cJSON *event = NULL;
    cJSON_ArrayForEach (event, events) {
        if (text_equal(text_at(event, "kind"), "damage") && !boolean_at(event, "crit")) {
            cr_expect_leq(integer_at(event, "amount"), 4);
        }
        hits += text_equal(text_at(event, "kind"), "damage") ? 1 : 0;
    }
    cr_expect_geq(hits, 3);
    cr_expect_not_null(json_find(events, "status", "guarding"));
}

Test(progress, fleeing_ends_the_battle_with_nothing) {
    start("forest");
    cr_expect_not_null(json_find(act("'skill':'flee'"), "kind", "flee"));

    const cJSON *end = expect(ann, "battle_end_sync");
    cr_expect_str_eq(text_at(end, "outcome"), "fled");
    cr_expect_eq(integer_at(end, "rewards.gold"), 0);
    start("forest");
}
