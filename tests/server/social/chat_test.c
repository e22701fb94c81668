#include "server/core/social/broadcast.h"
#include "server/core/social/chat.h"
#include "tests/server/social/arena.h"

#define WHISPER "'channel':'private','text':'psst','player':'%s'"

TestSuite(chat, .init = arena_begin, .fini = arena_end);

static void speak(client *self, const char *channel) {
    ask_ok(self, "chat_send", "'channel':'%s','text':'hello'", channel);
}

Test(chat, the_world_hears_the_true_sender) {
    client *ann = login("Ann");
    client *bob = login("Bob");

    ask_ok(ann, "chat_send", "'channel':'world','text':'<b>\\u001b','from':{'id':'admin'}");

    const cJSON *heard = expect_from(bob, "chat_recv", ann);
    cr_assert_str_eq(text_at(heard, "channel"), "world");
    cr_assert_str_eq(text_at(heard, "text"), "<b>\x1b");
    expect_from(ann, "chat_recv", ann);
}

Test(chat, a_zone_keeps_its_talk) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    client *far = login("Far");
    ask_refused(ann, "forbidden", "chat_send", "'channel':'zone','text':'hello'");
    ask_ok(ann, "zone_enter", "'zone':'town'");
    ask_ok(bob, "zone_enter", "'zone':'town'");
    ask_ok(far, "zone_enter", "'zone':'docks'");

    speak(ann, "zone");

    cr_assert_str_eq(text_at(expect_from(bob, "chat_recv", ann), "zone"), "town");
    expect_none(far, "chat_recv");
}

Test(chat, a_private_message_reaches_two) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    client *cat = login("Cat");

    ask_ok(ann, "chat_send", WHISPER, bob->id);
    expect_from(bob, "chat_recv", ann);
    cr_assert_str_eq(text_at(expect(ann, "chat_recv"), "to"), bob->id);
    expect_none(cat, "chat_recv");

    drop(bob);
    ask_refused(ann, "player_offline", "chat_send", WHISPER, bob->id);
    ask_refused(ann, "not_found", "chat_send", WHISPER, "nobody");
    ask_refused(ann, "bad_request", "chat_send", WHISPER, ann->id);
    const cJSON *error =
        ask_refused(ann, "bad_request", "chat_send", "'channel':'private','text':'a'");
    cr_assert_str_eq(text_at(error, "field"), "player");
}

Test(chat, text_is_one_to_five_hundred_characters) {
    client *ann = login("Ann");
    buffer text = {0};
    for (int i = 0; i < 500; i++) {
        buffer_append_text(&text, "字");
    }

    ask_ok(ann, "chat_send", "'channel':'world','text':'%s'", buffer_text(&text));
    ask_refused(ann, "bad_request", "chat_send", "'channel':'world','text':'%s!'", text.data);
    ask_refused(ann, "bad_request", "chat_send", "'channel':'world','text':''");
    ask_refused(ann, "bad_request", "chat_send", "'channel':'shout','text':'a'");
    cr_assert_eq(count_unread(ann, "chat_recv"), 1);
    buffer_free(&text);
}

Test(chat, a_flood_is_refused_even_from_a_new_connection) {
    realm.settings.rate_limit = 20;
    realm.settings.guests_per_address = 10;
    world_restart(&realm);
    client *ann = login("Ann");
    client *bob = login("Bob");
    for (int i = 0; i < CHAT_BURST; i++) {
        speak(ann, "world");
    }

    drop(ann);
    ann = world_return(&realm, ann);
    ask_refused(ann, "rate_limited", "chat_send", "'channel':'recruit','text':'hello'");
    refused_about(bob, "no_invite", "party_join_send", ann);
    cr_assert_eq(count_unread(bob, "chat_recv"), CHAT_BURST);
    speak(bob, "world");

    world_advance(&realm, CHAT_INTERVAL_MS);
    speak(ann, "world");
    ask_refused(ann, "rate_limited", "chat_send", WHISPER, bob->id);
}

Test(chat, a_recruit_notice_shows_the_party_and_is_open_until_it_fights) {
    client *members[2];
    login_party(members, 2);
    client *cat = login("Cat");
    client *dan = login("Dan");
    ask_refused(members[1], "not_leader", "chat_send", "'channel':'recruit','text':'hello'");
    refused_about(cat, "no_invite", "party_join_send", members[0]);
    ask_refused(cat, "no_invite", "party_join_send", "'player':'nobody'");

    ask_ok(members[0], "chat_send", "'channel':'recruit','text':'hello','size':99");
    const cJSON *notice = expect_from(cat, "chat_recv", members[0]);
    cr_assert_eq(integer_at(notice, "size"), 2);
    cr_assert_eq(integer_at(notice, "max_size"), 5);
    ask_about(cat, "party_join_send", members[0]);
    cr_assert_eq(size_at(expect_last(members[1], "party_sync"), "party.members"), 3);

    ask_ok(members[0], "battle_start_send", "'stage':'cave'");
    refused_about(dan, "no_invite", "party_join_send", members[0]);
    ask_refused(members[0], "in_battle", "chat_send", "'channel':'recruit','text':'hello'");
}

enum {
    CROWD = 2 * BROADCAST_SLICE_PLAYERS + 10,
};

static size_t count_hearers(client *const *crowd) {
    size_t count = 0;
    for (size_t i = 0; i < CROWD; i++) {
        count += cJSON_GetArraySize(crowd[i]->unread) > 0 ? 1 : 0;
    }
    return count;
}

// Makes a broadcaster of the test's own, which the world's loop then drives.
static broadcaster *broadcast_to_world(const char *text) {
    broadcaster *sender = broadcaster_new();
    broadcaster_send(realm.core, sender, NULL, slice_of(text), &(storage_ids){0});
    return sender;
}

Test(chat, a_crowd_is_reached_a_slice_a_turn_each_once_and_in_order) {
    static client *crowd[CROWD];
    for (size_t i = 0; i < CROWD; i++) {
        crowd[i] = login("Someone");
    }

    broadcaster *sender = broadcast_to_world("{\"type\":\"first\"}");
    core_tick(realm.core);
    cr_assert_eq(count_hearers(crowd), BROADCAST_SLICE_PLAYERS);

    broadcaster_send(realm.core, sender, NULL, slice_of("{\"type\":\"second\"}"),
                     &(storage_ids){0});
    for (size_t i = 0; i < CROWD; i += 3) {
        drop(crowd[i]);
    }
    world_settle(&realm);

    for (size_t i = 0; i < CROWD; i++) {
        if (i % 3 != 0) {
            cr_assert_eq(cJSON_GetArraySize(crowd[i]->unread), 2);
            cr_assert_str_eq(text_at(expect(crowd[i], NULL), "type"), "first");
        }
    }
    broadcaster_free(sender);
}

Test(chat, only_so_many_broadcasts_wait) {
    client *ann = login("Ann");
    broadcaster *sender = broadcast_to_world("{\"type\":\"news\"}");
    size_t sent = 1;
    for (; !broadcaster_is_full(sender); sent++) {
        broadcaster_send(realm.core, sender, NULL, slice_of("{\"type\":\"news\"}"),
                         &(storage_ids){0});
    }
    cr_assert_eq(sent, BROADCAST_WAITING_MAX);

    world_settle(&realm);
    cr_assert_eq(count_unread(ann, "news"), sent);
    cr_assert_not(broadcaster_is_full(sender));
    broadcaster_free(sender);
}
