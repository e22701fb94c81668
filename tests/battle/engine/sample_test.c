// What clients and benchmarks rely on in the sample game's stages.
#include <criterion/criterion.h>

#include "tests/battle/engine/fixture.h"

enum {
    PLAYERS_MAX = 5,
    SEEDS = 20,
};

TestSuite(sample, .init = fixture_use_sample, .fini = fixture_free);

static void start(const char *stage, size_t players, uint8_t seed) {
    static battle_seat seats[PLAYERS_MAX];
    for (size_t i = 0; i < players; i++) {
        seats[i] =
            (battle_seat){.player = "new", .level = 1, .lineup = battle_starter_units(given.pack)};
        seats[i].side = battle_stage_find(given.pack, stage)->versus ? (int)i % BATTLE_SIDES : 0;
    }
    given.setup =
        (battle_setup){.stage = stage, .seed = {seed}, .seats = seats, .seat_count = players};
    fixture_start();
}

Test(sample, the_first_stages_open_without_events) {
    static const char *const stages[] = {"forest", "training", "duel"};
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        start(stages[i], 2, 0);
        cr_expect_eq(battle_event_count(given.work), 0, "%s", stages[i]);
    }
}

Test(sample, new_players_win_the_forest_with_basic_attacks_and_one_result_a_round) {
    for (size_t players = 1; players <= PLAYERS_MAX; players++) {
        for (int seed = 0; seed < SEEDS; seed++) {
            start("forest", players, seed);
            int results = 1;
            while (advance_by(BATTLE_BY_TIMEOUT) == BATTLE_DECIDING) {
                results++;
            }
            cr_assert_eq(battle_seat_outcome(given.state, 0), BATTLE_VICTORY);
            cr_assert(results == battle_round(given.state) && results >= 3 && results <= 12);
        }
    }
}

Test(sample, in_training_everyone_acts_and_hits_until_a_draw) {
    start("training", PLAYERS_MAX, 0);
    bool is_steady = true;
    while (given.status == BATTLE_DECIDING) {
        advance_by(BATTLE_BY_TIMEOUT);
        is_steady = is_steady && battle_action_count(given.work) == 15 &&
                    battle_event_count(given.work) >= 30;
    }
    cr_expect(is_steady);
    cr_expect_eq(battle_round(given.state), 1000);
    cr_expect_eq(battle_seat_outcome(given.state, 0), BATTLE_DRAW);
}

Test(sample, the_ai_plays_every_stage_to_its_end) {
    for (size_t i = 0; i < battle_stage_count(given.pack); i++) {
        start(battle_stage_at(given.pack, i)->id, 2, 1);
        while (advance_by(BATTLE_BY_AI) == BATTLE_DECIDING) {
        }
        cr_expect_eq(given.status, BATTLE_ENDED, "%s: %s", given.setup.stage, given.why.message);
    }
}
