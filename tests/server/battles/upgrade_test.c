// Battles that an earlier release left in a crash, and whose last steps now give another result.
// Editing the stored tables stands in for the change of rules.
#include "base/log.h"
#include "tests/server/core/fixture.h"

TEST_SUITE(upgrade);

#define CHANGE_RULES(from, to)                                                                     \
    crash_after("UPDATE packs SET source = replace(source, '" from "', '" to "')")

static client *ann;

static void play_rounds(int count) {
    ann = login("Ann");
    start(ann, "glade");
    for (int i = 0; i < count; i++) {
        choose(ann);
    }
}

static void crash(void) {
    world_crash(&game);
    ann = world_return(&game, ann);
}

static void crash_after(const char *statement) {
    log_configure(LOG_LEVEL_OFF, LOG_FORMAT_TEXT);
    world_query(&game, statement, NULL);
    world_query(&game, "UPDATE battles SET rules = rules - 1", NULL);
    game.tables = stronger_tables; // Or the battle's would be at hand, and not be read.
    crash();
}

static int64_t slimes_hp(void) {
    return integer_at(ask_ok(ann, "battle_get", NULL), "state.units.2.hp");
}

Test(upgrade, the_battle_goes_on_from_what_its_commands_give_now_through_later_crashes_too) {
    play_rounds(2);
    CHANGE_RULES("10 * skill.level", "15 * skill.level");
    cr_expect_eq(slimes_hp(), 200 - 4 * 15);
    cr_expect_eq(integer_at(choose(ann), "prompt"), 3);

    crash();
    cr_expect_eq(slimes_hp(), 200 - 6 * 15);
}

Test(upgrade, the_ai_stands_in_for_a_command_that_is_no_longer_legal) {
    play_rounds(1);
    CHANGE_RULES("\"slot\":\"basic\",\"max_level\"", "\"condition\":\"round > 1\",\"max_level\"");
    const cJSON *state = at(ask_ok(ann, "battle_get", NULL), "state");
    cr_expect_eq(integer_at(state, "units.0.values.mp"), 0, "the knight has smashed instead");
    cr_expect_eq(integer_at(state, "units.2.hp"), 190);
}

Test(upgrade, a_command_waits_for_a_decision_that_now_comes_later) {
    play_rounds(1);
    CHANGE_RULES(",\"effects\":[\"", ",\"condition\":\"round > 2\",\"effects\":[\"");
    const cJSON *state = at(ask_ok(ann, "battle_get", NULL), "state");
    cr_expect_eq(integer_at(state, "round"), 4);
    cr_expect_eq(integer_at(state, "units.2.hp"), 180);
}

Test(upgrade, a_step_that_would_now_end_the_battle_is_left_for_its_players_to_take) {
    play_rounds(3);
    CHANGE_RULES("10 * skill.level", "90 * skill.level");
    cr_expect_eq(slimes_hp(), 20);

    choose(ann);
    cr_expect_str_eq(text_at(expect(ann, "battle_end_sync"), "outcome"), "victory");
    cr_expect_eq(gold_of(ann), 110);
    expect_sound_ledger();
}

Test(upgrade, damaged_commands_still_abort_it) {
    play_rounds(1);
    crash_after("UPDATE steps SET commands = substr(commands, 1, 1) WHERE step = 1");
    cr_expect_str_eq(text_at(expect(ann, "battle_end_sync"), "outcome"), "aborted");
}
