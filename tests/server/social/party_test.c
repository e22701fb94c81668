#include "server/social/parties/parties.h"
#include "tests/server/social/arena.h"

TestSuite(party, .init = arena_begin, .fini = arena_end);

static const cJSON *roster_of(client *member) {
    return at(expect_last(member, "party_sync"), "party");
}

Test(party, an_accepted_invitation_makes_a_party_led_by_the_inviter) {
    client *ann = login("Ann");
    client *bob = login("Bob");

    ask_about(ann, "party_invite_send", bob);
    const cJSON *invitation = expect_from(bob, "party_invite_recv", ann);
    cr_assert_eq(integer_at(invitation, "expires_in_ms"), INVITE_MS);
    ask_about(bob, "party_accept_send", ann);

    cr_assert_str_eq(text_at(expect(ann, NULL), "type"), "party_accept_recv");
    const cJSON *roster = roster_of(bob);
    cr_assert_str_eq(text_at(roster, "leader"), ann->id);
    cr_assert_eq(integer_at(roster, "max_size"), 5);
    cr_assert_str_eq(text_at(roster, "members.1.name"), "Bob");
    cr_assert_eq(integer_at(roster, "members.1.hp"), 100);
    cr_assert(boolean_at(roster, "members.1.online"));
}

Test(party, bad_invitations_get_their_own_codes) {
    client *five[5];
    login_party(five, 5);
    client *ann = login("Ann");
    client *gone = login("Gone");
    drop(gone);

    refused_about(ann, "bad_request", "party_invite_send", ann);
    ask_refused(ann, "not_found", "party_invite_send", "'player':'nobody'");
    refused_about(ann, "player_offline", "party_invite_send", gone);
    refused_about(ann, "already_in_party", "party_invite_send", five[1]);
    refused_about(five[1], "not_leader", "party_invite_send", ann);
    refused_about(five[0], "party_full", "party_invite_send", ann);
    expect_none(ann, "party_invite_recv");
}

Test(party, of_two_acceptances_in_one_packet_only_the_first_succeeds) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    client *cat = login("Cat");
    ask_about(ann, "party_invite_send", cat);
    ask_about(bob, "party_invite_send", cat);

    say(cat,
        "{'type':'party_accept_send','id':101,'player':'%s'}\n"
        "{'type':'party_accept_send','id':102,'player':'%s'}",
        ann->id, bob->id);

    cr_assert_eq(integer_at(expect(cat, "ok"), "id"), 101);
    cr_assert_str_eq(text_at(expect(cat, "error"), "code"), "already_in_party");
    cr_assert_str_eq(text_at(roster_of(cat), "leader"), ann->id);
    expect_none(bob, "party_sync");
}

Test(party, a_leader_cannot_accept_an_older_invitation) {
    client *ann = login("Ann");
    client *cat = login("Cat");
    client *dan = login("Dan");
    ask_about(cat, "party_invite_send", ann);
    recruit(ann, dan);
    skip_unread(dan);

    refused_about(ann, "already_in_party", "party_accept_send", cat);
    expect_none(dan, "party_sync");
    expect_none(cat, "party_accept_recv");
    cr_assert_eq(parties_count(realm.core), 1);
}

Test(party, an_unsent_or_expired_invitation_is_refused_and_a_fresh_one_works) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    refused_about(bob, "no_invite", "party_accept_send", ann);

    ask_about(ann, "party_invite_send", bob);
    world_advance(&realm, INVITE_MS - 1);
    expect_none(ann, "party_decline_recv");
    world_advance(&realm, 1);
    cr_assert_str_eq(text_at(expect_from(ann, "party_decline_recv", bob), "reason"), "expired");
    refused_about(bob, "no_invite", "party_accept_send", ann);

    ask_about(ann, "party_invite_send", bob);
    ask_about(bob, "party_accept_send", ann);
}

Test(party, the_inviter_hears_of_a_refusal_and_of_a_target_who_has_gone) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    ask_about(ann, "party_invite_send", bob);
    ask_about(bob, "party_decline_send", ann);
    cr_assert_str_eq(text_at(expect_from(ann, "party_decline_recv", bob), "reason"), "declined");
    refused_about(bob, "no_invite", "party_decline_send", ann);

    ask_about(ann, "party_invite_send", bob);
    drop(bob);
    world_advance(&realm, INVITE_MS);
    cr_assert_str_eq(text_at(expect(ann, "party_decline_recv"), "from.name"), "Bob");
}

static void expect_one_roster(client *const *members, size_t count, int64_t *revision) {
    const cJSON *first = roster_of(members[0]);
    cr_assert_gt(integer_at(first, "revision"), *revision);
    *revision = integer_at(first, "revision");
    for (size_t i = 1; i < count; i++) {
        cr_assert(cJSON_Compare(first, roster_of(members[i]), true));
    }
}

Test(party, all_members_see_one_roster_after_every_change) {
    client *members[5];
    int64_t revision = 0;
    login_party(members, 5);

    ask_about(members[0], "party_promote", members[2]);
    expect_one_roster(members, 5, &revision);
    ask_ok(members[1], "profile_set", "'name':'Renamed'");
    expect_one_roster(members, 5, &revision);
    drop(members[4]);
    expect_one_roster(members, 4, &revision);
    ask_about(members[2], "party_kick", members[3]);
    expect_one_roster(members, 3, &revision);
}

Test(party, two_parties_of_one_leader_in_one_instant_have_different_ids) {
    client *ann = login("Ann");
    ask_ok(ann, "party_add_bot", NULL);
    const char *first = text_at(roster_of(ann), "id");
    ask_ok(ann, "party_disband", NULL);
    ask_ok(ann, "party_add_bot", NULL);

    cr_assert_str_neq(text_at(roster_of(ann), "id"), first);
}

Test(party, two_battles_of_one_leader_in_one_instant_have_different_ids) {
    client *ann = login("Ann");
    ask_ok(ann, "battle_start_send", "'stage':'cave'");
    const char *first = text_at(expect(ann, "battle_start_sync"), "battle");
    ask_ok(ann, "battle_leave", NULL);
    ask_ok(ann, "battle_start_send", "'stage':'cave'");

    cr_assert_str_neq(text_at(expect(ann, "battle_start_sync"), "battle"), first);
}

Test(party, whoever_stops_being_a_member_is_told_why) {
    client *members[4];
    login_party(members, 4);
    refused_about(members[1], "not_leader", "party_kick", members[2]);
    ask_refused(members[0], "not_found", "party_kick", "'player':'nobody'");

    ask_ok(members[0], "party_leave", NULL);
    cr_assert_str_eq(text_at(roster_of(members[3]), "leader"), members[1]->id);
    ask_about(members[1], "party_kick", members[2]);
    ask_ok(members[1], "party_disband", NULL);

    const char *reasons[] = {"left", "disbanded", "kicked", "disbanded"};
    for (size_t i = 0; i < 4; i++) {
        cr_assert_str_eq(text_at(expect(members[i], "party_disband"), "reason"), reasons[i]);
        ask_refused(members[i], "not_in_party", "party_leave", NULL);
    }
    cr_assert_eq(world_query(&realm, "SELECT count(*) FROM parties", NULL), 0);
}

Test(party, chat_reaches_every_member_and_nobody_else) {
    client *members[2];
    login_party(members, 2);
    client *outsider = login("Out");

    ask_ok(members[1], "party_chat", "'text':'hello'");
    ask_refused(outsider, "not_in_party", "party_chat", "'text':'hello'");

    cr_assert_str_eq(text_at(expect_from(members[0], "party_chat", members[1]), "text"), "hello");
    expect_from(members[1], "party_chat", members[1]);
    expect_none(outsider, "party_chat");
}

Test(party, a_member_who_drops_is_marked_and_then_removed) {
    client *members[2];
    login_party(members, 2);

    drop(members[0]);
    cr_assert_not(boolean_at(roster_of(members[1]), "members.0.online"));
    world_advance(&realm, WINDOW_MS - 1);
    expect_none(members[1], "party_sync");
    world_advance(&realm, 1);

    const cJSON *roster = roster_of(members[1]);
    cr_assert_eq(size_at(roster, "members"), 1);
    cr_assert_str_eq(text_at(roster, "leader"), members[1]->id);
    expect_none(world_return(&realm, members[0]), "party_sync");
}

Test(party, a_member_who_returns_is_never_timed_out_for_the_old_absence) {
    client *members[2];
    login_party(members, 2);
    drop(members[1]);
    world_advance(&realm, WINDOW_MS - 1);

    client *back = world_return(&realm, members[1]);
    cr_assert(boolean_at(roster_of(back), "members.1.online"));
    world_advance(&realm, 5 * WINDOW_MS);
    expect_none(back, "party_sync");
    ask_ok(back, "party_chat", "'text':'still here'");
}

Test(party, a_second_device_gets_the_roster_and_the_others_notice_nothing) {
    client *members[2];
    login_party(members, 2);

    cr_assert_eq(size_at(roster_of(world_return(&realm, members[1])), "members"), 2);
    expect_none(members[0], "party_sync");
}

Test(party, nothing_remains_when_everyone_drops_for_good) {
    size_t idle_timers = timers_count(realm.core);
    client *members[3];
    login_party(members, 3);
    ask_ok(members[0], "party_add_bot", NULL);
    client *invited = login("Invited");
    ask_about(members[0], "party_invite_send", invited);
    ask_ok(members[0], "battle_start_send", "'stage':'cave'");

    drop(invited);
    for (size_t i = 0; i < 3; i++) {
        drop(members[i]);
    }
    world_advance(&realm, 10 * WINDOW_MS);

    cr_assert_eq(parties_count(realm.core), 0);
    cr_assert_eq(party_people_count(parties_registry(realm.core)), 0);
    cr_assert_eq(battles_count(realm.core), 0);
    cr_assert_eq(players_count(realm.core), 0);
    cr_assert_eq(timers_count(realm.core), idle_timers);
    cr_assert_eq(world_query(&realm, "SELECT count(*) FROM parties", NULL), 0);
}

Test(party, it_survives_a_crash_with_a_fresh_window) {
    client *members[2];
    login_party(members, 2);
    ask_ok(members[0], "party_add_bot", NULL);
    drop(members[1]);
    const cJSON *before = roster_of(members[0]);
    world_advance(&realm, WINDOW_MS - 1);

    world_crash(&realm);
    world_advance(&realm, WINDOW_MS - 1);
    client *leader = world_return(&realm, members[0]);

    const cJSON *after = roster_of(leader);
    cr_assert_str_eq(text_at(after, "id"), text_at(before, "id"));
    cr_assert_gt(integer_at(after, "revision"), integer_at(before, "revision"));
    cr_assert(cJSON_Compare(at(after, "members"), at(before, "members"), true));
    world_advance(&realm, 1);
    cr_assert_eq(size_at(roster_of(leader), "members"), 2);
}

Test(party, a_damaged_stored_party_is_dropped_and_its_members_play_on) {
    client *members[2];
    login_party(members, 2);
    world_query(&realm, "UPDATE parties SET state = substr(state, 1, 2)", NULL);

    world_crash(&realm);

    expect_none(world_return(&realm, members[0]), "party_sync");
    cr_assert_eq(world_query(&realm, "SELECT count(*) FROM parties", NULL), 0);
}

Test(party, bots_fill_seats_and_fight_but_never_lead) {
    client *ann = login("Ann");
    ask_refused(ann, "not_found", "party_add_bot", "'companion':'dragon'");
    for (int i = 0; i < 4; i++) {
        ask_ok(ann, "party_add_bot", NULL);
    }
    ask_refused(ann, "party_full", "party_add_bot", NULL);

    const cJSON *roster = roster_of(ann);
    const char *bot = text_at(roster, "members.1.id");
    cr_assert(boolean_at(roster, "members.1.bot"));
    cr_assert_eq(integer_at(roster, "members.1.hp"), 100);
    cr_assert_str_neq(text_at(roster, "members.1.name"), text_at(roster, "members.2.name"));
    ask_refused(ann, "forbidden", "party_promote", "'player':'%s'", bot);
    ask_ok(ann, "party_kick", "'player':'%s'", text_at(roster, "members.4.id"));

    ask_ok(ann, "battle_start_send", "'stage':'cave'");
    const cJSON *start = expect(ann, "battle_start_sync");
    cr_assert_eq(size_at(start, "units"), 5);
    cr_assert_str_eq(text_at(start, "units.1.owner"), bot);
    fight(&ann, 1);
    cr_assert_str_eq(text_at(expect(ann, "battle_end_sync"), "outcome"), "victory");
    cr_assert_eq(world_query(&realm, "SELECT count(*) FROM history", NULL), 1);
}
