#include "tests/battle/compiler/support.h"

TEST_SUITE(exchanges);

Test(exchanges, a_drop_that_cannot_be_published_is_refused) {
    expect_refusal("publishes this", "'exchanges':[{'id':'e','cost':'gold: 1','drops':[{'one_of':"
                                     "[{'asset':'gold','count':'1 + roll(3)'}]}]}]");
    expect_refusal("publishes this",
                   "'exchanges':[{'id':'e','cost':'gold: 1','drops':[{'asset':'gold',"
                   "'chance':'50%%','else':{'asset':'exp','count':'round'}}]}]");
    expect_refusal("before any battle", "'exchanges':[{'id':'e','cost':'gold: roll(3)'}]");
    expect_refusal("d > d", "'drops':[{'id':'d','asset':'gold','else':'d'}]");
}

Test(exchanges, what_needs_a_unit_is_refused_without_one) {
    expect_refusal("unless about is unit", "'exchanges':[{'id':'e','unit_exp':5}]");
    expect_refusal("kept for each unit", "'variables':[{'id':'wounds','scope':'unit'}],"
                                         "'exchanges':[{'id':'e','sets':'wounds: 0'}]");
    expect_refusal(
        "neither a hero nor a pet",
        "'units':[{'id':'ogre'}],'exchanges':[{'id':'e','about':'unit','becomes':'ogre'}]");
    expect_refusal(
        "set learnable",
        "'skills':[{'id':'howl'}],'exchanges':[{'id':'e','about':'unit','teaches':'howl'}]");
}

Test(exchanges, a_price_in_the_catalog_cannot_follow_a_variable) {
    expect_refusal("write an exchange",
                   "'variables':[{'id':'fame'}],"
                   "'skills':[{'id':'howl','max_level':2,'upgrade_cost':'gold: kept(fame)'}]");
}
