// What is told of skills that are picked or copied.
#include <criterion/criterion.h>

#include "tests/battle/engine/fixture.h"

enum {
    HERO = 1,
};

TestSuite(skills, .fini = fixture_free);

static void begin(void) {
    fixture_fight(
        "{'items': [{'id': 'tonic'}], 'skills': [{'id': 'bite', 'max_level': 5}, {'id': 'claw'},"
        " {'id': 'spy', 'aim': 'none', 'effects': [{'kind': 'choose',"
        "  'from': 'skills(first(enemies))', 'effects': [{'kind': 'revoke', 'target': "
        "'targets'}]}]},"
        " {'id': 'mimic', 'aim': 'none',"
        "  'effects': [{'kind': 'transform', 'copy_of': 'first(enemies)'}]}],"
        " 'units': [{'id': 'hero', 'kind': 'hero', 'speed': 101, 'skills': 'spy, mimic'},"
        "  {'id': 'rat', 'skills': 'bite, claw'}],"
        " 'stages': [{'id': 'field', 'mode': 'turns', 'waves': [{'units': 'rat'}]}]}");
}

Test(skills, a_pick_from_an_opponents_tells_neither_level_nor_instance) {
    begin();
    advance_with(command_to(HERO, "spy", 0));
    cr_expect(prompt_says("'unit':2,'skill':'bite'}"), "%s", buffer_text(&given.json));
}

// Only the tables' own text may enter the dictionary that a node's connections share.
Test(skills, a_name_from_the_setup_is_still_marked_as_given_after_a_transform) {
    begin();
    static const battle_build named = {.unit = "hero", .level = 1, .name = "Ann"};
    given.seat.lineup.entries = &named;
    fixture_start();
    advance_with(command_to(HERO, "mimic", 0));

    battle_record told = battle_record_events(given.work);
    size_t names = 0;
    for (const battle_member *each = told.members; each < told.members + told.count; each++) {
        names += each->key == BATTLE_KEY_NAME && each->is_given;
    }
    cr_expect_eq(names, 1);
}
