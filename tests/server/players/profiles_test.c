#include "tests/server/core/fixture.h"

TEST_SUITE(profiles);

Test(profiles, a_unit_is_paid_for_once_and_then_fielded) {
    client *ann = login("Ann");
    ask_refused(ann, "bad_request", "lineup_set", "'units':['archer']");
    ask_refused(ann, "not_found", "unit_unlock", "'unit':'dragon'");
    ask_refused(ann, "forbidden", "unit_unlock", "'unit':'slime'");
    ask_ok(ann, "unit_unlock", "'unit':'archer'");
    ask_refused(ann, "forbidden", "unit_unlock", "'unit':'archer'");

    ask_refused(ann, "forbidden", "lineup_set", "'units':['archer','knight']");
    ask_refused(ann, "bad_request", "lineup_set", "'units':['archer','archer']");
    ask_refused(ann, "forbidden", "lineup_set", "'units':{}");
    ask_ok(ann, "lineup_set", "'units':['archer']");
    world_crash(&game);

    ann = world_return(&game, ann);
    cr_expect_eq(gold_of(ann), 30);
    const cJSON *state = start(ann, "glade");
    cr_expect_eq(size_at(state, "units"), 2);
    cr_expect_str_eq(text_at(state, "units.0.unit"), "archer");
    expect_sound_ledger();
}

Test(profiles, what_cannot_be_afforded_changes_nothing) {
    client *ann = login("Ann");
    ask_ok(ann, "unit_unlock", "'unit':'archer'");
    const cJSON *before = at(ask_ok(ann, "profile_get", NULL), "profile");

    const cJSON *error =
        ask_refused(ann, "forbidden", "skill_upgrade", "'unit':'knight','skill':'strike'");
    cr_expect_not_null(strstr(text_at(error, "message"), "60 gold"));
    cr_expect(cJSON_Compare(before, at(ask_ok(ann, "profile_get", NULL), "profile"), true));
}

Test(profiles, an_upgraded_skill_hits_harder) {
    client *ann = login("Ann");
    ask_ok(ann, "skill_upgrade", "'unit':'knight','skill':'strike'");
    ask_refused(ann, "forbidden", "skill_upgrade", "'unit':'knight','skill':'strike'");
    cr_expect_eq(gold_of(ann), 40);

    start(ann, "glade");
    choose(ann);
    cr_expect_eq(integer_at(ask_ok(ann, "battle_get", NULL), "state.units.2.hp"), 200 - 20 - 10);
}

Test(profiles, gear_moves_between_the_items_and_one_unit) {
    client *ann = login("Ann");
    ask_refused(ann, "forbidden", "gear_equip", "'unit':'knight','item':'potion'");
    const cJSON *reply = ask_ok(ann, "gear_equip", "'unit':'knight','item':'sword'");
    cr_expect_str_eq(text_at(reply, "profile.units.0.gear.hand"), "sword");
    cr_expect_eq(items_of(ann, "sword"), 0);
    ask_refused(ann, "forbidden", "gear_equip", "'unit':'wolf','item':'sword'");

    ask_ok(ann, "gear_equip", "'unit':'knight','slot':'hand'");
    ask_refused(ann, "not_found", "gear_equip", "'unit':'knight','slot':'hand'");
    cr_expect_eq(items_of(ann, "sword"), 1);
    expect_sound_ledger();
}

Test(profiles, units_do_not_change_during_a_battle) {
    client *ann = login("Ann");
    start(ann, "glade");
    ask_refused(ann, "in_battle", "lineup_set", "'units':['knight']");
    ask_refused(ann, "in_battle", "skill_upgrade", "'unit':'knight','skill':'strike'");
    ask_refused(ann, "in_battle", "gear_equip", "'unit':'knight','item':'sword'");
    ask_ok(ann, "profile_set", "'name':'Anne'");
}
