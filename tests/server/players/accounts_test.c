#include "storage/sql/sql.h"
#include "tests/server/core/fixture.h"

TEST_SUITE(accounts);

Test(accounts, a_guest_returns_by_token_after_a_crash) {
    client *ann = login("安 Ann");
    cr_expect_eq(strncmp(ann->id, "guest:", 6), 0);
    world_crash(&game);

    client *again = world_return(&game, ann);
    cr_expect_str_eq(again->id, ann->id);
    cr_expect_str_eq(text_at(ask_ok(again, "profile_get", NULL), "profile.name"), "安 Ann");
    cr_expect_eq(gold_of(again), 100);
}

Test(accounts, tokens_are_not_stored) {
    client *ann = login("Ann");
    cr_expect_eq(world_query(&game, "SELECT count(*) FROM tokens", NULL), 1);
    cr_expect_eq(
        world_query(
            &game,
            SQL_EITHER("SELECT count(*) FROM tokens WHERE instr(?1, lower(hex(selector))) "
                       "OR instr(?1, CAST(selector AS TEXT))",
                       "SELECT count(*) FROM tokens WHERE strpos(?1, encode(selector, 'hex')) > 0 "
                       "OR strpos(?1, encode(selector, 'escape')) > 0"),
            ann->token),
        0);
}

Test(accounts, a_public_id_or_an_empty_token_opens_nothing) {
    client *ann = login("Ann");
    client *thief = world_connect(&game);
    ask_refused(thief, "bad_credentials", "login", "'protocol':1,'token':'%s'", ann->id);
    ask_refused(thief, "bad_credentials", "login", "'protocol':1,'token':''");
    ask_refused(thief, "bad_credentials", "login", "'protocol':1,'token':'','name':'Ann'");
    ask_refused(thief, "not_logged_in", "profile_get", NULL);
    expect_none(ann, NULL);
}

Test(accounts, a_login_needs_the_protocol_and_a_fit_name) {
    client *ann = world_connect(&game);
    ask_refused(ann, "unsupported_protocol", "login", "'protocol':2");
    ask_refused(ann, "bad_request", "login", "'name':'Ann'");

    const char *names[] = {
        "", "  ", "\\u3164", "\\u200b", "a\\u001b[2J", "a\\u202eb", "1234567890123456789012345"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const cJSON *error =
            ask_refused(ann, "bad_request", "login", "'protocol':1,'name':'%s'", names[i]);
        cr_expect_str_eq(text_at(error, "field"), "name");
    }
    cr_expect_eq(world_query(&game, "SELECT count(*) FROM players", NULL), 0);

    log_in_as_guest(ann, "雪雪雪雪雪雪雪雪雪雪雪雪雪雪雪雪雪雪雪雪雪雪雪雪");
    ask_refused(ann, "forbidden", "login", "'protocol':1,'name':'Bob'");
}

Test(accounts, a_name_stays_text_in_sql) {
    client *ann = login("x\\u0027);DROP TABLE--");
    world_crash(&game);
    cr_expect_str_eq(text_at(ask_ok(world_return(&game, ann), "profile_get", NULL), "profile.name"),
                     "x');DROP TABLE--");
}

Test(accounts, logging_out_revokes_the_token) {
    client *ann = login("Ann");
    ask_ok(ann, "logout", NULL);
    expect_goodbye(ann, "logout");
    ask_refused(world_connect(&game), "bad_credentials", "login", "'protocol':1,'token':'%s'",
                ann->token);
}

Test(accounts, guests_can_be_turned_off) {
    client *ann = login("Ann");
    game.no_guests = true;
    world_restart(&game);
    ask_refused(world_connect(&game), "forbidden", "login", "'protocol':1,'name':'Bob'");
    world_return(&game, ann);
}

Test(accounts, one_address_makes_only_so_many_guests) {
    game.settings.rate_limit = 20;
    game.settings.guests_per_address = 2;
    world_restart(&game);
    client *ann = login("Ann");
    login("Bob");
    ask_refused(world_connect(&game), "rate_limited", "login", "'protocol':1,'name':'Cy'");
    world_return(&game, ann);

    game.address = 1;
    login("Di");
    game.address = 0;
    world_advance(&game, 1800 * SECOND);
    login("Cy");
}

Test(accounts, a_low_disk_refuses_what_is_new_and_lets_the_rest_finish) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    start(ann, "glade");
    core_set_disk_low(game.core, true);

    ask_refused(world_connect(&game), "unavailable", "login", "'protocol':1,'name':'Cy'");
    ask_refused(world_return(&game, bob), "unavailable", "battle_start_send", "'stage':'glade'");
    fight(&ann, 1);
    cr_expect_eq(gold_of(ann), 110);
}

Test(accounts, a_login_that_read_before_a_write_still_sees_it) {
    client *ann = login("Ann");
    client *again = world_connect(&game);
    world_stall(&game, true);
    say(again, "{'type':'login','id':90,'protocol':1,'token':'%s'}", ann->token);
    say(ann, "{'type':'unit_unlock','unit':'archer'}");
    drop(ann);

    world_stall(&game, false);
    cr_expect_eq(gold_of(again), 30);
}
