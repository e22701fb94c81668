#include "server/social/audiences/broadcast.h"
#include "server/social/chat.h"
#include "tests/server/social/arena.h"

#define WHISPER "'channel':'private','text':'psst','player':'%s'"

TestSuite(chat, .init = arena_begin, .fini = arena_end);

static void speak(client *self, const char *channel) {
    ask_ok(self, "chat_send", "'channel':'%s','text':'hello'", channel);
}

Test(chat, the_world_hears_the_true_sender) {
    client *ann = login("Ann");
    client *bob = login("Bob");

    ask_ok(ann, "chat_send", "'channel':'world','text':'<b>&','from':{'id':'admin'}");

    const cJSON *heard = expect_from(bob, "chat_recv", ann);
    cr_assert_str_eq(text_at(heard, "channel"), "world");
    cr_assert_str_eq(text_at(heard, "text"), "<b>&");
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
    const cJSON *echo = expect(ann, "chat_recv");
    cr_assert_str_eq(text_at(echo, "to"), bob->id);
    cr_assert_str_eq(text_at(echo, "recipient.name"), "Bob");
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

Test(chat, text_is_one_visible_line) {
    static const char *const bad[] = {" ", "\u3164\u200b", "a\\nb", "a\u2028b", "a\\u001b[2J"};
    client *members[2];
    login_party(members, 2);

    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        ask_refused(members[0], "bad_request", "chat_send", "'channel':'world','text':'%s'",
                    bad[i]);
        ask_refused(members[0], "bad_request", "party_chat", "'text':'%s'", bad[i]);
    }
    ask_ok(members[0], "party_chat", "'text':'👩\u200d🚀'");
}

Test(chat, party_chat_shares_the_speakers_limit) {
    arena_limit_rates();
    client *members[2];
    login_party(members, 2);
    for (int i = 0; i < CHAT_BURST; i++) {
        ask_ok(members[0], "party_chat", "'text':'hello'");
    }

    ask_refused(members[0], "rate_limited", "party_chat", "'text':'hello'");
    ask_refused(members[0], "rate_limited", "chat_send", "'channel':'world','text':'hello'");
    cr_assert_eq(count_unread(members[1], "party_chat"), CHAT_BURST);
}

// Has new players say this until the channel is busy, and returns the refusal.
static const cJSON *fill_channel(const char *fields) {
    for (int i = 0; i <= CHAT_CHANNEL_BURST; i++) {
        const cJSON *reply = ask(login("Someone"), "chat_send", "%s", fields);
        if (at(reply, "code") != NULL) {
            cr_assert_str_eq(text_at(reply, "reason"), "channel_busy");
            return reply;
        }
    }
    cr_assert_fail("the channel never filled");
    return NULL;
}

Test(chat, a_channel_has_a_total_rate_of_its_own) {
    arena_limit_rates();
    client *ann = login("Ann");
    ask_ok(ann, "zone_enter", "'zone':'town'");

    const cJSON *error = fill_channel("'channel':'world','text':'hello'");
    cr_assert_eq(count_unread(ann, "chat_recv"), CHAT_CHANNEL_BURST);
    speak(ann, "zone");

    world_advance(&realm, integer_at(error, "retry_after_ms"));
    speak(ann, "world");
}

Test(chat, long_whispers_from_a_crowd_count_by_their_size) {
    arena_limit_rates();
    client *ann = login("Ann");
    buffer fields = {0};
    buffer_format(&fields, "'channel':'private','player':'%s','text':'", ann->id);
    for (int i = 0; i < 500; i++) {
        buffer_append_text(&fields, "字");
    }
    buffer_append_text(&fields, "'");

    fill_channel(buffer_text(&fields));

    cr_assert_eq(count_unread(ann, "chat_recv"), CHAT_CHANNEL_BURST / 4);
    buffer_free(&fields);
}

Test(chat, a_player_can_leave_the_world_until_they_return_or_log_in_again) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    ask_refused(bob, "bad_request", "chat_listen", "'channel':'private','on':false");
    ask_ok(bob, "chat_listen", "'channel':'world','on':false");

    speak(ann, "world");
    speak(ann, "recruit");
    cr_assert_str_eq(text_at(expect(bob, "chat_recv"), "channel"), "recruit");

    ask_ok(bob, "chat_listen", "'channel':'world','on':true");
    speak(ann, "world");
    cr_assert_eq(count_unread(bob, "chat_recv"), 1);

    ask_ok(bob, "chat_listen", "'channel':'world','on':false");
    bob = world_return(&realm, bob);
    speak(ann, "world");
    expect(bob, "chat_recv");
}

Test(chat, a_connection_that_is_behind_misses_public_chat_and_nothing_else) {
    client *ann = login("Ann");
    client *slow = login("Slow");
    speak(ann, "recruit");
    skip_unread(ann);
    skip_unread(slow);
    world_set_backlog(slow, BROADCAST_SHED_BYTES);

    speak(ann, "world");
    ask_ok(ann, "chat_send", WHISPER, slow->id);
    ask_ok(ann, "battle_start_send", "'stage':'cave'");

    cr_assert_eq(count_unread(ann, "chat_recv"), 2);
    cr_assert_str_eq(text_at(expect(slow, "chat_recv"), "channel"), "private");
    expect(slow, "approach_end");

    world_set_backlog(slow, BROADCAST_SHED_BYTES - 1);
    speak(ann, "world");
    cr_assert_eq(count_unread(slow, "chat_recv"), 1);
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
    broadcaster_send(realm.core, sender, (broadcast_audience){0}, slice_of(text));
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

    broadcaster_send(realm.core, sender, (broadcast_audience){0},
                     slice_of("{\"type\":\"second\"}"));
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
        broadcaster_send(realm.core, sender, (broadcast_audience){0},
                         slice_of("{\"type\":\"news\"}"));
    }
    cr_assert_eq(sent, BROADCAST_WAITING_MAX);

    world_settle(&realm);
    cr_assert_eq(count_unread(ann, "news"), sent);
    cr_assert_not(broadcaster_is_full(sender));
    broadcaster_free(sender);
}
