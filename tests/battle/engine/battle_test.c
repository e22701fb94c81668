// The engine's promises to the server. Those to designers are the scenarios of content/examples.
#include <criterion/criterion.h>
#include <stdlib.h>

#include "tests/battle/engine/fixture.h"

#define SKIRMISH(stage)                                                                            \
    "{'pipelines': [{'id': 'plain'}], 'items': [{'id': 'tonic', 'skill': 'drink'}],"               \
    " 'skills': [{'id': 'hit', 'slot': 'basic',"                                                   \
    "             'effects': [{'kind': 'hit', 'pipeline': 'plain', 'amount': 40}]},"               \
    "            {'id': 'drink', 'slot': 'item', 'aim': 'none'},"                                  \
    "            {'id': 'lob', 'aim': 'position', 'range': 5, 'cooldown': 1},"                     \
    "            {'id': 'pivot', 'aim': 'none', 'effects': [{'kind': 'choose', 'skills': "         \
    "'hit'}]}],"                                                                                   \
    " 'units': [{'id': 'hero', 'kind': 'hero', 'skills': 'lob, hit, pivot',"                       \
    "            'ai': {'rules': [{'slot': 'item', 'priority': 9}]}}, {'id': 'rat'}],"             \
    " 'stages': [{'id': 'field', 'rewards': {'gold': 7}, " stage "}]}"
#define ONE_RAT "'waves': [{'units': 'rat'}]"

enum {
    HERO = 1,
    RAT = 2,
};

TestSuite(battle, .fini = fixture_free);

static void expect_verdict(battle_command command, battle_verdict verdict, const char *message) {
    uint64_t hash = battle_hash(given.state);
    cr_expect_eq(battle_check(given.state, 0, &command, given.work, &given.why), verdict, "%s",
                 message);
    cr_expect_str_eq(given.why.message, message);
    cr_expect_eq(battle_hash(given.state), hash);
}

static battle_command lob_at(int64_t x) {
    battle_command command = command_to(HERO, "lob", BATTLE_NO_UNIT);
    command.aim = BATTLE_AIM_POSITION;
    command.x = x;
    return command;
}

Test(battle, a_refusal_names_its_cause) {
    fixture_fight(SKIRMISH(ONE_RAT));
    expect_verdict(command_to(RAT, "hit", HERO), BATTLE_NOT_YOUR_UNIT,
                   "Unit 2 is not yours to command.");
    expect_verdict(command_to(HERO, "dance", RAT), BATTLE_ILLEGAL_SKILL,
                   "That skill is not among the choices of unit 1.");
    expect_verdict((battle_command){.unit = HERO, .skill = BATTLE_PASS}, BATTLE_ILLEGAL_SKILL,
                   "That skill is not among the choices of unit 1.");
    expect_verdict(command_to(HERO, "hit", HERO), BATTLE_ILLEGAL_TARGET,
                   "Unit 1 is not a legal target of \"hit\".");
    expect_verdict(command_to(HERO, "hit", 0), BATTLE_ILLEGAL_TARGET, "\"hit\" needs a target.");
    expect_verdict(command_to(HERO, "drink", RAT), BATTLE_ILLEGAL_TARGET,
                   "\"drink\" takes no target.");
    expect_verdict(command_to(HERO, "lob", 0), BATTLE_MALFORMED, "\"lob\" needs its position.");
    expect_verdict(lob_at(30010), BATTLE_ILLEGAL_TARGET, "That position is out of range.");
    expect_verdict(lob_at(INT64_MAX), BATTLE_ILLEGAL_TARGET, "That position is not on the ground.");

    cr_assert_eq(advance_with(lob_at(30000)), BATTLE_DECIDING);
    expect_verdict(lob_at(0), BATTLE_ILLEGAL_SKILL,
                   "Unit 1 cannot use \"lob\" now: it is cooling down.");
}

Test(battle, an_illegal_or_missing_command_is_a_fault_that_changes_nothing) {
    fixture_fight(SKIRMISH(ONE_RAT));
    uint64_t hash = battle_hash(given.state);

    cr_expect_eq(advance_with(command_to(HERO, "hit", HERO)), BATTLE_FAULT);
    cr_expect_eq(battle_advance(given.state, NULL, 0, given.work, &given.why), BATTLE_FAULT);
    cr_expect_str_eq(given.why.message, "unit 1 has no command");
    cr_expect_eq(battle_hash(given.state), hash);
}

Test(battle, the_ai_never_spends_an_item) {
    fixture_fight(SKIRMISH(ONE_RAT));
    while (advance_by(BATTLE_BY_AI) == BATTLE_DECIDING) {
    }

    battle_spoils spoils;
    battle_seat_spoils(given.state, 0, &spoils);
    cr_expect_eq(spoils.used_count, 0);
    cr_assert_eq(spoils.reward_count, 1);
    cr_expect_eq(spoils.rewards[0].count, 7);
    cr_expect_eq(advance_by(BATTLE_BY_AI), BATTLE_FAULT, "an ended battle cannot advance");
}

Test(battle, withdrawing_empties_the_bag_and_keeps_the_count_of_what_was_used) {
    fixture_fight(SKIRMISH(ONE_RAT));
    advance_with(command_to(HERO, "drink", 0));
    cr_expect(events_say(0, "'items':[{'item':'tonic','count':1}]"));
    cr_expect_not(events_say(1, "tonic"));

    battle_command commands[] = {command_to(HERO, "drink", 0),
                                 {.kind = BATTLE_COMMAND_WITHDRAW, .unit = HERO}};
    cr_assert_eq(battle_advance(given.state, commands, 2, given.work, &given.why), BATTLE_DECIDING);
    cr_expect(events_say(0, "{'kind':'skip','unit':1,'reason':'item','skill':'drink'}"));

    battle_spoils spoils;
    battle_seat_spoils(given.state, 0, &spoils);
    cr_assert_eq(spoils.used_count, 1);
    cr_expect_eq(spoils.used[0].count, 1);
}

Test(battle, a_side_can_surrender_in_the_middle_of_resolution) {
    fixture_fight(SKIRMISH(ONE_RAT));
    advance_with(command_to(HERO, "pivot", 0));
    battle_decision decision;
    battle_get_decision(given.state, &decision);
    cr_assert(decision.mid_resolution);

    cr_assert_eq(advance_with((battle_command){.kind = BATTLE_COMMAND_SURRENDER, .unit = HERO}),
                 BATTLE_ENDED);
    cr_expect(events_say(0, "[{'kind':'order','set':{'order':[],'order_times':[]}},"
                            "{'kind':'end','winner':1,'reason':'surrender'"));
    cr_expect_eq(battle_seat_outcome(given.state, 0), BATTLE_DEFEAT);
}

Test(battle, the_next_wave_has_new_ids_and_is_attacked_at_once) {
    fixture_fight(SKIRMISH("'mode': 'turns', 'waves': [{'units': 'rat'}, {'units': 'rat'}]"));
    for (int i = 0; i < 3; i++) {
        advance_by(BATTLE_BY_TIMEOUT);
    }
    cr_expect(events_say(0, "{'kind':'leave','target':2,"));
    cr_expect(events_say(0, "{'kind':'enter','target':3,"));

    advance_by(BATTLE_BY_TIMEOUT);
    cr_expect(events_say(0, "'source':1,'target':3,'amount':40"));
}

Test(battle, an_advance_in_which_nobody_is_asked_stops_early) {
    fixture_fight("{'units': [{'id': 'hero'}], 'stages': [{'id': 'field', 'mode': 'timeline', "
                  "'round_cap': 10000,"
                  " 'waves': [{'units': 'hero'}]}]}");
    int advances = 1;
    for (; given.status == BATTLE_DECIDING; advances++) {
        cr_assert_lt(battle_event_count(given.work), 3000);
        advance_by(BATTLE_BY_AI);
    }
    cr_expect_eq(given.status, BATTLE_ENDED);
    cr_expect_eq(battle_round(given.state), 10000);
    cr_expect_gt(advances, 10);
}

Test(battle, turns_that_take_no_time_are_cut_short) {
    fixture_fight("{'skills': [{'id': 'blink', 'aim': 'none', 'wait': 0}], 'units': [{'id': "
                  "'hero', 'speed': 0},"
                  " {'id': 'imp', 'skills': 'blink'}], 'stages': [{'id': 'field', 'mode': "
                  "'timeline', 'round_cap': 2,"
                  " 'waves': [{'units': 'imp'}]}]}");
    bool was_cut = false;
    while (advance_by(BATTLE_BY_AI) == BATTLE_DECIDING) {
        was_cut = was_cut || events_say(0, "{'kind':'limit','reason':'turns'}");
    }
    cr_expect(was_cut);
    cr_expect_eq(given.status, BATTLE_ENDED);
}

Test(battle, a_freeze_that_counts_turns_ends_though_its_holder_is_busy) {
    fixture_fight("{'statuses': [{'id': 'iced', 'duration': 1, 'restrictions': 'frozen'}],"
                  " 'skills': [{'id': 'smash', 'windup': 50, 'on_windup': [{'kind': 'apply', "
                  "'status': 'iced', 'target': 'owner'}]}],"
                  " 'units': [{'id': 'hero', 'skills': 'smash'}, {'id': 'rat'}], 'stages': [{'id': "
                  "'field', 'mode': 'timeline', " ONE_RAT "}]}");
    cr_expect_eq(advance_by(BATTLE_BY_TIMEOUT), BATTLE_DECIDING);
    cr_expect(events_say(0, "{'kind':'skip','unit':1,'reason':'casting'}"));
    cr_expect(events_say(0, "'phase':'release'"));
}

Test(battle, a_setup_that_cannot_be_played_is_refused) {
    fixture_fight(SKIRMISH(ONE_RAT));
    battle_build crowd[BATTLE_UNITS_MAX];
    for (size_t i = 0; i < COUNT_OF(crowd); i++) {
        crowd[i] = (battle_build){.unit = "rat"};
    }

    given.setup.enemies = (battle_builds){crowd, BATTLE_UNITS_MAX};
    cr_expect_eq(battle_size(given.pack, &given.setup, &given.why), 0);
    cr_expect_not_null(strstr(given.why.message, "65 units"));

    crowd[1].unit = "cat";
    cr_expect_eq(battle_size(given.pack, &given.setup, &given.why), 0);
    cr_expect_str_eq(given.why.message, "There is no unit \"cat\".");

    crowd[1].unit = "rat";
    given.setup.enemies.count--;
    fixture_start();
    cr_expect_eq(advance_by(BATTLE_BY_AI), BATTLE_DECIDING);
}

static battle *load(slice snapshot, void *memory) {
    return battle_load(memory, given.pack, &given.setup, snapshot, given.work, &given.why);
}

// Every later release must load these very bytes, and go on from them in the same way.
static const char snapshot_1[] =
    "0100060e00010402020080897a8092f40180897a04000006040200040000040002020000000200000002001e0200"
    "000004bfb802008084af5f0080897a80ea30000000000000000080897a80897a80897a80897a80897a0602020004"
    "02000602000000000000000204020201000000000002001e0202000002c0b802008084af5f0080897a0080ea3000"
    "00040000000080897a80897a80897a80897a809f4900000080808080020000000000020202200000000000000000"
    "000000a09c0100000080808080020404008080808002808080800280808080028080808002808080800286809080"
    "060001020001000200020400bfb80200000000000400868090800600bfb802000100020600060002000000000000"
    "0000108080808002808080800280808080028080808002808080800286809080060001020001000200020400bfb8"
    "020000000000040402010202020210";

static const char snapshot_2[] =
    "0200060e00010402020080897a8092f40180897a04000006040200040000040002020000000200000002001e0200"
    "000004bfb802008084af5f0080897a80ea30000000000000000080897a80897a80897a80897a80897a0602020004"
    "02000602000000000000000204020201000000000002001e0202000002c0b802008084af5f0080897a0080ea3000"
    "00040000000080897a80897a80897a80897a809f4900000080808080020000000000020202200000000000000000"
    "000000a09c0100000080808080020404008080808002808080800280808080028080808002808080800286809080"
    "060001020001000200020400bfb8020000000000010400868090800600bfb8020001000206000600020000000000"
    "000000108080808002808080800280808080028080808002808080800286809080060001020001000200020400bf"
    "b802000000000001040402010202020210";

Test(battle, a_snapshot_has_exact_bytes) {
    fixture_fight(SKIRMISH(ONE_RAT));
    advance_with(command_to(HERO, "hit", RAT));
    advance_with(command_to(HERO, "pivot", 0));
    buffer saved = {0};
    buffer hex = {0};

    battle_save(given.state, &saved);
    buffer_append_hex(&hex, saved.data, saved.length);
    cr_expect_str_eq(buffer_text(&hex), snapshot_2, "%s", buffer_text(&hex));
    buffer_free(&saved);
    buffer_free(&hex);
}

Test(battle, a_snapshot_of_each_version_loads_with_the_same_hash_and_goes_on) {
    fixture_fight(SKIRMISH(ONE_RAT));
    advance_with(command_to(HERO, "hit", RAT));
    advance_with(command_to(HERO, "pivot", 0));
    uint64_t hash = battle_hash(given.state);

    const char *const snapshots[] = {snapshot_1, snapshot_2};
    for (size_t i = 0; i < COUNT_OF(snapshots); i++) {
        buffer saved = {0};
        for (const char *hex = snapshots[i]; *hex != '\0'; hex += 2) {
            buffer_append_byte(&saved, (char)strtol((char[]){hex[0], hex[1], '\0'}, NULL, 16));
        }
        cr_assert_not_null(load(buffer_slice(&saved), given.state), "%s", given.why.message);
        cr_expect_eq(battle_hash(given.state), hash);
        advance_with(command_to(HERO, "hit", RAT));
        cr_expect(events_say(0, "'target':2,'amount':40,'absorbed':0,'crit':false,'hp':20"));
        buffer_free(&saved);
    }
}

Test(battle, a_snapshot_that_is_cut_short_or_from_a_later_release_is_refused) {
    fixture_fight(SKIRMISH(ONE_RAT));
    advance_with(command_to(HERO, "pivot", 0));
    buffer saved = {0};
    battle_save(given.state, &saved);

    for (size_t length = 0; length < saved.length; length++) {
        cr_assert_null(load((slice){saved.data, length}, given.state), "%zu bytes", length);
    }
    cr_expect_str_eq(given.why.message, "its snapshot is damaged");

    saved.data[0]++;
    cr_expect_null(load(buffer_slice(&saved), given.state));
    cr_expect_str_eq(given.why.message, "its snapshot is from a later release");
    buffer_free(&saved);
}

static void expect_hp(int unit, int64_t hp, int64_t max_hp) {
    int64_t has = 0;
    int64_t most = 0;
    battle_unit_hp(given.state, unit, &has, &most);
    cr_expect(has == hp && most == max_hp, "unit %d has %ld of %ld", unit, has, most);
}

// The sets that index statuses have 64 bits, which further statuses share.
Test(battle, a_hundred_statuses_each_modify_answer_and_expire_for_their_own_holder) {
    fixture_fight(
        "{'pipelines': [{'id': 'plain'}], 'items': [{'id': 'tonic'}],"
        " 'statuses': [{'id': 'mark', 'merge': 'independent', 'duration': 2, 'clock': 'round_end',"
        "   'modifiers': [{'stat': 'max_hp', 'kind': 'flat', 'value': 1}],"
        "   'triggers': [{'on': 'damage',"
        "                 'effects': [{'kind': 'change', 'resource': 'hp', 'amount': -1}]}]}],"
        " 'effects': [{'id': 'marks', 'kind': 'apply', 'status': 'mark'}],"
        " 'skills': [{'id': 'hit', 'slot': 'basic',"
        "             'effects': [{'kind': 'hit', 'pipeline': 'plain', 'amount': 40}]},"
        "            {'id': 'swarm', 'effects': ["
        "              {'kind': 'repeat', 'count': 70, 'target': 'owner', 'effects': 'marks'},"
        "              {'kind': 'repeat', 'count': 30, 'effects': 'marks'}]}],"
        " 'units': [{'id': 'hero', 'kind': 'hero', 'skills': 'hit, swarm'}, {'id': 'rat'}],"
        " 'stages': [{'id': 'field', 'max_statuses': 100, " ONE_RAT "}]}");

    cr_assert_eq(advance_with(command_to(HERO, "swarm", RAT)), BATTLE_DECIDING);
    expect_hp(HERO, 100, 170);
    expect_hp(RAT, 100, 130);

    cr_assert_eq(advance_with(command_to(HERO, "hit", RAT)), BATTLE_DECIDING);
    expect_hp(HERO, 100, 100);
    expect_hp(RAT, 100 - 40 - 30, 100);
}

Test(battle, stored_commands_have_exact_bytes) {
    fixture_fight(SKIRMISH(ONE_RAT));
    battle_command commands[] = {
        lob_at(-1),
        {.kind = BATTLE_COMMAND_QUEUED, .by = BATTLE_BY_AI, .unit = 3, .skill = 1, .target = 4}};
    static const char stored[] = {1, 2, 0, 0, 2, 4, 0, 1, 0, 1, 0, 1, 2, 6, 2, 8, 0};
    buffer saved = {0};
    battle_commands_save(commands, 2, &saved);
    cr_assert_eq(saved.length, sizeof stored);
    cr_expect_arr_eq(saved.data, stored, sizeof stored);

    battle_command loaded[2];
    size_t count = 0;
    cr_expect_not(battle_commands_load(buffer_slice(&saved), loaded, 1, &count));
    cr_expect_not(battle_commands_load((slice){stored, sizeof stored - 1}, loaded, 2, &count));
    cr_assert(battle_commands_load(buffer_slice(&saved), loaded, 2, &count));
    cr_expect(count == 2 && loaded[0].x == -1 && loaded[1].by == BATTLE_BY_AI &&
              loaded[1].target == 4);
    buffer_free(&saved);
}

Test(battle, a_stored_command_keeps_its_instance) {
    battle_command command = {.unit = 1, .instance = 127, .aim = BATTLE_AIM_OPTION, .option = 3};
    buffer saved = {0};
    battle_commands_save(&command, 1, &saved);

    size_t count = 0;
    command = (battle_command){0};
    cr_assert(battle_commands_load(buffer_slice(&saved), &command, 1, &count));
    cr_expect(command.instance == 127 && command.aim == BATTLE_AIM_OPTION && command.option == 3);
    buffer_free(&saved);
}
