#include "tests/server/backend/studio.h"

#define GRANTS "/v1/players/ann/grants"
#define DEDUCTIONS "/v1/players/ann/deductions"
#define FOXES                                                                                      \
    "{'units':[{'unit':'ember_fox','level':7,'id':'order-1'},{'unit':'ember_fox'}],"               \
    "'pieces':[{'item':'troll_hide','id':'hide','stats':{'max_hp':1000}}]}"

SUITE(instances);

static const cJSON *profile(void) {
    return at(GET_OK("/v1/players/ann/roster"), "profile");
}

Test(instances, they_are_granted_once_and_taken_away_even_while_worn) {
    start_game(NULL);
    client *ann = log_in_by_ticket("ann");
    http_expect(201, post(GRANTS, "gift", FOXES));
    http_expect(201, post(GRANTS, "gift", FOXES));
    cr_expect_eq(size_at(expect(ann, "profile_sync"), "profile.units"), 4);
    ask_ok(ann, "gear_equip", "'unit':'frost_knight','item':'hide'");
    ask_ok(ann, "lineup_set", "'units':['frost_knight','order-1']");

    crash_game();
    cr_expect_eq(size_at(profile(), "units"), 4);
    cr_expect_eq(integer_at(entry_with(at(profile(), "units"), "id", "order-1"), "level"), 7);
    expect_error(post(DEDUCTIONS, "wrong", "{'instances':['hide','nobody']}"), 422, "against_rules",
                 "instances[1]");
    cr_expect_str_eq(text_at(profile(), "units.0.pieces.armour.id"), "hide");

    http_expect(201, post(DEDUCTIONS, "refund", "{'instances':['hide','order-1']}"));
    const cJSON *after = profile();
    cr_expect_eq(size_at(after, "units"), 3);
    cr_expect_null(at(after, "units.0.gear.armour"));
    cr_expect_eq(size_at(after, "lineup"), 1);
    cr_expect_null(at(after, "pieces"));
}

Test(instances, a_bad_grant_names_its_field_and_gives_nothing) {
    static const char *const cases[][2] = {
        {"{'units':[{'unit':'ranger'},{'unit':'nobody'}]}", "units[1].unit"},
        {"{'units':[{'unit':'ranger','id':'ember_fox'}]}", "units[0].id"},
        {"{'pieces':[{'item':'potion'}]}", "pieces[0].item"},
        {"{'pieces':[{'item':'troll_hide','stats':{'charm':1}}]}", "pieces[0].stats"},
    };
    start_game(NULL);
    log_in_by_ticket("ann");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_error(post(GRANTS, "gift", cases[i][0]), 400, "bad_request", cases[i][1]);
    }
    cr_expect_eq(size_at(profile(), "units"), 2);
}
