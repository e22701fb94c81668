// What a client is told so that it can show the truth: forecasts, areas, causes and cut-ins.
#include <criterion/criterion.h>

#include "tests/battle/engine/fixture.h"

// `hero` has the skill `trick` beside `wait` and `hit`, and faces a rat that does nothing.
#define WITH(tables, trick, stage)                                                                 \
    "{'pipelines': [{'id': 'plain'}], 'items': [{'id': 'tonic'}]," tables                          \
    " 'effects': [{'id': 'ouch', 'kind': 'hit', 'pipeline': 'plain', 'amount': 5}],"               \
    " 'skills': [{'id': 'wait', 'slot': 'other', 'aim': 'none'},"                                  \
    "            {'id': 'hit', 'slot': 'basic', 'effects': 'ouch'}, {'id': 'trick', " trick "}],"  \
    " 'units': [{'id': 'hero', 'kind': 'hero', 'skills': 'wait, hit, trick'},"                     \
    "           {'id': 'rat', 'speed': 110, 'skills': 'wait'}],"                                   \
    " 'stages': [{'id': 'field', 'waves': [{'units': 'rat'}]" stage "}]}"

#define APPLY(status) "'effects': [{'kind': 'apply', 'status': {'id': 'hex', " status "}}]"
#define BLAST "{'pool': 'enemies', 'shape': 'circle', 'radius': 2}"

enum {
    HERO = 1,
    RAT = 2,
};

TestSuite(telling, .fini = fixture_free);

static void trick_at_the_rat(void) {
    battle_command command = command_to(HERO, "trick", BATTLE_NO_UNIT);
    command.aim = BATTLE_AIM_POSITION;
    command.x = (int64_t)2 * BATTLE_NUMBER_ONE;
    cr_assert_eq(advance_with(command), BATTLE_DECIDING, "%s", given.why.message);
}

Test(telling, rounds_forecasts_the_coming_round) {
    fixture_fight(WITH("", APPLY("'modifiers': [{'stat': 'speed', 'value': -20}]"), ""));
    cr_expect_eq(battle_event_count(given.work), 0, "a quiet opening is still no result");
    cr_expect(state_says(0, "'order':[2,1]"));

    advance_with(command_to(HERO, "trick", RAT));
    cr_expect(events_say(0, "{'kind':'order','set':{'order':[1,2],"));
    advance_with(command_to(HERO, "wait", 0));
    cr_expect(events_say(0, "[{'kind':'action','action':3,'unit':1,"));
}

Test(telling, the_forecast_follows_the_first_side_and_then_the_stages_formula) {
    fixture_fight(
        WITH("", "'aim': 'none'", ", 'first_side': 'enemies', 'turn_order': '-it.speed'"));
    cr_expect(state_says(0, "'order':[2,1]"));
    advance_with(command_to(HERO, "wait", 0));
    cr_expect(state_says(0, "'order':[1,2]"));
}

Test(telling, the_forecast_leaves_out_a_hidden_unit) {
    fixture_fight(WITH("", APPLY("'restrictions': 'hidden_from_enemies'"), ""));
    advance_with(command_to(HERO, "trick", RAT));
    cr_expect(events_say(0, "'order':[1],"));
    cr_expect(state_says(BATTLE_VIEW_SPECTATOR, "'order':[1],"));
    cr_expect(state_says(1, "'order':[2,1]"));
}

Test(telling, the_forecast_does_not_betray_a_queued_skills_priority) {
    fixture_fight(WITH("", "'priority': 1", ""));
    battle_command commands[] = {command_to(HERO, "wait", 0), command_to(HERO, "trick", RAT)};
    commands[1].kind = BATTLE_COMMAND_QUEUED;
    cr_assert_eq(battle_advance(given.state, commands, 2, given.work, &given.why), BATTLE_DECIDING);
    cr_expect(state_says(1, "'order':[2,1]"));
}

Test(telling, a_prompt_has_the_area_of_targets_effects_fields_and_projectiles) {
    static const char *const cases[][2] = {
        {WITH("", "'aim': 'position', 'targets': " BLAST, ""),
         "'area':{'shape':'circle','at':'aim','radius':2}"},
        {WITH("", "'aim': 'none', 'targets': " BLAST, ""),
         "'area':{'shape':'circle','at':'unit','radius':2}"},
        {WITH("'params': [{'id': 'reach'}],",
              "'reach': 4, 'effects': [{'kind': 'sequence', 'effects': 'ouch', 'target': {'pool': "
              "'enemies', 'shape': 'sector', 'radius': 'skill.reach', 'angle': 90}}]",
              ""),
         "'area':{'shape':'sector','at':'unit','radius':4,'angle':90}"},
        {WITH("",
              "'aim': 'position', 'effects': [{'kind': 'field', 'field': {'radius': 3, 'duration': "
              "1}}]",
              ""),
         "'area':{'shape':'circle','at':'aim','radius':3}"},
        {WITH("",
              "'aim': 'direction', 'effects': [{'kind': 'launch', 'projectile': {'path': "
              "'straight', 'range': 20}}]",
              ""),
         "'area':{'shape':'rectangle','at':'unit','length':20,'width':1,'distance':10}"},
        {WITH("",
              "'effects': [{'kind': 'launch', 'projectile': {'effects': [{'kind': 'cue', 'text': "
              "'bang', 'target': " BLAST "}]}}]",
              ""),
         "'area':{'shape':'circle','at':'aim','radius':2}"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        fixture_fight(cases[i][0]);
        cr_expect(prompt_says(cases[i][1]), "%s", buffer_text(&given.json));
        fixture_free();
    }
}

Test(telling, an_area_that_dice_decide_is_not_shown) {
    fixture_fight(WITH("",
                       "'aim': 'position', 'targets': {'pool': 'enemies', 'shape': 'circle', "
                       "'radius': 'roll(3)'}",
                       ""));
    cr_expect_not(prompt_says("'area'"));
}

Test(telling, a_wind_up_shows_its_area_until_it_lands_under_its_own_name) {
    fixture_fight(
        WITH("", "'aim': 'position', 'windup': 250, 'effects': 'ouch', 'targets': " BLAST, ""));
    const char *area = "'area':{'shape':'circle','radius':2,'length':0,'width':0,'angle':0,'x':2,"
                       "'y':0,'to_x':2,'to_y':0}";
    trick_at_the_rat();
    cr_expect(events_say(1, "'phase':'windup','duration':250,'list':'units','id':1,"
                            "'set':{'casting':'trick','area':{'shape':'circle'"));
    cr_expect(state_says(1, area), "%s", buffer_text(&given.json));

    advance_by(BATTLE_BY_AI);
    advance_by(BATTLE_BY_AI);
    cr_expect(events_say(1, "'cause':{'unit':1,'skill':'trick'},'source':1,'target':2,'amount':5"));
    cr_expect_not(state_says(1, "'area':{"));
}

Test(telling, damage_names_its_projectile_field_or_status) {
    static const char *const cases[][2] = {
        {WITH("",
              "'effects': [{'kind': 'launch', 'projectile': {'id': 'dart', 'effects': 'ouch'}}]",
              ""),
         "'cause':{'unit':1,'skill':'trick','projectile':'dart'},'source':1,'target':2,'amount':5"},
        {WITH("",
              "'effects': [{'kind': 'field', 'field': {'id': 'fire', 'radius': 1, 'duration': 90, "
              "'interval': 50, 'on_tick': 'ouch'}}]",
              ""),
         "'cause':{'unit':1,'skill':'trick','field':'fire'},'source':1,'target':2,'amount':5"},
        {WITH("", APPLY("'clock': 'round_end', 'on_tick': 'ouch'"), ""),
         "'cause':{'unit':1,'skill':'trick','status':'hex'},'source':1,'target':2,'amount':5"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        fixture_fight(cases[i][0]);
        advance_with(command_to(HERO, "trick", RAT));
        cr_expect(events_say(1, cases[i][1]), "%s", buffer_text(&given.json));
        advance_with(command_to(HERO, "hit", RAT));
        cr_expect(events_say(1, "'hit':2,'source':1"), "a plain blow has its action, and no cause");
        fixture_free();
    }
}

Test(telling, a_hidden_status_is_named_neither_as_a_cause_nor_as_a_hindrance) {
    fixture_fight(WITH("",
                       APPLY("'visible': 'allies', 'clock': 'round_end', 'on_tick': 'ouch', "
                             "'restrictions': 'no_action'"),
                       ""));
    advance_with(command_to(HERO, "trick", RAT));
    advance_with(command_to(HERO, "wait", 0));
    cr_expect(events_say(1, "'reason':'restricted','restriction':'no_action','status':'hex'}"));
    cr_expect(events_say(0, "'reason':'restricted','restriction':'no_action'}"));
    cr_expect(events_say(0, "'kind':'damage'"));
    cr_expect_not(events_say(0, "hex"));
}

Test(telling, every_prompt_says_how_to_aim_a_cut_in_that_is_not_ready_yet) {
    fixture_fight(
        WITH("", "'out_of_turn': true, 'targets': 'allies', 'condition': 'round > 1'", ""));
    cr_expect(prompt_says("'cut_ins':[{'unit':1,'skills':[{'skill':'trick','name':'trick',"
                          "'slot':'skill','aim':'unit','targets':[1],'disabled':'condition'}]}]"),
              "%s", buffer_text(&given.json));
    fixture_free();

    fixture_fight(WITH("", "'out_of_turn': true, 'aim': 'option', 'options': 'hot, cold'", ""));
    cr_expect(prompt_says("'aim':'option','targets':[],'options':['hot','cold']}]}]}"));
    fixture_free();

    fixture_fight(WITH("", "'aim': 'none'", ""));
    cr_expect_not(prompt_says("cut_ins"));
}

Test(telling, a_skills_resources_are_in_the_state_as_far_as_they_are_visible) {
    fixture_fight(WITH("'resources': [{'id': 'pp', 'scope': 'skill', 'initial': 10},"
                       " {'id': 'heat', 'scope': 'skill', 'visible': 'allies'},"
                       " {'id': 'luck', 'scope': 'skill', 'visible': 'none'}],",
                       "'cost': {'pp': 1}", ""));
    advance_with(command_to(HERO, "trick", RAT));
    cr_expect(events_say(1, "{'skill':'trick','name':'trick','values':{'pp':9}}"));
    cr_expect(state_says(1, "{'skill':'trick','name':'trick','values':{'pp':9}}"));
    cr_expect(state_says(0, "{'skill':'trick','name':'trick','values':{'heat':0,'pp':9}}"));
    cr_expect(prompt_says("'values':{'heat':0,'pp':9}"));
}
