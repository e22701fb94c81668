#include "storage/operations/social/social.h"
#include "tests/server/social/arena.h"

TestSuite(friends, .init = arena_begin, .fini = arena_end);

static const cJSON *list(client *self, const char *scope) {
    return ask_ok(self, "player_list", "'scope':'%s'", scope);
}

static int list_size(client *self, const char *scope) {
    return size_at(list(self, scope), "players");
}

Test(friends, a_request_waits_for_an_offline_player) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    drop(bob);
    cr_assert_not(boolean_at(ask_about(ann, "friend_add", bob), "friends"));
    cr_assert_eq(list_size(ann, "friends"), 0);
    drop(ann);

    bob = world_return(&realm, bob);
    const cJSON *requests = list(bob, "requests");
    cr_assert_str_eq(text_at(requests, "players.0.name"), "Ann");
    cr_assert_eq(integer_at(requests, "players.0.level"), 1);
    cr_assert_not(boolean_at(requests, "players.0.online"));

    cr_assert(boolean_at(ask_about(bob, "friend_add", ann), "friends"));
    cr_assert_eq(list_size(bob, "requests"), 0);
    cr_assert_eq(list_size(bob, "friends"), 1);
}

Test(friends, sent_requests_are_listed_until_they_are_answered) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    ask_about(ann, "friend_add", bob);
    cr_assert_str_eq(text_at(list(ann, "requests_sent"), "players.0.id"), bob->id);
    cr_assert_eq(list_size(bob, "requests_sent"), 0);

    ask_about(bob, "friend_add", ann);
    cr_assert_eq(list_size(ann, "requests_sent"), 0);
}

Test(friends, only_friends_and_neighbours_see_what_a_player_is_doing) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    client *eve = login("Eve");
    befriend(ann, bob);
    ask_ok(ann, "party_add_bot", NULL);
    const char *battle = text_at(ask_ok(ann, "battle_start_send", "'stage':'cave'"), "battle");
    cr_assert_str_eq(text_at(list(bob, "friends"), "players.0.battle"), battle);

    ask_about(eve, "friend_add", ann);
    cr_assert_null(at(list(eve, "requests_sent"), "players.0.in_party"));
    block(eve, ann, true);
    cr_assert_null(at(list(eve, "blocked"), "players.0.battle"));
}

Test(friends, the_other_is_told_even_if_the_sender_drops_before_the_commit) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    world_stall(&realm, true);
    say(ann, "{'type':'friend_add','id':1,'player':'%s'}", bob->id);
    drop(ann);
    world_stall(&realm, false);

    expect_from(bob, "friend_add_recv", ann);
}

Test(friends, adding_twice_tells_the_other_once) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    ask_about(ann, "friend_add", bob);
    ask_about(ann, "friend_add", bob);

    cr_assert_eq(count_unread(bob, "friend_add_recv"), 1);
}

Test(friends, presence_goes_to_friends_only_and_not_for_a_second_device) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    client *hopeful = login("Hopeful");
    befriend(ann, bob);
    ask_about(hopeful, "friend_add", bob);

    bob = world_return(&realm, bob);
    expect_none(ann, "friend_presence");
    drop(bob);

    cr_assert_not(boolean_at(expect(ann, "friend_presence"), "online"));
    expect_none(hopeful, "friend_presence");
}

Test(friends, removing_ends_it_for_both_and_also_refuses_a_request) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    befriend(ann, bob);

    ask_about(bob, "friend_remove", ann);
    expect_from(ann, "friend_remove_recv", bob);
    cr_assert_eq(list_size(ann, "friends") + list_size(bob, "requests"), 0);
    refused_about(bob, "not_found", "friend_remove", ann);

    ask_about(ann, "friend_add", bob);
    ask_about(bob, "friend_remove", ann);
    cr_assert_eq(list_size(bob, "requests"), 0);
    expect_none(ann, "friend_remove_recv");
}

Test(friends, oneself_and_strangers_are_refused) {
    client *ann = login("Ann");

    refused_about(ann, "bad_request", "friend_add", ann);
    ask_refused(ann, "not_found", "friend_add", "'player':'nobody'");
    ask_refused(ann, "not_found", "player_block", "'player':'nobody','on':true");
    ask_refused(ann, "bad_request", "player_list", "'scope':'everyone'");
}

#define NUMBERS_TO(limit)                                                                          \
    "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < " #limit ") "

Test(friends, full_lists_refuse_one_more_and_change_nothing) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    client *cat = login("Cat");
    world_query(&realm, NUMBERS_TO(200) "INSERT INTO friends SELECT ?1, 'x' || i FROM n", ann->id);
    world_query(&realm, NUMBERS_TO(200) "INSERT INTO friends SELECT 'y' || i, ?1 FROM n", bob->id);
    world_query(&realm, NUMBERS_TO(500) "INSERT INTO blocks SELECT ?1, 'z' || i FROM n", cat->id);

    refused_about(ann, "forbidden", "friend_add", cat);
    refused_about(cat, "forbidden", "friend_add", bob);
    ask_refused(cat, "forbidden", "player_block", "'player':'%s','on':true", ann->id);
    cr_assert_eq(world_query(&realm, "SELECT count(*) FROM friends", NULL), 400);

    // Answering a request adds none to those that the other holds.
    befriend(bob, cat);
    ask_ok(ann, "friend_remove", "'player':'x1'");
    ask_about(ann, "friend_add", cat);
}

// Walks every page, two players at a time, and counts them.
static int count_pages_of_two(client *self, const char *scope) {
    const char *after = "";
    const char *last = "";
    int count = 0;
    while (after != NULL) {
        const cJSON *page =
            ask_ok(self, "player_list", "'scope':'%s','limit':2,'after':'%s'", scope, after);
        const cJSON *player = NULL;
        cr_assert(size_at(page, "players") == 1 || size_at(page, "players") == 2);
        cJSON_ArrayForEach (player, at(page, "players")) {
            cr_assert_str_gt(text_at(player, "id"), last);
            last = text_at(player, "id");
            count++;
        }
        after = json_string_or(page, "next", NULL);
    }
    return count;
}

Test(friends, lists_come_in_pages) {
    client *ann = login("Ann");
    ask_ok(ann, "zone_enter", "'zone':'town'");
    for (int i = 0; i < 4; i++) {
        client *other = login("Other");
        befriend(ann, other);
        ask_ok(other, "zone_enter", "'zone':'town'");
    }

    cr_assert_eq(count_pages_of_two(ann, "friends"), 4);
    cr_assert_eq(count_pages_of_two(ann, "zone"), 5);
}

TestSuite(zones, .init = arena_begin, .fini = arena_end);

Test(zones, a_player_is_in_one_at_most_and_only_while_online) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    cr_assert_eq(list_size(ann, "zone"), 0);
    ask_refused(ann, "bad_request", "zone_enter", "'zone':''");
    ask_ok(ann, "zone_enter", "'zone':'长安'");

    ask_ok(bob, "zone_enter", "'zone':'长安'");
    ask_ok(bob, "zone_enter", "'zone':'长安'");
    cr_assert_eq(list_size(ann, "zone"), 2);
    ask_ok(bob, "zone_enter", "'zone':'docks'");
    cr_assert_eq(list_size(ann, "zone"), 1);

    ask_ok(bob, "zone_enter", "'zone':'长安'");
    drop(bob);
    cr_assert_eq(list_size(ann, "zone"), 1);
    ask_ok(ann, "zone_leave", NULL);
    cr_assert_eq(list_size(ann, "zone"), 0);
}

Test(zones, the_list_shows_who_is_taken) {
    client *ann = login("Ann");
    ask_ok(ann, "zone_enter", "'zone':'town'");
    cr_assert_null(at(list(ann, "zone"), "players.0.in_party"));

    ask_ok(ann, "party_add_bot", NULL);
    cr_assert(boolean_at(list(ann, "zone"), "players.0.in_party"));
}

TestSuite(blocking, .init = arena_begin, .fini = arena_end);

Test(blocking, it_ends_a_friendship_and_what_was_already_sent) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    befriend(ann, bob);
    ask_about(bob, "party_invite_send", ann);
    ask_about(ann, "party_invite_send", bob);
    ask_about(ann, "challenge_send", bob);

    block(ann, bob, true);

    expect_from(bob, "friend_remove_recv", ann);
    cr_assert_eq(list_size(bob, "friends"), 0);
    cr_assert_str_eq(text_at(list(ann, "blocked"), "players.0.id"), bob->id);
    refused_about(bob, "no_invite", "party_accept_send", ann);
    refused_about(ann, "no_invite", "party_accept_send", bob);
    refused_about(bob, "no_invite", "challenge_accept_send", ann);
}

Test(blocking, it_catches_an_invitation_that_is_on_its_way) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    world_stall(&realm, true);
    say(ann, "{'type':'party_invite_send','player':'%s'}", bob->id);
    say(bob, "{'type':'player_block','player':'%s','on':true}", ann->id);
    world_stall(&realm, false);

    refused_about(bob, "no_invite", "party_accept_send", ann);
}

Test(blocking, it_does_all_of_its_work_even_if_the_sender_drops_before_the_commit) {
    client *members[2];
    login_party(members, 2);
    client *pest = login("Pest");
    ask_about(members[0], "party_invite_send", pest);

    world_stall(&realm, true);
    say(members[0], "{'type':'player_block','player':'%s','on':true}", pest->id);
    drop(members[0]);
    world_stall(&realm, false);

    refused_about(pest, "no_invite", "party_accept_send", members[0]);
}

Test(blocking, it_closes_a_recruit_notice_and_party_chat_to_that_player) {
    client *members[3];
    login_party(members, 3);
    client *pest = login("Pest");
    block(members[0], pest, true);
    block(members[0], members[1], true);

    ask_ok(members[0], "chat_send", "'channel':'recruit','text':'Join us'");
    refused_about(pest, "forbidden", "party_join_send", members[0]);

    ask_ok(members[1], "party_chat", "'text':'hello'");
    expect_from(members[2], "party_chat", members[1]);
    expect_none(members[0], "party_chat");
}
