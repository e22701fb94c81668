#include "tests/battle/compiler/support.h"

TEST_SUITE(doubts);

#define RATES                                                                                      \
    "'stats':[{'id':'crit','percent':true},{'id':'luck','max':10},{'id':'atk','rounding':'floor'}" \
    "], 'params':[{'id':'power','percent':true},{'id':'hits'}], "

Test(doubts, a_likely_slip_gets_a_warning_and_what_was_meant_gets_none) {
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
        {"'stages':[{'jitter':'5%','mode':'", "turns", "timeline", "unless mode is timeline"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        load(RATES "%s%s','id':'x'}]", cases[i].before, cases[i].slip);
        expect_told(cases[i].words);
        load(RATES "%s%s','id':'x'}]", cases[i].before, cases[i].meant);
        cr_expect_null(strstr(buffer_text(&report), cases[i].words), "%s", buffer_text(&report));
    }
}
