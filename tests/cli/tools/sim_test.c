#include <math.h>

#include "base/file.h"
#include "tests/cli/tools/fixture.h"

TEST_SUITE(sim);

#define SIM(status, ...) RUN(status, "sim", "--content", tables, __VA_ARGS__)

static double number_at(const cJSON *report, const char *path) {
    cr_assert(cJSON_IsNumber(at(report, path)), "no number at %s", path);
    return at(report, path)->valuedouble;
}

Test(sim, a_battle_without_dice_is_counted_exactly) {
    SIM(0, "--stage", "cave", "--battles", "10", "--json");
    const cJSON *report = output_json();
    cr_expect_eq(integer_at(report, "wins"), 10);
    cr_expect_eq(number_at(report, "win_rate.low"), 0.7225); // Wilson's, for ten of ten.
    cr_expect_eq(integer_at(report, "rounds.median"), 4);
    cr_expect_eq(integer_at(report, "actions"), 7);

    // The fourth jab finds only 10 HP left.
    cr_expect_eq(integer_at(report, "units.0.damage"), 100);
    cr_expect_eq(integer_at(report, "units.0.damage_taken"), 15);
    cr_expect_eq(integer_at(report, "units.1.fall_rate"), 1);
    cr_expect_eq(integer_at(report, "skills.0.uses"), 4);
    cr_expect_eq(integer_at(report, "skills.1.damage"), 15);
}

Test(sim, limit_events_are_counted_by_reason) {
    SIM(0, "--stage", "cave", "--battles", "10", "--json");
    expect_text(ran.output.data, "\"limited\":0,\"limits\":{}");

    write_table("effects.csv", "id,kind,pipeline,amount\njab,hit,plain,source.atk + sqrt(-1)\n"
                               "gamble,hit,plain,1\n");
    SIM(0, "--stage", "cave", "--battles", "10", "--json");
    cr_expect_eq(integer_at(output_json(), "limited"), 10);
    cr_expect_eq(integer_at(output_json(), "limits.number"), 70);
    expect_text(SIM(0, "--stage", "cave", "--battles", "10"), "Limit events: number 70.");
}

Test(sim, the_interval_holds_the_true_rate) {
    SIM(0, "--stage", "toss", "--units", "gambler", "--battles", "2000", "--json");
    const cJSON *report = output_json();
    cr_expect_lt(number_at(report, "win_rate.low"), 0.75);
    cr_expect_gt(number_at(report, "win_rate.high"), 0.75);
    cr_expect_lt(number_at(report, "win_rate.high") - number_at(report, "win_rate.low"), 0.04);
    cr_expect_eq(integer_at(report, "capped"), integer_at(report, "draws"));
    cr_expect_eq(integer_at(report, "wins") + integer_at(report, "draws"), 2000);
}

Test(sim, the_seed_decides_the_report_and_the_threads_do_not) {
#define TOWER                                                                                      \
    "sim", "--stage", "tower", "--units", "necromancer,cleric;ranger", "--battles", "24", "--json"
    const char *alone = RUN(0, TOWER, "--threads", "1");
    cr_expect_str_eq(RUN(0, TOWER, "--threads", "5"), alone);
    cr_expect_str_neq(strstr(RUN(0, TOWER, "--seed", "2"), "wins"), strstr(alone, "wins"));
}

Test(sim, summons_and_earlier_waves_count_and_all_damage_has_a_cause) {
    RUN(0, "sim", "--stage", "tower", "--units", "necromancer,pyromancer,ranger", "--battles", "10",
        "--json");
    expect_text(ran.output.data, "\"side\":0,\"unit\":\"skeleton\"");
    expect_text(ran.output.data, "\"side\":1,\"unit\":\"bone_guard\"");

    const cJSON *report = output_json();
    double dealt = 0;
    double taken = 0;
    double caused = 0;
    for (const cJSON *unit = at(report, "units")->child; unit != NULL; unit = unit->next) {
        dealt += number_at(unit, "damage");
        taken += number_at(unit, "damage_taken");
    }
    for (const cJSON *skill = at(report, "skills")->child; skill != NULL; skill = skill->next) {
        caused += number_at(skill, "damage");
    }
    cr_expect(dealt > 0 && fabs(dealt - taken) < 0.01 && fabs(dealt - caused) < 0.01, "%f %f %f",
              dealt, taken, caused);
}

Test(sim, against_shows_what_moved_and_the_first_event_that_differs) {
    const char *old = write_game("old", "50%");
    SIM(0, "--against", old, "--battles", "3", "--json");
    const cJSON *report = output_json();
    cr_expect_eq(integer_at(report, "against.rounds.max"), 7);
    cr_expect_eq(integer_at(report, "difference.battles"), 3);
    cr_expect_eq(integer_at(report, "difference.first.before.amount"), 15);
    cr_expect_eq(integer_at(report, "difference.first.after.amount"), 30);

    expect_text(SIM(0, "--against", old, "--battles", "3"),
                "knight  jab    uses      7.00   4.00   -3.00");
    expect_text(SIM(0, "--against", old, "--units", "gambler", "--enemies", "gambler"),
                "Every battle went the same");
}

Test(sim, a_sweep_tries_each_value) {
    SIM(0, "--sweep", "skills:jab:power=50%,max(1, 2),400%", "--battles", "2", "--json");
    const cJSON *report = output_json();
    cr_expect_eq(integer_at(report, "sweep.0.rounds.mean"), 7);
    cr_expect_eq(integer_at(report, "sweep.1.rounds.mean"), 2);
    cr_expect_eq(integer_at(report, "sweep.2.rounds.mean"), 1);
    cr_expect_str_eq(text_at(report, "sweep.1.value"), "max(1, 2)");
}

Test(sim, several_sweeps_try_every_combination) {
    SIM(0, "--sweep", "skills:jab:power=100%,200%", "--sweep", "units:knight:atk=10,25,50",
        "--battles", "1", "--json");
    const cJSON *report = output_json();
    static const int rounds[] = {10, 4, 2, 5, 2, 1}; // To take the slime's 100 HP.
    cr_assert_eq(size_at(report, "sweep"), COUNT_OF(rounds));
    for (size_t i = 0; i < COUNT_OF(rounds); i++) {
        cr_expect_eq(integer_at(cJSON_GetArrayItem(at(report, "sweep"), (int)i), "rounds.max"),
                     rounds[i]);
    }
    cr_expect_str_eq(text_at(report, "sweep.3.value"), "200%, 10");
    cr_expect_str_eq(text_at(report, "sweep.3.values.units:knight:atk"), "10");
}

Test(sim, sweeps_that_cannot_all_be_tried_are_refused) {
    SIM(2, "--sweep", "units:knight:atk=1", "--sweep", "units:knight:atk=2");
    expect_text(ran.errors.data, "swept twice");
    SIM(2, "--sweep", "units:knight:atk=1,2,3,4,5,6,7", "--sweep", "units:slime:atk=1,2,3,4,5,6,7",
        "--sweep", "units:slime:speed=1,2,3,4,5,6");
    expect_text(ran.errors.data, "at most 256 combinations");
    SIM(1, "--sweep", "units:knight:atk=1", "--sweep", "units:knight:stats.atk=2");
    expect_text(ran.errors.data, "\"atk\" is given twice");
}

Test(sim, a_setup_file_gives_units_their_own_stats) {
    const char *setup =
        server_write(&game, "setup.json",
                     "{\"seats\":[{\"units\":[{\"unit\":\"knight\",\"stats\":{\"atk\":50}}]}]}");
    SIM(0, "--setup", setup, "--battles", "1", "--json");
    cr_expect_eq(integer_at(output_json(), "rounds.max"), 2);
}

Test(sim, a_dump_has_the_order_of_action_and_the_final_hp) {
    write_game("tables", "200%");
    cr_expect_str_eq(
        strstr(SIM(0, "--dump", "--seed", "9"), "stage"),
        "stage cave\nseed 9\nside 0: knight\nside 1: slime\n\n"
        "battle 1, dice 0900000000000000000000000000000000000000000000000000000000000000\n"
        "start side 0 knight#1 hp 100\nstart side 1 slime#2 hp 100\n"
        "round 1\n  knight#1 jab slime#2\n    damage slime#2 hp 40\n"
        "  slime#2 jab knight#1\n    damage knight#1 hp 90\n"
        "round 2\n  knight#1 jab slime#2\n    damage slime#2 hp 0\n    death slime#2 hp 0\n"
        "end defeated, side 0 wins\n"
        "final side 0 knight#1 hp 90\nfinal side 1 slime#2 hp 0\n");
}

Test(sim, a_dump_has_each_step_on_a_grid) {
    const char *tactics = TURNSTONE_SOURCE_FOLDER "/content/games/tactics";
    expect_text(
        RUN(0, "sim", "--content", tactics, "--dump"),
        "round 1\n  hound#6 walk hound#6\n    move hound#6 to 7,4\n    move hound#6 to 6,4\n");
}

Test(sim, a_dump_has_what_was_picked) {
    const char *cards = TURNSTONE_SOURCE_FOLDER "/content/games/cards";
    const char *text = RUN(0, "sim", "--content", cards, "--dump");
    expect_text(text, "rummage lamplighter#1\n    pick lamplighter#1 rummage_choose: soot\n");
    expect_text(text, "hp 56\n    pick lamplighter#1 offer_finds: flare\n  lamplighter#1 shutter");
    cr_expect_null(strstr(RUN(0, "sim", "--content", cards, "--dump", "--basic-only"), " pick "));
}

Test(sim, the_page_stands_alone_and_keeps_names_as_text) {
    SIM(0, "--battles", "5", "--html", in_folder("report.html"));
    buffer page = {0};
    failure why;
    cr_assert(file_read(in_folder("report.html"), 1 << 20, &page, &why));
    expect_text(strstr(buffer_text(&page), "<h1>"), "&#60;b&#62;Cave&#60;/b&#62; &#38; co");
    cr_expect_not_null(strstr(page.data, "<svg"));
    cr_expect(strstr(page.data, "http") == NULL && strstr(page.data, "<script") == NULL &&
              strstr(page.data, "<b>") == NULL);
    buffer_free(&page);
}

Test(sim, mistakes_are_named) {
    static const struct {
        int status;
        const char *flag, *value, *words;
    } mistakes[] = {
        {1, "--stage", "cav", "did you mean \"cave\"?"},
        {1, "--units", "knigt", "did you mean \"knight\"?"},
        {1, "--units", "knight;", "needs a unit"},
        {1, "--sweep", "skills:jabb:power=1", "did you mean \"jab\"?"},
        {1, "--sweep", "skills:jab:powr=1", "did you mean \"power\"?"},
        {2, "--sweep", "power=1", "TABLE:ROW:COLUMN"},
        {1, "--against", "/nonexistent", "/nonexistent"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        cr_expect_str_empty(SIM(mistakes[i].status, mistakes[i].flag, mistakes[i].value));
        expect_text(ran.errors.data, mistakes[i].words);
    }
}
