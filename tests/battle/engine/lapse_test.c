// A status ends as soon as its `lasts_while` is false, whatever has made it so.
#include <criterion/criterion.h>
#include <stdlib.h>

#include "tests/battle/engine/fixture.h"

enum {
    HERO = 1,
};

TestSuite(lapse, .fini = fixture_free);

// The hero's `begin` applies the status `bond` with these members, and its `finish` has this
// effect. The first must leave the status in place, and the second must break it.
static void expect_lapse(const char *lasts_while, const char *application, const char *finish) {
    char *json = memory_format(
        "{'items': [{'id': 'tonic'}], 'statuses': [{'id': 'bond', 'lasts_while': '%s'}],"
        " 'skills': [{'id': 'begin', 'aim': 'none',"
        "             'effects': [{'kind': 'apply', 'status': 'bond', %s}]},"
        "            {'id': 'finish', 'aim': 'none', 'effects': [{%s}]}],"
        " 'units': [{'id': 'hero', 'kind': 'hero', 'speed': 101, 'skills': 'begin, finish'},"
        "           {'id': 'rat'}, {'id': 'bat'}],"
        " 'stages': [{'id': 'field', 'mode': 'turns', 'waves': [{'units': 'rat, bat'}]}]}",
        lasts_while, application, finish);
    fixture_fight(json);
    free(json);

    advance_with(command_to(HERO, "begin", 0));
    cr_assert(state_says(0, "'bond'"), "%s", buffer_text(&given.json));
    advance_with(command_to(HERO, "finish", 0));
    cr_expect(events_say(0, "'reason':'broken'"), "%s", buffer_text(&given.json));
}

#define RAT "first(filter(enemies, is_unit(it, rat)))"
#define BAT "first(filter(enemies, is_unit(it, bat)))"

Test(lapse, when_its_source_dies) {
    expect_lapse("source.alive", "'target': 'owner', 'source': '" RAT "'",
                 "'kind': 'change', 'resource': 'hp', 'amount': -1000, 'target': '" RAT "'");
}

Test(lapse, when_its_own_value_changes) {
    expect_lapse("status.value > 0", "'target': 'owner', 'amount': 1",
                 "'kind': 'change', 'resource': 'value', 'amount': -1,"
                 " 'target': 'status_of(owner, bond)'");
}

Test(lapse, when_another_unit_takes_the_slot_that_holds_it) {
    expect_lapse("is_unit(owner, rat)", "'target': '" RAT ".place'",
                 "'kind': 'swap', 'source': '" RAT "', 'target': '" BAT "'");
}

Test(lapse, when_anything_else_that_it_reads_changes) {
    expect_lapse("owner.hp == owner.max_hp", "'target': 'owner'",
                 "'kind': 'change', 'resource': 'hp', 'amount': -1, 'target': 'owner'");
}
