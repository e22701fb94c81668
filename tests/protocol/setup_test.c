#include "protocol/json/setup.h"

#include "tests/protocol/parsing.h"

static arena pool;
static buffer out;
static failure why;

static void tear_down(void) {
    buffer_free(&out);
    arena_free(&pool);
}

TestSuite(setup, .fini = tear_down, .timeout = 60);

Test(setup, a_stored_setup_has_exactly_this_form) {
    const char *text =
        "{'stage':'forest',"
        "'seed':'000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1eff',"
        "'seats':[{'player':'u\\'1','side':0,'level':3,'units':[{'unit':'cleric','level':4,"
        "'name':'Zoë','hp':7,'skills':{'mend':2},'gear':{'rune':'wind_rune'},"
        "'stats':{'atk':-0.0001,'def':99999999999.9999}}],'items':[{'item':'potion','count':2}]}],"
        "'enemies':[{'unit':'wolf','skills':{},'gear':{}}]}";

    battle_setup setup;
    cr_assert(setup_read(parse_in(&pool, text), &pool, &setup, &why), "%s", why.message);
    cr_expect_eq(setup.seed[31], 255);
    cr_expect_eq(setup.seats[0].lineup.entries[0].stats[0].value, -1);
    setup_write(&out, NULL, &setup);
    cr_expect_str_eq(buffer_text(&out), quoted_in(&pool, text));
}

Test(setup, a_bad_build_is_refused_by_its_path) {
    static const char *const cases[][2] = {
        {"{'units':[3]}", "units[0]"},
        {"{'units':[{}]}", "units[0].unit"},
        {"{'units':[{'unit':'a','level':0}]}", "units[0].level"},
        {"{'units':[{'unit':'a','hp':1.5}]}", "units[0].hp"},
        {"{'units':[{'unit':'a','name':'two\\nlines'}]}", "units[0].name"},
        {"{'units':[{'unit':'a','skills':['mend']}]}", "units[0].skills"},
        {"{'units':[{'unit':'a','skills':{'mend':0}}]}", "units[0].skills"},
        {"{'units':[{'unit':'a','gear':{'rune':1}}]}", "units[0].gear"},
        {"{'units':[{'unit':'a','stats':{'atk':1e12}}]}", "units[0].stats"},
        {"{'units':[{'unit':'a','learned':[1]}]}", "units[0].learned[0]"},
    };
    const member_rule *rules = MEMBERS(SETUP_BUILDS("units", .maximum = 1));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_expect_not(members_check(rules, parse_in(&pool, cases[i][0]), NULL, &why));
        cr_expect_str_eq(why.field, cases[i][1], "%s: %s", cases[i][0], why.field);
    }
}

Test(setup, a_seat_takes_what_it_leaves_out_from_its_use) {
    const cJSON *sides = parse_in(&pool, "{'seats':[{'id':'ann','side':1,'level':2},{}]}");
    battle_setup setup = {0};
    cr_assert(
        setup_read_sides(sides, (battle_seat){.player = "sim", .level = 7}, &pool, &setup, &why));
    cr_expect_str_eq(setup.seats[0].player, "ann");
    cr_expect(setup.seats[0].side == 1 && setup.seats[0].level == 2);
    cr_expect_str_eq(setup.seats[1].player, "sim");
    cr_expect(setup.seats[1].side == 0 && setup.seats[1].level == 7);

    cr_expect_not(setup_read_sides(sides, (battle_seat){0}, &pool, &setup, &why));
    cr_expect_str_eq(why.field, "seats[1].id");
}

Test(setup, a_number_is_the_first_bytes_of_a_seed) {
    uint8_t seed[BATTLE_SEED_BYTES] = {[BATTLE_SEED_BYTES - 1] = 9};
    uint8_t expected[BATTLE_SEED_BYTES] = {2, 1};
    cr_assert(setup_read_seed(parse_in(&pool, "258"), seed, &why));
    cr_expect_arr_eq(seed, expected, sizeof seed);
    cr_expect_not(setup_read_seed(parse_in(&pool, "'0102'"), seed, &why));
    cr_expect_not(setup_read_seed(NULL, seed, &why));
}
