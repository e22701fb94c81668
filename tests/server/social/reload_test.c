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
