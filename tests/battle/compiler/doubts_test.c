#include "tests/battle/compiler/support.h"

TEST_SUITE(doubts);

#define RATES                                                                                      \
    "'stats':[{'id':'crit','percent':true},{'id':'luck','max':10},{'id':'atk','rounding':'floor'}" \
    "], 'params':[{'id':'power','percent':true},{'id':'hits'}], "

Test(doubts, a_likely_slip_is_refused_and_what_was_meant_loads) {
    static const struct {
        const char *before, *slip, *meant, *words;
    } cases[] = {
        {"'effects':[{'kind':'flee','condition':'true and chance(", "30)", "30%)", "never fails"},
        {"'drops':[{'asset':'gold','chance':'", "30", "1", "30 is a chance that never fails"},
        {"'effects':[{'kind':'gauge','amount':'", "-25", "-25%", "-25 is a very large share"},
        {"'effects':[{'kind':'signal','amount':'", "10-20", "20-10", "not a range"},
        {"'skills':[{'wait':'", "60", "0.6", "very large share"},
        {"'skills':[{'hits':12,'power':'", "120", "1200%", "column \"power\": 120 is"},
        {"'units':[{'crit':'", "15", "0.15", "very large share"},
        {"'units':[{'stats':'luck: ", "11", "10", "outside the stat's min and max"},
        {"'modifiers':[{'stat':'atk','kind':'percent','value':'", "20", "2", "very large share"},
        {"'modifiers':[{'stat':'crit','value':'", "15", "15%", "very large share"},
        {"'modifiers':[{'stat':'atk','value':'", "20%", "20", "set kind to percent"},
        {"'modifiers':[{'value':'-20%','stat':'", "speed", "luck", "set kind to percent"},
        {"'modifiers':[{'stat':'atk','value':'", "150%", "1.5", "set kind to percent"},
        {"'modifiers':[{'stat':'atk','value':'0.2','kind':'", "", "flat", "set kind to percent"},
        {"'stages':[{'jitter':'5%','mode':'", "", "timeline", "unless mode is timeline"},
        {"'drops':[{'asset':'gold','count':'", "2.345", "2345", "2.345 is not a whole number"},
        {"'stages':[{'rewards':'gold: ", "2.345", "2345", "2.345 is not a whole number"},
        {"'stages':[{'rewards':'gold: ", "2.000", "2000", "may mark thousands"},
        {"'lookups':[{'keys':'1, 2','values':'5, ", "2.500", "2.5", "may mark thousands"},
        {"'lookups':[{'keys':'1, 2','values':'5, ", "2025/3/4", "2", "is a date"},
        {"'units':[{'luck':'level * ", "0.00004", "0.66666", "this would become 0;"},
        {"'stages':[{'width':'", "0.125%", "12.125%", "this would become 0.0013;"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_refusal(cases[i].words, RATES "%s%s','id':'x'}]", cases[i].before, cases[i].slip);
        load(RATES "%s%s','id':'x'}]", cases[i].before, cases[i].meant);
        cr_expect_null(strstr(buffer_text(&report), cases[i].words), "%s", buffer_text(&report));
    }
}

#define POINTS                                                                                     \
    RATES "'resources':[{'id':'mp','max':100},{'id':'heat','max':1}], 'pipelines':[{'id':'plain'," \
          "'steps':[{'amount':'event.amount * 100 / (100 + target.atk)'}]}, {'id':'scaled',"       \
          "'steps':[{'amount':'event.amount * source.atk'}]}], "

Test(doubts, shares_and_points_are_told_apart_inside_formulas) {
    static const char large[] = "is a very large share";
    static const char of_what[] = "say what it is a share of";
    static const char negative[] = "would count as 0";
    static const struct {
        const char *before, *slip, *meant, *words;
    } cases[] = {
        {"'skills':[{'power':'", "100 + 10 * skill.level", "(100 + 10 * skill.level) / 100", large},
        {"'skills':[{'power':'100% + ", "10 * (skill.level - 1)", "10 * skill.level * 1%", large},
        {"'skills':[{'power':'", "if(round > 9, 90%, 80)", "if(round > 9, 900%, 0.8)", large},
        {"'skills':[{'power':'", "5 * round", "5 * owner.crit", large},
        {"'effects':[{'kind':'flee','condition':'chance(", "30 + round)", "30% * round)", large},
        {"'modifiers':[{'stat':'atk','kind':'percent','value':'status.stacks * ", "20", "20%",
         large},
        {"'modifiers':[{'stat':'atk','value':'status.stacks * ", "10%", "10% * source.atk",
         "set kind to percent"},
        {"'modifiers':[{'stat':'atk','value':'50%','kind':'", "set", "multiply", of_what},
        {"'modifiers':[{'stat':'atk','kind':'multiply','value':'", "-20%", "80%", "has no sign"},
        {"'modifiers':[{'stat':'atk','kind':'multiply','value':'", "+20%", "120%", "has no sign"},
        {"'skills':[{'condition':'owner.hp < ", "30%", "30% * owner.max_hp", of_what},
        {"'skills':[{'condition':'50% >= owner.", "mp", "heat", of_what},
        {"'skills':[{'condition':'owner.hp ", "> 30%", "/ owner.max_hp > 30%", of_what},
        {"'effects':[{'kind':'signal','amount':'source.atk ", "+ 20%", "* 1% + 20%", of_what},
        {"'skills':[{'cost':'hp: ", "10%", "owner.max_hp * 10%", of_what},
        {"'skills':[{'gain':'", "mp: 10%", "heat: 10%", of_what},
        {"'effects':[{'kind':'change','resource':'hp','amount':'", "-30%", "-0.3", of_what},
        {"'effects':[{'kind':'change','to':'50%','resource':'", "mp", "heat", of_what},
        {"'effects':[{'kind':'revive','amount':'", "50%", "target.max_hp * 50%", of_what},
        {"'effects':[{'kind':'hit','amount':'150%','pipeline':'", "plain", "scaled", of_what},
        {"'selectors':[{'pool':'enemies','count':'", "50%", "count(enemies) * 50%", of_what},
        {"'units':[{'atk':'", "100 + 10% * level", "100 * (1 + 10% * level)", of_what},
        {"'skills':[{'cost':'mp: ", "-10", "10", negative},
        {"'skills':[{'cooldown':'", "-1", "1", negative},
        {"'effects':[{'kind':'hit','pipeline':'plain','amount':'", "-50", "50", negative},
        {"'effects':[{'kind':'signal','amount':'roll(", "10-20)", "20-10)", "not a range"},
        {"'skills':[{'hits':'clamp(round, ", "9, 1)", "1, 9)", "the wrong way round"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_refusal(cases[i].words, POINTS "%s%s','id':'x'}]", cases[i].before, cases[i].slip);
        load(POINTS "%s%s','id':'x'}]", cases[i].before, cases[i].meant);
    }
}

Test(doubts, columns_of_the_timeline_are_only_idle_in_a_stage_that_names_another_mode) {
    load("'stages':[{'id':'x','jitter':'5%%','mode':'turns'}]");
    expect_told("warning: column \"jitter\": this is of no use unless mode is timeline");
}

Test(doubts, a_push_with_no_direction_is_warned_of) {
    load("'skills':[{'id':'x','effects':{'id':'push','kind':'move','distance':-2}}]");
    expect_told("\"push\" pushes the target away from its own place");
    load("'skills':[{'id':'x','effects':{'kind':'move','distance':-2,'at':'source'}},"
         "{'id':'y','aim':'position','effects':{'kind':'move','distance':-2}}]");
    cr_expect_null(strstr(buffer_text(&report), "pushes"));
}

Test(doubts, free_skills_are_warned_of_if_no_stage_names_a_mode) {
    load("'skills':[{'id':'x','free':true}],'stages':[{'id':'a'}]");
    expect_told("warning: column \"free\": no skill is free in rounds");
    load("'skills':[{'id':'x','free':true}],'stages':[{'id':'a'},{'id':'b','mode':'turns'}]");
    cr_expect_null(strstr(buffer_text(&report), "free"));
}

// Version 1.0.0 stored this for tables that had a slip of each kind.
Test(doubts, a_stored_pack_is_not_judged_again) {
    static const char source[] =
        "{\"stats\":[{\"id\":\"crit\",\"percent\":\"true\"},{\"id\":\"luck\",\"max\":\"10\"},"
        "{\"id\":\"max_hp\"},{\"id\":\"speed\"}],\"resources\":[{\"id\":\"combo\"},{\"id\":"
        "\"cooldown\"},{\"id\":\"duration\"},{\"id\":\"hp\"},{\"id\":\"stacks\"},{\"id\":\"v"
        "alue\"}],\"units\":[{\"id\":\"null\",\"name\":\"NULL\",\"kind\":\"hero\",\"stats\":"
        "{\"max_hp\":\"10 - 20\"}},{\"id\":\"ogre\",\"name\":\"#BEZUG!\",\"kind\":\"hero\","
        "\"stats\":{\"crit\":\"15\",\"luck\":\"11\",\"max_hp\":\"2025 / 3 / 4\",\"speed\":\""
        "1.2 + 1.234 * level\"},\"unlock_cost\":{\"gold\":\"1\"}}],\"modifiers\":[{\""
        "id\":\"m\",\"stat\":\"speed\",\"value\":\"0.2\"}],\"stages\":[{\"id\":\"s\",\"jitter"
        "\":\"0.05\",\"rewards\":{\"gold\":\"2.345\"}}],\"drops\":[{\"id\":\"d\",\"chance\":"
        "\"30\",\"asset\":\"gold\"}],\"game\":[{\"id\":\"game\",\"starter_units\":[\"null\""
        "]}],\"items\":[{\"id\":\"Total\",\"name\":\"a|b\"},{\"id\":\"int\",\"name\":\"strin"
        "g\"}]}";
    pack = import_stored(slice_of(source), &report);
    cr_assert_not_null(pack, "%s", buffer_text(&report));
    cr_expect_str_empty(buffer_text(&report));
    cr_expect_str_eq(pack->hash, "271ae2bdcf9c609a58893166b791a24f");
    cr_expect_str_eq(compiler_pack_source(pack).data, source);
}
