#include "tests/battle/compiler/support.h"

TEST_SUITE(formula);

#define GAME                                                                                       \
    "'stats':[{'id':'atk'}], 'params':[{'id':'power'}], "                                          \
    "'statuses':[{'id':'burning','tags':'fire'},{'id':'1001'}],"                                   \
    "'resources':[{'id':'spread','scope':'event'},{'id':'count','scope':'local'}], "               \
    "'lookups':[{'id':'curve','keys':'1, 5','values':'10, 50'}]"

static const formula *read_formula(const char *text) {
    load(GAME ", 'formulas':[{'id':'f','value':'%s'}]", text);
    return ((const formula_row *)pack_find(pack, TABLE_FORMULAS, "f"))->value;
}

static int64_t value_of(const char *text) {
    return battle_evaluate_profile(read_formula(text), 7, 2, (battle_amounts){0});
}

static void expect_wrong(const char *text, const char *words) {
    expect_refusal(words, GAME ", 'effects':[{'id':'e','kind':'signal','amount':'%s'}]", text);
}

Test(formula, operators_bind_as_the_manual_says) {
    cr_expect_eq(value_of("1 + 2 * 3"), 70000);
    cr_expect_eq(value_of("10 - 4 - 3"), 30000);
    cr_expect_eq(value_of("100 / 10 / 5"), 20000);
    cr_expect_eq(value_of("-level * -(2 + players)"), 280000);
    cr_expect_eq(value_of("if(not 1 > 2 and 1 = 2 or 3 <> 4, 1, 2)"), 10000);
    cr_expect_eq(value_of("if(true || false && false, 1, 2)"), 10000);
    cr_expect_eq(value_of("if(!true && false, 1, 2)"), 20000);
    cr_expect_eq(value_of("MAX(1, 2, lookup(curve, level)) * 12.5 %"), 62500);
    cr_expect_eq(value_of("round(2.5) + round_half_down(2.5) + floor(-.5) + ceil(0.1)"), 50000);
}

Test(formula, a_fifth_decimal_is_rounded_with_a_warning) {
    cr_expect_eq(value_of("0.66666"), 6667);
    expect_told("warning: column \"value\": numbers have 4 decimals");
    cr_expect_eq(value_of("1 * 12.344%"), 1234);
    expect_told("rounded");
}

Test(formula, each_has_a_type) {
    cr_expect_eq(read_formula("event.source.summoner")->type, FORMULA_THING);
    cr_expect_eq(read_formula("if(result.crit, owner, allies)")->type, FORMULA_GROUP);
    cr_expect_eq(read_formula("has_status(target, `1001`) and has_tag(event, fire)")->type,
                 FORMULA_CONDITION);
    cr_expect_eq(read_formula("event.spread + local.count + skill.power")->type, FORMULA_NUMBER);

    expect_wrong("target.alive", "this takes a number, not a condition");
    expect_wrong("1 + target", "\"+\" takes a number, not a thing");
    expect_wrong("enemies.atk", "first(...) gives one of it");
    expect_wrong("if(1, 2, 3)", "if takes a condition, not a number");
    expect_wrong("if(true, 2, owner)", "second branch");
    expect_wrong("if(allies == enemies, 1, 0)", "\"==\" takes a thing, not a group");
    expect_wrong("if(1 < 2 < 3, 1, 0)", "comparisons do not chain");
}

Test(formula, mistakes_say_what_to_write) {
    expect_wrong("source.atak",
                 "unknown stat, resource or property \"atak\" (did you mean \"atk\"?)");
    expect_wrong("sorce.atk", "did you mean \"source\"?");
    expect_wrong("atk * 2", "as in source.atk");
    expect_wrong("level", "as in owner.level");
    expect_wrong("flor(1)", "did you mean \"floor\"?");
    expect_wrong("event.amout", "did you mean \"amount\"?");
    expect_wrong("target.spread", "as event.spread");
    expect_wrong("stacks(target, burnin)", "unknown status \"burnin\" (did you mean \"burning\"?)");
    expect_wrong("stacks(target, 1001)", "in quotes");
    expect_wrong("it.atk", "`it` means nothing here");
    expect_wrong("participation(player)", "such as rewards and drops");
    expect_wrong("owned(gold)", "only a stage's condition");
    expect_wrong("clamp(1, 2)", "clamp takes 3 arguments");
    expect_wrong("abs(1, 2)", "abs takes 1 argument");
    expect_wrong("=1 + 2", "does not begin with \"=\"");
    expect_wrong("min()", "min takes from 2 to 32 arguments");
    expect_wrong("(1 + 2", "expected \")\", but the formula ends");
    expect_wrong("2 source.atk", "expected an operator");
    expect_wrong("1.2k", "not \"k\"; write numbers in full");
    expect_wrong("2 ^ 3", "use pow");
    expect_wrong("3.75-", "expected a value");
    expect_wrong("count(hand)", "needs brackets, as in hand(owner)");
    expect_wrong("count(all_skills)", "needs brackets, as in all_skills()");
    expect_wrong("NaN", "unknown name \"NaN\"");
    expect_wrong("N/A", "leave the cell empty");
    expect_wrong("1 + 100000000000000", "must be below");
}

Test(formula, dice_are_refused_where_a_prompt_would_roll_them) {
    expect_refusal(
        "dice cannot roll here",
        "'formulas':[{'id':'luck','value':'roll(6)'}], 'skills':[{'id':'s','range':'1 + luck'}]");
    expect_refusal("set aim to none",
                   "'skills':[{'id':'s','targets':{'pool':'enemies','order':'random'}}]");
    load("'skills':[{'id':'s','aim':'none','cooldown':'roll(3)','targets':{'pool':'enemies','order'"
         ":'random'}}]");
}

Test(formula, a_profile_formula_cannot_ask_about_a_battle) {
    expect_refusal("before any battle", "'units':[{'id':'u','max_hp':'100 + round'}]");
    expect_refusal(
        "at most 10000 steps",
        "'formulas':[%s, {'id':'f15','value':'level'}], 'units':[{'id':'u','speed':'f0'}]",
        repeat("{'id':'f#','value':'f^ + f^'}", 15));
}

Test(formula, only_what_can_change_under_a_status_is_volatile) {
    cr_expect_eq(read_formula("5% * status.stacks + owner.level + base(target, atk)")->flags &
                     FORMULA_VOLATILE,
                 0);
    cr_expect_neq(read_formula("status.duration")->flags & FORMULA_VOLATILE, 0);
    cr_expect_neq(read_formula("owner.atk")->flags & FORMULA_VOLATILE, 0);
    cr_expect_neq(read_formula("count(allies)")->flags & FORMULA_VOLATILE, 0);
}

Test(formula, asking_who_is_alive_is_volatile_but_not_restless) {
    cr_expect_eq(read_formula("source.alive")->flags & (FORMULA_VOLATILE | FORMULA_RESTLESS),
                 FORMULA_VOLATILE);
    cr_expect_neq(read_formula("source.atk")->flags & FORMULA_RESTLESS, 0);
    cr_expect_neq(read_formula("first(enemies).alive")->flags & FORMULA_RESTLESS, 0);
}

Test(formula, a_cycle_is_refused_with_its_path) {
    expect_refusal("contains itself: a > near > b > a",
                   "'formulas':[{'id':'a','value':'count(near)'},{'id':'b','value':'a > 1'}], "
                   "'selectors':[{'id':'near','pool':'enemies','filter':'b'}]");
    cr_expect_eq(strchr(report.data, '\n'), report.data + report.length - 1, "%s", report.data);
}

Test(formula, its_size_is_bounded) {
    char brackets[30001] = {0};
    memset(brackets, '(', sizeof brackets - 1);
    expect_wrong(brackets, "nests more than 100 deep");
    expect_refusal("nests more than 100 deep", "'formulas':[%s, {'id':'f3000','value':1}]",
                   repeat("{'id':'f#','value':'f^'}", 3000));
    expect_refusal("more than 1000000 steps", "'formulas':[%s, {'id':'f30','value':1}]",
                   repeat("{'id':'f#','value':'f^ + f^'}", 30));
    expect_wrong("sum(allies, sum(allies, sum(allies, sum(allies, 1))))",
                 "more than 1000000 steps");

    const char *wide =
        repeat("max(source.atk, target.atk, owner.atk, aim.atk, outer.atk, summoner.atk)", 30);
    expect_refusal("longer than 2000 characters",
                   GAME ", 'formulas':[{'id':'f','value':'min(%s)'}]", wide);
}

Test(formula, a_function_in_place_of_a_skill_needs_its_brackets) {
    expect_refusal("needs brackets", "'effects':[{'id':'x','kind':'cast','skill':'last_skill'}]");
    expect_refusal("unknown skill", "'effects':[{'id':'x','kind':'cast','skill':'roll'}]");
}
