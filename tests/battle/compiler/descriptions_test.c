#include "content/content.h"
#include "tests/battle/compiler/support.h"

TEST_SUITE(descriptions);

#define PARAMS "'params':[{'id':'power','percent':true},{'id':'hits','default':2}], "

static const skill_row *skill_named(const battle_pack *from, const char *id) {
    return pack_find(from, TABLE_SKILLS, id);
}

Test(descriptions, parameters_are_filled_in_for_each_level) {
    load(PARAMS "'lookups':[{'id':'more','keys':'1, 3','values':'2, 4'}],"
                "'skills':[{'id':'x','max_level':3,'description':'{hits} hits of {power}.',"
                "'hits':'lookup(more, skill.level)','power':'(100%% + 5%% * skill.level) / "
                "skill.hits'}]");
    const skill_row *skill = skill_named(pack, "x");
    cr_expect_str_eq(skill->head.description, "2 hits of 52.5%.");
    cr_assert_not_null(skill->head.descriptions);
    cr_expect_str_eq(skill->head.descriptions[1], "2 hits of 55%.");
    cr_expect_str_eq(skill->head.descriptions[2], "4 hits of 28.75%.");
}

Test(descriptions, other_braces_are_text) {
    load(PARAMS
         "'skills':[{'id':'x','max_level':3,'description':'{0} {{hits}} {} {hits} {powr} {'}]");
    cr_expect_str_eq(skill_named(pack, "x")->head.description, "{0} {{hits}} {} 2 {powr} {");
    cr_expect_null(skill_named(pack, "x")->head.descriptions);
    expect_told("players will see {powr} as it is (did you mean {power}?)");
}

Test(descriptions, what_cannot_be_known_outside_a_battle_is_refused_unless_it_is_stored) {
    expect_refusal("{power} can be shown only if",
                   PARAMS "'skills':[{'id':'x','description':'{power}','power':'owner.speed'}]");
    expect_refusal("{power} can be shown only if",
                   PARAMS "'skills':[{'id':'x','description':'{power}','power':'skill.power'}]");
    expect_refusal("written out for every level", PARAMS
                   "'skills':[{'id':'x','description':'Hits {hits} times.','max_level':9999}]");

    battle_pack *stored = import_stored(
        slice_of("{\"params\":[{\"id\":\"power\"}],\"skills\":[{\"id\":\"x\",\"description\":"
                 "\"{power}\",\"params\":{\"power\":\"owner.speed\"}}]}"),
        &report);
    cr_assert_not_null(stored, "%s", buffer_text(&report));
    cr_expect_str_eq(skill_named(stored, "x")->head.description, "{power}");
    compiler_pack_free(stored);
}

Test(descriptions, each_skill_of_the_sample_that_has_levels_says_what_they_bring) {
    pack = import_files(content_sample, (compiler_options){0}, &report);
    cr_assert_not_null(pack);
    for (size_t i = 0; i < pack->tables[TABLE_SKILLS].count; i++) {
        const skill_row *skill = pack_row(pack, TABLE_SKILLS, i);
        cr_expect_eq(skill->head.descriptions != NULL, skill->max_level > 1, "%s", skill->head.id);
    }
    cr_expect_str_eq(skill_named(pack, "frost_thrust")->head.descriptions[4],
                     "A thrust for 160% of attack that slows by 20% for two rounds.");
}
