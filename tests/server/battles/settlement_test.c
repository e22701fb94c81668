#include "server/battles/battles.h"
#include "tests/server/core/fixture.h"

TEST_SUITE(settlement);

static void drink_a_potion(client *self) {
    const cJSON *prompt = expect_last(self, "battle_prompt");
    int64_t knight = first_unit(prompt);
    cr_assert_str_eq(text_at(command(self, prompt, knight, "drink", knight), "type"), "ok");
    command(self, prompt, integer_at(prompt, "units.1.unit"), "strike", first_target(prompt));
}

Test(settlement, victory_pays_gold_items_and_levels) {
    client *ann = login("Ann");
    start(ann, "glade");
    fight(&ann, 1);

    const cJSON *end = expect(ann, "battle_end_sync");
    cr_expect_str_eq(text_at(end, "outcome"), "victory");
    cr_expect_eq(integer_at(end, "rewards.gold"), 10);
    cr_expect_str_eq(text_at(end, "rewards.items.0.item"), "gem");

    const cJSON *profile = at(ask_ok(ann, "profile_get", NULL), "profile");
    cr_expect_eq(integer_at(profile, "gold"), 110);
    cr_expect_eq(integer_at(profile, "exp"), 100);
    cr_expect_eq(integer_at(profile, "level"), 2);
    expect_sound_ledger();
}

Test(settlement, a_login_at_the_instant_of_payment_sees_it) {
    client *ann = login("Ann");
    start(ann, "glade");
    for (int round = 1; round < 10; round++) {
        choose(ann);
    }
    const cJSON *last = expect(ann, "battle_prompt");

    client *again = world_connect(&game);
    world_stall(&game, true);
    say(again, "{'type':'login','id':90,'protocol':1,'token':'%s'}", ann->token);
    answer(ann, last);
    drop(ann);
    world_stall(&game, false);

    expect(again, "battle_end_sync");
    cr_expect_eq(gold_of(again), 110);
}

Test(settlement, the_end_is_repeated_until_it_is_acknowledged) {
    client *ann = login("Ann");
    start(ann, "glade");
    fight(&ann, 1);
    const cJSON *end = expect(ann, "battle_end_sync");
    world_crash(&game);

    ann = world_return(&game, ann);
    cr_expect(cJSON_Compare(end, expect(ann, "battle_end_sync"), true));
    ask_ok(ann, "battle_ack", "'battle':'%s'", text_at(end, "battle"));
    world_crash(&game);

    ann = world_return(&game, ann);
    expect_none(ann, "battle_end_sync");
    cr_expect_eq(gold_of(ann), 110);
}

Test(settlement, a_stage_checks_everyone_before_it_charges_anyone) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    recruit(ann, bob);
    ask_ok(bob, "unit_unlock", "'unit':'archer'");

    const cJSON *error = ask_refused(ann, "forbidden", "battle_start_send", "'stage':'toll'");
    cr_expect_not_null(strstr(text_at(error, "message"), "Bob"));
    ask_refused(ann, "forbidden", "battle_start_send", "'stage':'vault'");
    ask_refused(ann, "forbidden", "battle_start_send", "'stage':'solo'");
    ask_refused(ann, "forbidden", "battle_start_send", "'stage':'raid'");
    ask_refused(ann, "not_found", "battle_start_send", "'stage':'moon'");
    ask_refused(bob, "not_leader", "battle_start_send", "'stage':'glade'");
    cr_expect_eq(gold_of(ann), 100);
    cr_expect_eq(items_of(ann, "potion"), 5);
}

Test(settlement, two_battles_in_one_instant_have_different_ids) {
    client *ann = login("Ann");
    const cJSON *first = start(ann, "glade");
    ask_ok(ann, "battle_leave", NULL);
    cr_expect_str_neq(text_at(first, "battle"), text_at(start(ann, "glade"), "battle"));
}

Test(settlement, the_bag_is_reserved_and_what_is_unused_comes_back) {
    client *ann = login("Ann");
    start(ann, "toll");
    cr_expect_eq(items_of(ann, "potion"), 2);
    drink_a_potion(ann);
    fight(&ann, 1);

    const cJSON *end = expect(ann, "battle_end_sync");
    cr_expect_eq(integer_at(end, "spent.gold"), 60);
    cr_expect_eq(integer_at(end, "spent.items.0.count"), 1);
    cr_expect_eq(items_of(ann, "potion"), 4);
    cr_expect_eq(gold_of(ann), 50);
    expect_sound_ledger();
}

Test(settlement, one_who_owns_more_kinds_than_a_bag_holds_still_fights) {
    buffer items = {0};
    buffer owned = {0};
    for (int i = 10; i < 50; i++) {
        buffer_format(&items, ",{'id':'i%d','skill':{'id':'use%d','slot':'item'}}", i, i);
        buffer_format(&owned, ",'i%d':1", i);
    }
    char *tables = memory_format(
        "{'items':[%s],'game':[{'id':'g','starter_units':'knight','starter_assets':{%s}}],"
        "'units':[{'id':'knight','kind':'hero'}],'stages':[{'id':'s','waves':{'units':'knight'}}]}",
        buffer_text(&items) + 1, buffer_text(&owned) + 1);
    game.tables = tables;
    world_reload(&game);

    client *ann = login("Ann");
    start(ann, "s");
    cr_expect_eq(size_at(expect(ann, "battle_prompt"), "units.0.skills"), 32);
    cr_expect_eq(items_of(ann, "i42"), 1);
    free(tables);
    buffer_free(&items);
    buffer_free(&owned);
}

Test(settlement, an_aborted_battle_refunds_everything) {
    client *ann = login("Ann");
    start(ann, "toll");
    drink_a_potion(ann);
    battles_abort(game.core, battles_next(game.core, NULL), NULL);

    cr_expect_str_eq(text_at(expect_last(ann, "battle_end_sync"), "outcome"), "aborted");
    cr_expect_eq(items_of(ann, "potion"), 5);
    cr_expect_eq(gold_of(ann), 100);
    cr_expect_eq(world_query(&game, "SELECT count(*) FROM results", NULL), 1);
}

Test(settlement, one_who_leaves_is_free_and_unpaid_while_the_ai_keeps_their_units) {
    client *ann = NULL;
    client *bob = NULL;
    start_pair(&ann, &bob, "glade");
    drink_a_potion(bob);
    ask_ok(bob, "battle_leave", NULL);
    cr_expect_str_eq(text_at(expect(bob, "battle_end_sync"), "outcome"), "fled");
    cr_expect_eq(items_of(bob, "potion"), 5);
    ask_refused(bob, "not_in_battle", "battle_get", NULL);

    choose(ann);
    const cJSON *action = action_of(expect(ann, "battle_turn_result"), 3);
    cr_expect_str_eq(text_at(action, "by"), "ai");
    cr_expect_str_neq(text_at(action, "skill"), "drink");

    world_crash(&game);
    ann = world_return(&game, ann);
    bob = world_return(&game, bob);
    fight(&ann, 1);
    expect_none(bob, "battle_turn_result");
    cr_expect_eq(gold_of(ann), 110);
    cr_expect_eq(gold_of(bob), 100);
    cr_expect_eq(items_of(bob, "potion"), 5);
}

Test(settlement, leaving_a_long_battle_leaves_the_ai_nothing_to_play) {
    client *ann = login("Ann");
    start(ann, "siege");
    ask_ok(ann, "battle_leave", NULL);
    cr_expect_eq(battles_count(game.core), 0);
    cr_expect_eq(world_query(&game, "SELECT count(*) FROM steps", NULL), 2);
    cr_expect_str_eq(text_at(expect_last(ann, "battle_end_sync"), "outcome"), "fled");
    cr_expect_eq(items_of(ann, "potion"), 5);

    client *bob = NULL;
    start_pair(&ann, &bob, "glade");
    ask_ok(bob, "battle_leave", NULL);
    fight(&ann, 1);
    cr_expect_str_eq(text_at(expect(ann, "battle_end_sync"), "outcome"), "victory");
    expect_sound_ledger();
}

Test(settlement, the_last_blow_a_flight_and_a_timeout_race_before_a_crash) {
    client *party[3] = {login("Ann"), login("Bob"), login("Cy")};
    recruit(party[0], party[1]);
    recruit(party[0], party[2]);
    const char *battle_id = text_at(start(party[0], "glade"), "battle");
    for (size_t i = 0; i < 3 * COUNT_OF(party); i++) {
        choose(party[i % COUNT_OF(party)]);
    }
    world_advance(&game, TURN - 1);

    choose(party[0]);
    say(party[1], "{'type':'battle_leave'}");
    world_advance(&game, 1);
    say(party[2], "{'type':'battle_leave'}");
    world_crash(&game);
    world_advance(&game, 2 * WINDOW);

    const int64_t gold[] = {110, 100, 110};
    for (size_t i = 0; i < COUNT_OF(party); i++) {
        cr_expect_eq(gold_of(world_return(&game, party[i])), gold[i]);
    }
    cr_expect_eq(world_query(&game, "SELECT count(*) FROM results WHERE battle = ?1", battle_id),
                 1);
    cr_expect_eq(world_query(&game, "SELECT count(*) FROM history WHERE battle = ?1", battle_id),
                 3);
    cr_expect_eq(world_query(&game,
                             "SELECT count(*) FROM ledger WHERE reference = ?1 AND asset = 'gold'",
                             battle_id),
                 2);
    expect_sound_ledger();
}
