// The commands of one round cannot count on the same item or shared resource twice.
#include <criterion/criterion.h>
#include <stdlib.h>

#include "tests/battle/engine/fixture.h"

// Ann's two units, her teammate's one, and their opponent's.
enum {
    FIRST = 1,
    SECOND,
    MATE,
    RIVAL,
};

#define COMMANDS(...)                                                                              \
    (battle_commands) {                                                                            \
        (battle_command[]){__VA_ARGS__},                                                           \
            sizeof(battle_command[]){__VA_ARGS__} / sizeof(battle_command)                         \
    }
#define USE(unit, skill) command_to(unit, skill, BATTLE_NO_UNIT)
#define NONE                                                                                       \
    (battle_commands) {                                                                            \
        0                                                                                          \
    }

TestSuite(spending, .fini = fixture_free);

// There are three orbs, of which a blast takes two and a spark one, and each bag has one tonic.
static void fight(const char *scope, const char *skills) {
    static const battle_build heroes[] = {{.unit = "hero"}, {.unit = "hero"}};
    static const battle_amount tonic = {"tonic", 1};
    static const battle_seat seats[] = {
        {.player = "ann", .level = 1, .lineup = {heroes, 2}, .bag = {&tonic, 1}},
        {.player = "bo", .level = 1, .lineup = {heroes, 1}, .bag = {&tonic, 1}},
        {.player = "cy", .side = 1, .level = 1, .lineup = {heroes, 1}},
    };
    char *tables = memory_format(
        "{'resources': [{'id': 'orbs', 'scope': '%s', 'initial': 3}],"
        " 'items': [{'id': 'tonic', 'skill': {'id': 'drink', 'slot': 'item', 'aim': 'none'}}],"
        " 'skills': [{'id': 'blast', 'aim': 'none', 'cost': {'orbs': 2}}, {'id': 'rest', 'aim': "
        "'none'}, {'id': 'spark', 'aim': 'none', 'cost': {'orbs': 'owner.level'}}],"
        " 'units': [{'id': 'hero', 'kind': 'hero', 'skills': '%s', 'ai': {'rules': [{'skill': "
        "'blast'}]}}], 'stages': [{'id': 'field'}]}",
        scope, skills);
    fixture_free();
    fixture_compile(tables);
    free(tables);
    given.setup = (battle_setup){.stage = "field", .seats = seats, .seat_count = COUNT_OF(seats)};
    fixture_start();
}

static bool allows(battle_commands earlier, battle_commands more) {
    battle_verdict verdict =
        battle_check_spending(given.state, earlier, more, given.work, &given.why);
    cr_assert(verdict == BATTLE_LEGAL || verdict == BATTLE_ILLEGAL_SKILL);
    return verdict == BATTLE_LEGAL;
}

Test(spending, the_last_item_goes_to_one_unit_of_its_own_player) {
    fight("side", "rest");
    cr_expect_not(allows(NONE, COMMANDS(USE(FIRST, "drink"), USE(SECOND, "drink"))));
    cr_expect_str_eq(given.why.message, "Unit 2 cannot use \"drink\" now: other commands of this "
                                        "round leave too little \"tonic\".");
    cr_expect_not(allows(COMMANDS(USE(FIRST, "drink")), COMMANDS(USE(SECOND, "drink"))));
    cr_expect(allows(COMMANDS(USE(FIRST, "drink")), COMMANDS(USE(MATE, "drink"))));
}

Test(spending, a_replaced_command_frees_what_it_held) {
    fight("side", "rest");
    battle_commands earlier = COMMANDS(USE(FIRST, "drink"));
    cr_expect(allows(earlier, earlier));
    cr_expect(allows(earlier, COMMANDS(USE(SECOND, "drink"), USE(FIRST, "rest"))));
    cr_expect(
        allows(NONE, COMMANDS(USE(FIRST, "drink"), USE(SECOND, "drink"), USE(FIRST, "rest"))));
}

Test(spending, a_resource_is_shared_as_far_as_its_scope_goes_but_never_with_an_opponent) {
    static const struct {
        const char *scope;
        bool by_own, by_mate;
    } cases[] = {{"unit", true, true},
                 {"player", false, true},
                 {"side", false, false},
                 {"battle", false, false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        fight(cases[i].scope, "blast, spark, rest");
        battle_commands earlier = COMMANDS(USE(FIRST, "blast"));
        cr_expect_eq(allows(earlier, COMMANDS(USE(SECOND, "blast"))), cases[i].by_own);
        cr_expect_eq(allows(earlier, COMMANDS(USE(MATE, "blast"))), cases[i].by_mate);
        cr_expect(allows(earlier, COMMANDS(USE(RIVAL, "blast"))));
        cr_expect(allows(earlier, COMMANDS(USE(SECOND, "spark"))));
        cr_expect_eq(allows(earlier, COMMANDS(USE(SECOND, "spark"), USE(MATE, "spark"))),
                     cases[i].by_mate);
        cr_expect_eq(prompt_says("'shared':true"), !cases[i].by_own);
    }
}

Test(spending, a_unit_with_nothing_else_to_do_does_not_hold_up_the_round) {
    fight("side", "blast");
    cr_expect(
        allows(COMMANDS(USE(FIRST, "blast"), USE(SECOND, "drink")), COMMANDS(USE(MATE, "drink"))));
    cr_expect(
        allows(COMMANDS(USE(MATE, "blast"), USE(SECOND, "drink")), COMMANDS(USE(FIRST, "blast"))));
}

Test(spending, neither_the_ai_nor_a_timeout_wastes_a_turn) {
    for (battle_by by = BATTLE_BY_TIMEOUT; by <= BATTLE_BY_AI; by++) {
        fight("side", "blast, spark, rest");
        advance_by(by);
        cr_expect(events_say(0, "'unit':1,'skill':'blast'"));
        cr_expect(events_say(0, "'unit':2,'skill':'spark'"));
        cr_expect(events_say(0, "'unit':3,'skill':'rest'"));
    }
}

Test(spending, nor_do_monsters) {
    static const battle_build monsters[] = {{.unit = "hero"}, {.unit = "hero"}};
    fight("side", "blast, rest");
    given.setup.seat_count = 1;
    given.setup.enemies = (battle_builds){monsters, COUNT_OF(monsters)};
    fixture_start();
    advance_by(BATTLE_BY_AI);
    cr_expect(events_say(0, "'unit':4,'skill':'rest'"));
    cr_expect_not(events_say(0, "'kind':'skip'"));
}

Test(spending, of_two_queued_commands_for_the_last_item_one_is_dropped_and_its_unit_asked) {
    fight("side", "rest");
    battle_command commands[] = {USE(FIRST, "rest"), USE(SECOND, "rest"), USE(MATE, "rest"),
                                 USE(RIVAL, "rest"), USE(FIRST, "drink"), USE(SECOND, "drink")};
    commands[4].kind = commands[5].kind = BATTLE_COMMAND_QUEUED;
    cr_assert_eq(battle_advance(given.state, commands, COUNT_OF(commands), given.work, &given.why),
                 BATTLE_DECIDING);
    cr_expect(prompt_says("'units':[{'unit':2,"));
    cr_expect_not(allows(NONE, COMMANDS(USE(SECOND, "drink"))));
}

Test(spending, a_stored_round_that_spent_one_item_twice_still_plays) {
    fight("side", "rest");
    battle_command commands[] = {USE(FIRST, "drink"), USE(SECOND, "drink"), USE(MATE, "rest"),
                                 USE(RIVAL, "rest")};
    cr_assert_eq(battle_advance(given.state, commands, COUNT_OF(commands), given.work, &given.why),
                 BATTLE_DECIDING);
    cr_expect(events_say(0, "'kind':'skip','unit':2,'reason':'item'"));
}
