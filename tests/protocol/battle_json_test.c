#include "protocol/json/battle_json.h"

#include <criterion/criterion.h>

#include "base/json_write.h"
#include "battle/import.h"
#include "content/content.h"
#include "tests/protocol/parsing.h"

static arena pool;
static buffer out;
static failure why;
static cJSON *kept;
static battle_pack *pack;

static void set_up(void) {
    kept = cJSON_CreateArray();
    pack = import_files(content_sample, (compiler_options){0}, &out);
    cr_assert_not_null(pack, "%s", buffer_text(&out));
}

static void tear_down(void) {
    compiler_pack_free(pack);
    cJSON_Delete(kept);
    buffer_free(&out);
    arena_free(&pool);
}

TestSuite(battle_json, .init = set_up, .fini = tear_down, .timeout = 60);

static cJSON *parse(const char *text) {
    cJSON *json = cJSON_Duplicate(parse_in(&pool, text), true);
    cJSON_AddItemToArray(kept, json);
    return json;
}

Test(battle_json, commands_are_written_as_they_are_read) {
    static const char *const commands[] = {
        "{'unit':1,'skill':'guard'}",
        "{'unit':1,'skill':'strike','target':3}",
        "{'unit':2,'skill':'meteor','position':{'x':-0.5,'y':2.0001}}",
        "{'unit':2,'skill':'piercing_arrow','direction':-12.5}",
    };
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        battle_command command;
        cr_assert(battle_json_read_command(parse(commands[i]), pack, &command, &why));
        out.length = 0;
        battle_json_write_command(&out, NULL, pack, &command);
        cr_expect_str_eq(buffer_text(&out), quoted_in(&pool, commands[i]));
    }
}

Test(battle_json, a_huge_id_does_not_wrap_round_to_a_real_unit) {
    battle_command command;
    cr_assert(battle_json_read_command(
        parse("{'unit':4294967297,'skill':'nothing','target':4294967299}"), pack, &command, &why));
    cr_expect_lt(command.unit, 0);
    cr_expect_lt(command.target, 0);
    cr_expect_eq(command.skill, BATTLE_UNKNOWN);
}

Test(battle_json, a_bad_command_is_refused_by_its_field) {
    static const char *const cases[][2] = {
        {"{'skill':'a'}", "unit"},
        {"{'unit':1,'skill':2}", "skill"},
        {"{'unit':1,'skill':'a','target':'3'}", "target"},
        {"{'unit':1,'skill':'a','position':[1,2]}", "position"},
        {"{'unit':1,'skill':'a','position':{'x':1e300,'y':0}}", "position"},
        {"{'unit':1,'skill':'a','direction':'north'}", "direction"},
        {"{'unit':1,'skill':'a','direction':0,'option':'b'}", "option"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        battle_command command;
        cr_expect_not(battle_json_read_command(parse(cases[i][0]), pack, &command, &why));
        cr_expect_str_eq(why.field, cases[i][1], "%s: %s", cases[i][0], why.field);
    }
}

Test(battle_json, the_reducer_keeps_lists_sorted_and_merges_values) {
    cJSON *state = parse("{'round':1,'units':[{'id':1,'hp':9,'values':{'a':1,'b':2}},{'id':4},"
                         "{'id':5}]}");
    const cJSON *events = parse("[{'set':{'round':2}},{'target':1,'hp':3},"
                                "{'list':'units','id':1,'set':{'values':{'b':0}}},"
                                "{'list':'units','id':2,'set':{'hp':7}},"
                                "{'list':'units','id':4,'remove':true}]");
    const cJSON *event = NULL;
    cJSON_ArrayForEach (event, events) {
        cr_assert(battle_json_apply_event(state, event));
    }
    cr_expect(cJSON_Compare(state,
                            parse("{'round':2,'units':[{'id':1,'hp':3,'values':{'a':1,'b':0}},"
                                  "{'id':2,'hp':7},{'id':5}]}"),
                            true));

    cr_expect_not(battle_json_apply_event(state, parse("{'target':3,'hp':1}")));
    cr_expect_not(battle_json_apply_event(state, parse("{'list':'round','id':1}")));
    cr_expect_not(battle_json_apply_event(state, parse("{'set':[1]}")));
}

static const cJSON *first_unit(const battle *state, int view, battle_workspace *work) {
    out.length = 0;
    json_object(&out, NULL);
    battle_json_write_state(&out, state, view, work);
    json_object_end(&out);

    cJSON *json = json_parse(buffer_slice(&out), JSON_DEPTH_MAX, &why);
    cJSON_AddItemToArray(kept, json);
    return cJSON_GetArrayItem(json_member(json, "units"), 0);
}

Test(battle_json, a_view_lacks_what_is_hidden_from_it) {
    battle_seat seat = {.player = "ann", .level = 1, .lineup = battle_starter_units(pack)};
    battle_setup setup = {.stage = "forest", .seats = &seat, .seat_count = 1};
    battle_workspace *work = arena_new(&pool, 1, battle_workspace_size());
    battle *state =
        battle_start(arena_new(&pool, 1, battle_size(pack, &setup, &why)), pack, &setup, work);

    for (int view = 0; view < BATTLE_VIEWS; view++) {
        const cJSON *values = json_member(first_unit(state, view, work), "values");
        cr_expect_eq(json_integer_or(values, "speed", 0), 100);
        cr_expect_eq(json_member(values, "mp") != NULL, view == 0 || view == BATTLE_VIEW_FULL);
    }
}
