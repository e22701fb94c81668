// What a step expects. A pattern can only say what is there, and each word that says what is not
// there is looked up, so that no misspelling makes a check hold.

#include "base/json_write.h"
#include "base/text.h"
#include "battle/kinds.h"
#include "protocol/json/battle_json.h"
#include "workbench/scenarios/parts.h"

// An object matches if it has the pattern's members; a list, if each entry matches in turn.
static bool matches(const cJSON *pattern, const cJSON *actual) {
    if (actual == NULL || (!cJSON_IsObject(pattern) && !cJSON_IsArray(pattern))) {
        return cJSON_Compare(pattern, actual, true);
    }
    if (pattern->type != actual->type) {
        return false;
    }

    const cJSON *entry = actual->child;
    JSON_EACH (part, pattern) {
        if (!matches(part, cJSON_IsObject(pattern) ? json_member(actual, part->string) : entry)) {
            return false;
        }
        entry = entry != NULL ? entry->next : NULL;
    }
    return cJSON_IsObject(pattern) || entry == NULL;
}

void scenario_trim_event(cJSON *event, const cJSON *kept) {
    for (const battle_declared *common = battle_kinds[BATTLE_PART_EVENT].members;
         common->key != BATTLE_NO_KEY; common++) {
        if (json_member(kept, battle_key_names[common->key]) == NULL) {
            cJSON_DeleteItemFromObjectCaseSensitive(event, battle_key_names[common->key]);
        }
    }
}

static const char *show_event(scenario_run *run, const cJSON *event, const cJSON *pattern) {
    cJSON *brief = cJSON_Duplicate(event, true);
    scenario_trim_event(brief, pattern);

    const char *shown = scenario_show(run, brief);
    cJSON_Delete(brief);
    return shown;
}

static bool same_kind(const cJSON *left, const cJSON *right) {
    return text_equal(json_string_or(left, "kind", ""), json_string_or(right, "kind", ""));
}

static bool check_kind(scenario_run *run, const cJSON *kind) {
    failure why;
    return scenario_find_word(kind, battle_event_names, "kind of event", &why) >= 0 ||
           scenario_fail(run, "%s", why.message);
}

static bool check_kinds(scenario_run *run, const cJSON *patterns) {
    JSON_EACH (pattern, patterns) {
        if (!check_kind(run, json_member(pattern, "kind"))) {
            return false;
        }
    }
    return true;
}

// The first event, from this one on, of a kind that some pattern has.
static const cJSON *next_listed(const cJSON *event, const cJSON *patterns) {
    for (; event != NULL; event = event->next) {
        if (json_find(patterns, "kind", json_string_or(event, "kind", "")) != NULL) {
            return event;
        }
    }
    return NULL;
}

static void check_events(scenario_run *run, const cJSON *patterns) {
    if (!check_kinds(run, patterns)) {
        return;
    }

    const cJSON *pattern = patterns->child;
    const cJSON *event = next_listed(run->events->child, patterns);
    size_t number = 1;
    for (; pattern != NULL && event != NULL && matches(pattern, event); number++) {
        pattern = pattern->next;
        event = next_listed(event->next, patterns);
    }

    if (pattern != NULL || event != NULL) {
        scenario_differs(run, scenario_show(run, pattern), show_event(run, event, pattern),
                         "events, number %zu", number);
    }
}

static void check_some_events(scenario_run *run, const cJSON *patterns) {
    if (!check_kinds(run, patterns)) {
        return;
    }

    const cJSON *event = run->events->child;
    JSON_EACH (pattern, patterns) {
        const cJSON *nearest = NULL;
        for (; event != NULL && !matches(pattern, event); event = event->next) {
            nearest = nearest == NULL && same_kind(pattern, event) ? event : nearest;
        }

        if (event == NULL) {
            scenario_differs(run, scenario_show(run, pattern), show_event(run, nearest, pattern),
                             "some_events");
            return;
        }
        event = event->next;
    }
}

static void check_no_event(scenario_run *run, const cJSON *kind) {
    if (!check_kind(run, kind)) {
        return;
    }

    const cJSON *event = json_find(run->events, "kind", kind->valuestring);
    if (event != NULL) {
        scenario_differs(run, "nothing", show_event(run, event, NULL), "no_events");
    }
}

static void check_value(scenario_run *run, const cJSON *expected) {
    const char *formula = expected->string;
    bool condition = cJSON_IsBool(expected);
    if (!condition && !cJSON_IsNumber(expected)) {
        scenario_fail(run, "the value of \"%s\" must be a number, true or false", formula);
        return;
    }

    failure why;
    int64_t value = 0;
    if (!scenario_evaluate(run, formula, condition, &value, &why)) {
        scenario_fail(run, "\"%s\": %s", formula, why.message);
        return;
    }

    buffer json = {0};
    if (condition) {
        json_boolean(&json, NULL, value != 0);
    } else {
        battle_json_write_number(&json, NULL, value);
    }

    cJSON *actual = scenario_parse_own(&json);
    if (!matches(expected, actual)) {
        scenario_differs(run, scenario_show(run, expected), scenario_show(run, actual), "%s",
                         formula);
    }
    cJSON_Delete(actual);
}

static void check_state(scenario_run *run, const cJSON *pattern) {
    cJSON *state = scenario_get_state(run, run->view);
    scenario_name_units(run, state);

    const cJSON *actual = json_member(state, pattern->string);
    if (!matches(pattern, actual)) {
        scenario_differs(run, scenario_show(run, pattern), scenario_show(run, actual), "state, %s",
                         pattern->string);
    }
    cJSON_Delete(state);
}

static void check_offer(scenario_run *run, const cJSON *unit, const cJSON *expected) {
    const char *name = json_string_or(unit, "unit", "");
    const char *skill = expected->string;
    if (text_equal(skill, "picks:")) {
        if (!matches(expected, json_member(unit, "pick"))) {
            scenario_differs(run, scenario_show(run, expected),
                             scenario_show(run, json_member(unit, "pick")), "prompt, %s's picks",
                             name);
        }
        return;
    }
    if (!battle_pack_has_skill(run->pack, skill)) {
        scenario_fail(run, "prompt: unknown skill \"%s\"", skill);
        return;
    }

    const cJSON *offer = json_find(json_member(unit, "skills"), "skill", skill);
    const char *standing = offer != NULL ? json_string_or(offer, "disabled", "ready") : "absent";
    if (cJSON_IsString(expected)) {
        if (!text_equal(expected->valuestring, standing)) {
            scenario_differs(run, expected->valuestring, standing, "prompt, %s's %s", name, skill);
        }
    } else if (!matches(expected, offer) ||
               !text_equal(json_string_or(expected, "disabled", "ready"), standing)) {
        scenario_differs(run, scenario_show(run, expected), scenario_show(run, offer),
                         "prompt, %s's %s", name, skill);
    }
}

cJSON *scenario_get_prompted(const scenario_run *run) {
    buffer json = {0};
    json_array(&json, NULL);
    for (size_t seat = 0; seat < run->setup.seat_count && !run->ended; seat++) {
        battle_record prompt = battle_record_prompt(run->state, (int)seat, NULL, 0, run->work);
        const battle_member *units = battle_record_find(prompt, BATTLE_KEY_UNITS, BATTLE_VIEW_FULL);
        battle_json_write_record(&json, battle_record_inside(units), BATTLE_VIEW_FULL);
    }
    json_array_end(&json);

    cJSON *all = scenario_parse_own(&json);
    scenario_name_units(run, all);
    return all;
}

static void check_prompt(scenario_run *run, const cJSON *expected) {
    cJSON *prompted = scenario_get_prompted(run);
    bool same_units = cJSON_GetArraySize(expected) == cJSON_GetArraySize(prompted);
    buffer names = {0};

    JSON_EACH (skills, expected) {
        buffer_format(&names, "%s%s", names.length > 0 ? ", " : "", skills->string);
        const cJSON *unit = json_find(prompted, "unit", skills->string);
        same_units = same_units && unit != NULL;

        if (!cJSON_IsObject(skills)) {
            scenario_fail(run, "prompt: \"%s\" must be an object, by skill", skills->string);
        } else if (unit != NULL) {
            JSON_EACH (offer, skills) {
                check_offer(run, unit, offer);
            }
        }
    }

    if (!same_units) {
        scenario_differs(run, names.length > 0 ? buffer_text(&names) : "nobody",
                         scenario_show_deciders(run), "prompt, who is asked");
    }
    buffer_free(&names);
    cJSON_Delete(prompted);
}

static void check_word(scenario_run *run, const cJSON *expected, const char *actual) {
    if (!text_equal(expected->valuestring, actual)) {
        scenario_differs(run, expected->valuestring, actual, "%s", expected->string);
    }
}

static void check_prompt_kind(scenario_run *run, const cJSON *expected) {
    if (run->ended) {
        scenario_differs(run, expected->valuestring, "the battle has ended", "prompt_kind");
        return;
    }

    battle_decision decision;
    battle_get_decision(run->state, &decision);
    check_word(run, expected, decision.mid_resolution ? "choice" : "turn");
}

static void check_refused(scenario_run *run, const cJSON *commands) {
    if (!cJSON_IsArray(commands) || commands->child == NULL) {
        scenario_fail(run, "refused: \"%s\" must be a list of commands", commands->string);
        return;
    }

    JSON_EACH (item, commands) {
        battle_command command;
        if (!scenario_read_command(run, item, &command)) {
            continue;
        }

        failure why;
        const char *verdict = run->ended ? "not_in_battle" : scenario_judge(run, &command, &why);
        if (!text_equal(verdict, commands->string)) {
            scenario_differs(run, commands->string, verdict, "refused, %s",
                             scenario_show(run, item));
        }
    }
}

const char *scenario_outcome(const scenario_run *run) {
    return run->ended ? battle_outcome_names[battle_seat_outcome(run->state, 0)] : "undecided";
}

static void check_outcome(scenario_run *run, const cJSON *expected) {
    check_word(run, expected, scenario_outcome(run));
}

static void check_rewards(scenario_run *run, const cJSON *expected) {
    battle_spoils spoils;
    battle_seat_spoils(run->state, 0, &spoils);

    cJSON *actual = cJSON_CreateObject();
    for (size_t i = 0; i < spoils.reward_count; i++) {
        cJSON_AddNumberToObject(actual, spoils.rewards[i].asset, (double)spoils.rewards[i].count);
    }

    if (!matches(expected, actual) || !matches(actual, expected)) {
        scenario_differs(run, scenario_show(run, expected), scenario_show(run, actual), "rewards");
    }
    cJSON_Delete(actual);
}

typedef enum check_reach {
    CHECK_WHOLE,
    CHECK_FILLED, // The whole, which says nothing if it is empty.
    CHECK_EACH,   // Each entry by itself.
} check_reach;

typedef struct check {
    const char *key;
    check_reach reach;
    void (*make)(scenario_run *run, const cJSON *expected);
} check;

static const check checks[] = {
    {"events", CHECK_FILLED, check_events},
    {"some_events", CHECK_FILLED, check_some_events},
    {"no_events", CHECK_EACH, check_no_event},
    {"values", CHECK_EACH, check_value},
    {"state", CHECK_EACH, check_state},
    {"prompt", CHECK_WHOLE, check_prompt},
    {"prompt_kind", CHECK_WHOLE, check_prompt_kind},
    {"refused", CHECK_EACH, check_refused},
    {"outcome", CHECK_WHOLE, check_outcome},
    {"rewards", CHECK_WHOLE, check_rewards},
    {"variables", CHECK_EACH, scenario_check_variable},
};

static void make_check(scenario_run *run, const check *kind, const cJSON *expected) {
    run->checks++;

    if (kind->reach != CHECK_WHOLE && expected->child == NULL) {
        scenario_fail(run, "\"%s\" is empty, so it checks nothing", kind->key);
    } else if (kind->reach == CHECK_EACH) {
        JSON_EACH (entry, expected) {
            kind->make(run, entry);
        }
    } else {
        kind->make(run, expected);
    }
}

void scenario_check(scenario_run *run, const cJSON *step) {
    cJSON *named = cJSON_Duplicate(step, true);
    scenario_name_units(run, named);

    for (size_t i = 0; i < COUNT_OF(checks); i++) {
        const cJSON *expected = json_member(named, checks[i].key);
        if (expected != NULL) {
            make_check(run, &checks[i], expected);
        }
    }
    cJSON_Delete(named);
}
