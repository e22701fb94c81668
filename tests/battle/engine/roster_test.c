#include <criterion/criterion.h>

#include "tests/battle/engine/fixture.h"

static void set_up(void) {
    fixture_compile(
        "{'levels': [{'id': 1, 'exp': 0}, {'id': 2, 'exp': 100}], 'gear_slots': [{'id': 'neck'}],"
        " 'items': [{'id': 'gem'}, {'id': 'charm', 'gear_slot': 'neck', 'statuses':"
        "   [{'modifiers': [{'stat': 'max_hp', 'kind': 'percent', 'value': '10%'}]}]}],"
        " 'skills': [{'id': 'slash', 'max_level': 3, 'upgrade_cost': {'gold': '50 * level'}}],"
        " 'units': [{'id': 'knight', 'kind': 'hero', 'skills': 'slash', 'max_hp': '100 * level'},"
        "   {'id': 'mage', 'kind': 'hero', 'unlock_cost': {'gem': 2}}, {'id': 'fox', 'kind': "
        "'pet'}, {'id': 'rat'}],"
        " 'stages': [{'id': 'vault', 'condition': 'level >= 2 and owned(gem) > 0'}]}");
}

TestSuite(roster, .init = set_up, .fini = fixture_free);

static bool may_field(const char *one, const char *other) {
    battle_build builds[] = {{.unit = one}, {.unit = other}};
    return battle_check_lineup(given.pack, (battle_builds){builds, other != NULL ? 2 : 1},
                               &given.why);
}

Test(roster, a_level_begins_at_its_experience) {
    cr_expect_eq(battle_level_for_exp(given.pack, 99), 1);
    cr_expect_eq(battle_level_for_exp(given.pack, 100), 2);
    cr_expect_eq(battle_level_for_exp(given.pack, INT64_MAX), 2);
}

Test(roster, a_line_up_has_a_hero_and_keeps_to_the_games_limits) {
    cr_expect(may_field("fox", "knight"));
    cr_expect_not(may_field("fox", NULL));
    cr_expect_not(may_field("knight", "mage"));
    cr_expect_not(may_field("knight", "rat"));
    cr_expect_not(may_field("knight", "nobody"));
}

Test(roster, an_upgrade_is_priced_by_the_level_that_it_leaves) {
    battle_skill_level known = {"slash", 2};
    battle_build knight = {.unit = "knight", .skills = &known, .skill_count = 1};
    battle_price price;
    cr_assert(battle_check_upgrade(given.pack, &(battle_player){0}, &knight, "slash", &price,
                                   &given.why));
    cr_expect(price.count == 1 && price.entries[0].count == 100);

    known.level = 3;
    cr_expect_not(battle_check_upgrade(given.pack, &(battle_player){0}, &knight, "slash", &price,
                                       &given.why));
    known.level = 4;
    cr_expect_not(battle_check_build(given.pack, &knight, &given.why));
}

Test(roster, a_unit_is_unlocked_once_and_only_if_it_has_a_price) {
    battle_player player = {0};
    battle_amounts price;
    cr_assert(battle_check_unlock(given.pack, &player, "mage", &price, &given.why));
    cr_expect(price.count == 1 && price.entries[0].count == 2);
    cr_expect_not(battle_check_unlock(given.pack, &player, "fox", &price, &given.why));

    player.units = (battle_builds){&(battle_build){.unit = "mage"}, 1};
    cr_expect_not(battle_check_unlock(given.pack, &player, "mage", &price, &given.why));
}

Test(roster, gear_counts_outside_battle_and_each_slot_holds_one) {
    battle_gear worn[] = {{.slot = "neck", .item = "charm"}, {.slot = "neck", .item = "charm"}};
    battle_build knight = {.unit = "knight", .gear = worn, .gear_count = 1};
    cr_expect(battle_check_build(given.pack, &knight, &given.why));
    cr_expect_eq(battle_build_max_hp(given.pack, &knight, 2), 220);

    knight.gear_count = 2;
    cr_expect_not(battle_check_build(given.pack, &knight, &given.why));
}

Test(roster, a_stage_asks_for_a_level_and_an_item) {
    const battle_stage *vault = battle_stage_find(given.pack, "vault");
    battle_player player = {.level = 2};
    cr_expect_not(battle_check_entry(given.pack, vault, &player, &given.why));
    player.assets = (battle_amounts){&(battle_amount){"gem", 1}, 1};
    cr_expect(battle_check_entry(given.pack, vault, &player, &given.why));
}
