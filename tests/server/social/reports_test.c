#include "server/social/reports.h"

#include "server/social/audiences/heard.h"
#include "tests/server/social/arena.h"

#define DAY_MS INT64_C(86400000)

TestSuite(reports, .init = arena_begin, .fini = arena_end);

static void speak(client *self, const char *channel, const char *text) {
    ask_ok(self, "chat_send", "'channel':'%s','text':'%s'", channel, text);
}

static void report(client *self, const client *other) {
    ask_ok(self, "player_report", "'player':'%s','reason':'rude'", other->id);
}

static bool is_stored(const char *text) {
    return world_query(&realm, "SELECT count(*) FROM reports WHERE lines LIKE '%' || ?1 || '%'",
                       text) > 0;
}

Test(reports, only_what_the_reporter_was_sent_is_kept) {
    client *bob = login("Bob");
    client *cat = login("Cat");
    speak(bob, "world", "early");
    client *ann = login("Ann");
    ask_ok(bob, "zone_enter", "'zone':'docks'");
    speak(bob, "zone", "elsewhere");
    speak(cat, "world", "bystander");
    speak(bob, "world", "shouted");
    ask_ok(bob, "chat_send", "'channel':'private','text':'aside','player':'%s'", cat->id);
    world_set_backlog(ann, 1 << 20);
    speak(bob, "world", "shed");
    world_set_backlog(ann, 0);
    block(ann, bob, true);
    speak(bob, "world", "blocked");

    report(ann, bob);

    cr_expect(is_stored("shouted"));
    const char *unsent[] = {"early", "elsewhere", "bystander", "aside", "shed", "blocked"};
    for (size_t i = 0; i < COUNT_OF(unsent); i++) {
        cr_expect_not(is_stored(unsent[i]), "%s", unsent[i]);
    }
}

Test(reports, lines_outlast_a_dropped_connection_but_not_their_time) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    speak(bob, "world", "old");
    world_advance(&realm, HEARD_KEPT_MS - 1);
    speak(bob, "world", "new");
    drop(ann);
    world_advance(&realm, 1);

    report(world_return(&realm, ann), bob);

    cr_expect(is_stored("new"));
    cr_expect_not(is_stored("old"));
}

Test(reports, a_newcomer_inherits_nothing_from_one_who_is_forgotten) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    speak(bob, "world", "first");
    drop(ann);
    world_advance(&realm, HEARD_KEPT_MS / 2);
    speak(bob, "world", "second");
    world_advance(&realm, HEARD_KEPT_MS * 3 / 4);
    client *crowd[70];
    for (size_t i = 0; i < COUNT_OF(crowd); i++) {
        crowd[i] = login("Cat");
    }
    speak(bob, "world", "third");

    for (size_t i = 0; i < COUNT_OF(crowd); i++) {
        report(crowd[i], bob);
    }

    cr_expect_not(is_stored("second"));
    cr_expect_eq(world_query(&realm, "SELECT count(*) FROM reports WHERE lines LIKE ?1", "%third%"),
                 COUNT_OF(crowd));
}

Test(reports, the_latest_lines_are_kept) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    speak(bob, "world", "dropped");
    speak(bob, "world", "oldest");
    for (int i = 1; i < REPORT_LINES_MAX; i++) {
        speak(bob, "world", "more");
    }

    report(ann, bob);

    cr_expect(is_stored("oldest"));
    cr_expect_not(is_stored("dropped"));
}

Test(reports, bad_ones_and_floods_store_nothing) {
    arena_limit_rates();
    client *ann = login("Ann");
    client *bob = login("Bob");
    ask_refused(ann, "not_found", "player_report", "'player':'nobody','reason':'rude'");
    ask_refused(ann, "bad_request", "player_report", "'player':'%s','reason':'rude'", ann->id);
    ask_refused(ann, "bad_request", "player_report", "'player':'%s','reason':' '", bob->id);
    for (int i = 0; i < REPORT_BURST; i++) {
        report(ann, bob);
    }

    const cJSON *refused =
        ask_refused(ann, "rate_limited", "player_report", "'player':'%s','reason':'rude'", bob->id);

    cr_expect_eq(world_query(&realm, "SELECT count(*) FROM reports", NULL), REPORT_BURST);
    world_advance(&realm, integer_at(refused, "retry_after_ms"));
    report(ann, bob);
}

Test(reports, they_are_kept_for_the_stated_time) {
    realm.settings.report_retention_ms = DAY_MS / 24;
    world_restart(&realm);
    report(login("Ann"), login("Bob"));

    world_advance(&realm, DAY_MS / 25);
    cr_expect_eq(world_query(&realm, "SELECT count(*) FROM reports", NULL), 1);
    world_advance(&realm, DAY_MS / 100);
    cr_expect_eq(world_query(&realm, "SELECT count(*) FROM reports", NULL), 0);
}

Test(reports, one_made_just_as_the_clock_falls_back_is_not_old_at_birth) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    realm.settings.report_retention_ms = DAY_MS;
    world_restart(&realm);
    world_advance(&realm, 1);
    realm.clock_error_ms = -100 * DAY_MS;
    report(world_return(&realm, ann), bob);
    realm.clock_error_ms = 0;

    world_advance(&realm, DAY_MS / 100);
    cr_expect_eq(world_query(&realm, "SELECT count(*) FROM reports", NULL), 1);
}
