#include "base/text.h"
#include "tests/party/fixture.h"

TestSuite(roster, .init = fixture_begin, .fini = fixture_end);

Test(roster, only_the_leader_kicks_promotes_and_disbands) {
    form("ABC");

    cr_assert_eq(party_kick(registry, "B", "C"), PARTY_NOT_LEADER);
    cr_assert_eq(party_promote(registry, "B", "C"), PARTY_NOT_LEADER);
    cr_assert_eq(party_disband(registry, "B"), PARTY_NOT_LEADER);
    cr_assert_eq(party_kick(registry, "X", "C"), PARTY_NOT_IN_PARTY);
    cr_assert_eq(party_leave(registry, "X"), PARTY_NOT_IN_PARTY);
    cr_assert_eq(party_kick(registry, "A", "A"), PARTY_ONESELF);
    cr_assert_eq(party_promote(registry, "A", "X"), PARTY_NO_SUCH_MEMBER);
    cr_assert_str_eq(news(), "");

    cr_assert_eq(party_promote(registry, "A", "C"), PARTY_OK);
    cr_assert_eq(party_kick(registry, "C", "A"), PARTY_OK);
    cr_assert_str_eq(news(), "roster -A:kicked roster");
    cr_assert_str_eq(roster("B"), "B C*");

    cr_assert_eq(party_disband(registry, "C"), PARTY_OK);
    cr_assert_str_eq(news(), "-B:disbanded -C:disbanded ended");
    cr_assert_eq(party_people_count(registry), 0);
}

Test(roster, the_longest_standing_online_member_succeeds) {
    form("ABCD");
    party_set_online(registry, "B", false, 0);
    cr_assert_eq(party_leave(registry, "A"), PARTY_OK);
    cr_assert_str_eq(roster("B"), "B? C* D");

    party_set_online(registry, "D", false, 0);
    cr_assert_eq(party_leave(registry, "C"), PARTY_OK);
    cr_assert_str_eq(roster("B"), "B*? D?");
}

Test(roster, a_party_of_one_lives_on) {
    form("AB");
    cr_assert_eq(party_leave(registry, "A"), PARTY_OK);
    cr_assert_str_eq(roster("B"), "B*");

    cr_assert_eq(party_leave(registry, "B"), PARTY_OK);
    cr_assert_str_eq(news(), "-A:left roster -B:left ended");
}

Test(roster, every_change_is_one_revision) {
    form("AB");
    cr_assert_eq(party_of(registry, "A")->revision, 1);

    cr_assert(party_set_online(registry, "B", false, 0));
    cr_assert_not(party_set_online(registry, "B", false, 0));
    party_touch(registry, "A");
    cr_assert_str_eq(news(), "looks looks");
    cr_assert_eq(party_of(registry, "A")->revision, 3);
}

Test(roster, each_absence_has_its_own_clock) {
    form("ABC");
    party_set_online(registry, "B", false, 0);
    party_set_online(registry, "C", false, 10);
    party_set_online(registry, "B", true, 20);
    party_set_online(registry, "B", false, 30);
    party_set_online(registry, "C", false, 40);

    party_expire(registry, WINDOW_MS + 9, SIZE_MAX);
    cr_assert_str_eq(roster("A"), "A* B? C?");
    party_expire(registry, WINDOW_MS + 29, SIZE_MAX);
    cr_assert_str_eq(roster("A"), "A* B?");
    party_expire(registry, WINDOW_MS + 30, SIZE_MAX);
    cr_assert_str_eq(roster("A"), "A*");
}

Test(roster, an_absence_ends_with_the_membership) {
    form("AB");
    party_set_online(registry, "B", false, 0);

    cr_assert_eq(party_kick(registry, "A", "B"), PARTY_OK);
    cr_assert_eq(party_next_deadline(registry), PARTY_NO_DEADLINE);
}

Test(roster, bots_take_seats_but_never_lead_or_keep_a_party_alive) {
    cr_assert_eq(party_add_bot(registry, "A", "b1", "monk"), PARTY_OK);
    cr_assert_str_eq(news(), "+A roster");
    form("ABC");
    cr_assert_eq(party_add_bot(registry, "B", "b2", "monk"), PARTY_NOT_LEADER);
    cr_assert_eq(party_add_bot(registry, "A", "b2", "monk"), PARTY_OK);
    cr_assert_eq(party_add_bot(registry, "A", "b3", "monk"), PARTY_FULL);
    cr_assert_eq(party_promote(registry, "A", "b1"), PARTY_BOT_CANNOT_LEAD);
    cr_assert_eq(party_kick(registry, "A", "b2"), PARTY_OK);

    party_set_online(registry, "B", false, 0);
    party_set_online(registry, "C", false, 0);
    cr_assert_eq(party_leave(registry, "A"), PARTY_OK);
    cr_assert_str_eq(roster("B"), "b1 B*? C?");

    party_expire(registry, WINDOW_MS, SIZE_MAX);
    cr_assert_eq(party_count(registry), 0);
    cr_assert_eq(party_people_count(registry), 0);
}

enum {
    PEOPLE = 12,
    RANDOM_STEPS = 20000,
};

static const char *const people[PEOPLE] = {"A", "B", "C", "D", "E", "F",
                                           "G", "H", "I", "J", "K", "L"};

static party_verdict act(unsigned choice, const char *actor, const char *other, bool other_online,
                         int64_t now_ms) {
    switch (choice) {
    case 0:
        return party_leave(registry, actor);
    case 1:
        return party_kick(registry, actor, other);
    case 2:
        return party_promote(registry, actor, other);
    case 3:
        return party_disband(registry, actor);
    case 4:
        return party_open_notice(registry, actor);
    case 5:
        return party_join(registry, actor, other);
    case 6:
    case 7:
        return party_invite(registry, actor, other, other, now_ms);
    default:
        return party_accept(registry, actor, other, other_online, now_ms);
    }
}

static bool is_consistent(const char *player, const bool *online) {
    const party *group = party_of(registry, player);
    if (group == NULL) {
        return true;
    }

    bool sound = group->size <= SIZE && party_of(registry, group->leader) == group;
    int seats = 0;
    for (size_t i = 0; i < group->size; i++) {
        const party_member *member = &group->members[i];
        sound &= party_of(registry, member->id) == group;
        sound &= member->online == online[member->id[0] - 'A'];
        seats += text_equal(member->id, player);
    }
    return sound && seats == 1;
}

// What clients show, from the requests that succeeded and the news since.
static bool shown_invitations[PEOPLE][PEOPLE];
static bool shown_notices[PEOPLE];

static void show(unsigned choice, unsigned actor, unsigned other) {
    shown_notices[actor] |= choice == 4;
    shown_invitations[actor][other] |= choice == 6 || choice == 7;
}

static bool all_that_is_shown_is_alive(const bool *online, int64_t now_ms) {
    for (const party_news *item = party_next_news(registry); item != NULL;
         item = party_next_news(registry)) {
        if (item->kind == PARTY_NEWS_INVITATION_CLOSED) {
            shown_invitations[item->player[0] - 'A'][item->target[0] - 'A'] = false;
        } else if (item->kind == PARTY_NEWS_NOTICE_CLOSED) {
            shown_notices[item->player[0] - 'A'] = false;
        }
    }

    bool alive = true;
    for (size_t leader = 0; leader < PEOPLE; leader++) {
        alive &= shown_notices[leader] == party_is_recruiting(registry, people[leader]);
        for (size_t guest = 0; guest < PEOPLE; guest++) {
            alive &= !shown_invitations[leader][guest] ||
                     party_check_accept(registry, people[guest], people[leader], online[leader],
                                        now_ms) == PARTY_OK;
        }
    }
    return alive;
}

Test(roster, random_requests_keep_parties_sound_and_leave_no_dead_offer_shown) {
    bool online[PEOPLE] = {false};
    uint32_t state = 1;
    int64_t now_ms = 0;
    int accepted = 0;

    for (int step = 0; step < RANDOM_STEPS; step++, now_ms += 400) {
        state = state * 1664525 + 1013904223;
        unsigned actor = (state >> 8) % PEOPLE;
        unsigned other = (state >> 16) % PEOPLE;
        unsigned choice = (state >> 24) % 12;
        party_expire(registry, now_ms, SIZE_MAX);
        if (!all_that_is_shown_is_alive(online, now_ms)) {
            cr_assert_fail("a dead offer is shown at step %d", step);
        }

        if (!online[actor] || choice == 11) {
            online[actor] = !online[actor];
            party_set_online(registry, people[actor], online[actor], now_ms);
        } else if (act(choice, people[actor], people[other], online[other], now_ms) == PARTY_OK) {
            accepted++;
            show(choice, actor, other);
        } else if (party_next_news(registry) != NULL) {
            cr_assert_fail("a refusal changed something at step %d", step);
        }
        if (!is_consistent(people[actor], online) || !is_consistent(people[other], online)) {
            cr_assert_fail("unsound at step %d", step);
        }
    }
    cr_assert_gt(accepted, RANDOM_STEPS / 10);

    for (size_t i = 0; i < PEOPLE; i++) {
        party_set_online(registry, people[i], false, now_ms);
    }
    party_expire(registry, now_ms + WINDOW_MS, SIZE_MAX);
    cr_assert_eq(party_people_count(registry), 0);
    cr_assert_eq(party_count(registry), 0);
}
