// What clients, scripts and benchmarks count on in the sample game, whatever the dice do.
#include <criterion/criterion.h>

#include "base/text.h"
#include "battle/import.h"
#include "battle/rows.h"
#include "content/content.h"

enum {
    PARTY_MAX = 5,
    SEEDS = 40,
};

static battle_pack *pack;
static battle_workspace *work;

static void set_up(void) {
    buffer report = {0};
    pack = import_files(content_sample, (compiler_options){0}, &report);
    cr_assert_not_null(pack, "%s", buffer_text(&report));
    buffer_free(&report);
    work = memory_new(1, battle_workspace_size());
}

static void tear_down(void) {
    compiler_pack_free(pack);
    free(work);
}

TestSuite(sample, .init = set_up, .fini = tear_down, .timeout = 120);

typedef struct fight {
    battle_outcome outcome;
    int rounds;
    int prompts;
    size_t fewest_events; // Of a prompt's result.
    size_t fewest_actions;
    size_t fewest_deciders;
} fight;

static size_t lesser(size_t a, size_t b) {
    return a < b ? a : b;
}

static fight run(const battle_setup *setup, battle_by by) {
    failure why;
    size_t size = battle_size(pack, setup, &why);
    cr_assert_gt(size, 0, "%s", why.message);
    void *memory = memory_new(1, size);
    battle *state = battle_start(memory, pack, setup, work);

    fight seen = {
        .fewest_events = SIZE_MAX, .fewest_actions = SIZE_MAX, .fewest_deciders = SIZE_MAX};
    battle_progress status = battle_advance(state, NULL, 0, work, &why);
    for (; status == BATTLE_DECIDING; seen.prompts++) {
        battle_decision decision;
        battle_command commands[BATTLE_UNITS_MAX];
        battle_get_decision(state, &decision);
        for (size_t i = 0; i < decision.count; i++) {
            commands[i] =
                battle_choose(state, (battle_commands){0}, decision.deciders[i].unit, by, work);
        }

        status = battle_advance(state, commands, decision.count, work, &why);
        seen.fewest_events = lesser(seen.fewest_events, battle_event_count(work));
        seen.fewest_actions = lesser(seen.fewest_actions, battle_action_count(work));
        seen.fewest_deciders = lesser(seen.fewest_deciders, decision.count);
    }
    cr_assert_eq(status, BATTLE_ENDED, "%s", why.message);

    seen.outcome = battle_seat_outcome(state, 0);
    seen.rounds = battle_round(state);
    free(memory);
    return seen;
}

// New players. On a stage without waves, the last is the opponent.
static fight run_newcomers(const char *stage, size_t players, int seed, battle_by by) {
    battle_seat seats[PARTY_MAX];
    for (size_t i = 0; i < players; i++) {
        seats[i] = (battle_seat){.player = "p", .level = 1, .lineup = battle_starter_units(pack)};
    }
    seats[players - 1].side = battle_stage_find(pack, stage)->versus ? 1 : 0;
    return run(&(battle_setup){stage, {(uint8_t)seed}, seats, players, {0}}, by);
}

Test(sample, it_has_the_stages_and_the_queue_that_clients_name) {
    cr_expect_str_eq(battle_stage_find(pack, "forest")->mode, "rounds");
    cr_expect_str_eq(battle_stage_find(pack, "training")->mode, "rounds");
    cr_expect_str_eq(battle_stage_find(pack, "bridge")->mode, "turns");
    cr_expect_str_eq(battle_stage_find(pack, "tower")->mode, "timeline");
    cr_expect_str_eq(battle_queue_find(pack, "duel")->stage->mode, "rounds");
    cr_expect_eq(battle_queue_find(pack, "duel")->seats, 1);
    cr_expect_eq(battle_starter_units(pack).count, 2);
}

Test(sample, basic_attacks_win_the_forest_in_3_to_12_rounds) {
    for (size_t players = 1; players <= PARTY_MAX; players++) {
        for (int seed = 0; seed < SEEDS; seed++) {
            fight seen = run_newcomers("forest", players, seed, BATTLE_BY_TIMEOUT);
            cr_assert_eq(seen.outcome, BATTLE_VICTORY, "%zu players, seed %d", players, seed);
            cr_assert(seen.rounds >= 3 && seen.rounds <= 12, "%d rounds", seen.rounds);
            cr_assert_eq(seen.prompts, seen.rounds);
        }
    }
}

Test(sample, in_training_everyone_acts_for_1000_rounds) {
    fight seen = run_newcomers("training", PARTY_MAX, 1, BATTLE_BY_TIMEOUT);
    cr_expect_eq(seen.outcome, BATTLE_DRAW);
    cr_expect_eq(seen.rounds, 1000);
    cr_expect_eq(seen.prompts, 1000);
    cr_expect_eq(seen.fewest_deciders, 10);
    cr_expect_eq(seen.fewest_actions, 15);
    cr_expect_geq(seen.fewest_events, 30);
}

Test(sample, a_lone_player_cannot_fall_in_training) {
    fight seen = run_newcomers("training", 1, 1, BATTLE_BY_TIMEOUT);
    cr_expect_eq(seen.outcome, BATTLE_DRAW);
    cr_expect_eq(seen.fewest_deciders, 2);
}

Test(sample, a_duel_has_a_prompt_a_round_and_ends_before_its_cap) {
    for (int seed = 0; seed < SEEDS; seed++) {
        fight seen = run_newcomers("duel", 2, seed, seed % 2 ? BATTLE_BY_AI : BATTLE_BY_TIMEOUT);
        cr_assert_eq(seen.prompts, seen.rounds);
        cr_assert_lt(seen.rounds, 30);
    }
}

Test(sample, a_lone_newcomer_wins_the_tower_now_and_then) {
    int wins = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
        wins += run_newcomers("tower", 1, seed, BATTLE_BY_AI).outcome == BATTLE_VICTORY ? 1 : 0;
    }
    cr_expect(wins >= SEEDS / 10 && wins <= SEEDS / 2, "%d wins", wins);
}

Test(sample, three_heroes_and_a_pet_can_win_every_stage) {
    static const battle_build teams[][4] = {
        {{.unit = "frost_knight"},
         {.unit = "pyromancer"},
         {.unit = "cleric"},
         {.unit = "ember_fox"}},
        {{.unit = "guardian"},
         {.unit = "ranger"},
         {.unit = "stormcaller"},
         {.unit = "moss_turtle"}},
        {{.unit = "duelist"}, {.unit = "necromancer"}, {.unit = "cleric"}, {.unit = "storm_hawk"}},
    };

    for (size_t i = 0; i < battle_stage_count(pack); i++) {
        const battle_stage *stage = battle_stage_at(pack, i);
        bool winnable = !stage->versus && !text_equal(stage->id, "training");
        for (size_t team = 0; winnable && team < COUNT_OF(teams); team++) {
            battle_seat seat = {.player = "p", .level = 3, .lineup = {teams[team], 4}};
            int wins = 0;
            for (uint8_t seed = 0; seed < 10; seed++) {
                battle_setup setup = {stage->id, {seed}, &seat, 1, {0}};
                wins += run(&setup, BATTLE_BY_AI).outcome == BATTLE_VICTORY ? 1 : 0;
            }
            cr_expect_geq(wins, 5, "team %zu won %s %d times in 10", team, stage->id, wins);
        }
    }
}

Test(sample, all_that_a_battle_names_has_a_name_in_chinese) {
    static const pack_table named[] = {TABLE_UNITS,    TABLE_SKILLS, TABLE_STATUSES,
                                       TABLE_ITEMS,    TABLE_FIELDS, TABLE_PROJECTILES,
                                       TABLE_ELEMENTS, TABLE_STAGES};
    const language_tag chinese = {"zh"};
    for (size_t i = 0; i < COUNT_OF(named); i++) {
        for (size_t j = 0; j < pack->tables[named[i]].count; j++) {
            const row_head *row = pack_row(pack, named[i], j);
            cr_expect_str_neq(pack_texts(row, &chinese).name, row->name, "%s has none", row->id);
        }
    }
}
