// Nothing in the rules fails silently: a value is the true one, or a `limit` event says why not.
#include <criterion/criterion.h>
#include <stdlib.h>

#include "tests/battle/engine/fixture.h"

enum {
    HERO = 1,
    RAT = 2,
};

TestSuite(limits, .fini = fixture_free);

// The hero, who is the faster, has the one skill `trick` with these members.
static void fight_with(const char *tables, const char *trick, const char *mode) {
    fixture_free();
    char *json = memory_format(
        "{%s 'items': [{'id': 'tonic'}], 'skills': [{'id': 'trick', 'aim': 'none', %s}],"
        " 'units': [{'id': 'hero', 'kind': 'hero', 'speed': 101, 'skills': 'trick'}, {'id': "
        "'rat'}],"
        " 'stages': [{'id': 'field', 'mode': '%s', 'waves': [{'units': 'rat'}]}]}",
        tables, trick, mode);
    fixture_fight(json);
    free(json);
}

static void use_trick(void) {
    cr_assert_neq(advance_with(command_to(HERO, "trick", 0)), BATTLE_FAULT, "%s",
                  given.why.message);
}

static bool met_limit(const char *reason) {
    char *text = memory_format("'reason':'%s'}", reason);
    bool found = events_say(0, "'kind':'limit'") && events_say(0, text);
    free(text);
    return found;
}

static void show(const char *formula) {
    char *trick =
        memory_format("'effects': [{'kind': 'cue', 'text': 'is', 'amount': '%s'}]", formula);
    fight_with("'formulas': [{'id': 'huge', 'value': '90000000000000 * owner.speed'}],", trick,
               "turns");
    free(trick);
    use_trick();
}

Test(limits, a_formula_gives_its_true_value_whenever_that_fits) {
    static const char *const cases[][2] = {
        {"floor(2000000000000 * 100 / (100 + owner.max_hp))", "'amount':1000000000000}"},
        {"owner.max_hp * 90000000000000 / 1000", "'amount':9000000000000}"},
        {"huge / 101", "'amount':90000000000000}"},
        {"huge + 0.25 - huge", "'amount':0.25}"},
        {"ceil(-huge - 0.5) + huge", "'amount':0}"},
        {"min(huge, 7)", "'amount':7}"},
        {"if(huge > huge - 1, 1, 2)", "'amount':1}"},
        {"mod(huge + 3, 10)", "'amount':3}"},
        {"sqrt(10000000000 * 10000000000)", "'amount':10000000000}"},
        {"pow(10, 20) / pow(10, 18)", "'amount':100}"},
        {"sum(everyone, 90000000000000) / 2", "'amount':90000000000000}"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        show(cases[i][0]);
        cr_expect(events_say(0, cases[i][1]), "%s: %s", cases[i][0], buffer_text(&given.json));
        cr_expect_not(events_say(0, "limit"), "%s", cases[i][0]);
    }
}

Test(limits, a_formula_that_has_no_value_in_range_says_so) {
    static const char *const cases[] = {
        "huge",
        "-huge",
        "huge * huge * huge / huge / huge / huge",
        "sqrt(-round)",
        "pow(2, round / 2)",
        "pow(1, 64 + round)",
        "roll(5000000000)",
        "1 / (round - 1)",
        "mod(1, round - 1)",
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        show(cases[i]);
        cr_expect(met_limit("number"), "%s", cases[i]);
    }
}

#define DO(effect) "'effects': [{" effect "}]"
#define TIMES(count, effect) DO("'kind': 'repeat', 'count': " #count ", " DO(effect))
#define CUE "'kind': 'cue', 'text': 'hi'"
#define GOLD "'resources': [{'id': 'ore'}],"
#define BOOST(value)                                                                               \
    DO("'kind': 'apply', 'status': {'modifiers': [{'stat': 'max_hp', 'kind': 'multiply', "         \
       "'value': " #value "}]}")
#define PICKS(count)                                                                               \
    DO("'kind': 'signal', 'target': {'pool': 'enemies', 'order': 'random', 'repeats': true, "      \
       "'count': " #count "}")
#define SUMMON(level) DO("'kind': 'summon', 'unit': 'rat', 'level': " #level)
#define FIELD(interval)                                                                            \
    DO("'kind': 'field', 'field': {'radius': 1, 'duration': 1, 'interval': '" #interval "', "      \
       "'on_tick': [{" CUE "}]}")
#define PARAMS "'params': [{'id': 'a'}, {'id': 'b'}],"

Test(limits, each_cap_is_told_when_it_is_passed_and_not_when_it_is_reached) {
    static const struct {
        const char *reason, *tables, *within, *beyond;
    } cases[] = {
        {"repeats", "", TIMES(100, CUE), TIMES(101, CUE)},
        {"extra_turns", "", TIMES(8, "'kind': 'grant_turn'"), TIMES(9, "'kind': 'grant_turn'")},
        {"group", "", PICKS(256), PICKS(257)},
        {"releases", "", "'channel': 10, 'interval': 0.01", "'channel': 10.01, 'interval': 0.01"},
        {"depth", PARAMS, "'a': 'skill.b', " DO(CUE ", 'amount': 'skill.a'"),
         "'a': 'skill.a', " DO(CUE ", 'amount': 'skill.a'")},
        {"number", "", "'channel': 10, 'interval': 'round'",
         "'channel': 10, 'interval': 'round - 1'"},
        {"number", "", FIELD(round), FIELD(round - 1)},
        {"number", "", SUMMON(10000), SUMMON(10001)},
        {"number", "", BOOST(900000000000), BOOST(9000000000000)},
        {"number", GOLD, TIMES(1, "'kind': 'change', 'resource': 'ore', 'amount': 90000000000000"),
         TIMES(2, "'kind': 'change', 'resource': 'ore', 'amount': 90000000000000")},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        bool is_beyond = i % 2 == 1;
        fight_with(cases[i / 2].tables, is_beyond ? cases[i / 2].beyond : cases[i / 2].within,
                   "rounds");
        use_trick();
        bool is_told = met_limit(cases[i / 2].reason);
        // A long step stops early, with a decision that asks nobody.
        for (battle_decision next; battle_get_decision(given.state, &next), next.count == 0;) {
            cr_assert_eq(advance_by(BATTLE_BY_AI), BATTLE_DECIDING);
            is_told = is_told || met_limit(cases[i / 2].reason);
        }
        cr_expect_eq(is_told, is_beyond, "case %zu, %s", i / 2, is_beyond ? "beyond" : "within");
    }
}

Test(limits, a_bound_that_the_tables_give_is_a_rule_and_no_limit) {
    fight_with("'resources': [{'id': 'ore', 'max': 90000000000000}],",
               TIMES(2, "'kind': 'change', 'resource': 'ore', 'amount': 90000000000000"), "turns");
    use_trick();
    cr_expect_not(events_say(0, "limit"));
}

Test(limits, the_free_action_that_ends_a_turn_is_told) {
    fight_with("", "'free': true", "turns");
    for (int i = 0; i < 8; i++) {
        use_trick();
        cr_expect_not(events_say(0, "limit"));
    }
    use_trick();
    cr_expect(met_limit("free_actions"));
    cr_expect(events_say(0, "'kind':'turn','unit':2"));
}

Test(limits, a_choice_too_deep_to_wait_for_is_told) {
    fight_with("'statuses': [{'id': 'echo', 'triggers': [{'on': 'signal', 'max_uses': 11, " DO(
                   "'kind': 'if', 'condition': 'battle.calls < 10', 'effects': [{'kind': 'change', "
                   "'resource': 'calls', 'amount': 1}, {'kind': 'signal'}], 'else': [{'kind': "
                   "'choose', 'skills': [{'aim': 'none'}]}]") "}]}],"
                                                              " 'resources': [{'id': 'calls', "
                                                              "'scope': 'battle'}],",
               "'effects': [{'kind': 'apply', 'status': 'echo'}, {'kind': 'signal'}]", "turns");
    use_trick();
    cr_expect(met_limit("choice"), "%s", buffer_text(&given.json));
}

Test(limits, picks_beyond_the_most_are_told) {
    fight_with(
        "",
        "'effects': [{'kind': 'repeat', 'count': 20, 'effects': [{'kind': 'apply', 'status': "
        "{'merge': 'independent'}}]}, {'kind': 'choose', 'from': 'statuses(target)', "
        "'count': '16 + round', 'effects': [{'kind': 'remove'}]}]",
        "turns");
    use_trick();
    cr_expect(met_limit("choice"));
    cr_expect(prompt_says("'at_least':16,'count':16"));
}

Test(limits, stats_that_never_settle_are_told) {
    fight_with("",
               DO("'kind': 'apply', 'status': {'modifiers': [{'stat': 'max_hp', 'kind': 'set', "
                  "'value': 'owner.hp - 1'}]}"),
               "turns");
    use_trick();
    cr_expect(met_limit("stats"));
}

Test(limits, what_the_setup_meets_is_told_by_the_opening) {
    fixture_fight("{'items': [{'id': 'tonic'}], 'units': [{'id': 'hero', 'max_hp': 'pow(10, 14 + "
                  "level)'}], 'stages': [{'id': 'field', 'waves': [{'units': 'hero'}]}]}");
    cr_expect(met_limit("number"));
    advance_by(BATTLE_BY_AI);
    cr_expect_not(events_say(0, "limit"));
}
