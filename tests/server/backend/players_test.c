#include <stdlib.h>

#include "tests/server/backend/studio.h"

#define GRANTS "/v1/players/ann/grants"
#define GIFT "{'gold':25,'items':[{'item':'potion','count':2}]}"

SUITE(players);

Test(players, a_roster_is_set_read_and_fought_with) {
    start_game(NULL);
    http_expect(201, put_roster("ann", "{'name':'Ann','units':[{'unit':'cleric'}]}"));
    client *ann = log_in_by_ticket("ann");
    ask_ok(ann, "party_add_bot", NULL);
    http_expect(200, put_roster("ann", "{'lineup':['ranger'],'units':[{'unit':'cleric'},"
                                       "{'unit':'ranger','stats':{'max_hp':777}}]}"));
    cr_expect_eq(integer_at(expect_last(ann, "party_sync"), "party.members.0.max_hp"), 777);
    cr_expect_str_eq(text_at(expect(ann, "profile_sync"), "profile.lineup.0"), "ranger");

    crash_game();
    const char *battle = create("k", "{'stage':'forest','players':[{'id':'ann'}]}");
    const cJSON *stored = GET_OK("/v1/players/ann/roster");
    cr_expect_str_eq(text_at(stored, "profile.name"), "Ann");
    cr_expect_eq(size_at(stored, "profile.units"), 2);
    cr_expect_str_eq(text_at(stored, "battle"), battle);
    cr_expect_eq(integer_at(expect(log_in_by_ticket("ann"), "battle_start_sync"), "units.0.hp"),
                 777);
}

Test(players, a_roster_has_several_of_a_kind_and_can_be_put_back_as_it_was_read) {
    start_game(NULL);
    const char *body = "{'lineup':['cleric#2'],'units':[{'unit':'cleric'},{'unit':'ranger'},"
                       "{'unit':'cleric','level':9},{'unit':'cleric','id':'mine'}]}";
    const cJSON *first = at(http_expect(201, put_roster("ann", body)), "profile");
    cr_expect_eq(integer_at(entry_with(at(first, "units"), "id", "cleric#2"), "level"), 9);
    cr_expect(cJSON_Compare(first, at(http_expect(200, put_roster("ann", body)), "profile"), true));

    char *units = cJSON_PrintUnformatted(at(first, "units"));
    char *again = memory_format("{'lineup':['cleric#2'],'units':%s}", units);
    cr_expect(
        cJSON_Compare(first, at(http_expect(200, put_roster("ann", again)), "profile"), true));
    free(units);
    free(again);

    http_expect(200, put_roster("ann", "{'lineup':['mine'],'units':[{'unit':'cleric','id':'mine'},"
                                       "{'unit':'ranger'}]}"));
    crash_game();
    const cJSON *stored = at(GET_OK("/v1/players/ann/roster"), "profile.units");
    cr_expect_eq(cJSON_GetArraySize(stored), 2);
    cr_expect_str_eq(text_at(stored, "0.id"), "mine");
}

Test(players, a_bad_roster_names_its_field_and_makes_nobody) {
    static const char *const cases[][2] = {
        {"{}", "units"},
        {"{'units':[]}", "units"},
        {"{'units':[{'unit':'nobody'}]}", "units[0].unit"},
        {"{'units':[{'unit':'cleric','id':'a'},{'unit':'cleric','id':'a'}]}", "units[1].id"},
        {"{'units':[{'unit':'cleric','id':'a b'}]}", "units[0].id"},
        {"{'units':[{'unit':'cleric','learned':['attack']}]}", "units[0].learned"},
        {"{'units':[{'unit':'cleric'}],'lineup':['ranger']}", "lineup"},
        {"{'units':[{'unit':'cleric'}],'lineup':[]}", "lineup"},
        {"{'units':[{'unit':'cleric'}],'gold':5}", "gold"},
        {"{'units':[{'unit':'cleric'}],'name':''}", "name"},
    };
    start_game(NULL);

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_error(put_roster("ann", cases[i][0]), 400, "bad_request", cases[i][1]);
    }
    http_answer crowd = put_roster("ann", "{'units':[{'unit':'cleric'},{'unit':'ember_fox'},"
                                          "{'unit':'ember_fox'},{'unit':'ember_fox'},"
                                          "{'unit':'ember_fox'},{'unit':'ember_fox'}]}");
    cr_expect_not_null(strstr(crowd.text, "all the units are in it"), "%s", crowd.text);
    expect_error(put_roster("guest:1", "{'units':[{'unit':'cleric'}]}"), 400, "bad_request",
                 "player");
    expect_error(GET("/v1/players/ann/roster"), 404, "not_found", "player");
}

Test(players, a_grant_is_paid_once_online_or_not) {
    start_game(NULL);
    expect_error(post(GRANTS, "first", GIFT), 404, "not_found", "player");
    client *ann = log_in_by_ticket("ann");

    const char *grant = text_at(http_expect(201, post(GRANTS, "first", GIFT)), "grant");
    cr_expect_str_eq(text_at(http_expect(201, post(GRANTS, "first", GIFT)), "grant"), grant);
    cr_expect_eq(integer_at(ask_ok(ann, "profile_get", NULL), "profile.gold"), 25);
    cr_expect_eq(integer_at(expect(ann, "profile_sync"), "profile.gold"), 25);
    expect_none(ann, "profile_sync");

    crash_game();
    cr_expect_str_eq(text_at(http_expect(201, post(GRANTS, "first", GIFT)), "grant"), grant);
    expect_error(post(GRANTS, "first", "{'gold':26}"), 409, "key_reused", "Idempotency-Key");
    expect_error(post("/v1/players/bob/grants", "first", GIFT), 409, "key_reused",
                 "Idempotency-Key");
    http_expect(201, post(GRANTS, "second", GIFT));

    expect_error(post(GRANTS, "bad", "{}"), 400, "bad_request", "items");
    expect_error(post(GRANTS, "bad", "{'gold':-1}"), 400, "bad_request", "gold");
    expect_error(post(GRANTS, "bad", "{'gold':1,'items':[{'item':'tea','count':1}]}"), 400,
                 "bad_request", "items[0].item");
    expect_error(post(GRANTS, "bad", "{'exp':1,'gold':999999999999999}"), 422, "against_rules",
                 "gold");

    cr_expect_eq(owned("ann", "exp"), 0);
    cr_expect_eq(owned("ann", "gold"), 50);
    cr_expect_eq(owned("ann", "potion"), 7);
}
