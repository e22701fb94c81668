#include "tests/battle/compiler/support.h"

TEST_SUITE(formula_checks);

#define ITEMS                                                                                      \
    "'items':[{'id':'badge'},{'id':'tonic','skill':{'slot':'item'}},"                              \
    "{'id':'relic','skill':{'slot':'item'},'bag_limit':0}], "

Test(formula_checks, what_could_only_be_wrong_is_refused_and_what_was_meant_loads) {
    static const struct {
        const char *before, *slip, *meant, *words;
    } cases[] = {
        {"'drops':[{'asset':'gold','count':'1 + item_count(player, ", "badge)", "tonic)",
         "use owned(badge) in a stage's condition"},
        {"'stages':[{'rewards':'gold: item_count(player, ", "relic)", "tonic)", "is always 0"},
        {"'stages':[{'rewards':'gold: item_count(player, tonic)','allow_items':'", "false", "true",
         "allows no items"},
        {"'stages':[{'rewards':'gold: ", "player.damage_dealt", "player.level", "only a unit has"},
        {"'stages':[{'victory':'", "owner.hp > 0", "any(allies, it.hp > 0)", "only a unit has"},
        {"'resources':[{'max':'owner.max_hp','scope':'", "side", "skill", "only a unit has"},
        {"'formulas':[{'value':'", "target.side.speed", "target.speed", "only a unit has"},
        {"'formulas':[{'value':'pow(round, ", "0.5)", "64)", "a whole exponent from 0 to 64"},
        {"'formulas':[{'value':'pow(round, ", "-1)", "0)", "a whole exponent"},
        {"'statuses':[{'duration':'", "-1", "0", "for good, write 0"},
        {"'effects':[{'kind':'alter','duration':'", "-1", "event.duration - 1", "write 0"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_refusal(cases[i].words, ITEMS "%s%s','id':'z'}]", cases[i].before, cases[i].slip);
        load(ITEMS "%s%s','id':'z'}]", cases[i].before, cases[i].meant);
    }
}

Test(formula_checks, a_stored_pack_with_such_formulas_still_loads) {
    pack = import_stored(
        slice_of(
            "{\"items\":[{\"id\":\"badge\"}],\"statuses\":[{\"id\":\"x\",\"duration\":\"-1\"}],"
            "\"formulas\":[{\"id\":\"y\",\"value\":\"pow(item_count(player, badge), 0.5) + "
            "player.speed\"}]}"),
        &report);
    cr_expect_not_null(pack, "%s", buffer_text(&report));
}

#define SKILLS                                                                                     \
    "'skills':[{'id':'a'},{'id':'b'},{'id':'c'}], 'formulas':[{'id':'foe','value':'first("         \
    "enemies)'}], 'selectors':[{'id':'foes','pool':'enemies'},{'id':'cards','pool':'hand(owner)'}" \
    "], "

Test(formula_checks, a_cell_that_needs_skills_refuses_what_never_gives_one) {
    static const char *const cells[] = {"'grant','skill'", "'cast','skill'", "'command','skill'",
                                        "'revoke','target'", "'put','pile':'hand','target'"};
    static const char *const cases[][2] = {
        {"enemies", "targets"},
        {"owner", "skill"},
        {"foe", "first(cards)"},
        {"foes", "cards"},
        {"last_target(owner)", "last_skill(owner)"},
        {"filter(statuses(owner), true)", "filter(skills(owner), true)"},
        {"if(round > 1, owner, summoner)", "if(round > 1, nothing, target)"},
    };
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        for (size_t j = 0; j < COUNT_OF(cases); j++) {
            expect_refusal("must give skills", SKILLS "'effects':[{'id':'z','kind':%s:'%s'}]",
                           cells[i], cases[j][0]);
            load(SKILLS "'effects':[{'id':'z','kind':%s:'%s'}]", cells[i], cases[j][1]);
        }
    }
}

#define CROWDED                                                                                    \
    SKILLS "'units':[{'id':'u','kind':'%s','skills':'a, b','deck':'c, c'},{'id':'v'}],"            \
           "'stages':[{'id':'z','max_skills':%d,'waves':[{'units':'%s'}]}]"

Test(formula_checks, a_stage_has_room_for_the_skills_that_its_units_begin_with) {
    expect_refusal("\"u\" begins with 4 skills", CROWDED, "hero", 3, "v");
    expect_told("max_skills");
    expect_refusal("\"u\" begins with 4 skills", CROWDED, "monster", 3, "u");
    load(CROWDED, "hero", 4, "u");
    load(CROWDED, "monster", 3, "v");
}
