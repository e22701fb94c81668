#include "tests/server/backend/studio.h"

SUITE(deductions);

#define GRANTS "/v1/players/ann/grants"
#define DEDUCTIONS "/v1/players/ann/deductions"
#define REFUND "{'gold':30,'items':[{'item':'iron_sword','count':1}]}"

Test(deductions, take_all_or_nothing_and_only_once) {
    start_game(NULL);
    expect_error(post(DEDUCTIONS, "early", REFUND), 404, "not_found", "player");
    client *ann = log_in_by_ticket("ann");
    http_expect(201, post(GRANTS, "gold", "{'gold':100}"));
    int64_t gold = owned("ann", "gold");

    const cJSON *refusal = http_expect(422, post(DEDUCTIONS, "refund", REFUND));
    cr_expect_eq(integer_at(refusal, "lacking.gold"), 0);
    cr_expect_str_eq(text_at(refusal, "lacking.items.0.item"), "iron_sword");
    cr_expect_eq(owned("ann", "gold"), gold);

    http_expect(201, post(GRANTS, "sword", "{'items':[{'item':'iron_sword','count':1}]}"));
    const char *id = text_at(http_expect(201, post(DEDUCTIONS, "refund", REFUND)), "deduction");
    cr_expect_str_eq(text_at(expect_last(ann, "profile_sync"), "reason"), "deduction");

    crash_game();
    cr_expect_str_eq(text_at(http_expect(201, post(DEDUCTIONS, "refund", REFUND)), "deduction"),
                     id);
    expect_error(post(GRANTS, "refund", REFUND), 409, "key_reused", "Idempotency-Key");
    expect_error(post(DEDUCTIONS, "none", "{}"), 400, "bad_request", "items");
    expect_error(post(DEDUCTIONS, "less", "{'gold':-1}"), 400, "bad_request", "gold");
    cr_expect_eq(owned("ann", "gold"), gold - 30);
    cr_expect_eq(owned("ann", "iron_sword"), 0);
}

// A battle may yet use them, and would then take the balance below zero.
Test(deductions, leave_what_is_in_a_battles_bag) {
    start_game(NULL);
    client *ann = log_in_by_ticket("ann");
    http_expect(201, post(GRANTS, "gift", "{'items':[{'item':'fire_bomb','count':1}]}"));
    const char *battle = text_at(ask_ok(ann, "battle_start_send", "'stage':'forest'"), "battle");
    const char *bomb = "{'items':[{'item':'fire_bomb','count':1}]}";
    http_expect(422, post(DEDUCTIONS, "refund", bomb));

    ask_ok(ann, "battle_leave", NULL);
    await_result(battle);
    http_expect(201, post(DEDUCTIONS, "refund", bomb));
}
