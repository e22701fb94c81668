#include "tests/battle/engine/fixture.h"

#include <criterion/criterion.h>
#include <stdlib.h>

#include "base/json_write.h"
#include "content/content.h"
#include "protocol/json/battle_json.h"

fixture given;

static char *with_double_quotes(const char *text) {
    char *copy = memory_string(text);
    for (char *quote = strchr(copy, '\''); quote != NULL; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    return copy;
}

static void adopt(battle_pack *pack, buffer *report) {
    cr_assert_not_null(pack, "%s", buffer_text(report));
    buffer_free(report);
    given.pack = pack;
    given.work = memory_new(1, battle_workspace_size());
}

void fixture_compile(const char *tables) {
    buffer report = {0};
    char *json = with_double_quotes(tables);
    adopt(game_compile(slice_of(json), &report), &report);
    free(json);
}

void fixture_use_sample(void) {
    buffer report = {0};
    adopt(import_files(content_sample, (compiler_options){0}, &report), &report);
}

void fixture_start(void) {
    given.size = battle_size(given.pack, &given.setup, &given.why);
    cr_assert_gt(given.size, 0, "%s", given.why.message);
    free(given.state);
    given.state = battle_start(memory_new(1, given.size), given.pack, &given.setup, given.work);
    given.status = battle_advance(given.state, NULL, 0, given.work, &given.why);
    cr_assert_neq(given.status, BATTLE_FAULT, "%s", given.why.message);
}

void fixture_fight(const char *tables) {
    static const battle_build hero = {.unit = "hero"};
    static const battle_amount tonics = {"tonic", 2};
    fixture_compile(tables);
    given.seat =
        (battle_seat){.player = "ann", .level = 1, .lineup = {&hero, 1}, .bag = {&tonics, 1}};
    given.setup = (battle_setup){.stage = "field", .seats = &given.seat, .seat_count = 1};
    fixture_start();
}

void fixture_free(void) {
    free(given.state);
    free(given.work);
    buffer_free(&given.json);
    compiler_pack_free(given.pack);
    given = (fixture){0};
}

battle_command command_to(int unit, const char *skill, int target) {
    return (battle_command){
        .unit = unit, .skill = battle_skill_find(given.pack, skill), .target = target};
}

battle_progress advance_with(battle_command command) {
    given.status = battle_advance(given.state, &command, 1, given.work, &given.why);
    return given.status;
}

battle_progress advance_by(battle_by by) {
    battle_decision decision;
    battle_command commands[BATTLE_UNITS_MAX];
    battle_get_decision(given.state, &decision);
    for (size_t i = 0; i < decision.count; i++) {
        commands[i] = battle_choose(given.state, (battle_commands){commands, i},
                                    decision.deciders[i].unit, by, given.work);
    }
    given.status = battle_advance(given.state, commands, decision.count, given.work, &given.why);
    return given.status;
}

static bool json_says(const char *text) {
    char *wanted = with_double_quotes(text);
    bool found = strstr(buffer_text(&given.json), wanted) != NULL;
    free(wanted);
    return found;
}

bool events_say(int view, const char *text) {
    given.json.length = 0;
    battle_json_write_events(&given.json, NULL, view, given.work);
    return json_says(text);
}

bool state_says(int view, const char *text) {
    given.json.length = 0;
    json_object(&given.json, NULL);
    battle_json_write_state(&given.json, given.state, view, given.work);
    return json_says(text);
}

bool prompt_says(const char *text) {
    given.json.length = 0;
    json_object(&given.json, NULL);
    battle_json_write_record(&given.json, battle_record_prompt(given.state, 0, NULL, 0, given.work),
                             0);
    json_object_end(&given.json);
    return json_says(text);
}
