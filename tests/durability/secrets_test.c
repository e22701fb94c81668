// A duel in which both players draw three cards and secretly pick one to burn.
#include "tests/durability/fixture.h"

static const char duel[] =
    "{'game':[{'id':'game','starter_units':'mage'}],"
    "'skills':[{'id':'concede','aim':'none','effects':[{'kind':'end_battle','outcome':'draw'}]},"
    "{'id':'card_a'},{'id':'card_b'},{'id':'card_c'},{'id':'card_d'},{'id':'card_e'}],"
    "'units':[{'id':'mage','kind':'hero','skills':'concede',"
    "'deck':'card_a, card_b, card_c, card_d, card_e'}],"
    "'statuses':[{'id':'deal','triggers':[{'on':'battle_start','effects':["
    "{'kind':'draw','target':'everyone','count':3},"
    "{'kind':'choose','choosers':'everyone','from':'hand(owner)',"
    "'effects':[{'kind':'revoke','target':'targets'}]}]}]}],"
    "'stages':[{'id':'duel','statuses':'deal'}]}";

TEST_SUITE(secrets);

static void serve_duel(void) {
    char *tables = arena_string(&real.pool, duel);
    for (char *quote = tables; (quote = strchr(quote, '\'')) != NULL;) {
        *quote = '"';
    }
    serve_tables(tables);
}

static void pick(client *self, const cJSON *prompt, int place) {
    ask_ok(self, "battle_action_send",
           "'battle':'%s','prompt':%" PRId64 ",'actions':[{'unit':%" PRId64 ",'picks':[%d]}]",
           text_at(prompt, "battle"), integer_at(prompt, "prompt"),
           integer_at(prompt, "units.0.unit"), place);
}

// Fails if a card is named anywhere but among the skills of this unit, or in its events. Returns
// how many are named there.
static int count_cards(const cJSON *node, int64_t about, int64_t own_unit) {
    if (cJSON_IsString(node) && strncmp(node->valuestring, "card_", strlen("card_")) == 0) {
        cr_expect_eq(about, own_unit, "%s of unit %" PRId64 " is shown", node->valuestring, about);
        return 1;
    }
    const cJSON *id = at(node, "target") != NULL ? at(node, "target") : at(node, "id");
    int count = 0;
    for (const cJSON *child = node->child; child != NULL; child = child->next) {
        count += count_cards(child, cJSON_IsNumber(id) ? id->valueint : about, own_unit);
    }
    return count;
}

static void expect_only_own_hand(client *self, const cJSON *question) {
    const cJSON *page = ask_ok(self, "replay_get", "'battle':'%s'", text_at(question, "battle"));
    cr_expect_gt(count_cards(page, -1, integer_at(question, "units.0.unit")), 0);

    // The two cards that were never drawn are named nowhere.
    char *replay = cJSON_PrintUnformatted(page);
    char *offer = cJSON_PrintUnformatted(question);
    for (char card[] = "card_a"; card[5] <= 'e'; card[5]++) {
        cr_expect_eq(strstr(replay, card) != NULL, strstr(offer, card) != NULL, "%s", card);
    }
    cr_expect_null(strstr(replay, "seed"));
    cr_expect_null(strstr(replay, "picks"));
    free(replay);
    free(offer);
}

Test(secrets, picks_outlast_a_kill_and_verify_and_no_replay_shows_anothers_cards) {
    serve_duel();
    client *ann = server_login(&real, "Ann");
    client *bob = server_login(&real, "Bob");
    ask_ok(ann, "challenge_send", "'player':'%s'", bob->id);
    ask_ok(bob, "challenge_accept_send", "'player':'%s'", ann->id);
    const cJSON *anns = expect(ann, "battle_prompt");
    const cJSON *bobs = expect(bob, "battle_prompt");
    const char *battle_id = text_at(anns, "battle");
    cr_assert_eq(size_at(anns, "units.0.pick.from"), 3);

    cr_assert_eq(server_stop(&real, SIGKILL), 128 + SIGKILL);
    serve_duel();
    ann = server_return(&real, ann);
    bob = server_return(&real, bob);
    cr_expect(cJSON_Compare(at(expect(ann, "battle_prompt"), "units"), at(anns, "units"), true));
    cr_expect(cJSON_Compare(at(expect(bob, "battle_prompt"), "units"), at(bobs, "units"), true));
    pick(ann, anns, 2);
    pick(bob, bobs, 1);
    cr_expect_str_eq(text_at(expect(ann, "battle_turn_result"), "events.0.skill"),
                     text_at(anns, "units.0.pick.from.2.skill"));
    const cJSON *turn = expect(ann, "battle_prompt");

    // This time the picks come back from the journal.
    cr_assert_eq(server_stop(&real, SIGKILL), 128 + SIGKILL);
    serve_duel();
    ann = server_return(&real, ann);
    bob = server_return(&real, bob);
    cr_expect(cJSON_Compare(at(expect(ann, "battle_prompt"), "units"), at(turn, "units"), true));
    answer(ann, turn);
    answer(bob, expect(bob, "battle_prompt"));
    expect(ann, "battle_end_sync");
    expect(bob, "battle_end_sync");

    expect_only_own_hand(ann, anns);
    expect_only_own_hand(bob, bobs);
    const cJSON *watched =
        ask_ok(server_login(&real, "Cy"), "replay_get", "'battle':'%s'", battle_id);
    cr_expect_gt(size_at(watched, "steps"), 0);
    cr_expect_eq(count_cards(watched, -1, -2), 0);
    expect_text(run_expecting(0, ARGUMENTS("replay", "verify", "--data", real.data, battle_id)),
                "verified");
}
