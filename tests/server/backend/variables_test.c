#include <stdio.h>

#include "base/file.h"
#include "tests/server/backend/studio.h"

#define PATH "/v1/players/ann/variables"

SUITE(variables);

static void start_with_variables(void) {
    static const char *const files[][2] = {
        {"game/game.json", "[{\"id\":\"game\",\"starter_units\":[\"knight\",\"cat\"]}]"},
        {"game/units.json", "[{\"id\":\"knight\",\"kind\":\"hero\",\"skills\":\"rest\"},"
                            "{\"id\":\"cat\",\"kind\":\"pet\"},{\"id\":\"rat\"}]"},
        {"game/skills.json", "[{\"id\":\"rest\",\"slot\":\"basic\",\"aim\":\"none\"}]"},
        {"game/variables.json",
         "[{\"id\":\"fuel\",\"initial\":5,\"max\":9},{\"id\":\"pity\",\"hidden\":true},"
         "{\"id\":\"stars\",\"scope\":\"stage\"},{\"id\":\"wounds\",\"scope\":\"unit\"}]"},
        {"game/stages.json",
         "[{\"id\":\"den\",\"waves\":[{\"units\":[\"rat\"]}],\"round_cap\":1,"
         "\"spends\":{\"fuel\":4},\"sets\":{\"wounds\":\"owner.wounds + 1\"}},"
         "{\"id\":\"yard\",\"waves\":[{\"units\":[\"rat\"]}],\"round_cap\":1}]"},
    };
    failure why;
    const char *folder = server_write(&game, "game", "");
    cr_assert(remove(folder) == 0 && file_make_folder(folder, 0700, &why));
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        server_write(&game, files[i][0], files[i][1]);
    }
    start_game(ARGUMENTS("--content", folder));
}

static http_answer put(const char *body) {
    return http_ask(&game, (http_request){.method = "PUT", .token = TOKEN, .body = body}, PATH);
}

static int64_t value_of(const char *key) {
    return integer_at(entry_with(at(GET_OK(PATH), "variables"), "key", key), "value");
}

Test(variables, are_set_whole_or_not_at_all_and_read_in_pages) {
    start_with_variables();
    expect_error(GET(PATH), 404, "not_found", "player");
    client *ann = log_in_by_ticket("ann");

    http_expect(200, put("{'variables':{'fuel':9,'pity':4,'stars:den':2,'wounds:cat':7}}"));
    const cJSON *profile = at(expect(ann, "profile_sync"), "profile");
    cr_expect_eq(integer_at(profile, "variables.fuel.value"), 9);
    cr_expect_null(at(profile, "variables.pity"));

    static const char *const bad[] = {
        "{}",
        "{'variables':{'pity':1,'fuel':10}}",
        "{'variables':{'pity':1,'fuel':-1}}",
        "{'variables':{'pity':1,'stars':1}}",
        "{'variables':{'pity':1,'stars:moon':1}}",
        "{'variables':{'pity':1,'wounds:rat':1}}",
        "{'variables':{'pity':1,'fuel:den':1}}",
    };
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        expect_error(put(bad[i]), 400, "bad_request", "variables");
    }
    cr_expect_eq(value_of("pity"), 4);

    const cJSON *page = GET_OK(PATH "?limit=3");
    cr_expect_eq(size_at(page, "variables"), 3);
    page = GET_OK(PATH "?limit=3&after=%s", text_at(page, "next"));
    cr_expect_str_eq(text_at(page, "variables.0.key"), "wounds:cat");
    cr_expect_null(at(page, "next"));
}

Test(variables, a_resolved_battle_spends_only_if_asked_and_wounds_only_owned_units) {
    start_with_variables();
    resolve("a", "{'stage':'den','players':[{'id':'ann'}]}");
    resolve("b", "{'stage':'den','charge_entry':true,'players':[{'id':'ann'}]}");
    resolve("c", "{'stage':'den','players':[{'id':'ann','units':[{'unit':'knight'}]}]}");
    cr_expect_eq(value_of("fuel"), 1);
    cr_expect_eq(value_of("wounds:knight"), 2);
}

Test(variables, a_player_is_in_one_battle_that_writes_them_at_a_time) {
    static const char sweep[] = "{'stage':'den','players':[{'id':'ann'}]}";
    start_with_variables();
    client *ann = log_in_by_ticket("ann");
    ask_ok(ann, "battle_start_send", "'stage':'den'");
    cr_expect_str_eq(text_at(http_expect(409, post("/v1/battles/resolve", "a", sweep)), "code"),
                     "in_battle");
    resolve("b", "{'stage':'yard','players':[{'id':'ann'}]}");

    ask_ok(ann, "battle_leave", NULL);
    resolve("a", sweep);
    cr_expect_eq(value_of("wounds:knight"), 2);
}

Test(variables, those_of_a_released_unit_go_with_it) {
    start_with_variables();
    client *ann = log_in_by_ticket("ann");
    http_expect(200, put("{'variables':{'wounds:cat':7,'wounds:knight':1}}"));
    ask_ok(ann, "collection_release", "'ids':['cat']");
    http_expect(200, put_roster("ann", "{'units':[{'unit':'knight'},{'unit':'cat'}]}"));
    cr_expect_eq(
        integer_at(GET_OK("/v1/players/ann/roster"), "profile.units.1.variables.wounds.value"), 0);
}

Test(variables, a_roster_sets_numbers_and_ignores_what_it_was_shown) {
    start_with_variables();
    http_expect(201, put_roster("ann", "{'units':[{'unit':'knight','variables':{'wounds':3}}]}"));
    http_expect(
        200, put_roster("ann", "{'units':[{'unit':'knight','variables':{'wounds':{'value':9}}}]}"));
    expect_error(put_roster("ann", "{'units':[{'unit':'knight','variables':{'fuel':3}}]}"), 400,
                 "bad_request", "units[0].variables");
    cr_expect_eq(value_of("wounds:knight"), 3);
}

Test(variables, a_grant_adds_once_and_a_deduction_never_goes_below_the_least) {
    start_with_variables();
    log_in_by_ticket("ann");
    for (int i = 0; i < 2; i++) {
        http_expect(201, post("/v1/players/ann/grants", "a", "{'variables':{'fuel':3}}"));
    }
    http_expect(201, post("/v1/players/ann/deductions", "b", "{'variables':{'fuel':2}}"));
    cr_expect_geq(post("/v1/players/ann/deductions", "c", "{'variables':{'fuel':7}}").status, 400);
    cr_expect_eq(value_of("fuel"), 6);
}
