// The mistakes that a first game of collecting tends to have.
#include "tests/battle/compiler/support.h"

TEST_SUITE(keeping);

Test(keeping, a_variable_in_a_price_is_pointed_to_its_columns) {
    expect_refusal("charge it in spends",
                   "'variables':[{'id':'stamina'}],'exchanges':[{'id':'e','cost':'stamina: 1'}]");
}

Test(keeping, what_nobody_can_pay_is_warned_of) {
    load("'variables':[{'id':'keys','max':3}],'exchanges':[{'id':'e','spends':'keys: 4'}]");
    expect_told("more than the max of");
    load("'variables':[{'id':'keys','reset':'daily'}],'stages':[{'id':'s','spends':'keys: 1'}]");
    expect_told("raise its initial");

    load("'variables':[{'id':'keys','reset':'daily','max':3}],"
         "'exchanges':[{'id':'e','spends':'keys: 3'},{'id':'f','sets':'keys: 3'}]");
    cr_expect_null(strstr(buffer_text(&report), "nobody can pay"));
}

#define CATCHING                                                                                   \
    "'units':[{'id':'rat','kind':'%s'}],'effects':[{'id':'net','kind':'capture'}],"                \
    "'stages':[{'id':'s','waves':[{'units':'rat'}]}]"

Test(keeping, a_capture_with_nothing_to_catch_is_warned_of) {
    load(CATCHING, "monster");
    expect_told("no wave has a unit that can be captured");
    load(CATCHING, "pet");
    cr_expect_null(strstr(buffer_text(&report), "captured"));
}
