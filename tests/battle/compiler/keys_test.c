#include "tests/battle/compiler/support.h"

TEST_SUITE(keys);

#define NAMES "'resources':[{'id':'mp'}], 'items':[{'id':'Gem'},{'id':'Ore'},{'id':'ORE'}], "

static void expect_same(const char *plain, const char *other) {
    char hash[PACK_HASH_SIZE];
    load(NAMES "%s", plain);
    memcpy(hash, pack->hash, sizeof hash);
    load(NAMES "%s", other);
    cr_expect_str_eq(pack->hash, hash, "%s", other);
}

Test(keys, their_case_means_nothing) {
    static const char price[] = "'units':[{'id':'a','unlock_cost':{'Gem':2,'gold':5}}]";
    expect_same(price, "'units':[{'id':'a','UNLOCK_COST.GOLD':5,'Unlock Cost.gem':2}]");
    expect_same(price, "'units':[{'id':'a','unlock_cost':'GOLD: 5 | GEM: 2'}]");
    expect_same("'skills':[{'id':'a','cost':'mp: 1'}]", "'skills':[{'id':'a','COST.MP':1}]");
    expect_same("'elements':[{'id':'ice','against':'ice: 2'}]",
                "'elements':[{'id':'ice','against':{'ICE':2}}]");
}

Test(keys, ids_that_differ_only_in_case_must_be_written_exactly) {
    load(NAMES "'units':[{'id':'a','unlock_cost.ORE':1}]");
    expect_refusal("unknown asset \"ore\"", NAMES "'units':[{'id':'a','unlock_cost.ore':1}]");
}

Test(keys, two_spellings_of_one_key_are_refused) {
    expect_refusal("\"mp\" is given twice",
                   NAMES "'skills':[{'id':'a','cost':'MP: 1','cost.mp':2}]");
}

Test(keys, an_unknown_one_is_told_once_with_its_count) {
    expect_refusal("", NAMES "'skills':[%s]",
                   repeat("{'id':'s#','cooldwn':1,'cost':'mpp: 1','gain.zeal':1}", 1500));
    cr_expect_str_eq(
        buffer_text(&report),
        "t[skills]:1: column \"cooldwn\": skills has no such column (did you mean \"cooldown\"?) "
        "(in 1500 rows)\n"
        "t[skills]:1: column \"cost\": unknown resource \"mpp\" (did you mean \"mp\"?) (in 1500 "
        "rows)\n"
        "t[skills]:1: column \"gain.zeal\": unknown resource \"zeal\" (in 1500 rows)\n",
        "%s", buffer_text(&report));
}

Test(keys, an_unknown_one_in_a_heading_is_told_there) {
    compile_csv("units.csv", "id,unlock_cost.silver\na,1\nb,\nc,2\n");
    cr_expect_str_eq(
        buffer_text(&report),
        "units.csv:1: column \"unlock_cost.silver\": unknown asset \"silver\" (in 2 rows)\n");
}

Test(keys, a_refused_cell_is_not_also_told_to_be_missing) {
    compile_csv("lookups.csv", "id,keys,values\na,100 200,1\n#NV,1,1\n");
    cr_expect_null(pack);
    expect_told("may be one number or several");
    expect_told("spreadsheet error #NV");
    cr_expect_null(strstr(buffer_text(&report), "needs this"));
    cr_expect_null(strstr(buffer_text(&report), "no id"));
}
