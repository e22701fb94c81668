// Players on different nodes are in one world.
#include "tests/cluster/nodes.h"

static client *ann;
static client *bob;

static void start(void) {
    prepare_cluster();
    start_nodes(2, NULL);
    ann = server_login(&nodes[0], "Ann");
    bob = server_login(&nodes[1], "Bob");
}

TestSuite(world, .init = start, .fini = end_cluster, .timeout = 280);

Test(world, accepting_an_invitation_moves_the_guest_to_the_party) {
    ask_ok(bob, "zone_enter", "'zone':'town'");
    bob = recruit_from_afar(ann, bob);
    cr_expect_str_eq(text_at(expect(ann, "party_accept_recv"), "from.name"), "Bob");
    cr_expect_eq(size_at(expect(bob, "party_sync"), "party.members"), 2);
    cr_expect_null(strstr(buffer_text(&ann->transcript), "\"online\":false"));
    cr_expect_eq(size_at(ask_ok(bob, "player_list", "'scope':'zone'"), "players"), 1);

    ask_ok(ann, "battle_start_send", "'stage':'forest'");
    fight((client *[]){ann, bob}, 2);
    int64_t gold = integer_at(expect(bob, "battle_end_sync"), "rewards.gold");
    cr_expect_geq(integer_at(ask_ok(bob, "profile_get", NULL), "profile.gold"), gold);

    client *cat = server_login(&nodes[1], "Cat");
    ask_refused(cat, "already_in_party", "party_invite_send", "'player':'%s'", bob->id);
    expect_sound_database();
}

Test(world, a_collection_goes_with_its_player) {
    const char *roster = "{'lineup':['cleric'],'units':[{'unit':'cleric'},{'unit':'cleric'}]}";
    http_expect(200, call(&nodes[0], "PUT", NULL, roster, "/v1/players/%s/roster", bob->id));
    ask_ok(bob, "unit_rename", "'unit':'cleric#2','name':'Twin'");

    bob = recruit_from_afar(ann, bob);
    const cJSON *reply = ask_ok(bob, "collection_release", "'ids':['cleric']");
    cr_expect_eq(size_at(reply, "profile.units"), 1);
    cr_expect_str_eq(text_at(reply, "profile.units.0.name"), "Twin");
    cr_expect_str_eq(text_at(reply, "profile.lineup.0"), "cleric#2");
    expect_sound_database();
}

Test(world, a_refusal_from_another_node_moves_nobody) {
    ask_refused(bob, "no_invite", "party_accept_send", "'player':'%s'", ann->id);
    ask_refused(bob, "no_invite", "party_join_send", "'player':'%s'", ann->id);
    ask_refused(bob, "no_invite", "party_accept_send", "'player':'nobody'");
    ask_refused(bob, "not_found", "battle_watch", "'battle':'none'");

    ask_ok(ann, "party_invite_send", "'player':'%s'", bob->id);
    for (int seat = 0; seat < 4; seat++) {
        ask_ok(ann, "party_add_bot", NULL);
    }
    ask_refused(bob, "party_full", "party_accept_send", "'player':'%s'", ann->id);
    ask_ok(bob, "party_decline_send", "'player':'%s'", ann->id);
    cr_expect_str_eq(text_at(expect(ann, "party_decline_recv"), "reason"), "declined");

    client *cat = server_login(&nodes[0], "Cat");
    ask_ok(cat, "party_invite_send", "'player':'%s'", bob->id);
    ask_ok(bob, "battle_start_send", "'stage':'training'");
    ask_refused(bob, "in_battle", "party_accept_send", "'player':'%s'", cat->id);
    ask_ok(bob, "battle_leave", NULL);
    ask_ok(bob, "party_add_bot", NULL);
    ask_refused(bob, "already_in_party", "party_accept_send", "'player':'%s'", cat->id);
    ask_ok(bob, "party_leave", NULL);
    ask_ok(bob, "party_accept_send", "'player':'%s'", cat->id);
    cr_expect_eq(size_at(expect(follow(bob), "party_sync"), "party.members"), 2);
}

static void expect_reply(client *player, const char *type, int64_t id, const char *code) {
    const cJSON *reply = expect(player, type);
    cr_expect_eq(integer_at(reply, "id"), id);
    cr_expect_str_eq(json_string_or(reply, "code", ""), code);
}

Test(world, requests_behind_one_that_moves_their_sender_are_answered_in_order) {
    client *cat = server_login(&nodes[1], "Cat");
    ask_ok(ann, "party_invite_send", "'player':'%s'", bob->id);
    ask_ok(cat, "party_invite_send", "'player':'%s'", bob->id);
    say(bob,
        "{'type':'party_accept_send','id':1,'player':'%s'}\n"
        "{'type':'party_accept_send','id':2,'player':'%s'}\n"
        "{'type':'party_chat','id':3,'text':'here'}\n{'type':'logout','id':4}",
        ann->id, cat->id);

    expect_reply(bob, "ok", 1, "");
    expect_reply(bob, "error", 2, "already_in_party");
    expect_reply(bob, "ok", 3, "");
    cr_expect_str_eq(text_at(expect(ann, "party_chat"), "text"), "here");

    // What has no reply has not been done, so the token still works.
    cr_expect_str_eq(text_at(expect(follow(bob), "party_chat"), "text"), "here");
    cr_expect_null(strstr(buffer_text(&bob->transcript), "\"id\":4"));
}

// Behind a move a handler runs with no connection, however it waits.
Test(world, any_request_can_follow_its_sender) {
    ask_ok(ann, "party_invite_send", "'player':'%s'", bob->id);
    say(bob,
        "{'type':'party_accept_send','player':'%s'}\n{'type':'friend_add','id':1,'player':'%s'}\n"
        "{'type':'friend_remove','id':2,'player':'%s'}\n{'type':'player_block','id':3,'player':'%s'"
        ",'on':true}\n"
        "{'type':'battle_history','id':4}\n{'type':'player_list','id':5,'scope':'friends'}\n"
        "{'type':'chat_send','id':6,'channel':'world','text':'hi'}\n{'type':'spectators_allow','id'"
        ":7}\n"
        "{'type':'login','id':8,'protocol':1,'name':'Rob'}",
        ann->id, ann->id, ann->id, ann->id);

    for (int id = 1; id < 8; id++) {
        expect_reply(bob, "ok", id, "");
    }
    expect_reply(bob, "error", 8, "forbidden");
    expect_move(bob);
}

Test(world, what_a_player_has_offered_moves_with_them) {
    client *cat = server_login(&nodes[1], "Cat");
    client *dan = server_login(&nodes[1], "Dan");
    client *eve = server_login(&nodes[1], "Eve");
    ask_ok(bob, "party_invite_send", "'player':'%s'", cat->id);
    ask_ok(bob, "chat_send", "'channel':'recruit','text':'forest?'");
    ask_ok(bob, "challenge_send", "'player':'%s'", eve->id);

    ask_ok(ann, "battle_start_send", "'stage':'training'");
    ask_ok(bob, "battle_watch", "'battle':'%s'",
           text_at(expect(ann, "battle_start_sync"), "battle"));
    bob = follow(bob);

    ask_ok(eve, "challenge_decline_send", "'player':'%s'", bob->id);
    cr_expect_str_eq(text_at(expect(bob, "challenge_decline_recv"), "from.name"), "Eve");
    ask_ok(cat, "party_accept_send", "'player':'%s'", bob->id);
    ask_ok(dan, "party_join_send", "'player':'%s'", bob->id);
    cr_expect_eq(size_at(expect(follow(dan), "party_sync"), "party.members"), 3);
}

// Bob's party is moved while Cat befriends and drops Ann as fast as she can. One that took effect
// without a reply would be sent again, and then refused.
Test(world, a_move_never_swallows_the_reply_to_what_has_been_done) {
    client *cat = server_login(&nodes[1], "Cat");
    recruit(bob, cat);
    ask_ok(ann, "battle_start_send", "'stage':'training'");
    say(bob, "{'type':'battle_watch','battle':'%s'}",
        text_at(expect(ann, "battle_start_sync"), "battle"));

    skip_unread(cat);
    bool added = false;
    for (int i = 0; i < 400 && !cat->closed; i++) {
        say(cat, "{'type':'%s','id':1,'player':'%s'}", added ? "friend_remove" : "friend_add",
            ann->id);
        const char *type = text_at(expect(cat, NULL), "type");
        if (strcmp(type, "goodbye") == 0) {
            break;
        }
        cr_assert_str_eq(type, "ok");
        added = !added;
    }
    cr_expect_eq(database_query("SELECT count(*) FROM friends"), added);
}

Test(world, a_player_has_one_login_in_the_whole_cluster) {
    client *phone = server_return(&nodes[1], ann);
    cr_expect_eq(expect_move(phone), &nodes[0]);
    phone = server_return(&nodes[0], ann);
    expect_goodbye(ann, "replaced");

    ask_ok(phone, "profile_set", "'name':'Anna'");
    drop(phone);
    await_query(1, "SELECT count(*) FROM residents");
    client *elsewhere = server_return(&nodes[1], ann);
    cr_expect_str_eq(text_at(ask_ok(elsewhere, "profile_get", NULL), "profile.name"), "Anna");
}

Test(world, chat_friends_and_zones_span_the_nodes) {
    ask_ok(ann, "zone_enter", "'zone':'town'");
    ask_ok(bob, "zone_enter", "'zone':'town'");
    cr_expect_eq(size_at(ask_ok(ann, "player_list", "'scope':'zone'"), "players"), 2);

    ask_ok(ann, "chat_send", "'channel':'world','text':'all'");
    cr_expect_str_eq(text_at(expect(bob, "chat_recv"), "text"), "all");
    ask_ok(ann, "chat_send", "'channel':'zone','text':'near'");
    cr_expect_str_eq(text_at(expect(bob, "chat_recv"), "text"), "near");
    ask_ok(ann, "chat_send", "'channel':'private','player':'%s','text':'你好'", bob->id);
    cr_expect_str_eq(text_at(expect(bob, "chat_recv"), "text"), "你好");

    ask_ok(ann, "friend_add", "'player':'%s'", bob->id);
    expect(bob, "friend_add_recv");
    ask_ok(bob, "friend_add", "'player':'%s'", ann->id);
    cr_expect(boolean_at(expect(ann, "friend_add_recv"), "friends"));
    cr_expect(boolean_at(ask_ok(ann, "player_list", "'scope':'friends'"), "players.0.online"));

    drop(bob);
    while (boolean_at(expect(ann, "friend_presence"), "online")) {
    }
    ask_refused(ann, "player_offline", "party_invite_send", "'player':'%s'", bob->id);
}

Test(world, a_recruit_notice_is_answered_from_afar_unless_blocked) {
    client *cat = server_login(&nodes[1], "Cat");
    ask_ok(ann, "party_invite_send", "'player':'%s'", cat->id);
    ask_ok(cat, "player_block", "'player':'%s','on':true", ann->id);
    ask_ok(ann, "chat_send", "'channel':'recruit','text':'forest?'");
    expect(bob, "chat_recv");
    expect_none(cat, "chat_recv");
    ask_refused(cat, "no_invite", "party_accept_send", "'player':'%s'", ann->id);

    ask_ok(bob, "party_join_send", "'player':'%s'", ann->id);
    cr_expect_str_eq(text_at(expect(follow(bob), "party_sync"), "party.leader"), ann->id);
}

// Returns the connection on which the player is in the battle, with its start unread.
static client *await_match(client *player) {
    while (!player->closed && strstr(buffer_text(&player->transcript), "battle_start") == NULL) {
        player->wait(player);
    }
    return player->closed ? follow(player) : player;
}

Test(world, a_queue_matches_players_of_different_nodes) {
    ask_ok(ann, "match_join", "'queue':'duel'");
    ask_ok(bob, "match_join", "'queue':'duel'");
    ann = await_match(ann);
    bob = await_match(bob);

    const char *battle = text_at(expect(ann, "battle_start_sync"), "battle");
    cr_expect_str_eq(text_at(expect(bob, "battle_start_sync"), "battle"), battle);
    cr_expect_str_eq(text_at(expect_last(ann, "match_sync"), "state"), "matched");
    cr_expect_str_eq(text_at(expect_last(bob, "match_sync"), "state"), "matched");
    fight((client *[]){ann, bob}, 2);
    await_query(2, "SELECT sum(battles) FROM ratings");
}

Test(world, a_challenged_party_moves_whole_and_is_watched_from_afar) {
    client *cat = server_login(&nodes[1], "Cat");
    client *dan = server_login(&nodes[1], "Dan");
    recruit(bob, cat);
    ask_ok(ann, "party_add_bot", NULL);

    ask_ok(ann, "challenge_send", "'player':'%s'", bob->id);
    expect(bob, "challenge_recv");
    ask_ok(bob, "challenge_accept_send", "'player':'%s'", ann->id);
    bob = follow(bob);
    cat = follow(cat);
    cr_expect_str_eq(text_at(expect(cat, "party_sync"), "party.leader"), bob->id);
    const char *battle = text_at(expect(cat, "battle_start_sync"), "battle");

    ask_ok(dan, "battle_watch", "'battle':'%s'", battle);
    dan = follow(dan);
    cr_expect(boolean_at(expect(dan, "battle_start_sync"), "spectator"));
    fight((client *[]){ann, bob, cat}, 3);
    cr_expect_eq(integer_at(expect(dan, "battle_turn_result"), "step"), 1);
    cr_expect_str_eq(text_at(expect(dan, "battle_watch_end"), "reason"), "ended");
    cr_expect_eq(http_metric(&nodes[1], "turnstone_parties"), 0);
}

Test(world, an_operator_reaches_a_player_through_any_node) {
    http_expect(200,
                call(&nodes[0], "PUT", NULL, "{'name':'Rob'}", "/v1/players/%s/name", bob->id));
    cr_expect_str_eq(text_at(expect(bob, "profile_sync"), "profile.name"), "Rob");
    http_expect(200, call(&nodes[0], "PUT", NULL, NULL, "/v1/mutes/%s", bob->id));
    ask_refused(bob, "forbidden", "chat_send", "'channel':'world','text':'hi'");
    http_expect(200, call(&nodes[0], "PUT", NULL, NULL, "/v1/bans/%s", bob->id));
    expect_goodbye(bob, "kicked");
    ask_refused(server_connect(&nodes[0]), "banned", "login", "'protocol':1,'token':'%s'",
                bob->token);

    http_expect(200, call(&nodes[1], "POST", NULL, NULL, "/v1/players/%s/kick", ann->id));
    expect_goodbye(ann, "kicked");
    http_expect(404, call(&nodes[1], "POST", NULL, NULL, "/v1/players/nobody/kick"));
    await_query(0, "SELECT count(*) FROM residents");
}
