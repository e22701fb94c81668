// One run of a scenario: its battle, its steps, and its failures.

#include <assert.h>
#include <stdlib.h>
#include <utlist.h>

#include "base/json_write.h"
#include "protocol/json/battle_json.h"
#include "workbench/scenarios/parts.h"

static const member_rule step_rules[] = {
    MEMBER_OF_TYPES("note", cJSON_String),
    MEMBER_OF_TYPES("rolls", cJSON_Array),
    MEMBER_OF_TYPES("do", cJSON_Array),
    MEMBER_OF_TYPES("times", cJSON_Number),
    MEMBER_OF_TYPES("auto", cJSON_String),
    MEMBER_OF_TYPES("until", cJSON_String),
    MEMBER_OF_TYPES("view", cJSON_String),
    MEMBER_OF_TYPES("events", cJSON_Array),
    MEMBER_OF_TYPES("no_events", cJSON_Array),
    MEMBER_OF_TYPES("some_events", cJSON_Array),
    MEMBER_OF_TYPES("values", cJSON_Object),
    MEMBER_OF_TYPES("state", cJSON_Object),
    MEMBER_OF_TYPES("prompt", cJSON_Object),
    MEMBER_OF_TYPES("prompt_kind", cJSON_String),
    MEMBER_OF_TYPES("refused", cJSON_Object),
    MEMBER_OF_TYPES("outcome", cJSON_String),
    MEMBER_OF_TYPES("rewards", cJSON_Object),
    MEMBER_OF_TYPES("set", cJSON_Object),
    MEMBER_OF_TYPES("force", cJSON_Object),
    MEMBER_OF_TYPES("variables", cJSON_Object),
    {0},
};

static const char *const views[] = {
    "allies", "enemies", [BATTLE_VIEW_SPECTATOR] = "spectator", [BATTLE_VIEW_FULL] = "full", NULL,
};

VPRINTF_LIKE(2)
static scenario_failure *add_failure(scenario_run *run, const char *format, va_list arguments) {
    buffer message = {0};
    buffer_vformat(&message, format, arguments);

    scenario_failure *added = arena_new(&run->pool, 1, sizeof *added);
    added->step = run->step;
    added->message = arena_string(&run->pool, buffer_text(&message));
    buffer_free(&message);

    LL_APPEND(run->failures, added);
    return added;
}

bool scenario_fail(scenario_run *run, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_failure(run, format, arguments);
    va_end(arguments);
    return false;
}

bool scenario_differs(scenario_run *run, const char *expected, const char *actual,
                      const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    scenario_failure *added = add_failure(run, format, arguments);
    va_end(arguments);

    added->expected = arena_string(&run->pool, expected);
    added->actual = arena_string(&run->pool, actual);
    return false;
}

const char *scenario_show(scenario_run *run, const cJSON *item) {
    return json_print_in(&run->pool, item, "nothing");
}

const char *scenario_show_deciders(scenario_run *run) {
    battle_decision decision = {0};
    if (!run->ended) {
        battle_get_decision(run->state, &decision);
    }

    buffer names = {0};
    for (size_t i = 0; i < decision.count; i++) {
        buffer_format(&names, "%s%s", i > 0 ? ", " : "",
                      scenario_unit_name(run, decision.deciders[i].unit));
    }

    const char *kept =
        decision.count > 0 ? arena_string(&run->pool, buffer_text(&names)) : "nobody";
    buffer_free(&names);
    return kept;
}

cJSON *scenario_parse_own(buffer *json) {
    failure why;
    cJSON *parsed = json_parse(buffer_slice(json), JSON_DEPTH_MAX, &why);
    assert(parsed != NULL);
    buffer_free(json);
    return parsed;
}

cJSON *scenario_get_state(const scenario_run *run, int view) {
    buffer json = {0};
    json_object(&json, NULL);
    battle_json_write_state(&json, run->state, view, run->work);
    json_object_end(&json);
    return scenario_parse_own(&json);
}

static cJSON *get_events(const scenario_run *run, int view) {
    buffer json = {0};
    battle_json_write_events(&json, NULL, view, run->work);
    return scenario_parse_own(&json);
}

static void meet_newcomers(scenario_run *run) {
    cJSON *events = get_events(run, BATTLE_VIEW_FULL);
    JSON_EACH (event, events) {
        const cJSON *unit = json_member(event, "set");
        if (cJSON_IsString(json_member(unit, "unit"))) {
            scenario_meet_unit(run, (int)json_integer_or(event, "id", BATTLE_NO_UNIT), unit);
        }
    }
    cJSON_Delete(events);
}

void scenario_report(scenario_run *run, scenario_result result) {
    meet_newcomers(run);
    cJSON *events = get_events(run, run->view);
    scenario_name_units(run, events);
    result.events = events;
    if (run->observer != NULL) {
        run->observer(run, &result);
    }

    while (events->child != NULL) {
        cJSON_AddItemToArray(run->events, cJSON_DetachItemFromArray(events, 0));
    }
    cJSON_Delete(events);
}

bool scenario_advance(scenario_run *run, const battle_command *commands, size_t count) {
    failure why;
    battle_script before = run->script;
    battle_use_script(run->work, &run->script);
    battle_use_tracer(run->work, run->tracer, run->user);
    battle_progress status = battle_advance(run->state, commands, count, run->work, &why);
    battle_use_tracer(run->work, NULL, NULL);
    battle_use_script(run->work, NULL);
    if (status == BATTLE_FAULT) {
        return scenario_fail(run, "the battle cannot go on: %s", why.message);
    }
    run->ended = status == BATTLE_ENDED;

    scenario_result result = {.commands = commands, .command_count = count};
    scenario_note_rolls(run, &before, &result);
    scenario_report(run, result);
    return true;
}

static bool lay_out_battle(scenario_run *run) {
    failure why;
    size_t size = battle_size(run->pack, &run->setup, &why);
    if (size == 0) {
        return scenario_fail(run, "%s", why.message);
    }

    run->work = memory_new(1, battle_workspace_size());
    run->state = battle_start(arena_new(&run->pool, 1, size), run->pack, &run->setup, run->work);

    cJSON *state = scenario_get_state(run, BATTLE_VIEW_FULL);
    const cJSON *units = json_member(state, "units");
    JSON_EACH (unit, units) {
        scenario_meet_unit(run, (int)json_integer_or(unit, "id", BATTLE_NO_UNIT), unit);
    }
    cJSON_Delete(state);
    return true;
}

bool scenario_start(scenario_run *run, const scenario *source) {
    run->source = source;

    cJSON *rows = cJSON_CreateObject();
    bool compiled = scenario_read_setup(run, rows) && scenario_compile(run, rows);
    cJSON_Delete(rows);
    if (!compiled || !lay_out_battle(run)) {
        return false;
    }

    run->next_step = cJSON_GetArrayItem(scenario_member(source, "steps"), 0);
    return run->next_step != NULL || scenario_fail(run, "the scenario has no \"steps\"");
}

static bool begin_step(scenario_run *run, const cJSON *step) {
    failure why;
    if (!members_check_strictly(step_rules, step, &why)) {
        return scenario_fail(run, "%s", why.message);
    }

    const cJSON *view = json_member(step, "view");
    run->view = view != NULL ? scenario_find_word(view, views, "view", &why) : BATTLE_VIEW_FULL;
    cJSON_Delete(run->events);
    run->events = cJSON_CreateArray();
    return run->view >= 0 || scenario_fail(run, "%s", why.message);
}

bool scenario_step(scenario_run *run) {
    const cJSON *step = run->next_step;
    run->next_step = step->next;
    run->step++;

    run->script = (battle_script){0};
    if (!begin_step(run, step) || !scenario_read_script(run, step) ||
        (run->step == 1 && !scenario_advance(run, NULL, 0)) ||
        !scenario_set(run, json_member(step, "set")) || !scenario_play(run, step)) {
        return false;
    }

    scenario_check_script(run);
    scenario_check(run, step);
    return run->failures == NULL && run->next_step != NULL;
}

void scenario_run_free(scenario_run *run) {
    cJSON_Delete(run->events);
    free(run->work);
    compiler_pack_free(run->pack);
    arena_free(&run->pool);
    *run = (scenario_run){0};
}
