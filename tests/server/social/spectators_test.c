#include <stdlib.h>

#include "server/battles/battles.h"
#include "tests/server/social/arena.h"

static client *ann;
static client *bob;
static client *eve;
static const char *duel;

static void begin(void) {
    arena_begin();
    ann = login("Ann");
    bob = login("Bob");
    eve = login("Eve");
    duel = start_duel(ann, bob);
}

TestSuite(spectators, .init = begin, .fini = arena_end);

static void watch(client *self) {
    ask_ok(self, "battle_watch", "'battle':'%s'", duel);
    cr_assert(boolean_at(expect(self, "battle_start_sync"), "spectator"));
}

static void expect_watch_end(client *self, const char *reason) {
    cr_assert_str_eq(text_at(expect(self, "battle_watch_end"), "reason"), reason);
}

static void play_round(void) {
    answer(ann, expect(ann, "battle_prompt"));
    answer(bob, expect(bob, "battle_prompt"));
}

Test(spectators, one_who_comes_late_gets_the_state_and_then_each_step) {
    play_round();
    ask_ok(eve, "battle_watch", "'battle':'%s'", duel);
    const cJSON *state = expect(eve, "battle_start_sync");
    cr_assert_eq(integer_at(state, "units.0.hp"), 60);
    cr_assert_null(at(state, "side"));

    play_round();
    cr_assert_eq(integer_at(expect(eve, "battle_turn_result"), "step"),
                 integer_at(state, "step") + 1);
}

Test(spectators, unwatching_and_logging_in_again_both_stop_it) {
    watch(eve);
    ask_ok(eve, "battle_unwatch", NULL);
    play_round();
    expect_none(eve, "battle_turn_result");

    watch(eve);
    eve = world_return(&realm, eve);
    play_round();
    expect_none(eve, "battle_turn_result");
}

Test(spectators, any_player_can_shut_them_out_for_good) {
    watch(eve);
    ask_ok(bob, "spectators_allow", "'on':false");
    expect_watch_end(eve, "forbidden");

    world_crash(&realm);
    eve = world_return(&realm, eve);
    ask_refused(eve, "forbidden", "battle_watch", "'battle':'%s'", duel);
    ask_ok(world_return(&realm, bob), "spectators_allow", "'on':true");
    watch(eve);
}

Test(spectators, the_choice_can_be_read) {
    cr_assert(boolean_at(ask_ok(bob, "spectators_allow", NULL), "on"));
    cr_assert_not(boolean_at(ask_ok(bob, "spectators_allow", "'on':false"), "on"));
    cr_assert_not(boolean_at(ask_ok(bob, "spectators_allow", NULL), "on"));
}

Test(spectators, they_are_sent_away_even_if_the_player_drops_before_the_commit) {
    watch(eve);
    world_stall(&realm, true);
    say(bob, "{'type':'spectators_allow','on':false}");
    drop(bob);
    world_stall(&realm, false);

    expect_watch_end(eve, "forbidden");
}

Test(spectators, a_battle_against_monsters_follows_the_same_rule) {
    client *fan = login("Fan");
    const char *hunt = text_at(ask_ok(eve, "battle_start_send", "'stage':'cave'"), "battle");
    ask_ok(fan, "battle_watch", "'battle':'%s'", hunt);

    ask_ok(eve, "spectators_allow", "'on':false");
    ask_refused(fan, "forbidden", "battle_watch", "'battle':'%s'", hunt);
}

Test(spectators, a_block_shuts_out_one) {
    client *fan = login("Fan");
    watch(eve);
    watch(fan);

    block(ann, eve, true);

    expect_watch_end(eve, "forbidden");
    ask_refused(eve, "forbidden", "battle_watch", "'battle':'%s'", duel);
    expect_none(fan, "battle_watch_end");
}

Test(spectators, whoever_could_not_watch_cannot_read_the_replay) {
    ask_ok(ann, "battle_surrender", NULL);
    ask_ok(eve, "replay_get", "'battle':'%s'", duel);

    ask_ok(bob, "spectators_allow", "'on':false");
    ask_refused(eve, "forbidden", "replay_get", "'battle':'%s'", duel);
    ask_ok(ann, "replay_get", "'battle':'%s'", duel);
}

Test(spectators, nobody_watches_while_fighting) {
    ask_refused(ann, "in_battle", "battle_watch", "'battle':'%s'", duel);
    watch(eve);

    ask_ok(eve, "battle_start_send", "'stage':'cave'");
    expect_watch_end(eve, "in_battle");
}

Test(spectators, they_hear_of_an_abort_and_then_find_nothing) {
    watch(eve);
    battles_abort(realm.core, battles_find(realm.core, duel), NULL);
    world_settle(&realm);

    expect_watch_end(eve, "aborted");
    ask_refused(eve, "not_found", "battle_watch", "'battle':'%s'", duel);
}

TestSuite(secrets, .init = begin, .fini = arena_end);

static void command(client *self, const char *skill, const char *aim) {
    const cJSON *prompt = expect(self, "battle_prompt");
    ask_ok(self, "battle_action_send",
           "'battle':'%s','prompt':%d,'actions':[{'unit':%d,'skill':'%s'%s}]", duel,
           (int)integer_at(prompt, "prompt"), (int)integer_at(prompt, "units.0.unit"), skill, aim);
}

static bool has_seen(client *self, const char *text) {
    return strstr(buffer_text(&self->transcript), text) != NULL;
}

Test(secrets, no_seed_token_or_hidden_status_reaches_an_opponent_or_a_spectator) {
    buffer seed = {0};
    buffer_append_hex(&seed, battles_find(realm.core, duel)->setup.seed, BATTLE_SEED_BYTES);
    watch(eve);
    command(ann, "scheme", "");
    answer(bob, expect(bob, "battle_prompt"));

    ask_ok(bob, "battle_get", NULL);
    client *returned = world_return(&realm, bob);
    client *latecomer = login("Late");
    watch(latecomer);
    ask_ok(returned, "battle_surrender", NULL);

    cr_assert(has_seen(ann, "secret_plan"));
    cr_assert_not(has_seen(ann, buffer_text(&seed)));
    client *outsiders[] = {bob, returned, eve, latecomer};
    for (size_t i = 0; i < COUNT_OF(outsiders); i++) {
        cr_assert(has_seen(outsiders[i], "battle_turn_result"));
        cr_assert_not(has_seen(outsiders[i], "secret_plan"));
        cr_assert_not(has_seen(outsiders[i], "seed"));
        cr_assert_not(has_seen(outsiders[i], seed.data));
        cr_assert_not(has_seen(outsiders[i], ann->token));
    }
    cr_assert_not(has_seen(eve, bob->token));
    buffer_free(&seed);
}

Test(secrets, a_replay_shows_each_reader_what_they_were_or_would_have_been_shown) {
    const cJSON *states[] = {at(ask_ok(ann, "battle_get", NULL), "state"),
                             at(ask_ok(bob, "battle_get", NULL), "state"), NULL};
    ask_ok(eve, "battle_watch", "'battle':'%s'", duel);
    states[2] = expect(eve, "battle_start_sync");
    command(ann, "scheme", "");
    answer(bob, expect(bob, "battle_prompt"));
    ask_ok(bob, "battle_surrender", NULL);

    client *readers[] = {ann, bob, eve};
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        const cJSON *page = ask_ok(readers[i], "replay_get", "'battle':'%s'", duel);
        cr_expect(cJSON_Compare(at(page, "state.units"), at(states[i], "units"), true));
        cr_expect(cJSON_Compare(at(page, "state.seats"), at(states[i], "seats"), true));
        cr_assert_eq(size_at(page, "steps"), 2);
        JSON_EACH (step, at(page, "steps")) {
            const cJSON *told = expect(readers[i], "battle_turn_result");
            cr_expect(cJSON_Compare(at(step, "events"), at(told, "events"), true));
        }
        cr_expect_eq(has_seen(readers[i], "secret_plan"), readers[i] == ann);
    }
}

// Every byte that the others can get while Ann's command waits for Bob's.
static char *seen_by_others_after(const char *skill, const char *aim) {
    watch(eve);
    command(ann, skill, aim);
    world_advance(&realm, 1000);

    ask_ok(bob, "battle_get", NULL);
    client *returned = world_return(&realm, bob);
    expect(returned, "battle_prompt");
    watch(eve);
    return memory_format("%s%s%s", buffer_text(&bob->transcript),
                         buffer_text(&returned->transcript), buffer_text(&eve->transcript));
}

Test(secrets, what_others_are_sent_does_not_depend_on_an_unresolved_command) {
    char *after_scheme = seen_by_others_after("scheme", "");
    arena_end();
    realm = (world){0};
    begin();
    char *after_jab = seen_by_others_after("jab", ",'target':2");

    cr_assert_str_eq(after_scheme, after_jab);
    free(after_scheme);
    free(after_jab);
}
