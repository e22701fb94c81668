#include "storage/operations/social/social.h"
#include "tests/server/social/arena.h"

TestSuite(search, .init = arena_begin, .fini = arena_end);

static client *come_to_town(const char *name) {
    client *player = login(name);
    ask_ok(player, "zone_enter", "'zone':'town'");
    return player;
}

static int count_found(client *self, const char *scope, const char *search) {
    return size_at(ask_ok(self, "player_list", "'scope':'%s','search':'%s'", scope, search),
                   "players");
}

Test(search, part_of_a_name_is_found_in_any_case_and_script) {
    static const char *const scopes[] = {"zone", "friends"};
    client *ann = come_to_town("Ann");
    client *other = come_to_town("Großer Élan");
    befriend(ann, other);
    befriend(ann, come_to_town("ＭＡＸ Пётр"));

    for (size_t i = 0; i < COUNT_OF(scopes); i++) {
        cr_assert_eq(count_found(ann, scopes[i], "OSSER e\u0301"), 1);
        cr_assert_eq(count_found(ann, scopes[i], "max пЁ"), 1);
        cr_assert_eq(count_found(ann, scopes[i], "%"), 0);
    }

    ask_ok(other, "profile_set", "'name':'Zed'");
    for (size_t i = 0; i < COUNT_OF(scopes); i++) {
        cr_assert_eq(count_found(ann, scopes[i], "élan"), 0);
        cr_assert_eq(count_found(ann, scopes[i], "z"), 1);
    }
    ask_refused(ann, "bad_request", "player_list", "'scope':'zone','search':''");
}

Test(search, what_is_found_comes_in_pages) {
    static const char *const scopes[] = {"zone", "requests_sent"};
    static const char *const names[] = {"Bob 1", "Cat", "Bob 2", "Dan", "Bob 3"};
    client *ann = come_to_town("Ann");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        world_advance(&realm, 1);
        ask_about(ann, "friend_add", come_to_town(names[i]));
    }

    for (size_t i = 0; i < COUNT_OF(scopes); i++) {
        const cJSON *page =
            ask_ok(ann, "player_list", "'scope':'%s','search':'bob','limit':2", scopes[i]);
        cr_assert_str_eq(text_at(page, "players.1.name"), "Bob 2");
        page = ask_ok(ann, "player_list", "'scope':'%s','search':'bob','after':'%s'", scopes[i],
                      text_at(page, "next"));
        cr_assert_str_eq(text_at(page, "players.0.name"), "Bob 3");
        cr_assert_null(at(page, "next"));
    }
}

Test(search, one_request_looks_at_only_so_many) {
    for (int i = 0; i < STORAGE_SEARCHED_MAX; i++) {
        come_to_town("Someone");
    }
    world_advance(&realm, 1);
    client *last = come_to_town("Newcomer");

    const cJSON *page = ask_ok(last, "player_list", "'scope':'zone','search':'new'");
    cr_assert_eq(size_at(page, "players"), 0);
    page = ask_ok(last, "player_list", "'scope':'zone','search':'new','after':'%s'",
                  text_at(page, "next"));
    cr_assert_str_eq(text_at(page, "players.0.id"), last->id);
}
