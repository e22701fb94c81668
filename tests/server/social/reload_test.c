// What a reload means for players who are online, waiting, or already equipped.
#include "tests/server/social/arena.h"

#define KNIGHT "'starter_units':['knight'],'starter_assets':{'gold':10}"
#define QUEUES "{'id':'duel','stage':'pit'},{'id':'toll','stage':'toll_pit'}"

TestSuite(reload, .init = arena_begin, .fini = arena_end);

static void reload(const char *tables) {
    realm.tables = tables;
    world_reload(&realm);
}

Test(reload, players_hear_of_other_tables_and_of_no_others) {
    client *ann = login("Ann");
    const char *before = text_at(ask_ok(ann, "stage_list", NULL), "content");
    world_reload(&realm);
    expect_none(ann, "tables_sync");

    reload(ARENA_WITH(KNIGHT, "{'gold':5}", QUEUES));

    const char *after = text_at(expect(ann, "tables_sync"), "content");
    cr_assert_str_neq(before, after);
    cr_assert_str_eq(text_at(ask_ok(ann, "queue_list", NULL), "content"), after);
    cr_assert_str_eq(text_at(ask_ok(ann, "catalog_get", NULL), "content"), after);
    const cJSON *reply = ask_ok(world_connect(&realm), "login", "'protocol':1,'name':'Bob'");
    cr_assert_str_eq(text_at(reply, "content"), after);
}

Test(reload, nothing_is_bought_at_a_price_from_other_tables) {
    static const char *const requests[] = {"unit_unlock",       "skill_upgrade",
                                           "battle_start_send", "match_join",
                                           "challenge_send",    "challenge_accept_send"};
    client *ann = login("Ann");
    const char *before = text_at(ask_ok(ann, "stage_list", NULL), "content");
    reload(ARENA_WITH(KNIGHT, "{'gold':5}", QUEUES));

    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        ask_refused(ann, "stale_tables", requests[i],
                    "'unit':'knight','skill':'jab','stage':'cave','queue':'toll','player':'bob',"
                    "'content':'%s'",
                    before);
    }
    ask_refused(ann, "bad_request", "battle_start_send", "'stage':'cave','content':7");
    ask_ok(ann, "battle_start_send", "'stage':'cave','content':'%s'",
           text_at(expect(ann, "tables_sync"), "content"));
}

Test(reload, a_search_ends_if_its_price_changes_and_otherwise_goes_on) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    reload(ARENA_WITH(KNIGHT, "{'gold':5}", QUEUES));
    ask_ok(ann, "match_join", "'queue':'toll'");
    ask_ok(bob, "match_join", "'queue':'duel'");

    reload(ARENA_WITH(KNIGHT, "{'gold':9}", QUEUES));

    cr_assert_str_eq(text_at(expect_last(ann, "match_sync"), "reason"), "unavailable");
    cr_assert_str_eq(text_at(expect_last(bob, "match_sync"), "state"), "queued");
}

Test(reload, a_login_says_whether_the_search_is_still_on) {
    client *ann = login("Ann");
    ask_ok(ann, "match_join", "'queue':'duel'");
    const cJSON *reply =
        ask_ok(world_connect(&realm), "login", "'protocol':1,'token':'%s'", ann->token);
    cr_assert_str_eq(text_at(reply, "queue"), "duel");

    world_crash(&realm);
    reply = ask_ok(world_connect(&realm), "login", "'protocol':1,'token':'%s'", ann->token);
    cr_assert_null(at(reply, "queue"));
}

// A game whose players start with these units, under these limits.
#define TROUPE(starters, limits, archer, jab_levels, sword_slot)                                   \
    "{'game':[{'id':'game','starter_units':[" starters "]," limits                                 \
    ",'starter_assets':{'sword':1}}],'pipelines':[{'id':'plain'}],"                                \
    "'gear_slots':[{'id':'hand'},{'id':'back'}],'statuses':[{'id':'armed'}],"                      \
    "'items':[{'id':'sword','gear_slot':'" sword_slot "','statuses':['armed']}],"                  \
    "'skills':[{'id':'jab','slot':'basic','max_level':" jab_levels ","                             \
    "'effects':[{'kind':'hit','pipeline':'plain','amount':'10 * skill.level'}]}],"                 \
    "'units':[{'id':'knight','kind':'hero','skills':['jab']},"                                     \
    "{'id':'archer','kind':'" archer "','skills':['jab']},"                                        \
    "{'id':'wolf','kind':'pet','skills':['jab']},{'id':'rat','skills':['jab']}],"                  \
    "'stages':[{'id':'cave','waves':[{'units':['rat']}]}]}"
#define ROOMY TROUPE("'knight','archer','wolf'", "'max_heroes':2", "hero", "2", "hand")

// Fails unless the profile and a battle both have this line-up.
static void expect_lineup(client *self, const char *first, const char *second) {
    const char *units[] = {first, second};
    int count = second != NULL ? 2 : 1;
    const cJSON *lineup = at(ask_ok(self, "profile_get", NULL), "profile.lineup");
    ask_ok(self, "battle_start_send", "'stage':'cave'");
    const cJSON *fielded = at(expect(self, "battle_start_sync"), "units");
    ask_ok(self, "battle_leave", NULL);

    cr_assert_eq(cJSON_GetArraySize(lineup), count);
    cr_assert_eq(cJSON_GetArraySize(fielded), count + 1);
    for (int i = 0; i < count; i++) {
        cr_assert_str_eq(cJSON_GetStringValue(cJSON_GetArrayItem(lineup, i)), units[i]);
        cr_assert_str_eq(text_at(cJSON_GetArrayItem(fielded, i), "unit"), units[i]);
    }
}

Test(reload, a_smaller_lineup_binds_until_there_is_room_again) {
    reload(ROOMY);
    client *ann = login("Ann");
    ask_ok(ann, "lineup_set", "'units':['wolf','archer','knight']");

    reload(TROUPE("'knight'", "'max_heroes':1", "hero", "2", "hand"));
    expect_lineup(ann, "wolf", "archer");
    reload(TROUPE("'knight'", "'max_heroes':2,'max_pets':0", "hero", "2", "hand"));
    expect_lineup(ann, "archer", "knight");

    ask_ok(ann, "skill_upgrade", "'unit':'knight','skill':'jab'");
    reload(ROOMY);
    cr_assert_eq(size_at(ask_ok(ann, "profile_get", NULL), "profile.lineup"), 3);
}

Test(reload, a_hero_who_becomes_something_else_makes_way_for_another) {
    reload(ROOMY);
    client *ann = login("Ann");
    ask_ok(ann, "lineup_set", "'units':['archer','wolf']");

    reload(TROUPE("'knight'", "'max_heroes':2", "monster", "2", "hand"));
    expect_lineup(ann, "knight", "wolf");
    reload(TROUPE("'knight'", "'max_heroes':2", "pet", "2", "hand"));
    expect_lineup(ann, "knight", "archer");
}

// A reload like these is refused unless removals are allowed.
Test(reload, a_lower_skill_level_and_another_slot_bind) {
    reload(ROOMY);
    client *ann = login("Ann");
    ask_ok(ann, "lineup_set", "'units':['knight']");
    ask_ok(ann, "skill_upgrade", "'unit':'knight','skill':'jab'");
    ask_ok(ann, "gear_equip", "'unit':'knight','item':'sword'");

    reload(TROUPE("'knight'", "'max_heroes':2", "hero", "1", "back"));
    ask_ok(ann, "battle_start_send", "'stage':'cave'");
    answer(ann, expect(ann, "battle_prompt"));

    const cJSON *state = at(ask_ok(ann, "battle_get", NULL), "state");
    cr_assert_eq(integer_at(state, "units.1.max_hp") - integer_at(state, "units.1.hp"), 10);
    cr_assert_null(strstr(buffer_text(&ann->transcript), "armed"));
}
