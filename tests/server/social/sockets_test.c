// The same features through the real program.
#include "tests/server/social/arena.h"

static void sample_begin(void) {
    server_start(&live, NULL);
}

static void sample_end(void) {
    server_end(&live);
}

TestSuite(sample, .init = sample_begin, .fini = sample_end);

// The id of whoever else is on the first page of a list of two players, or of one.
static const char *first_other(client *self, const char *scope) {
    const cJSON *page = ask_ok(self, "player_list", "'scope':'%s'", scope);
    const char *first = text_at(page, "players.0.id");
    return strcmp(first, self->id) != 0 ? first : text_at(page, "players.1.id");
}

Test(sample, five_meet_in_all_three_ways_and_win) {
    client *five[] = {server_login(&live, "Ann"), server_login(&live, "Near"),
                      server_login(&live, "Friend"), server_login(&live, "Reader"),
                      server_login(&live, "Another")};
    client *ann = five[0];
    ask_ok(ann, "zone_enter", "'zone':'town'");
    ask_ok(five[1], "zone_enter", "'zone':'town'");
    befriend(ann, five[2]);

    ask_ok(ann, "party_invite_send", "'player':'%s'", first_other(ann, "zone"));
    ask_ok(ann, "party_invite_send", "'player':'%s'", first_other(ann, "friends"));
    for (size_t i = 1; i <= 2; i++) {
        expect_from(five[i], "party_invite_recv", ann);
        ask_about(five[i], "party_accept_send", ann);
    }

    ask_ok(ann, "chat_send", "'channel':'recruit','text':'Two more for the forest'");
    for (size_t i = 3; i <= 4; i++) {
        const cJSON *notice = expect(five[i], "chat_recv");
        cr_assert_eq(integer_at(notice, "size"), 3);
        ask_ok(five[i], "party_join_send", "'player':'%s'", text_at(notice, "from.id"));
    }

    ask_ok(ann, "battle_start_send", "'stage':'forest'");
    fight(five, 5);
    for (size_t i = 0; i < 5; i++) {
        cr_assert_str_eq(text_at(expect(five[i], "battle_end_sync"), "outcome"), "victory");
    }
}

Test(sample, two_new_players_fight_a_duel) {
    client *two[] = {server_login(&live, "Ann"), server_login(&live, "Bob")};
    ask_ok(two[0], "match_join", "'queue':'duel'");
    ask_ok(two[1], "match_join", "'queue':'duel'");

    cr_assert_neq(integer_at(expect(two[0], "battle_start_sync"), "side"),
                  integer_at(expect(two[1], "battle_start_sync"), "side"));
    fight(two, 2);
}

TestSuite(sockets, .init = live_begin, .fini = live_end);

Test(sockets, friends_see_each_other_come_and_go_and_outlast_a_kill) {
    client *ann = server_login(&live, "Ann");
    client *bob = server_login(&live, "Bob");
    befriend(ann, bob);

    drop(bob);
    cr_assert_not(boolean_at(expect(ann, "friend_presence"), "online"));

    live_crash();
    ann = server_return(&live, ann);
    cr_assert_str_eq(first_other(ann, "friends"), bob->id);
    server_return(&live, bob);
    const cJSON *presence = expect(ann, "friend_presence");
    cr_assert_str_eq(text_at(presence, "player.name"), "Bob");
    cr_assert(boolean_at(presence, "online"));
}

Test(sockets, a_block_stops_invitations_requests_and_chat_until_it_is_lifted) {
    client *ann = server_login(&live, "Ann");
    client *pest = server_login(&live, "Pest");
    client *cat = server_login(&live, "Cat");
    block(ann, pest, true);

    refused_about(pest, "forbidden", "party_invite_send", ann);
    refused_about(pest, "forbidden", "friend_add", ann);
    refused_about(pest, "forbidden", "challenge_send", ann);
    ask_refused(pest, "forbidden", "chat_send", "'channel':'private','text':'hi','player':'%s'",
                ann->id);
    ask_ok(pest, "chat_send", "'channel':'world','text':'hi'");
    expect_from(cat, "chat_recv", pest);
    ask_ok(cat, "chat_send", "'channel':'world','text':'hi'");
    expect_from(ann, "chat_recv", cat);

    block(ann, pest, false);
    ask_about(pest, "party_invite_send", ann);
    expect_from(ann, "party_invite_recv", pest);
}

Test(sockets, a_challenge_is_fought_out_while_a_friend_watches_and_cannot_meddle) {
    client *two[] = {server_login(&live, "Ann"), server_login(&live, "Bob")};
    client *eve = server_login(&live, "Eve");
    befriend(eve, two[0]);
    const char *duel = start_duel(two[0], two[1]);

    const cJSON *friends = ask_ok(eve, "player_list", "'scope':'friends'");
    cr_assert_str_eq(text_at(friends, "players.0.battle"), duel);
    ask_ok(eve, "battle_watch", "'battle':'%s'", duel);
    ask_refused(eve, "not_in_battle", "battle_action_send",
                "'battle':'%s','prompt':1,'actions':[{'unit':1,'skill':'scheme'}]", duel);
    ask_refused(eve, "not_in_battle", "battle_surrender", NULL);
    fight(two, 2);

    cr_assert_str_eq(text_at(expect(two[0], "battle_end_sync"), "outcome"), "victory");
    cr_assert_str_eq(text_at(expect(two[1], "battle_end_sync"), "outcome"), "defeat");
    cr_assert_eq(integer_at(expect(eve, "battle_watch_end"), "winner"), 0);
    cr_assert_eq(count_unread(eve, "battle_turn_result"), 3);
    expect_none(eve, "battle_prompt");
}

Test(sockets, a_rating_changes_once_across_kills_during_and_after_the_battle) {
    client *two[] = {server_login(&live, "Ann"), server_login(&live, "Bob")};
    for (size_t i = 0; i < 2; i++) {
        ask_ok(two[i], "match_join", "'queue':'duel'");
    }
    for (size_t i = 0; i < 2; i++) {
        answer(two[i], expect(two[i], "battle_prompt"));
    }
    expect(two[0], "battle_turn_result");

    live_crash();
    for (size_t i = 0; i < 2; i++) {
        two[i] = server_return(&live, two[i]);
        cr_assert_eq(rating_in(two[i], "duel"), 1000);
    }
    fight(two, 2);

    live_crash();
    cr_assert_eq(rating_in(server_return(&live, two[0]), "duel"), 1016);
    cr_assert_eq(rating_in(server_return(&live, two[1]), "duel"), 984);
}

Test(sample, a_fighter_who_reads_nothing_has_little_chat_ahead_of_their_turn) {
    enum {
        MESSAGES = 1000,
        MESSAGE_BYTES = 2000
    };
    client *slow = server_login(&live, "Slow");
    client *talker = server_login(&live, "Talker");
    ask_ok(talker, "chat_listen", "'channel':'world','on':false");
    ask_ok(slow, "battle_start_send", "'stage':'forest'");
    const cJSON *prompt = expect(slow, "battle_prompt");

    buffer text = {0};
    while (text.length < MESSAGE_BYTES) {
        buffer_append_text(&text, "📣");
    }
    for (int i = 0; i < MESSAGES; i++) {
        ask_ok(talker, "chat_send", "'channel':'world','text':'%s'", buffer_text(&text));
    }
    answer(slow, prompt);

    // Most of what does come was in the fighter's own receive buffer, which no server can see.
    expect(slow, "battle_turn_result");
    cr_expect_lt(slow->transcript.length, MESSAGES * MESSAGE_BYTES / 4);
    buffer_free(&text);
}
