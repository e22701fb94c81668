#include <math.h>

#include "base/file.h"
#include "tests/cli/tools/fixture.h"

TEST_SUITE(career);

#define SIM(status, ...) RUN(status, "sim", "--content", tables, __VA_ARGS__)

Test(career, rewards_and_drop_rates_are_reported) {
    write_table("drops.csv", "id,chance,asset,count,else\nlucky,25%,charm,2,dust\ndust,,exp,,\n");
    write_table("stages.csv", "id,waves,rewards,drops\ncave,slimes,gold: 5,lucky\n");
    SIM(0, "--battles", "2000", "--json");
    const cJSON *report = output_json();
    double rate = at(report, "rewards.0.drop_rate")->valuedouble;
    cr_expect_str_eq(text_at(report, "rewards.0.asset"), "charm");
    cr_expect_lt(fabs(rate - 0.25), 0.03);
    cr_expect_lt(fabs(at(report, "rewards.0.per_win")->valuedouble - 2 * rate), 0.001);
    cr_expect_lt(fabs(at(report, "rewards.1.drop_rate")->valuedouble + rate - 1), 0.001);
    cr_expect_eq(integer_at(report, "rewards.0.min"), 2);
    cr_expect_eq(integer_at(report, "rewards.2.per_battle"), 5);
    expect_text(SIM(0, "--battles", "10"), "gold     100.00%      5     5     5.00        5.00");
}

// Stamina allows four battles a day, and the lair needs level 2, which the fourth win brings.
static void write_economy(void) {
    write_table("levels.csv", "id,exp\n1,0\n2,40\n");
    write_table("variables.csv", "id,initial,reset\nstamina,4,daily\ngifts,1,daily\n");
    write_table("stages.csv", "id,order,waves,condition,spends,rewards\n"
                              "cave,1,slimes,,stamina: 1,\"gold: 5, exp: 10\"\n"
                              "lair,2,slimes,level >= 2,stamina: 1,gold: 20\n");
    write_table("exchanges.csv", "id,group,spends,cost,gives\n"
                                 "gift,free,gifts: 1,,gold: 1\nhire,,,gold: 50,gambler: 1\n");
}

Test(career, an_account_spends_its_stamina_shops_and_moves_on) {
    write_economy();
    SIM(0, "--days", "3", "--json");
    const cJSON *report = output_json();
    cr_expect_eq(size_at(report, "days"), 4);
    cr_expect_eq(integer_at(report, "days.0.variables.stamina"), 4);
    cr_expect_null(at(report, "days.0.reached"));

    cr_expect_eq(integer_at(report, "days.1.battles"), 4);
    cr_expect_eq(integer_at(report, "days.1.level"), 2);
    cr_expect_eq(integer_at(report, "days.1.assets.gold"), 21);
    cr_expect_str_eq(text_at(report, "days.1.reached"), "cave");

    // The lair pays 80, and the two later sessions hire a gambler each.
    cr_expect_str_eq(text_at(report, "days.2.reached"), "lair");
    cr_expect_eq(integer_at(report, "days.2.assets.gold"), 2);
    cr_expect_eq(integer_at(report, "days.2.units"), 3);

    SIM(0, "--days", "2", "--buy", "free", "--sessions", "1", "--session-battles", "3", "--json");
    cr_expect_eq(integer_at(output_json(), "days.2.assets.gold"), 2 + 4 * 5 + 2 * 20);
}

// Stamina is spent by the evening, and that must not pass for the reason.
Test(career, what_holds_the_account_back_is_told) {
    write_economy();
    expect_text(SIM(0, "--days", "1"), "It has not won lair, which is open to it.");
    SIM(0, "--days", "1", "--sessions", "1", "--session-battles", "1", "--json");
    cr_expect_str_eq(text_at(output_json(), "unwon"), "lair");
    expect_text(text_at(output_json(), "locked"), "level must be >= 2, and is 1");
    SIM(0, "--days", "2", "--json");
    cr_expect_null(at(output_json(), "unwon"));
}

// Each battle takes 15 of the knight's 100 HP, and the seventh is its last.
Test(career, wounds_are_carried_until_nobody_stands) {
    write_table("variables.csv", "id,scope\nwounds,unit\n");
    write_table("stages.csv",
                "id,waves,starting_hp,sets\n"
                "cave,slimes,owner.max_hp - kept(wounds),wounds: owner.max_hp - owner.hp\n");
    SIM(0, "--days", "1", "--json");
    cr_expect_eq(integer_at(output_json(), "days.1.battles"), 7);
    cr_expect_eq(integer_at(output_json(), "days.1.wins"), 6);
}

// Its Barrow beats an account that has won there once, which must then train on an earlier stage.
Test(career, the_game_of_pets_takes_more_than_a_week) {
    const char *pets = TURNSTONE_SOURCE_FOLDER "/content/games/pets";
    RUN(0, "sim", "--content", pets, "--days", "12", "--json");
    cr_expect_gt(integer_at(output_json(), "days.1.units"), 4);
    cr_expect_lt(integer_at(output_json(), "days.7.stages_won"), 6);
    cr_expect_eq(integer_at(output_json(), "days.12.stages_won"), 6);
}

Test(career, the_sample_game_is_charted_the_same_for_one_seed) {
    const char *text = RUN(0, "sim", "--days", "3", "--html", in_folder("days.html"));
    cr_expect_str_eq(RUN(0, "sim", "--days", "3"), text);
    expect_text(text, "█  level, 1 to ");

    buffer page = {0};
    failure why;
    cr_assert(file_read(in_folder("days.html"), 1 << 20, &page, &why));
    expect_text(buffer_text(&page), "<polyline");
    buffer_free(&page);
}

Test(career, flags_that_would_be_ignored_are_refused) {
    SIM(2, "--buy", "nothing");
    SIM(2, "--days", "2", "--stage", "cave");
    SIM(1, "--days", "2", "--buy", "upgrades,hats");
    expect_text(ran.errors.data, "\"hats\" is no exchange");
}
