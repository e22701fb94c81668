// What a refusal tells a client beside its code.
#include "server/social/chat.h"
#include "tests/server/social/arena.h"

TestSuite(refusals, .init = arena_begin, .fini = arena_end);

Test(refusals, a_price_says_who_lacks_what) {
    realm.tables = ARENA_WITH("'starter_units':['knight'],'starter_assets':{'gold':10,'key':1}",
                              "{'gold':25,'key':3,'gem':1}", "{'id':'toll','stage':'toll_pit'}");
    world_reload(&realm);
    client *ann = login("Ann");

    const cJSON *error = ask_refused(ann, "forbidden", "match_join", "'queue':'toll'");

    cr_assert_str_eq(text_at(error, "reason"), "price");
    cr_assert_str_eq(text_at(error, "player"), ann->id);
    cr_assert_eq(integer_at(error, "lacking.gold"), 15);
    cr_assert_eq(size_at(error, "lacking.items"), 2);
    cr_assert_eq(integer_at(error, "lacking.items.0.count") +
                     integer_at(error, "lacking.items.1.count"),
                 2 + 1);
}

Test(refusals, a_party_is_told_which_member_holds_it_up) {
    client *members[2];
    login_party(members, 2);
    const cJSON *error = ask_refused(members[0], "forbidden", "match_join", "'queue':'duel'");
    cr_assert_str_eq(text_at(error, "reason"), "party_too_large");

    drop(members[1]);
    error = ask_refused(members[0], "player_offline", "match_join", "'queue':'pairs'");
    cr_assert_str_eq(text_at(error, "player"), members[1]->id);
}

Test(refusals, a_limit_says_exactly_how_long_to_wait) {
    arena_limit_rates();
    client *ann = login("Ann");
    for (int i = 0; i < CHAT_BURST; i++) {
        ask_ok(ann, "chat_send", "'channel':'world','text':'hello'");
    }
    world_advance(&realm, 300);

    const cJSON *error =
        ask_refused(ann, "rate_limited", "chat_send", "'channel':'world','text':'a'");
    cr_assert_str_eq(text_at(error, "reason"), "chat");
    cr_assert_eq(integer_at(error, "retry_after_ms"), CHAT_INTERVAL_MS - 300);

    world_advance(&realm, CHAT_INTERVAL_MS - 301);
    ask_refused(ann, "rate_limited", "chat_send", "'channel':'world','text':'a'");
    world_advance(&realm, 1);
    ask_ok(ann, "chat_send", "'channel':'world','text':'a'");
}
