// No approach can be repeated into a flood, and each leaves the screen when it dies.
#include "server/social/approaches/approaches.h"
#include "tests/server/social/arena.h"

#define NOTICE "'channel':'recruit','text':'Join us'"

typedef struct way {
    const char *kind;
    const char *send;
    const char *push;
    const char *accept;
    const char *decline;
} way;

static const way ways[] = {
    {"invite", "party_invite_send", "party_invite_recv", "party_accept_send", "party_decline_send"},
    {"challenge", "challenge_send", "challenge_recv", "challenge_accept_send",
     "challenge_decline_send"},
    {"friend", "friend_add", "friend_add_recv", "friend_add", "friend_remove"},
};

static client *ann;
static client *bob;

static void meet(void) {
    ann = login("Ann");
    bob = login("Bob");
}

static void begin(void) {
    arena_begin();
    arena_limit_rates();
    meet();
}

TestSuite(approaches, .init = begin, .fini = arena_end);

static void expect_end(client *viewer, const char *kind, const client *sender) {
    const cJSON *end = expect(viewer, "approach_end");
    cr_assert_str_eq(text_at(end, "kind"), kind);
    cr_assert_str_eq(text_at(end, "player"), sender->id);
    expect_none(viewer, "approach_end");
}

// Returns how long the sender is told to wait.
static int64_t expect_pause(client *sender, const char *type, const client *target) {
    const cJSON *error = ask_refused(sender, "rate_limited", type, "'player':'%s'", target->id);
    cr_assert_str_eq(text_at(error, "reason"), "approach");
    return integer_at(error, "retry_after_ms");
}

Test(approaches, a_renewal_pushes_nothing) {
    for (const way *by = ways; by < ways + COUNT_OF(ways); by++) {
        for (int i = 0; i < 10; i++) {
            ask_about(ann, by->send, bob);
        }
        cr_assert_eq(count_unread(bob, by->push), 1, "%s", by->kind);
    }
    expect_none(bob, "approach_end");
}

Test(approaches, one_that_has_left_the_screen_unanswered_can_be_shown_again) {
    ask_about(ann, "party_invite_send", bob);
    world_advance(&realm, INVITE_MS - 1);
    ask_about(ann, "party_invite_send", bob);
    cr_assert_eq(count_unread(bob, "party_invite_recv"), 1);

    world_advance(&realm, 1);
    ask_about(ann, "party_invite_send", bob);
    cr_assert_eq(count_unread(bob, "party_invite_recv"), 2);

    ask_about(ann, "challenge_send", bob);
    bob = world_return(&realm, bob);
    ask_about(ann, "challenge_send", bob);
    expect_from(bob, "challenge_recv", ann);
}

Test(approaches, after_a_no_there_is_a_pause_even_on_a_new_connection) {
    for (const way *by = ways; by < ways + COUNT_OF(ways); by++) {
        meet();
        ask_about(ann, by->send, bob);
        ask_about(bob, by->decline, ann);
        expect_end(bob, by->kind, ann);

        drop(ann);
        ann = world_return(&realm, ann);
        cr_assert_eq(expect_pause(ann, by->send, bob), APPROACH_PAUSE_MS);
        ask_about(ann, by->send, login("Cat"));

        world_advance(&realm, APPROACH_PAUSE_MS);
        ask_about(ann, by->send, bob);
        cr_assert_eq(count_unread(bob, by->push), 2);
    }
}

Test(approaches, a_pause_does_not_keep_anyone_from_saying_yes) {
    for (const way *by = ways; by < ways + COUNT_OF(ways); by++) {
        meet();
        ask_about(ann, by->send, bob);
        ask_about(bob, by->decline, ann);

        ask_about(bob, by->send, ann);
        ask_about(ann, by->accept, bob);
        expect_end(ann, by->kind, bob);
    }
}

Test(approaches, blocking_and_unblocking_withdraws_but_gains_nothing) {
    for (const way *by = ways; by < ways + COUNT_OF(ways); by++) {
        meet();
        for (int i = 0; i < APPROACH_BURST; i++) {
            ask_about(ann, by->send, bob);
            block(ann, bob, true);
            block(ann, bob, false);
            expect_end(bob, by->kind, ann);
        }
        expect_pause(ann, by->send, bob);
        cr_assert_eq(count_unread(bob, by->push), APPROACH_BURST);
    }
}

Test(approaches, nor_does_adding_and_removing_a_friend) {
    for (int i = 0; i < APPROACH_BURST; i++) {
        ask_about(ann, "friend_add", bob);
        ask_about(ann, "friend_remove", bob);
        expect_end(bob, "friend", ann);
    }
    expect_pause(ann, "friend_add", bob);
    cr_assert_eq(size_at(ask_ok(bob, "player_list", "'scope':'requests'"), "players"), 0);
}

Test(approaches, nor_does_changing_a_challenges_stage_or_target) {
    ask_ok(ann, "challenge_send", "'player':'%s','stage':'pit'", bob->id);
    ask_ok(ann, "challenge_send", "'player':'%s','stage':'toll_pit'", bob->id);
    expect_end(bob, "challenge", ann);
    ask_about(ann, "challenge_send", login("Cat"));
    expect_end(bob, "challenge", ann);

    expect_pause(ann, "challenge_send", bob);
}

Test(approaches, those_who_say_yes_can_be_asked_any_number_of_times) {
    for (int i = 0; i < 2 * APPROACH_BURST; i++) {
        recruit(ann, bob);
        ask_ok(ann, "party_disband", NULL);
    }
}

Test(approaches, one_sender_reaches_only_so_many_at_a_time) {
    for (int i = 0; i < APPROACH_TARGETS_MAX; i++) {
        ask_about(ann, "friend_add", login("Someone"));
    }

    world_advance(&realm, expect_pause(ann, "friend_add", bob));
    ask_about(ann, "friend_add", bob);
}

Test(approaches, without_limits_there_is_no_pause) {
    realm.settings.rate_limit = 0;
    world_restart(&realm);
    for (const way *by = ways; by < ways + COUNT_OF(ways); by++) {
        meet();
        for (int i = 0; i < 2 * APPROACH_BURST; i++) {
            ask_about(ann, by->send, bob);
            ask_about(bob, by->decline, ann);
            ask_ok(ann, "chat_send", NOTICE);
        }
    }
}

Test(approaches, an_invitation_or_a_challenge_ends_with_its_time_or_its_sender) {
    for (const way *by = ways; by < ways + 2; by++) {
        meet();
        ask_about(ann, by->send, bob);
        world_advance(&realm, INVITE_MS);
        expect_end(bob, by->kind, ann);

        ask_about(ann, by->send, bob);
        drop(ann);
        expect_end(bob, by->kind, ann);

        meet();
        ask_about(ann, by->send, bob);
        recruit(login("Cat"), ann);
        world_advance(&realm, INVITE_MS - 1);
        expect_end(bob, by->kind, ann);
        world_advance(&realm, 1);
        expect_none(bob, "approach_end");
    }
}

Test(approaches, an_invitation_ends_when_the_seat_or_the_guest_is_taken) {
    ask_about(ann, "party_invite_send", bob);
    for (int i = 1; i < realm.settings.party_size; i++) {
        expect_none(bob, "approach_end");
        ask_ok(ann, "party_add_bot", NULL);
    }
    expect_end(bob, "invite", ann);
    refused_about(bob, "party_full", "party_accept_send", ann);

    meet();
    ask_about(ann, "party_invite_send", bob);
    ask_ok(bob, "party_add_bot", NULL);
    expect_end(bob, "invite", ann);
}

Test(approaches, a_challenge_ends_when_its_stage_has_another_price) {
    ask_ok(ann, "challenge_send", "'player':'%s','stage':'toll_pit'", bob->id);
    realm.tables =
        ARENA_WITH("'starter_units':['knight']", "{'gold':1}", "{'id':'q','stage':'pit'}");
    world_reload(&realm);

    expect_end(bob, "challenge", ann);
    expect_from(ann, "challenge_decline_recv", bob);
}

Test(approaches, a_notice_is_posted_once_a_pause_and_ends_for_everyone) {
    ask_ok(ann, "chat_send", NOTICE);
    ask_refused(ann, "rate_limited", "chat_send", NOTICE);
    cr_assert_eq(count_unread(bob, "chat_recv"), 1);
    world_advance(&realm, APPROACH_PAUSE_MS);
    ask_ok(ann, "chat_send", NOTICE);

    ask_ok(ann, "battle_start_send", "'stage':'cave'");
    expect_end(bob, "recruit", ann);

    meet();
    ask_ok(ann, "chat_send", NOTICE);
    drop(ann);
    expect_end(bob, "recruit", ann);
}

Test(approaches, a_notice_is_no_revolving_door) {
    ask_ok(ann, "chat_send", NOTICE);
    for (int i = 0; i < APPROACH_BURST; i++) {
        ask_about(bob, "party_join_send", ann);
        ask_ok(bob, "party_leave", NULL);
    }
    expect_pause(bob, "party_join_send", ann);
}

Test(approaches, the_kicked_come_back_only_by_invitation) {
    ask_ok(ann, "chat_send", NOTICE);
    ask_about(bob, "party_join_send", ann);
    ask_about(ann, "party_kick", bob);
    expect_end(bob, "recruit", ann);

    world_advance(&realm, 10 * APPROACH_PAUSE_MS);
    const cJSON *error = ask_refused(bob, "forbidden", "party_join_send", "'player':'%s'", ann->id);
    cr_assert_str_eq(text_at(error, "reason"), "kicked");
    recruit(ann, bob);
}

Test(approaches, a_kick_outlasts_a_crash) {
    recruit(ann, bob);
    ask_about(ann, "party_kick", bob);
    world_crash(&realm);

    ann = world_return(&realm, ann);
    bob = world_return(&realm, bob);
    ask_ok(ann, "chat_send", NOTICE);
    ask_refused(bob, "forbidden", "party_join_send", "'player':'%s'", ann->id);
}

Test(approaches, a_party_of_one_does_not_stand_in_the_way) {
    client *cat = login("Cat");
    recruit(bob, cat);
    refused_about(ann, "already_in_party", "party_invite_send", bob);
    ask_ok(cat, "party_leave", NULL);
    ask_ok(bob, "zone_enter", "'zone':'town'");
    cr_assert_null(at(ask_ok(bob, "player_list", "'scope':'zone'"), "players.0.in_party"));

    recruit(ann, bob);

    cr_assert_str_eq(text_at(expect(bob, "party_disband"), "reason"), "left");
    cr_assert_str_eq(text_at(expect_last(bob, "party_sync"), "party.leader"), ann->id);
    cr_assert_eq(world_query(&realm, "SELECT count(*) FROM parties", NULL), 1);
}
