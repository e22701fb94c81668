#include <criterion/criterion.h>

#include "battle/sheet.h"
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

Test(roster, gear_counts_outside_battle_and_each_slot_holds_one) {
    battle_gear worn[] = {{.slot = "neck", .item = "charm"}, {.slot = "neck", .item = "charm"}};
    battle_build knight = {.unit = "knight", .gear = worn, .gear_count = 1};
    cr_expect(battle_check_build(given.pack, &knight, &given.why));
    cr_expect_eq(battle_build_max_hp(given.pack, &knight, 2, NULL), 220);

    knight.gear_count = 2;
    cr_expect_not(battle_check_build(given.pack, &knight, &given.why));
}
