#include <stdio.h>

#include "tests/party/fixture.h"

TestSuite(invitations, .init = fixture_begin, .fini = fixture_end);

static party_verdict accept(const char *player, const char *inviter, int64_t now_ms) {
    return party_accept(registry, player, inviter, true, now_ms);
}

Test(invitations, the_first_acceptance_makes_the_party) {
    invite("A", "B", 0);
    cr_assert_str_eq(roster("A"), "none");

    cr_assert_eq(accept("B", "A", 1), PARTY_OK);
    cr_assert_str_eq(news(), "+A closed:A>B +B roster");
    cr_assert_str_eq(roster("B"), "A* B");
    cr_assert_eq(party_next_deadline(registry), PARTY_NO_DEADLINE);
}

Test(invitations, only_a_leader_with_a_free_seat_invites_someone_free) {
    form("AB");
    form("CDEFG");

    cr_assert_eq(party_invite(registry, "A", "A", "", 0), PARTY_ONESELF);
    cr_assert_eq(party_invite(registry, "B", "X", "", 0), PARTY_NOT_LEADER);
    cr_assert_eq(party_invite(registry, "C", "X", "", 0), PARTY_FULL);
    cr_assert_eq(party_invite(registry, "A", "D", "", 0), PARTY_TARGET_IN_PARTY);
    cr_assert_eq(party_people_count(registry), 7);
}

Test(invitations, one_is_used_once) {
    form("AB");
    cr_assert_eq(party_leave(registry, "B"), PARTY_OK);

    cr_assert_eq(accept("B", "A", 0), PARTY_NO_INVITATION);
}

Test(invitations, a_refused_acceptance_does_not_use_it_up) {
    invite("A", "C", 0);
    invite("B", "C", 0);
    cr_assert_eq(accept("C", "A", 0), PARTY_OK);
    cr_assert_eq(accept("C", "B", 0), PARTY_ALREADY_IN_PARTY);

    cr_assert_eq(party_leave(registry, "C"), PARTY_OK);
    cr_assert_eq(accept("C", "B", 0), PARTY_OK);
}

Test(invitations, one_reserves_no_seat) {
    invite("A", "X", 0);
    form("ABCDE");
    cr_assert_eq(accept("X", "A", 0), PARTY_FULL);

    cr_assert_eq(party_kick(registry, "A", "E"), PARTY_OK);
    cr_assert_eq(accept("X", "A", 0), PARTY_OK);
}

Test(invitations, the_inviter_must_still_lead) {
    invite("A", "X", 0);
    form("BA");

    cr_assert_eq(accept("X", "A", 0), PARTY_INVITER_NOT_LEADER);
    cr_assert_str_eq(news(), "");
}

Test(invitations, no_party_is_made_around_an_absent_inviter) {
    invite("A", "B", 0);

    cr_assert_eq(party_accept(registry, "B", "A", false, 0), PARTY_TARGET_OFFLINE);
    cr_assert_eq(party_count(registry), 0);
}

Test(invitations, one_is_dead_at_its_deadline_even_before_it_is_swept) {
    invite("A", "B", 0);
    cr_assert_eq(accept("B", "A", INVITATION_MS), PARTY_NO_INVITATION);
    cr_assert_eq(party_decline(registry, "B", "A", INVITATION_MS), PARTY_NO_INVITATION);

    party_expire(registry, INVITATION_MS, SIZE_MAX);
    cr_assert_str_eq(news(), "expired:A>B closed:A>B");
    cr_assert_eq(party_people_count(registry), 0);
}

Test(invitations, sending_again_renews) {
    invite("A", "B", 0);
    invite("A", "C", 10);
    invite("A", "B", 20);
    cr_assert_eq(party_next_deadline(registry), INVITATION_MS + 10);

    party_expire(registry, INVITATION_MS + 19, SIZE_MAX);
    cr_assert_str_eq(news(), "expired:A>C closed:A>C");
    cr_assert_eq(accept("B", "A", INVITATION_MS + 19), PARTY_OK);
}

Test(invitations, declining_and_withdrawing_leave_nothing) {
    invite("A", "B", 0);
    invite("A", "C", 0);

    cr_assert_eq(party_decline(registry, "B", "A", 0), PARTY_OK);
    party_withdraw(registry, "A", "C");
    cr_assert_eq(accept("B", "A", 0), PARTY_NO_INVITATION);
    cr_assert_eq(party_people_count(registry), 0);
}

Test(invitations, limits_refuse_new_ones_but_not_renewals) {
    for (int i = 0; i < PARTY_INVITATIONS_SENT_MAX; i++) {
        char other[PARTY_ID_SIZE];
        (void)snprintf(other, sizeof other, "n%d", i);
        invite("A", other, 0);
        invite(other, "B", 0);
    }

    cr_assert_eq(party_invite(registry, "A", "X", "", 0), PARTY_TOO_MANY_SENT);
    cr_assert_eq(party_invite(registry, "X", "B", "", 0), PARTY_TOO_MANY_HELD);
    invite("A", "n0", 1);
    invite("n0", "B", 1);
}

Test(invitations, expiry_works_in_slices) {
    invite("A", "B", 0);
    invite("A", "C", 0);

    party_expire(registry, INVITATION_MS, 1);
    cr_assert_str_eq(news(), "expired:A>B closed:A>B");
    cr_assert_eq(party_next_deadline(registry), INVITATION_MS);
}

TestSuite(notices, .init = fixture_begin, .fini = fixture_end);

static void recruit(const char *player) {
    cr_assert_eq(party_open_notice(registry, player), PARTY_OK);
}

Test(notices, one_is_open_until_the_party_fills) {
    cr_assert_eq(party_join(registry, "B", "A"), PARTY_NO_NOTICE);
    recruit("A");
    cr_assert_eq(party_join(registry, "B", "A"), PARTY_OK);
    cr_assert_eq(party_join(registry, "B", "A"), PARTY_ALREADY_IN_PARTY);
    cr_assert_eq(party_open_notice(registry, "B"), PARTY_NOT_LEADER);

    form("ACDE");
    cr_assert_eq(party_open_notice(registry, "A"), PARTY_FULL);
    cr_assert_eq(party_leave(registry, "E"), PARTY_OK);
    cr_assert_eq(party_join(registry, "X", "A"), PARTY_NO_NOTICE);
}

Test(notices, one_closes_when_its_host_stops_leading) {
    form("AB");
    recruit("A");
    cr_assert_eq(party_promote(registry, "A", "B"), PARTY_OK);
    cr_assert_eq(party_join(registry, "X", "A"), PARTY_NO_NOTICE);

    recruit("B");
    cr_assert_eq(party_leave(registry, "B"), PARTY_OK);
    cr_assert_eq(party_join(registry, "X", "B"), PARTY_NO_NOTICE);

    recruit("C");
    form("AC");
    cr_assert_eq(party_join(registry, "X", "C"), PARTY_NO_NOTICE);
}

Test(notices, a_lone_host_takes_it_offline_with_them) {
    recruit("A");
    party_set_online(registry, "A", false, 0);

    cr_assert_eq(party_join(registry, "X", "A"), PARTY_NO_NOTICE);
    cr_assert_eq(party_people_count(registry), 0);
}

Test(notices, joining_settles_an_invitation_from_the_same_host) {
    invite("A", "B", 0);
    recruit("A");

    cr_assert_eq(party_join(registry, "B", "A"), PARTY_OK);
    cr_assert_eq(party_next_deadline(registry), PARTY_NO_DEADLINE);
}

Test(invitations, those_carried_from_another_registry_keep_their_deadlines) {
    invite("A", "X", 0);
    int64_t usual_ms = party_next_deadline(registry);
    party_offers offers = {
        .recruiting = true, .count = 2, .invitations = {{"Y", "", usual_ms + 1}, {"Z", "", 5}}};
    party_restore_offers(registry, "B", &offers);

    cr_assert_eq(party_next_deadline(registry), 5);
    cr_assert_eq(accept("Z", "B", 5), PARTY_NO_INVITATION);
    cr_assert_eq(party_check_accept(registry, "Y", "B", true, usual_ms), PARTY_OK);
    cr_assert_eq(party_check_join(registry, "X", "B"), PARTY_OK);

    party_forget(registry, "B");
    cr_assert_eq(party_next_deadline(registry), usual_ms);
    cr_assert_eq(party_people_count(registry), 2);
}

Test(invitations, a_party_of_one_is_left_for_another) {
    form("AB");
    cr_assert_eq(party_leave(registry, "B"), PARTY_OK);
    invite("C", "A", 0);
    news();

    cr_assert_eq(accept("A", "C", 0), PARTY_OK);
    cr_assert_str_eq(news(), "-A:left ended +C closed:C>A +A roster");
    cr_assert_eq(party_count(registry), 1);
}

Test(notices, the_kicked_need_an_invitation_in_any_registry) {
    form("ABC");
    cr_assert_eq(party_kick(registry, "A", "C"), PARTY_OK);
    cr_assert_eq(party_promote(registry, "A", "B"), PARTY_OK);
    recruit("B");
    cr_assert_eq(party_join(registry, "C", "B"), PARTY_BARRED);

    party_registry *other = registry_of_size(SIZE);
    buffer stored = {0};
    party_encode(party_of(registry, "B"), &stored);
    cr_assert_not_null(party_restore(other, buffer_slice(&stored), 0));
    buffer_free(&stored);
    cr_assert_eq(party_open_notice(other, "B"), PARTY_OK);
    cr_assert_eq(party_join(other, "C", "B"), PARTY_BARRED);
    party_registry_free(other);

    form("BC");
    cr_assert_eq(party_leave(registry, "C"), PARTY_OK);
    cr_assert_eq(party_join(registry, "C", "B"), PARTY_OK);
}

Test(notices, only_the_last_to_be_kicked_are_remembered) {
    recruit("A");
    for (int i = 0; i <= PARTY_BARRED_MAX; i++) {
        char guest[PARTY_ID_SIZE];
        (void)snprintf(guest, sizeof guest, "n%d", i);
        cr_assert_eq(party_join(registry, guest, "A"), PARTY_OK);
        cr_assert_eq(party_kick(registry, "A", guest), PARTY_OK);
    }

    cr_assert_eq(party_join(registry, "n1", "A"), PARTY_BARRED);
    cr_assert_eq(party_join(registry, "n0", "A"), PARTY_OK);
}
